"""The first lesson: two classifiers on synthetic rows, before and after calibration."""
