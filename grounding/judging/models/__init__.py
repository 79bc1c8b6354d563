"""Downloading, caching and running models."""
