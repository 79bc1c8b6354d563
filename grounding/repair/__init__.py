"""Mending an answer from its evidence, and keeping a model to the evidence as it writes."""
