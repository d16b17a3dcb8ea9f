"""A user's own campaign: from last time's answers to next time's mailing list."""
