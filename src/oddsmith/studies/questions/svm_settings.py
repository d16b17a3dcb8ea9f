"""Questions 1 to 3: the penalties, the kernel, and how to choose them."""

from functools import partial

import numpy as np
import pandas as pd

from oddsmith import metrics
from oddsmith.studies.questions import choosing
from oddsmith.studies.questions.campaign import BINNED_NAIVE_BAYES, Campaign
from oddsmith.studies.questions.grids import Pool, Setting

SIZE, RATIO = "The size varies", "The ratio varies"
PAPER_GRID, BROAD_GRID = "The paper's grid", "The broad grid"
AGAINST_NAIVE_BAYES = "Against naive Bayes"
PAPER_SVM, TUNED_SVM = "The paper's SVM", "The tuned SVM"


def penalties(campaign: Campaign, pool: Pool, reference: Setting) -> pd.DataFrame:
    """At the paper's gamma, change either both penalties or C+ alone."""
    same_kernel = sorted(setting for setting in pool if setting.gamma == reference.gamma)
    ratio = reference.c_pos / reference.c_neg
    groups = {
        SIZE: [each for each in same_kernel if np.isclose(each.c_pos / each.c_neg, ratio)],
        RATIO: [each for each in same_kernel if each.c_neg == reference.c_neg],
    }
    return pd.concat(
        campaign.compare(
            group, {each.label: campaign.binned(pool[each]) for each in settings}, reference.label
        )
        for group, settings in groups.items()
    )


def kernels(campaign: Campaign, pool: Pool, reference: Setting, rows: int) -> pd.DataFrame:
    """Give each kernel its own best penalties, so that only the kernel differs."""
    by_kernel: dict[str, Pool] = {}
    for setting in pool:
        if setting != reference:
            by_kernel.setdefault(setting.kernel_label, {})[setting] = pool[setting]
    chosen = {PAPER_SVM: reference} | {
        kernel: choosing.choose(campaign, candidates, choosing.log_likelihood)
        for kernel, candidates in by_kernel.items()
    }
    fitted, test = campaign.sample(rows), campaign.among("test")
    positive = campaign.everyone.positive
    variants = {name: campaign.binned(pool[setting]) for name, setting in chosen.items()}
    scores = [pool[setting] for setting in chosen.values()]
    return campaign.compare(f"Fitted on {fitted.sum():,} rows", variants, PAPER_SVM).assign(
        setting=[setting.label for setting in chosen.values()],
        held_out_log_loss=[-choosing.log_likelihood(campaign, each) for each in scores],
        fit_auc=[metrics.auc(positive[fitted], each[fitted]) for each in scores],
        test_auc=[metrics.auc(positive[test], each[test]) for each in scores],
    )


def selection(
    campaign: Campaign, paper_pool: Pool, broad_pool: Pool, reference: Setting, cost: float
) -> pd.DataFrame:
    """What each criterion picks from each grid, and how its pick does on the test rows."""
    criteria: dict[str, choosing.Merit] = {
        "F1": choosing.f1,
        "AUC": choosing.auc,
        "log-loss": choosing.log_likelihood,
        "profit": partial(choosing.profit, cost=cost),
    }
    picks = {
        group: {name: choosing.choose(campaign, pool, merit) for name, merit in criteria.items()}
        for group, pool in ((PAPER_GRID, paper_pool), (BROAD_GRID, broad_pool))
    }
    picks[AGAINST_NAIVE_BAYES] = {PAPER_SVM: reference, TUNED_SVM: picks[BROAD_GRID]["log-loss"]}
    groups = []
    for group, chosen in picks.items():
        variants = {name: campaign.binned(broad_pool[setting]) for name, setting in chosen.items()}
        if group == AGAINST_NAIVE_BAYES:
            variants[BINNED_NAIVE_BAYES] = campaign.binned_naive_bayes()
        table = campaign.compare(group, variants, "F1" if "F1" in chosen else BINNED_NAIVE_BAYES)
        labels = {name: setting.label for name, setting in chosen.items()}
        groups.append(table.assign(setting=table["variant"].map(labels)))
    return pd.concat(groups)
