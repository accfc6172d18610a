"""Figure descriptions, and the painter that writes them to files."""
