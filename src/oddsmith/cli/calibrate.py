"""`oddsmith calibrate`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from ruamel.yaml.error import YAMLError

from oddsmith.calibrators import CALIBRATORS, Multicalibration, make_calibrator
from oddsmith.calibrators.base import guess_input
from oddsmith.checks import require_both_classes
from oddsmith.classes import guess_class_input
from oddsmith.cli import class_columns
from oddsmith.cli.row_columns import read_groups, read_weights
from oddsmith.cli.terminal import Summary, destination, logger, readable
from oddsmith.errors import InputError
from oddsmith.files.scalars import load_yaml, typed
from oddsmith.multiclass.registry import METHODS, make_multiclass
from oddsmith.saving.file import FORMAT, encode_fitted, write_document
from oddsmith.tables.cells import fold_name
from oddsmith.tables.options import ReadOptions
from oddsmith.tables.reading import open_table
from oddsmith.weights import WeightKind, effective_counts


def fit_and_save(
    file: Path,
    output: Path,
    read_options: ReadOptions,
    *,
    scores: Sequence[str],
    label: str,
    classes: Sequence[str],
    by: Sequence[str],
    weight: str | None,
    weight_kind: WeightKind | None,
    method: str,
    settings: Sequence[str],
    scale: str | None,
) -> Summary:
    """The file is one that `oddsmith.load` opens. It also remembers the scores' columns."""
    if not destination(output, file):
        raise InputError("The model cannot go to standard output. Give -o a file's name.")
    options = dict(map(_setting, settings)) | ({"input": scale} if scale else {})
    others = [label, *by, *filter(None, [weight])]
    with readable(file) as (path, name):
        source = open_table(
            path, [*class_columns.literal(scores), *others], read_options, name=name
        )
        columns = class_columns.expand(source, scores, others)
        if len(columns) == 1 and method in METHODS.keys() - CALIBRATORS.keys():
            raise InputError(f"{method} needs a column for each class. Give --score once for each.")
        if by and len(columns) > 1:
            raise InputError(
                "--by needs two classes, and one column of scores. Give --score only for the "
                "positive class."
            )
        if any(fold_name(each) == fold_name(label) for each in by):
            raise InputError(f'--by names the label "{label}", which new rows will lack. Drop it.')
        make: Callable[..., Any] = make_multiclass if len(columns) > 1 else make_calibrator
        calibrator = make(method, **options)
        table = source.read(list(dict.fromkeys([*columns, *others])))
    (weights, weight_kind), rows = read_weights(table, weight, weight_kind), len(table.cells)
    logger.info("Fitting %s to %s rows", method, f"{rows:,}")
    if len(columns) > 1:
        found, codes = class_columns.read_classes(table, label, columns, classes)
        matrix = class_columns.read_matrix(table, columns, calibrator.input)
        scale = calibrator.input or guess_class_input(matrix)
        if scale == "probability":
            class_columns.require_sums(table, columns, matrix)
        if weights is not None and weight_kind == "sampling":
            weights = effective_counts(weights)
        calibrator.set_params(input=scale, classes=found).fit(
            matrix, np.array(found)[codes], weights
        )
        about: dict[str, object] = {"score_columns": columns}
        counted: dict[str, object] = {"classes": found}
        held = f"of {len(found):,} classes"
    else:
        read = table.probabilities if calibrator.input == "probability" else table.filled_numbers
        values, positive = read(columns[0]), table.labels(label)
        require_both_classes(positive, weights, f'{name}: column "{label}"')
        scale = calibrator.input or guess_input(values)
        if weights is not None and weight_kind == "sampling":
            weights = effective_counts(weights, values, positive)
        if by:
            attributes = {each: read_groups(table, each) for each in by}
            calibrator = Multicalibration(input=scale, method=calibrator)
            calibrator.fit(values, positive, weights, attributes=attributes)
        else:
            calibrator.set_params(input=scale).fit(values, positive, weights)
        about, counted = {"score_column": columns[0]}, {"positives": int(positive.sum())}
        held = f"with {positive.sum():,} positives"
    write_document(encode_fitted(calibrator), output, FORMAT, **about)

    chosen = getattr(calibrator.calibrator_ if by else calibrator, "chosen_", method)
    how = "its estimated log-loss" if len(columns) > 1 else "cross-validation"
    fitted = chosen if chosen == method else f"{chosen}, chosen by {how},"
    said = [f"Fitted {fitted} to {rows:,} rows {held}, taking each score as a {scale}."]
    if by:
        counted["corrected_by"] = used = calibrator.corrected_by()
        if used:
            said.append(f"Corrected it by {', '.join(used)}.")
        if unused := [each for each in by if each not in used]:
            said.append(f"These rows support no correction by {', '.join(unused)}.")
    return Summary(
        " ".join([*said, f"Wrote {output}."]),
        {"method": chosen, "input": scale, "rows": rows, **counted, "output": output},
    )


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    with suppress(YAMLError):
        if value.strip():
            return name, typed(load_yaml(value))
    raise InputError(f'--option cannot be "{text[:80]}". Give NAME=VALUE, such as bins=20.')
