"""Labels, threshold statistics, fitting weights and comparing runs."""
