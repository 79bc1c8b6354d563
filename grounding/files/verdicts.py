"""A person's verdict on a range of an answer, as it is stored and exported, and where the database lies."""

import datetime as dt
import os
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from grounding.errors import InputError

DATABASE = "verdicts.sqlite3"
APPLICATION_ID = 0x47524E44  # in the header of that file


def home() -> Path:
    """The folder of this machine's verdicts."""
    chosen = os.environ.get("GROUNDING_HOME") or platformdirs.user_data_dir("grounding", appauthor=False)
    return Path(chosen).expanduser()


class Ruling(StrEnum):
    BACKED = "backed"
    NOT_BACKED = "not-backed"
    UNSURE = "unsure"
    NOT_A_CLAIM = "not-a-claim"


class Draw(NamedTuple):
    """How a claim came into a sample: as number `rank`, from 0, of a `stratum` of `size` among `total` claims."""

    file: str
    scheme: str
    stratum: int
    rank: int
    size: int
    total: int


def timestamp(after: Iterable[str] = ()) -> str:
    """The time now, or just after these times if a coarse or corrected clock would put it before one."""
    now = dt.datetime.now(dt.UTC)
    for time in after:
        with suppress(ValueError, OverflowError):
            now = max(now, dt.datetime.fromisoformat(time).astimezone(dt.UTC) + dt.timedelta(microseconds=1))
    return now.isoformat(timespec="microseconds")


@dataclass(frozen=True, slots=True)
class Verdict:
    start: int
    end: int
    ruling: Ruling
    reviewer: str = ""
    note: str = ""
    signature: str = ""
    at: str = field(default_factory=timestamp)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    store: str = ""  # the identity of the browser in which it was given, or without one of the database
    words: tuple[tuple[int, int], ...] = ()  # the ranges at fault
    settles: tuple[str, ...] = ()  # the ids of the verdicts that it overrules
    draw: Draw | None = None
    early: bool = False  # whether it was given before verdicts were tied to the question
    carried: bool = False  # whether it was given on the same claim in another answer
    renamed: str = ""  # when its reviewer last corrected their name

    @property
    def person(self) -> str:
        return self.reviewer or self.store

    @property
    def name(self) -> str:
        return self.reviewer or f"Unnamed reviewer {self.store[-4:]}".strip()

    @property
    def backed(self) -> bool | None:
        """Whether the ruling is in the claim's favour, as "not a claim" is. None for "unsure"."""
        return None if self.ruling is Ruling.UNSURE else self.ruling is not Ruling.NOT_BACKED


def word_records(verdict: Verdict, answer: str) -> list[dict[str, Any]]:
    return [{"start": start, "end": end, "text": answer[start:end]} for start, end in verdict.words]


def require_texts(records: Sequence[Mapping[str, Any]], label: str) -> None:
    """Refuse one of our own reports that lacks the answers and their chunks, and name the download that has them."""
    if records and all(
        {"signature", "status", "outcome"} <= record.keys() and "answer" not in record for record in records
    ):
        raise InputError(
            f"{label or 'This'} is a report without the answers' whole texts and sources. The app's download as "
            "JSON or JSON Lines has them, with the verdicts, and so has an export of verdicts."
        )
