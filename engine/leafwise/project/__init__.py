"""The user's work, and its file."""
