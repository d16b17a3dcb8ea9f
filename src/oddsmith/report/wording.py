"""Numbers as the paper prints them."""

import math
from dataclasses import dataclass

MEASURE_NAMES = {"mse": "MSE", "mll": "MLL", "profit": "profit", "lift": "lift", "f1": "F1"}
_DECIMALS = {"mse": 5, "mll": 5, "f1": 4, "accuracy": 4, "probability": 4, "lift": 2}


@dataclass(frozen=True)
class Numbers:
    """Formats a value by its measure. Measures that are not listed are counts."""

    currency: str = ""

    def __call__(self, value: float, measure: str, *, signed: bool = False) -> str:
        if math.isnan(value):
            return "n/a"
        decimals = _DECIMALS.get(measure, 0)
        digits = "∞" if math.isinf(value) else f"{abs(value):,.{decimals}f}"
        sign = "\N{MINUS SIGN}" if round(value, decimals) < 0 else "+" if signed else ""
        return sign + (self.currency if measure == "profit" else "") + digits

    def span(self, low: float, high: float, measure: str, *, signed: bool = False) -> str:
        """An interval, or nothing where there is none."""
        if math.isnan(low):
            return ""
        return " to ".join(self(end, measure, signed=signed) for end in (low, high))

    def gap(self, difference: float, low: float, high: float, measure: str) -> str:
        """A difference with its interval."""
        span = self.span(low, high, measure, signed=True)
        return self(difference, measure, signed=True) + (f" ({span})" if span else "")
