"""How often a mailing list's profit falls in its forecast's 95% range, on real campaigns.

Each round draws a past campaign and prospects, without overlap, from the training rows of a run.

    snakemake preprocess --cores 2 --config dataset=charity
    python benchmarks/forecast.py data/charity --cost 5 --rows 2000
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from oddsmith import decisions
from oddsmith.campaign.fitting import fit_campaign
from oddsmith.campaign.mailing import forecast
from oddsmith.campaign.model import inputs_of
from oddsmith.files.stages import read_json, read_table


def one_round(people, recipes, rows, cost, seed):
    drawn = people.sample(2 * rows, random_state=seed)
    campaign = fit_campaign(drawn[:rows].assign(part="fit"), recipes, seed=seed)
    probability, gift = campaign.predict(inputs_of(drawn[rows:]))
    mail = decisions.mail(probability, gift, cost)
    told = forecast(campaign, probability, gift, np.full(rows, cost), mail)
    return told | {"earned": (drawn["gift"][rows:] - cost)[mail].sum()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cost", type=float, required=True)
    parser.add_argument("--rows", type=int, required=True, help="in the past, and as prospects")
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    people = read_table(options.folder / "numeric.parquet").query("source == 'train'")
    recipes = read_json(options.folder / "recipes.json")["recipes"]
    rounds = pd.DataFrame(
        one_round(people, recipes, options.rows, options.cost, seed)
        for seed in range(options.rounds)
    )
    below, above = rounds["earned"] < rounds["low"], rounds["earned"] > rounds["high"]
    within = binomtest(int((~below & ~above).sum()), len(rounds))
    low, high = within.proportion_ci()
    print(
        f"Within the range in {within.statistic:.1%} of rounds ({low:.0%} to {high:.0%}): "
        f"{below.sum()} below and {above.sum()} above. The mean forecast was "
        f"{rounds['profit'].mean():,.0f}, and the mean profit {rounds['earned'].mean():,.0f}."
    )


if __name__ == "__main__":
    main()
