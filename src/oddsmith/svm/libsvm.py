"""Training with LIBSVM, and its own decision values to check ours against."""

import logging
import os
import warnings
from ctypes import c_double

import numpy as np
from libsvm import svm
from scipy.sparse import csr_matrix

from oddsmith.arrays import Bools, Floats
from oddsmith.errors import InputError
from oddsmith.files.atomic import StrPath
from oddsmith.svm.model import Model
from oddsmith.svm.problem import KERNELS, Problem

logger = logging.getLogger(__name__)


def solve(
    features: Floats,
    positive: Bools,
    problem: Problem,
    *,
    weights: Floats | None = None,
    cache_mb: float = 1000,
) -> Model:
    """Train an SVM. `cache_mb` changes the speed, never the result."""
    if weights is not None:
        raise InputError(
            'LIBSVM takes no case weights. Leave out sample_weight, or use solver="fast".'
        )
    kernel = problem.kernel
    parameters = svm.svm_parameter(
        f"-t {KERNELS.index(kernel.name)} -g {kernel.gamma} -d {kernel.degree} -r {kernel.coef0} "
        f"-c 1 -w1 {problem.c_pos} -w-1 {problem.c_neg} -e {problem.tolerance} -m {cache_mb}"
    )
    # LIBSVM puts +1 first whenever the labels are +1 and -1, so high scores mean positive.
    rows = svm.svm_problem(np.where(positive, 1.0, -1.0), csr_matrix(features))
    output = _Output(len(features))
    callback = svm.PRINT_STRING_FUN(output.receive)
    svm.libsvm.svm_set_print_string_function(callback)
    try:
        trained = svm.toPyModel(svm.libsvm.svm_train(rows, parameters))
    finally:
        svm.libsvm.svm_set_print_string_function(svm.PRINT_STRING_FUN())
    if output.hit_iteration_limit:
        warnings.warn(
            "LIBSVM reached its iteration limit before converging. Scale the features or lower C.",
            RuntimeWarning,
            stacklevel=2,
        )
    support = np.array(trained.sv_indices[: trained.l], dtype=np.intp) - 1
    coefficients = np.array(trained.sv_coef[0][: trained.l])
    return Model(kernel, features[support], coefficients, -trained.rho[0])


def reference_values(path: StrPath, features: Floats) -> Floats:
    """LIBSVM's decision values from a model file, one row at a time, favouring the larger label."""
    loaded = svm.libsvm.svm_load_model(os.fsencode(path))
    if not loaded:
        raise InputError(f"LIBSVM cannot load {path}. Delete it and train again.")
    model = svm.toPyModel(loaded)
    first_label, second_label = model.get_labels()
    values, value = np.empty(len(features)), (c_double * 1)()
    for row, vector in enumerate(features):
        nodes, _ = svm.gen_svm_nodearray(vector.tolist())
        svm.libsvm.svm_predict_values(model, nodes, value)
        values[row] = value[0]
    return values if first_label > second_label else -values


class _Output:
    """Turns what LIBSVM prints into log records."""

    def __init__(self, rows: int) -> None:
        self.iterations = 0
        self.iterations_per_dot = min(rows, 1000)
        self.iteration_limit = max(10_000_000, 100 * rows)
        self.hit_iteration_limit = False

    def receive(self, text: bytes) -> None:
        if text == b".":
            self.iterations += self.iterations_per_dot
            logger.info("%s iterations", f"{self.iterations:,}")
        elif b"#iter = " in text:
            self.hit_iteration_limit = int(text.split(b"=")[1]) >= self.iteration_limit
