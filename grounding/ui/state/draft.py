"""The text on the Inspect page. The browser owns it, so no rerun can undo a keystroke.

Each version has a stamp, and the browser paints only results that carry its current one. A change made here is offered
against the last stamp heard. If typing has followed, the browser declines, and the change is made again on the newer
text.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from grounding.files.cases import Case
from grounding.files.chunk_values import described
from grounding.reading.text.cited_ranges import after_edit
from grounding.report import Chunk


@dataclass(frozen=True, slots=True)
class Text:
    answer: str = ""
    question: str = ""
    chunks: tuple[Chunk, ...] = (Chunk(""),)
    keys: tuple[str, ...] = field(default=("0",), compare=False)  # name the chunks, wherever they are moved

    def to_browser(self) -> dict[str, Any]:
        chunks = [
            {"key": key, "text": chunk.text, "id": chunk.id, "cited": chunk.cited_at, "lacks": chunk.lacks}
            | {name: str(getattr(chunk, name) or "") for name in ("title", "source", "page")}
            | {"date": chunk.date_label}
            for key, chunk in zip(self.keys, self.chunks, strict=True)
        ]
        cited_in = self.answer if any(chunk.cited_at for chunk in self.chunks) else ""
        return {"answer": self.answer, "question": self.question, "chunks": chunks, "citedIn": cited_in}

    @classmethod
    def from_browser(cls, text: Mapping[str, Any]) -> "Text":
        """The text that the browser sent, with its cited ranges moved from the answer `citedIn` to the present one."""
        chunks = after_edit(list(map(_chunk, text["chunks"])), text.get("citedIn", ""), text["answer"])
        return cls(text["answer"], text["question"], chunks, tuple(one["key"] for one in text["chunks"]))

    @classmethod
    def of(cls, case: Case, keys: str = "") -> "Text":
        named = tuple(f"{keys}{place}" for place in range(len(case.chunks)))
        return cls(case.answer, case.question or "", case.chunks, named)


def _chunk(fields: Mapping[str, Any]) -> Chunk:
    """A source from the browser, read as a file's is. But a date keeps its wording, and a page 0 stays 0."""
    chunk = described(fields["text"], fields)
    cited = tuple((start, end) for start, end in fields.get("cited", ()))
    page, date = "0" if chunk.page == 0 else chunk.page, fields["date"].strip()
    return replace(chunk, page=page, cited_at=cited, date_text=None if date in ("", str(chunk.date or "")) else date)


Change = Callable[[Text], tuple[Text, str]]  # gives the new text, and a sentence on what was done


class Draft:
    def __init__(self, original: Text) -> None:
        self.original = self.text = self._heard = original
        self.stamp = self._base = self._says = ""
        self.heard_at = 0.0
        self._changes: dict[str, Change] = {}

    def hear(self, text: Text, stamp: str, asked: Mapping[str, Change], done: list[str]) -> None:
        self._heard, self._base, self.heard_at = text, stamp, time.monotonic()
        self._changes = {name: change for name, change in (self._changes | dict(asked)).items() if name not in done}
        self._apply()

    def change(self, change: Change, name: str = "") -> None:
        """Apply a change and offer it to the browser, which is told its `name` when it takes it."""
        self._changes[name or uuid4().hex] = change
        self._apply()

    @property
    def is_edited(self) -> bool:
        return self.text != self.original

    @property
    def offer(self) -> dict[str, Any] | None:
        if not self._changes:
            return None
        return {"base": self._base, "done": list(self._changes), "text": self.text.to_browser(), "says": self._says}

    def _apply(self) -> None:
        text, says = self._heard, ""
        for change in self._changes.values():
            text, says = change(text)
        self.text, self._says, self.stamp = text, says, uuid4().hex if self._changes else self._base
