"""What Python programs call: `answers.py` for one answer, and `runs.py` for many."""
