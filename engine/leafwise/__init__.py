"""Validated, readable structure-property models."""

__version__ = "1.0.0"
