"""Saved verdicts, and the queue of claims to review."""
