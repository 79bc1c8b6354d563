"""Judging a claim against its evidence: checks, scorers, models, and the pipeline that runs them."""
