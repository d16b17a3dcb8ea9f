"""From cells as typed to the numbers that a model takes."""
