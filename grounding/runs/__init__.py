"""Many answers: their totals, gates, verdicts and labels, thresholds, and comparing two runs."""
