"""Clears what has lapsed."""
