"""The data sets and the peers of benchmarks/policy.py."""
