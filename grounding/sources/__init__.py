"""Chunks as passages: sentences, fields, cells and triples, indexed to find a claim's evidence."""
