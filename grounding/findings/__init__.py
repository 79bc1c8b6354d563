"""A claim against its evidence: words, names, quotations, numbers, negation and fields."""
