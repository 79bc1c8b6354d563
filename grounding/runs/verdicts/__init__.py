"""People's verdicts: combining, storing and exchanging them."""
