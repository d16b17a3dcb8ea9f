"""Classifiers other than SVMs."""
