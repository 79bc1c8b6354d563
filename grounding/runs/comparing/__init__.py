"""Comparing two runs of the same questions."""
