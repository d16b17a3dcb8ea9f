"""Protocols that compose the library into the published experiments."""
