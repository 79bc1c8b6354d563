"""Reading text as claims, passages and facts."""
