"""Fills a new data folder with things to try. Its pictures and sounds are computed, not shipped."""
