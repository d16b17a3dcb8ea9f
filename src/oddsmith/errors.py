"""The error that bad input raises, and phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the cure."""


def suggest(name: object, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, or all of them if none is near."""
    by_folded_case = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(str(name).casefold(), by_folded_case, n=1)
    if nearest:
        return f'Did you mean "{by_folded_case[nearest[0]]}"?'
    return f"Choose from: {', '.join(by_folded_case.values())}."
