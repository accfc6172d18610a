"""Paints figure descriptions on the screen."""
