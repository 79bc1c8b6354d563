"""Saved verdicts, what a threshold costs, and how two runs differ."""
