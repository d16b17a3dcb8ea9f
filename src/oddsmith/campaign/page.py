"""The mailing in plain words, for someone who is no statistician."""

from collections.abc import Mapping
from typing import Any

from oddsmith.campaign.drift import drift_warning
from oddsmith.report.document import Block, Document, Picture, Section
from oddsmith.report.table import Table
from oddsmith.report.wording import Numbers

Facts = Mapping[str, Any]


def mailing_page(check: Facts, forecast: Facts | None = None, *, settings: Facts) -> Document:
    """The sections on their own."""
    sections = mailing_sections(check, forecast, settings=settings)
    return Document(settings["title"], "Whom to mail, and what to expect.", sections=sections)


def mailing_sections(
    check: Facts, forecast: Facts | None = None, *, settings: Facts
) -> list[Section]:
    """`check` comes from `back_test`, and `forecast` from `draw_up_list`."""
    numbers = Numbers(settings["currency"])
    tried = Section("A check on the past", [*_check(check, numbers), _method(check, settings)])
    return [Section("Whom to mail", _advice(forecast, numbers)), tried] if forecast else [tried]


def headline(forecast: Facts, currency: str) -> str:
    """The advice, and how it compares with mailing everyone."""
    numbers, ours, everyone = Numbers(currency), forecast["list"], forecast["everyone"]
    return (
        f"Mail {ours['mailed']:,} of the {forecast['people']:,} prospects. Expect a profit of "
        f"{numbers(ours['profit'], 'profit')}, and very likely "
        f"{numbers.span(ours['low'], ours['high'], 'profit')}. Mailing everyone would cost "
        f"{numbers(everyone['cost'], 'profit')} in place of {numbers(ours['cost'], 'profit')}, "
        f"for a profit of about {numbers(everyone['profit'], 'profit')}."
    )


def _advice(forecast: Facts, numbers: Numbers) -> list[Block]:
    notes = ["The list is mailing_list.csv, with the best prospects first."]
    if excluded := forecast["excluded"]:
        notes.append(f"All figures leave out {excluded:,} who are on the do-not-mail list.")
    if beyond := forecast["worth_mailing"] - forecast["list"]["mailed"]:
        notes.append(f"Another {beyond:,} would be worth a letter, but for the budget or quota.")
    table = Table(
        "The forecast. The outcome should fall in its range 19 times in 20, if people behave as "
        "they did last time.",
        ["Mailing", "Letters", "Cost", "Donors", "Profit", "Range"],
        [
            [
                name,
                f"{row['mailed']:,}",
                numbers(row["cost"], "profit"),
                f"{row['donors']:,.0f}",
                numbers(row["profit"], "profit"),
                numbers.span(row["low"], row["high"], "profit"),
            ]
            for name, row in (("The list", forecast["list"]), ("Everyone", forecast["everyone"]))
        ],
    )
    warning = [f"Warning. {drift_warning(forecast['shifted'])}"] * bool(forecast["shifted"])
    return [headline(forecast, numbers.currency), *warning, table, " ".join(notes)]


def _check(check: Facts, numbers: Numbers) -> list[Block]:
    def money(value: float) -> str:
        return numbers(value, "profit")

    opening = f"We kept {check['people']:,} past recipients aside, and learnt nothing from them."
    if check["folds"]:
        opening = (
            f"We kept each of the {check['people']:,} past recipients aside in turn, and judged "
            "them by a model that had learnt nothing from them."
        )
    if check["shifted"]:
        opening += f" The test rows differ from the rest in: {', '.join(check['shifted'])}."
    if check["unknown_gifts"]:
        return [
            f"{opening} Their profit is unknown, as are {check['unknown_gifts']:,} of their gifts."
        ]
    (_, least, most), (_, low, high) = check["gain"], check["shortfall"]
    comparison = "too close to call"
    if least > 0 or most < 0:
        comparison = f"a real {'gain' if least > 0 else 'loss'}, too large for chance"
    promise = "which is within chance of what came in"
    if low > 0 or high < 0:
        promise = f"which was too {'high' if low > 0 else 'low'}; the next one may be as well"
    return [
        f"{opening} Mailing just the {check['mailed']:,} who looked worth it would have earned "
        f"{money(check['profit'])}. Mailing them all earned {money(check['everyone'])}. The "
        f"difference, {numbers.gap(check['gain'][0], least, most, 'profit')}, is {comparison}.",
        f"The forecast for those letters was {money(check['promised'])}, {promise}.",
        Picture("mailing", "What those people really brought in, from the most promising down."),
    ]


def _method(check: Facts, settings: Facts) -> str:
    inputs = check["gift_inputs"]
    gift = f"a robust fit on {', '.join(inputs)}" if inputs else "the donors' average"
    return (
        "A person is worth a letter when their chance of giving, times their expected gift, "
        f"exceeds its cost, here {settings['currency']}{settings['cost']:g}. Both were chosen by "
        f"cross-validation on {check['training_rows']:,} past recipients. The chance comes from "
        f"{check['learner']}, calibrated by Platt's method, and the gift from {gift}."
    )
