"""Reading cases and documents from the files people have."""
