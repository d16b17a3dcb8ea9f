"""Turn classifier scores into probabilities, and probabilities into decisions."""
