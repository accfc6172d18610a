"""The Data page: the table, what is guessed about it, and the ways to correct that."""
