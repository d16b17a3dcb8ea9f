"""The report's section on the searched policy."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith.report.document import Block, Picture, Section
from oddsmith.report.table import Table
from oddsmith.report.wording import Numbers
from oddsmith.studies.best.judging import BEST, BEST_SVM, EVERYONE

_CUP_COST = 0.68
_CANDIDATES_SHOWN = 8


def best_section(
    policies: pd.DataFrame,
    search: pd.DataFrame,
    settings: Mapping[str, Any],
    preface: str,
    cup: pd.DataFrame | None,
) -> Section:
    """`cup` is the Cup's ranking, where the data set is the Cup's."""
    numbers = Numbers(settings["currency"])
    nested, test = (policies[policies["split"] == split] for split in ("cv", "test"))
    choice = search.groupby("part")["candidate"].first()
    blocks: list[Block] = [
        f"{_headline(policies, numbers)} Its probability is {choice['probability']}, and its gift "
        f"model is {choice['gift']}.",
        "Probabilities are chosen by held-out log-loss and gift models by held-out gamma "
        "deviance, since profit is too noisy to choose by. The nested figures repeat that whole "
        "search inside each outer fold of the training rows. The test rows are scored once, after "
        f"the choice is written to a file. {BEST_SVM} is the best single SVM on the study's "
        "features, fitted by the approximate solver, with the chosen gift model. The paper's "
        "classifiers keep the study's gift model, and so the gap to them in profit is partly the "
        f"gift model's. {preface}".strip(),
        Picture("best", "Paired 95% intervals, from resampling people."),
        _policy_table(
            nested, f"Nested out of fold: the mean of {nested['repeats'].iloc[0]} repeats.", numbers
        ),
        _policy_table(test, "On the test rows.", numbers),
    ]
    if cup is not None:
        blocks += _against_the_cup(test, cup, settings["cost"], numbers)
    return Section("The best policy", [*blocks, _search_table(search)])


def announcement(
    policies: pd.DataFrame, cup: pd.DataFrame | None, cost: float, currency: str
) -> str:
    """The result for the terminal, with the Cup's ranking where it applies."""
    numbers = Numbers(currency)
    blocks: list[Block] = [_headline(policies, numbers)]
    if cup is not None:
        blocks += _against_the_cup(policies[policies["split"] == "test"], cup, cost, numbers)
    text = (
        block.markdown().replace("\\", "") if isinstance(block, Table) else block
        for block in blocks
    )
    return "\n\n".join(map(str, text))


def _headline(policies: pd.DataFrame, numbers: Numbers) -> str:
    """The searched policy's test MSE and out-of-fold profit, against the paper's classifiers."""
    nested, test = (
        policies[policies["split"] == split].set_index("policy").to_dict("index")
        for split in ("cv", "test")
    )
    text = f"The searched policy has a test MSE of {numbers(test[BEST]['mse'], 'mse')}"
    if pd.isna(nested[BEST]["profit"]):
        return f"{text}; its profit is not available, since some gifts are unknown."
    leads = [
        f"{_estimate(row, 'best_less_profit', 'profit', numbers)} against {name}"
        for name, row in nested.items()
        if name not in (BEST, BEST_SVM, EVERYONE)
    ]
    return (
        f"{text}, and out of fold on the training rows it earns "
        f"{numbers(nested[BEST]['profit'], 'profit')}: {' and '.join(leads)}."
    )


def _against_the_cup(
    test: pd.DataFrame, cup: pd.DataFrame, cost: float, numbers: Numbers
) -> list[Block]:
    """The comparison with the Cup's entries, or why there can be none."""
    ours, winner = test.set_index("policy")["profit"][BEST], cup["profit"].max()
    if pd.isna(ours) or cost != _CUP_COST:
        return [
            f"The Cup's winner earned a published {numbers(winner, 'profit')} on the test rows. "
            "This run has no profit on those rows at the Cup's cost, and out-of-fold profit comes "
            "from other people, so it cannot claim a place in the ranking."
        ]
    ranking = Table(
        "The Cup's ranking.",
        ["Entry", "Published rank", "Published profit", "Ours less theirs"],
        [
            [
                row["entry"],
                str(row["rank"]),
                numbers(row["profit"], "profit"),
                numbers(ours - row["profit"], "profit", signed=True),
            ]
            for row in cup.to_dict("records")
        ],
    )
    return [
        f"On the Cup's own test rows the policy earns {numbers(ours, 'profit')}, against the "
        f"winner's published {numbers(winner, 'profit')}. The entries' lists are not published, so "
        "the gap has no paired interval; gaps of some hundreds of dollars are within chance.",
        ranking,
    ]


def _policy_table(policies: pd.DataFrame, caption: str, numbers: Numbers) -> Table:
    columns = {"MSE": ("mse", "mse"), "BEST less this, MSE": ("best_less_mse", "mse")}
    if policies["profit"].notna().any():
        columns |= {
            "Profit": ("profit", "profit"),
            "BEST less this, profit": ("best_less_profit", "profit"),
        }
    else:
        caption += " Profit is not available, since some gifts are unknown."
    return Table(
        caption,
        ["Policy", "Mailed", *columns],
        [
            [
                row["policy"],
                numbers(row["mailed"], "mailed"),
                *(_estimate(row, *column, numbers) for column in columns.values()),
            ]
            for row in policies.to_dict("records")
        ],
    )


def _estimate(row: Mapping[Any, Any], column: str, measure: str, numbers: Numbers) -> str:
    value, low, high = (row[column + end] for end in ("", "_low", "_high"))
    if pd.isna(value) or value == low == high == 0:
        return ""
    if column.startswith("best_less"):
        return numbers.gap(value, low, high, measure)
    interval = f" ({numbers.span(low, high, measure)})" if measure == "profit" else ""
    return numbers(value, measure) + interval


def _search_table(search: pd.DataFrame) -> Table:
    return Table(
        "The leading candidates on all the training rows, by log-loss in nats or by gamma "
        "deviance, and how many outer folds chose the same.",
        ["Part", "Candidate", "Held-out loss", "Outer folds"],
        [
            [row["part"], row["candidate"], f"{row['held_out_loss']:.5f}", f"{row['times']:.0f}"]
            for row in search.groupby("part").head(_CANDIDATES_SHOWN).to_dict("records")
        ],
        text_columns=2,
    )
