"""The number rule: whether the sources give each figure for the same thing, and if not, what they give."""
