"""The parts of benchmarks/svm.py."""
