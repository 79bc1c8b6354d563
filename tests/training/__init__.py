"""The commands that fit the weights in the package. Run one with `python -m tests.training.NAME`."""

import json
from pathlib import Path

HELD_ASIDE = ("workplace", "tool-output")  # scenarios that no weight or rule has seen


def scenarios(held_aside=False):
    """Model-written answers that are faithful to their chunks, each with planted errors and harmless rewordings."""
    for path in sorted((Path(__file__).parent / "scenarios").glob("*.jsonl")):
        if (path.stem in HELD_ASIDE) == held_aside:
            yield from map(json.loads, path.read_text("utf-8").splitlines())
