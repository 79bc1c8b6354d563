"""Text as claims, passages and facts."""
