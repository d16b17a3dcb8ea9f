"""Every calibrator, and scikit-learn's, ranked on the same held-out scores."""
