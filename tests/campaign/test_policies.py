import threading

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from oddsmith.campaign import policies
from oddsmith.campaign.fit import fit_campaign
from oddsmith.data.dataset import Layout
from oddsmith.errors import InputError
from tests.support.campaigns import prepared_past
from tests.support.donors import donors


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    """Three mailings, of which the last is the test."""
    table, layout = donors(3000, seed=0)[0], Layout("responded", "amount")
    data = prepared_past(tmp_path_factory.mktemp("past"), table, layout, ["age", "last gift"])
    mailing = np.repeat(["a", "b", "c"], 1000)
    return data.subset(
        data.people.assign(mailing=mailing, part=np.where(mailing == "c", "test", "fit"))
    )


@pytest.fixture
def fits(monkeypatch):
    """Each fit's rows, whether it ran aside, and the most OpenMP threads that it could start."""
    seen, fit = [], policies.fit_checked
    openmp = ThreadpoolController().select(user_api="openmp")

    def watched(policy, X, outcomes):
        threads = max(each["num_threads"] for each in openmp.info())
        seen.append((len(X), threading.current_thread() is not threading.main_thread(), threads))
        return fit(policy, X, outcomes)

    monkeypatch.setattr(policies, "fit_checked", watched)
    monkeypatch.setattr("oddsmith.threads.thread_count", lambda: 2)
    return seen


def test_side_by_side_each_set_of_rows_is_fitted_once_and_the_result_is_the_same(
    past, fits, monkeypatch
):
    together = fit_campaign(past, [], [], 0, print)
    # The test and the last backtest both learn from the first two mailings.
    assert sorted(fits) == [(1000, True, 1), (2000, True, 1), (3000, True, 1)]
    monkeypatch.setattr("oddsmith.threads._CELLS_AT_ONCE", 2 * past.X.size - 1)
    alone = fit_campaign(past, [], [], 0, print)
    assert [is_aside for _, is_aside, _ in fits[3:]] == [False] * 3
    np.testing.assert_allclose(together.campaign.score(past.X), alone.campaign.score(past.X))
    assert [each.mailing for each in together.summary.backtests] == ["b", "c"]
    assert together.campaign.campaign_error == pytest.approx(alone.campaign.campaign_error)


def test_rows_that_cannot_be_fitted_fail_only_where_they_are_used(past, fits):
    fit, few = policies.Policies(0), past.people[:12]
    fit.fit_ahead(past, [past.people[:1000], few])
    assert len(fits) == 1
    with pytest.raises(InputError, match="Supply at least"):
        fit(past.subset(few))
