"""Accuracy and speed beside the published figures and the alternatives. See docs/benchmarks.md."""
