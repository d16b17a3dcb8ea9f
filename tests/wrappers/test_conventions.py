from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from oddsmith.wrappers import ModeratedSVM, SimilarityBinning

WRAPPERS = [
    SimilarityBinning(LogisticRegression(tol=1e-10, solver="newton-cholesky"), neighbours=3, cv=2),
    ModeratedSVM(SVC(gamma=0.5, tol=1e-10)),
]


@parametrize_with_checks(WRAPPERS)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
