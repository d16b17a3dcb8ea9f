"""Drish (2001): calibrated probabilities from SVMs, and the profit that they earn."""
