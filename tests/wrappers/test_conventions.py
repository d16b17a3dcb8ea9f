from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from oddsmith.calibrators import BootIsotonic
from oddsmith.wrappers import CalibratedClassifier, ModeratedSVM, SimilarityBinning

# Solved tightly, because the checks compare weighted and repeated rows to seven digits.
LOGISTIC = LogisticRegression(solver="newton-cholesky", tol=1e-10)

WRAPPERS = [
    CalibratedClassifier(LOGISTIC, cv=2),
    # A matrix product can score copies of a row a last bit apart, which changes a resample.
    CalibratedClassifier(DecisionTreeClassifier(random_state=0), BootIsotonic(rounds=3)),
    SimilarityBinning(LOGISTIC, neighbours=3, cv=2),
    ModeratedSVM(SVC(gamma=0.5, tol=1e-10)),
]


@parametrize_with_checks(WRAPPERS)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
