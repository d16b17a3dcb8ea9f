"""Niculescu-Mizil and Caruana (2005): ten learners, before and after calibration."""
