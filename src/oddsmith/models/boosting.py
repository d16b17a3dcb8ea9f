"""Shallow boosted trees from LightGBM, for the response and for the gift."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import clone

from oddsmith.arrays import Bools, Floats, Ints
from oddsmith.data.splits import stratified_folds
from oddsmith.importing import needing_openmp
from oddsmith.models.base import Classifier, Estimator, GiftModel
from oddsmith.numerics.additive import Family, row_losses
from oddsmith.numerics.curves import logit

with needing_openmp("LightGBM"):
    import lightgbm

_MOST_ROUNDS = 2000
_PATIENCE = 50
_STOPPING_FOLDS = 3
# Below this many cells to fit, or rows times trees to predict, threads cost more than they save.
_CELLS_FOR_THREADS, _PATHS_FOR_THREADS = 1_000_000, 400_000
# A campaign with a control group has two policies, each of two blends.
_BLENDS_KEPT = 4
_REPEATABLE = {"deterministic": True, "force_col_wise": True, "max_bin": 63, "verbose": -1}

# The trees of a blend. Their held-out loss is looked at every few rounds.
_BLENDED = {"num_leaves": 12, "learning_rate": 0.1, "lambda_l2": 10, "metric": "None"}
_BY_FAMILY: dict[Family, dict[str, Any]] = {
    "bernoulli": {"objective": "binary"},
    "gamma": {"objective": "gamma", "min_data_in_leaf": 10},
}
_ROUNDS_A_LOOK, _LOOKS_OF_PATIENCE, _MOST_LOOKS = 5, 4, 200
# Finding the bins from every row would take longer than growing a wide table's trees.
_CELLS_FOR_BINS = 8_000_000
_COLUMN_SHARE, _MOST_COLUMNS_A_TREE = 0.7, 100


class _Boosting(Estimator):
    """Without `rounds`, cross-validation finds where to stop.

    The trees are kept as the lines of LightGBM's own text format, which is stable.
    """

    takes_raw_columns = True
    _objective: dict[str, Any]

    def __init__(
        self, depth: int = 2, rounds: int | None = None, rate: float = 0.05, random_state: int = 0
    ) -> None:
        self.depth = depth
        self.rounds = rounds
        self.rate = rate
        self.random_state = random_state

    def tuned(
        self, X: Floats, y: NDArray[Any], weights: Floats | None, people: Ints | None = None
    ) -> Self:
        """A copy whose `rounds` are settled, so that a search need not do so in every fold."""
        if self.rounds:
            return self
        fold_of = stratified_folds(y > np.median(y), _STOPPING_FOLDS, self.random_state, people)
        folds = [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in {*fold_of}]
        stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
        rows = self._rows(X, y, weights)
        losses = lightgbm.cv(self._options(X), rows, _MOST_ROUNDS, folds, callbacks=[stop])
        return clone(self).set_params(rounds=min(map(len, losses.values())))  # type: ignore[arg-type]

    def _fit(self, X: Floats, y: NDArray[Any], weights: Floats | None) -> None:
        rounds = self.tuned(X, y, weights).rounds or 1
        trees = lightgbm.train(self._options(X), self._rows(X, y, weights), rounds)
        self.trees_ = _lines(trees)

    def _rows(self, X: Floats, y: NDArray[Any], weights: Floats | None) -> lightgbm.Dataset:
        return lightgbm.Dataset(_padded(X), np.asarray(y, dtype=float), weight=weights)

    def _options(self, X: Floats) -> dict[str, Any]:
        return (
            self._objective
            | _REPEATABLE
            | {
                "max_depth": self.depth,
                "num_leaves": 2 ** min(self.depth, 10),
                "learning_rate": self.rate,
                # Responses are rare and gifts noisy, so a tree sees half of the rows and columns.
                "bagging_fraction": 0.5,
                "bagging_freq": 1,
                "feature_fraction_bynode": 0.5,
                "lambda_l2": 5,
                "seed": self.random_state,
                "num_threads": _threads(X),
            }
        )


class BoostedTrees(_Boosting, Classifier):
    """Gradient boosting on log-loss. It scores by log-odds."""

    _objective = {"objective": "binary", "min_sum_hessian_in_leaf": 2}  # noqa: RUF012

    def decision_function(self, X: ArrayLike) -> Floats:
        matrix = self._matrix(X)
        return sum_of_trees(self.trees_, matrix)


class BoostedExtraTrees(BoostedTrees):
    """The same with splits at random thresholds, whose sum is smoother."""

    _objective = BoostedTrees._objective | {"extra_trees": True}


class BoostedGamma(_Boosting, GiftModel):
    """Gradient boosting on gamma deviance."""

    needs_positive_gifts = True
    _objective = {"objective": "gamma", "min_data_in_leaf": 10}  # noqa: RUF012

    def _predict(self, inputs: Floats) -> Floats:
        return np.exp(sum_of_trees(self.trees_, inputs))


def boost_folds(
    X: Floats,
    y: Floats,
    weights: Floats,
    *,
    family: Family,
    held_out: Sequence[Bools],
    starts: Sequence[Floats],
    categorical: list[int],
    ignored: list[int],
    seed: int,
) -> tuple[list[list[str]], Floats]:
    """Trees for each fold, all stopped where the held-out loss is least, and those predictions.

    Each fold has its own start for every row, on the scale of the link, which `lightgbm.cv` does
    not allow. Its trees leave that start out, and the predictions include it.
    """
    X = _padded(X)
    options = _BLENDED | _BY_FAMILY[family] | _REPEATABLE
    # A tree needs two columns to find an interaction.
    share = 1 if X.shape[1] <= 2 else min(_COLUMN_SHARE, _MOST_COLUMNS_A_TREE / X.shape[1])
    options |= {
        "feature_fraction": share,
        # A split is worth nothing in an ignored column.
        "feature_contri": [float(each not in ignored) for each in range(X.shape[1])],
        "bin_construct_sample_cnt": max(_CELLS_FOR_BINS // max(X.shape[1], 40), 10_000),
        "seed": seed,
        "num_threads": _threads(X),
    }
    rows = lightgbm.Dataset(X, y, weight=weights, categorical_feature=categorical, params=options)
    boosters, linear = [], np.empty(len(y))
    for unseen, start in zip(held_out, starts, strict=True):
        training, test = (
            rows.subset(np.flatnonzero(each).tolist()).construct().set_init_score(start[each])
            for each in (~unseen, unseen)
        )
        boosters.append(lightgbm.Booster(options, training).add_valid(test, "held out"))
        linear[unseen] = start[unseen]

    def note(means: Floats, _: lightgbm.Dataset) -> tuple[str, float, bool]:
        """LightGBM shows its running predictions only to a metric."""
        linear[unseen] = np.log(means) if family == "gamma" else logit(means.clip(0, 1 - 1e-12))
        return "", 0.0, False

    least, best_look, best = np.inf, 0, linear
    for look in range(1, _MOST_LOOKS + 1):
        for booster, unseen in zip(boosters, held_out, strict=True):  # noqa: B007
            for _ in range(_ROUNDS_A_LOOK):
                booster.update()
            booster.eval_valid(note)
        if (loss := float(weights @ row_losses(family, y, linear))) < least:
            least, best_look, best = loss, look, linear.copy()
        elif look >= best_look + _LOOKS_OF_PATIENCE:
            break
    return [_lines(each, best_look * _ROUNDS_A_LOOK) for each in boosters], best


def sum_of_trees(lines: list[str], X: Floats) -> Floats:
    """On the scale of the link."""
    return _predict(_booster(lines), _padded(X), raw_score=True)


def follow_paths(sets: Sequence[list[str]], X: Floats) -> tuple[Floats, Ints, Floats]:
    """`sum_of_trees` for each set, the columns that they split on, and each row's credits in them.

    Each split credits its column with how far it moves the mean of the rows that take it. This is
    Saabas's method. A row's credits add up to its sums, less a constant. They cost little more
    than the prediction, where LightGBM's Shapley values cost tens of times as much.
    """
    boosters, columns, tables = _leaf_tables(tuple(map(tuple, sets)))
    trees, most = tables.shape[:2]
    leaves = np.column_stack([_predict(each, X, pred_leaf=True) for each in boosters])
    leaves += most * np.arange(trees, dtype=leaves.dtype)
    starts = np.arange(len(X) + 1, dtype=leaves.dtype) * trees
    reached = sparse.csr_array(
        (np.ones(leaves.size), leaves.ravel(), starts), shape=(len(X), trees * most)
    )
    sums, credits = np.hsplit(reached @ tables.reshape(trees * most, -1), [len(sets)])
    return sums.T, columns, credits


@lru_cache(maxsize=_BLENDS_KEPT)
def _leaf_tables(sets: tuple[tuple[str, ...], ...]) -> tuple[list[lightgbm.Booster], Ints, Floats]:
    """By tree and leaf: its value in its set's place, and then its credit in each used column."""
    boosters = list(map(_booster, sets))
    columns = np.flatnonzero(sum(each.feature_importance() for each in boosters))
    dumped = (each.dump_model()["tree_info"] for each in boosters)
    trees = [(place, tree) for place, each in enumerate(dumped) for tree in each]
    most = max(tree["num_leaves"] for _, tree in trees)
    tables = np.zeros((len(trees), most, len(sets) + len(columns)))
    for (place, tree), table in zip(trees, tables, strict=True):
        by_column = dict(zip(columns.tolist(), table.T[len(sets) :], strict=True))
        _credit(tree["tree_structure"], table[:, place], by_column)
    return boosters, columns, tables


def _credit(
    node: dict[str, Any], values: Floats, by_column: dict[int, Floats]
) -> tuple[list[int], float, int]:
    """Note the value and the credits of each leaf under `node`. Gives its leaves, mean and rows."""
    if "split_feature" not in node:
        values[leaf := node.get("leaf_index", 0)] = node["leaf_value"]
        return [leaf], node["leaf_value"], max(node.get("leaf_count", 1), 1)
    sides = [_credit(node[side], values, by_column) for side in ("left_child", "right_child")]
    rows = sum(count for _, _, count in sides)
    mean = sum(value * count for _, value, count in sides) / rows
    for leaves, value, _ in sides:
        by_column[node["split_feature"]][leaves] += value - mean
    return [*sides[0][0], *sides[1][0]], mean, rows


def _lines(booster: lightgbm.Booster, rounds: int | None = None) -> list[str]:
    """What follows the trees is the options, among them this machine's threads."""
    return "".join(booster.model_to_string(rounds).partition("end of trees")[:2]).split("\n")


def _predict(booster: lightgbm.Booster, X: Floats, **kind: Any) -> NDArray[Any]:
    threads = 0 if len(X) * booster.num_trees() >= _PATHS_FOR_THREADS else 1
    return np.asarray(booster.predict(X, num_threads=threads, **kind))


def _booster(lines: Sequence[str]) -> lightgbm.Booster:
    return lightgbm.Booster(model_str="\n".join([*lines, ""]))


def _padded(X: Floats) -> Floats:
    """LightGBM needs a column, even for a model of none."""
    return X if X.shape[1] else np.zeros((len(X), 1))


def _threads(X: Floats) -> int:
    """0 leaves the number to OpenMP, which follows a job's threads."""
    return 0 if X.size >= _CELLS_FOR_THREADS else 1
