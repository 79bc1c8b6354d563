"""One file a scorer, listed in `registry`."""
