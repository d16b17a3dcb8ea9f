"""Ways to choose an SVM. All look at the calibration rows alone."""

from collections.abc import Callable

from oddsmith import decisions, metrics
from oddsmith.arrays import Floats
from oddsmith.studies.questions.campaign import Campaign
from oddsmith.studies.questions.grids import Pool, Setting

Merit = Callable[[Campaign, Floats], float]


def choose(campaign: Campaign, pool: Pool, merit: Merit) -> Setting:
    """The setting whose scores have the most merit. The earlier one wins a draw."""
    return max(pool, key=lambda setting: merit(campaign, pool[setting]))


def f1(campaign: Campaign, scores: Floats) -> float:
    held_out = scores[campaign.among("calibration")]
    return metrics.f1(campaign.rows("calibration").positive, held_out > 0)


def auc(campaign: Campaign, scores: Floats) -> float:
    return metrics.auc(campaign.rows("calibration").positive, scores[campaign.among("calibration")])


def log_likelihood(campaign: Campaign, scores: Floats) -> float:
    positive = campaign.rows("calibration").positive
    return -metrics.log_loss(positive, campaign.binned_out_of_fold(scores))


def profit(campaign: Campaign, scores: Floats, *, cost: float) -> float:
    """`campaign.people` must have expected gifts. People whose gift is unknown are left out."""
    people = campaign.people[campaign.among("calibration")]
    mailed = decisions.mail(campaign.binned_out_of_fold(scores), people["expected_gift"], cost)
    known = people["gift"].notna().to_numpy()
    return metrics.profit(people["gift"][known], mailed[known], cost)
