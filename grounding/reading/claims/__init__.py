"""Cutting an answer into claims, and telling facts from what is said around them."""
