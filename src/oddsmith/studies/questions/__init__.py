"""The questions that Drish (2001) leaves open, put to any campaign."""
