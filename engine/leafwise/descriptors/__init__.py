"""Descriptors computed from structures and formulas."""
