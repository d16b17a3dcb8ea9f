"""The study's classifiers, under the paper's names and as file names."""

from collections.abc import Iterable

NAIVE_BAYES = "NAIVE BAYES"
BINNED_NAIVE_BAYES = "BINNED NAIVE BAYES"
BASE_RATE = "ALL BASE RATE"
ALL_ONE = "ALL ONE"
BASELINES = (NAIVE_BAYES, BINNED_NAIVE_BAYES, BASE_RATE, ALL_ONE)

NAIVE_BAYES_MODEL = "naive-bayes"


def penalty_text(c_pos: float) -> str:
    """C+ with all its digits and no more: 8, 7.5."""
    return repr(float(c_pos)).removesuffix(".0")


def svm_name(protocol: str, c_pos: float) -> str:
    """SPLIT(8)."""
    return f"{protocol.upper()}({penalty_text(c_pos)})"


def svm_models(c_pos_all: Iterable[float], c_pos_split: Iterable[float]) -> list[str]:
    """File names such as split-8, in the order of the paper's tables."""
    return [
        f"{protocol}-{penalty_text(c_pos)}"
        for protocol, penalties in (("all", c_pos_all), ("split", c_pos_split))
        for c_pos in sorted(set(penalties))
    ]


def calibrated_name(model: str) -> str:
    """The paper's name for a model once it is calibrated."""
    if model == NAIVE_BAYES_MODEL:
        return BINNED_NAIVE_BAYES
    protocol, c_pos = model.split("-", maxsplit=1)
    return svm_name(protocol, float(c_pos))


def protocol_of(model: str) -> str:
    """Naive Bayes has so few parameters that, like ALL, it calibrates on the rows that it fits."""
    return "split" if model.startswith("split-") else "all"


def svms_among(classifiers: Iterable[str], protocol: str = "") -> list[str]:
    """The SVMs, of one protocol or of both, each once."""
    return [
        name
        for name in dict.fromkeys(classifiers)
        if name not in BASELINES and name.startswith(protocol.upper())
    ]
