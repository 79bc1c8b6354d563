"""The scorers, one to a file, listed in `registry`."""
