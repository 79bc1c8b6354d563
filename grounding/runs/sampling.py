"""A random sample of a file's checked claims, drawn across the scores with known chances.

The claims are cut into strata by score, and the low strata, where errors lie, are drawn from more often. Any first part
of the draw is a stratified sample, so a reviewer may stop, or go on for narrower intervals.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from grounding.files.verdicts import Draw, Verdict
from grounding.runs.run import Run
from grounding.runs.scored_file import Numbers
from grounding.runs.verdicts.history import Verdicts, bare_key

USUAL_SIZE, MORE = 150, 50
_EDGES = (0.05, 0.12, 0.25, 0.5)  # of the strata, as shares of the claims from the worst


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_key(run: Run) -> str:
    return _digest("".join(sorted(_keys(run))))


def _keys(run: Run) -> list[str]:
    """The answers' keys without their questions, so that a sample begun in an earlier release goes on."""
    return [bare_key(case) for case, _ in run.results]


class Sample:
    """The draw of a file. It is the same for the same texts and scores in any order, so that colleagues share it."""

    def __init__(self, run: Run, seed: int = 0) -> None:
        by_text = np.argsort(np.argsort(_keys(run), kind="stable"))
        places = np.flatnonzero(run.checked)
        places = places[np.argsort(by_text[run.rows[places]], kind="stable")]
        limits = run.limits[places].round(3)
        self.file, self.scheme = file_key(run), _digest(f"{seed} {limits.tolist()}")
        random = np.random.RandomState(seed)  # unlike a Generator's, its stream is the same in every release of NumPy
        worst_first = places[np.lexsort((random.random_sample(len(places)), limits))]
        parts = np.split(worst_first, [round(edge * len(places)) for edge in _EDGES])
        self._strata = [random.permutation(part) for part in parts if len(part)]
        turns = np.concatenate([[], *(np.arange(len(part)) / np.sqrt(len(part)) for part in self._strata)])
        self.places: Numbers = np.concatenate([places[:0], *self._strata])[np.argsort(turns, kind="stable")]
        self._positions = np.full((len(run.rows), 2), -1)
        for stratum, part in enumerate(self._strata):
            self._positions[part] = np.column_stack([np.full(len(part), stratum), np.arange(len(part))])

    def draw_of(self, place: int) -> Draw:
        stratum, rank = self._positions[place].tolist()
        return Draw(self.file, self.scheme, stratum, rank, len(self._strata[stratum]), len(self.places))


class Drawn(NamedTuple):
    """A claim of a sample, and how many of the file it stands for."""

    key: str
    verdict: Verdict
    weight: float


class Judged(NamedTuple):
    """The usable part of a sample. Verdicts that lie `beyond` a claim that was passed over wait for that one."""

    drawn: list[Drawn]
    beyond: int = 0
    scheme: str = ""


def judged_sample(verdicts: Verdicts, file: str | None) -> Judged:
    """The largest sample of that file, or with None of any."""
    samples: defaultdict[tuple[str, str], dict[Draw, tuple[str, Verdict]]] = defaultdict(dict)
    for key, given in verdicts.items():
        for verdict in given:
            if verdict.draw and file in (None, verdict.draw.file):
                samples[verdict.draw.file, verdict.draw.scheme][verdict.draw] = key, verdict
    if not samples:
        return Judged([])
    (_, scheme), largest = max(samples.items(), key=lambda item: (len(item[1]), item[0]))
    strata = list(_unbroken(list(largest)))
    is_whole = strata and sum(draws[0].size for draws in strata) == strata[0][0].total
    drawn = [Drawn(*largest[draw], draw.size / len(draws)) for draws in strata if is_whole for draw in draws]
    return Judged(drawn, len(largest) - len(drawn), scheme)


def _unbroken(draws: Sequence[Draw]) -> Iterator[list[Draw]]:
    """Each stratum's draws from its first up to any gap. To leave out hard claims would bend the figures."""
    given = set(draws)
    for first in sorted(draw for draw in draws if draw.rank == 0):
        yield list(takewhile(given.__contains__, (first._replace(rank=rank) for rank in count())))
