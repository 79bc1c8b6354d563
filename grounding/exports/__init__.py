"""A report for people and programs: plain sentences, the linked view, and the output formats."""
