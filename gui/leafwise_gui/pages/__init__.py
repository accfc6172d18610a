"""One module for each step down the left side of the window."""
