"""The number check: is each figure given, for the same thing, and if not, what is."""
