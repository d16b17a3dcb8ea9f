"""Bella and others (2009): Similarity-Binning Averaging against three older methods."""
