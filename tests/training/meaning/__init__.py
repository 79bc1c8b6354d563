"""Training the adapter of the scorer `meaning`. docs/meaning.md has the command."""
