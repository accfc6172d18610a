"""Icons, examples, help and templates."""
