"""Time at a tenth of the size limits and at the limits, for ordinary and for awkward text."""

import gc
import random

from grounding import check
from tests.benchmarks import timed

random.seed(0)
WORDS = ["".join(random.choices("aeioubdgklmnprst", k=7)) for _ in range(5000)]


def fill(piece, size):
    text = "".join(piece(n) for n in range(size // len(piece(0)) + 1))
    return text[:size].rpartition("\n")[0] or text[:size]  # a cut row would make one table prose and not the other


SHAPES = {
    "prose": lambda n: f"The {' '.join(random.choices(WORDS, k=8))} has {n % 997} rooms. ",
    "one huge line": lambda _: f"{random.choice(WORDS)} ",
    "one word": lambda _: "a",
    "brackets": lambda _: "[",
    "markers": lambda _: "[1]",
    "digits": lambda _: "7",
    "numbers": lambda n: f"{n % 9973}, ",
    "dots": lambda n: "a" if n % 30_000 == 0 else ".",
    "quotes": lambda _: '"a ',
    "table": lambda n: f"| {random.choice(WORDS)} | {n % 997} |\n",
    "identifiers": lambda n: f"Use `key_{n}` at https://a.test/{random.choice(WORDS)} with AB-{n}. ",
    "html": lambda n: f"<tr><td>{random.choice(WORDS)}</td><td>{n % 997}</td></tr>\n",
    "json": lambda n: f'{{"name": "{random.choice(WORDS)}", "rooms": {n % 997}}}\n',
}
for count in (100, 1000, 10_000):
    lists = [f"The readings were {', '.join(str(first + 7 * n) for n in range(count))}." for first in (100, 103)]
    print(f"a list of {count:,} wrong numbers: {timed(check, lists[0], lists[1:])[0]:.2f} s", flush=True)
for name, piece in SHAPES.items():
    gc.collect()
    small, large = (timed(check, fill(piece, 20_000 * k), [fill(piece, 500_000 * k)], strict=False)[0] for k in (1, 10))
    print(f"{name}: {small:.2f} s, then {large:.2f} s ({large / small:.1f} times)", flush=True)
