"""Benchmarks, each beside a peer. Run one with `python -m tests.benchmarks.NAME`; docs/figures.md lists them."""

import gzip
import json
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # as pytest does, for the modules that drive the app


def read_rows(path, task=None):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if task in (None, row.get("task"))]


def timed(work, *arguments, **options):
    """Seconds taken, and the result."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result
