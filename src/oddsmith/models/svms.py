"""RBF SVMs whose kernel or penalties follow the data, so that one setting serves many sets."""

from numpy.typing import ArrayLike

from oddsmith.arrays import Floats, Ints
from oddsmith.models.base import Classifier
from oddsmith.svm import approximate, fast
from oddsmith.svm.problem import Kernel, Problem, balancing_ratio


class BalancedSVM(Classifier):
    """An approximate SVM whose penalties give the two classes equal weight.

    Without `gamma`, it is 0.5 over the number of features.
    """

    def __init__(
        self,
        gamma: float | None = None,
        c_neg: float = 0.03,
        landmarks: int = 100,
        random_state: int = 0,
    ) -> None:
        self.gamma = gamma
        self.c_neg = c_neg
        self.landmarks = landmarks
        self.random_state = random_state

    def decision_function(self, X: ArrayLike) -> Floats:
        return fast.decision_values(self.model_, self._matrix(X))

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        positive, kernel = labels == 1, Kernel("rbf", self.gamma or 0.5 / features.shape[1])
        problem = Problem(self.c_neg * balancing_ratio(positive, weights), self.c_neg, kernel)
        options = {"landmarks": self.landmarks, "seed": self.random_state}
        self.model_ = approximate.solve(features, positive, problem, weights=weights, **options)


class ExactSVM(Classifier):
    """An SVM by the fast solver. Gamma is `width` over the features' total variance."""

    def __init__(self, c: float = 1.0, width: float = 1.0) -> None:
        self.c = c
        self.width = width

    def decision_function(self, X: ArrayLike) -> Floats:
        return fast.decision_values(self.model_, self._matrix(X))

    def _fit(self, features: Floats, labels: Ints, weights: Floats | None) -> None:
        kernel = Kernel("rbf", float(self.width / features.var(axis=0).sum()))
        problem = Problem(self.c, self.c, kernel)
        self.model_ = fast.solve(features, labels == 1, problem, weights=weights)
