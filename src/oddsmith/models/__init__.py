"""Classifiers, gift models, and the policy that joins them to decide whom to mail."""
