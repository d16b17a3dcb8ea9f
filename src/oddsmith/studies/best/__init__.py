"""The search for the most profitable mailing policy, on training rows alone."""
