"""Kernel values, computed a tile at a time and never cached: that is quicker than memory."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.arrays import Floats
from oddsmith.errors import InputError
from oddsmith.svm.fast import factors, simd
from oddsmith.svm.fast.compiling import compiled, inlined
from oddsmith.svm.model import Model
from oddsmith.svm.problem import Kernel
from oddsmith.threads import Threads

# float32 or float64.
Reals = NDArray[Any]

# What exp costs, in features.
_COST_OF_EXP = 8
# Rows are scored in batches of this many numbers, so that scoring needs little memory.
_BATCH_SIZE = 4_000_000
# Compiled code knows a kernel as (degree, scale, offset), and the RBF kernel by this degree.
_RBF = -1


def decision_values(model: Model, features: Floats) -> Floats:
    """As `model.decision_values`, in float64. A row's value depends on no other row."""
    columns = model.support_vectors.shape[1]
    if features.shape[1:] != (columns,):
        raise InputError(
            f"features has shape {features.shape}. Give rows of the model's {columns} columns."
        )
    values, batch = np.empty(len(features)), max(1024, _BATCH_SIZE // columns)
    with Threads() as threads:
        for first in range(0, len(features), batch):
            rows = Panels(features[first : first + batch], model.kernel, np.float64, threads)
            values[first : first + batch] = rows.sums(model.support_vectors, model.coefficients)
    return values + model.intercept


def largest_kernel(kernel: Kernel, rows: Floats) -> float:
    """A bound on the size of the kernel between any two rows. Refuses rows that overflow it."""
    degree, scale, offset = _formula(kernel)
    with np.errstate(over="ignore", invalid="ignore"):
        square = np.einsum("ij,ij->i", rows, rows).max()
        largest = 1.0 if degree == _RBF else (scale * square + abs(offset)) ** degree
        if not np.isfinite(square + np.square(largest)):
            raise InputError(
                "The kernel is not finite on these features. Correct any missing or infinite "
                "values, scale the features, or lower gamma or degree."
            )
    return float(largest)


class Panels:
    """Rows laid out as [panel, feature, lane], so that one load gets a feature of many rows.

    Each lane adds up its own row in a fixed order, so no result depends on the threads.
    """

    def __init__(self, rows: Reals, kernel: Kernel, dtype: Any, threads: Threads) -> None:
        self.count, features = rows.shape
        self.kernel, self.threads = kernel, threads
        lanes = simd.VECTOR_BYTES // np.dtype(dtype).itemsize
        whole, rest = divmod(self.count, lanes)
        self.panels = simd.aligned_empty((whole + (rest > 0), features, lanes), dtype)
        self.padded_count = len(self.panels) * lanes
        by_row = self.panels.transpose(0, 2, 1)
        by_row[:whole] = rows[: whole * lanes].reshape(whole, lanes, features)
        if rest:
            by_row[-1, :rest], by_row[-1, rest:] = rows[-rest:], 0

    def sums(self, vectors: Reals, coefficients: Floats) -> Floats:
        """For each row, the sum of coefficients[i] K(vectors[i], row)."""
        if self.kernel.name == "linear":
            vectors, coefficients = np.einsum("i,ij->j", coefficients, vectors)[None], np.ones(1)
        sums = np.zeros(self.padded_count)
        vectors, coefficients = self._cast(vectors), self._cast(coefficients)
        formula = _formula(self.kernel)
        if self.kernel.name == "rbf" and (levels := factors.tabulate(vectors, coefficients)):
            task = partial(factors.add_sums, self.panels, *levels, formula[1], sums)
        else:
            task = partial(_add_sums, self.panels, vectors, coefficients, formula, sums)
        self.threads.share(task, len(self.panels), self._cost(vectors))
        return sums[: self.count]

    def matrix(self, vectors: Reals, memory: Reals | None = None) -> Reals:
        """K(vectors[i], rows[j]) at [i, j], in `memory` if given. Has `padded_count` columns."""
        size = len(vectors) * self.padded_count
        memory = np.empty(size, self.panels.dtype) if memory is None else memory[:size]
        matrix = memory.reshape(len(vectors), self.padded_count)
        arguments = (self._cast(vectors), _formula(self.kernel), matrix)
        self.threads.share(
            lambda first, stop: _fill_matrix(self.panels, *arguments, first, stop),
            len(vectors),
            self._cost(vectors),
        )
        return matrix

    def _cast(self, values: Reals) -> Reals:
        return np.require(values, self.panels.dtype, ["C", "A", "W"])

    def _cost(self, vectors: Reals) -> int:
        return self.count * len(vectors) * (vectors.shape[1] + _COST_OF_EXP)


def _formula(kernel: Kernel) -> tuple[int, float, float]:
    if kernel.name == "rbf":
        return _RBF, -kernel.gamma / np.log(2), 0.0
    if kernel.name == "linear":
        return 1, 1.0, 0.0
    return int(kernel.degree), float(kernel.gamma), float(kernel.coef0)


@inlined
def _tile(panels: Any, panel: int, vectors: Any, u: int, v: int, formula: Any) -> Any:
    """The kernels of one panel with vectors u and v. Two at once share the panel's loads."""
    degree, scale, offset = formula
    features, lanes = panels.shape[1], simd.lanes(panels)
    start = panel * features * lanes
    with_u = with_v = simd.filled(panels, 0)
    # Unsigned indices spare numba's check for negative ones.
    row_u, row_v = np.uintp(u), np.uintp(v)
    if degree == _RBF:
        # Differences, as |u|^2 + |x|^2 - 2 u.x would cancel away float32's digits.
        for feature in range(features):
            column = simd.load(panels, start + feature * lanes)
            from_u = column - vectors[row_u, np.uintp(feature)]
            from_v = column - vectors[row_v, np.uintp(feature)]
            with_u = simd.multiply_add(from_u, from_u, with_u)
            with_v = simd.multiply_add(from_v, from_v, with_v)
        return simd.exp2(with_u * scale), simd.exp2(with_v * scale)
    for feature in range(features):
        column = simd.load(panels, start + feature * lanes)
        with_u = simd.multiply_add(column, vectors[row_u, np.uintp(feature)], with_u)
        with_v = simd.multiply_add(column, vectors[row_v, np.uintp(feature)], with_v)
    base_u = simd.multiply_add(with_u, scale, offset)
    base_v = simd.multiply_add(with_v, scale, offset)
    with_u = with_v = simd.filled(panels, 1)
    for _ in range(degree):
        with_u, with_v = with_u * base_u, with_v * base_v
    return with_u, with_v


@compiled(
    "void({real}[:, :, ::1], {real}[:, ::1], {real}[::1], Tuple((intp, f8, f8)), f8[::1], "
    "intp, intp)"
)
def _add_sums(
    panels: Any, vectors: Any, coefficients: Any, formula: Any, sums: Any, first: int, stop: int
) -> None:
    lanes, count = simd.lanes(panels), len(vectors)
    spilled = np.empty(lanes, panels.dtype)
    for start in range(0, count, simd.TERMS_PER_PARTIAL_SUM):
        for panel in range(first, stop):
            total = simd.filled(panels, 0)
            for u in range(start, min(start + simd.TERMS_PER_PARTIAL_SUM, count), 2):
                v = min(u + 1, count - 1)
                with_u, with_v = _tile(panels, panel, vectors, u, v, formula)
                total = simd.multiply_add(with_u, coefficients[u], total)
                total = simd.multiply_add(with_v, coefficients[v] if v > u else 0, total)
            simd.store(spilled, 0, total)
            for lane in range(lanes):
                sums[np.uintp(panel * lanes + lane)] += spilled[lane]


@compiled(
    "void({real}[:, :, ::1], {real}[:, ::1], Tuple((intp, f8, f8)), {real}[:, ::1], intp, intp)"
)
def _fill_matrix(
    panels: Any, vectors: Any, formula: Any, matrix: Any, first: int, stop: int
) -> None:
    lanes, width = simd.lanes(panels), matrix.shape[1]
    for u in range(first, stop, 2):
        v = min(u + 1, stop - 1)
        for panel in range(len(panels)):
            with_u, with_v = _tile(panels, panel, vectors, u, v, formula)
            simd.store(matrix, u * width + panel * lanes, with_u)
            simd.store(matrix, v * width + panel * lanes, with_v)
