"""People's verdicts: what they come to, their store, and handing them on."""
