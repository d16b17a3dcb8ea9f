from sklearn.utils.estimator_checks import parametrize_with_checks

from oddsmith.svm import SVM
from oddsmith.svm.solvers import SOLVERS


@parametrize_with_checks([SVM(solver=solver) for solver in SOLVERS])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
