"""What a quantity is, and reading one from text."""
