"""Every calibrator by name. The config, the command line, saving and the tests all read this."""

from typing import Any

from oddsmith import checks
from oddsmith.calibrators.base import Calibrator
from oddsmith.calibrators.binning import Binning
from oddsmith.calibrators.isotonic import Isotonic
from oddsmith.calibrators.platt import Platt

CALIBRATORS: dict[str, type[Calibrator]] = {
    "binning": Binning,
    "platt": Platt,
    "isotonic": Isotonic,
}


def make_calibrator(method: str | Calibrator, /, **options: Any) -> Calibrator:
    """A new, unfitted calibrator: the one named, or a copy of the one given, with `options` set.

    Every method accepts margins with `input="margin"`, and probabilities with
    `input="probability"`.
    """
    if isinstance(method, Calibrator):
        calibrator = type(method)(**method.get_params())
    else:
        checks.require_choice(method, "method", CALIBRATORS)
        calibrator = CALIBRATORS[method]()
    calibrator.set_params(**options)._check_options()
    return calibrator
