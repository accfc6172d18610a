"""The Train page: methods, their settings, and validation."""
