"""Applying a run to new compounds."""
