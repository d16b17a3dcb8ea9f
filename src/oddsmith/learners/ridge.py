"""scikit-learn's ridge logistic regression, whichever name its penalty has."""

from typing import Any


def ridge_logistic(c: float, **options: Any) -> Any:
    """An unfitted model with the penalty 1 / `c`. Version 1.10 replaced C by alpha."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(**{"solver": "newton-cholesky"} | options)
    return model.set_params(**{"alpha": 1 / c} if "alpha" in model.get_params() else {"C": c})
