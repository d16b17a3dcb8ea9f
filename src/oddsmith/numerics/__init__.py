"""Numerical routines on clean arrays. They check nothing; their callers do."""
