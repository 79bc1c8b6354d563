"""A report or a run as sentences, HTML, CSV, JSON or JUnit."""
