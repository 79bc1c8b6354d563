"""Reading a chunk (prose, table, JSON or graph) as passages, and finding those closest to a claim."""
