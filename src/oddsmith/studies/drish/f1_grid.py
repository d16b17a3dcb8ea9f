"""Choose C+ by F1, and show how sure that choice is."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from oddsmith import metrics, stats


def select_c_pos(trials: Mapping[float, pd.DataFrame]) -> float:
    """The C+ with the highest F1. The smallest wins a draw."""
    return max(sorted(trials), key=lambda c: metrics.f1(trials[c]["label"], trials[c]["score"] > 0))


def f1_table(trials: Mapping[float, pd.DataFrame], *, rounds: int, seed: int) -> pd.DataFrame:
    """The paper's table, with intervals for F1 and for its paired gaps to two rivals.

    Each trial holds the label and score of the same rows. The rivals are the selected C+, and
    mailing everyone.
    """
    penalties, selected = sorted(trials), select_c_pos(trials)
    positive = trials[selected]["label"].to_numpy()[:, None]
    policies = [trials[c]["score"] > 0 for c in penalties] + [np.ones(len(positive), dtype=bool)]
    mailed = np.column_stack(policies)

    # F1 is 2 tp / (mailed + positives): a ratio of two sums over rows.
    above, below = 2.0 * (mailed & positive), 1.0 * mailed + positive
    f1 = above.sum(axis=0) / below.sum(axis=0)
    sums = np.hsplit(stats.bootstrap_sums(np.hstack([above, below]), rounds=rounds, seed=seed), 2)
    draws = sums[0] / np.maximum(sums[1], 1)

    columns = {
        "accuracy": (mailed == positive).mean(axis=0),
        "solicitations": mailed.sum(axis=0),
        "tp": (mailed & positive).sum(axis=0),
        "fp": (mailed & ~positive).sum(axis=0),
        "fn": (~mailed & positive).sum(axis=0),
    }
    best = penalties.index(selected)
    for name, values, resampled in (
        ("f1", f1, draws),
        ("f1_over_selected", f1 - f1[best], draws - draws[:, [best]]),
        ("f1_over_everyone", f1 - f1[-1], draws - draws[:, [-1]]),
    ):
        low, high = stats.percentile_interval(resampled)
        columns |= {name: values, f"{name}_low": low, f"{name}_high": high}
    table = pd.DataFrame(columns).iloc[:-1]
    table.insert(0, "c_pos", penalties)
    return table.assign(f1_everyone=f1[-1], selected=table["c_pos"] == selected)
