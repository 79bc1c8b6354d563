"""An answer as claims: cutting it, and telling facts from what is said around them."""
