"""What labels say of a threshold, and fitting weights to them."""
