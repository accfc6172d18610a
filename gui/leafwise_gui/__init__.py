"""The Leafwise window."""
