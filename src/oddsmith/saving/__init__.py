"""Fitted models as versioned JSON. Loading runs no code from the file."""

from oddsmith.saving.file import load, save

__all__ = ["load", "save"]
