"""How a file will be read. It is decided once, from the first records, and shown to the user."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from grounding.files.columns import ROLES, Columns

_MOST_LISTED = 40  # columns


@dataclass(frozen=True, slots=True)
class Plan:
    """How a file will be read, as `Reader.plan` gives it. To read it otherwise, give a `Reader` other `columns`."""

    format: str  # such as "CSV"
    shape: str = ""  # such as "a chat", if the records are another tool's; these need no columns
    columns: Columns = field(default_factory=Columns)
    candidates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # for each of ROLES, best first
    preview: Mapping[str, str] = field(default_factory=dict)  # the first value of every column and path, shortened
    doubt: str | None = None  # why the user must choose; until then `columns` is a guess and the file is not read
    suggestions: tuple[Columns, ...] = ()  # choices that settle the doubt, each tried on the first records

    def __str__(self) -> str:
        """The plan in one sentence."""
        kind = f"{self.shape} in {self.format}" if self.shape and self.format else self.shape or self.format
        return f"Read as {kind}: {in_words(self.columns)}." if self.columns.of() else f"Read as {kind}."

    def question(self, names: tuple[str, ...], role: str) -> str:
        """The doubt as a command puts it, with the file's columns and the flags that work."""
        shown = ", ".join(name if len(name) < 60 else f"{name[:57]}..." for name in names[:_MOST_LISTED])
        more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
        documents = ", or give the documents with --source" if role == "chunks" else ""
        tried = f" It can be read with {' or with '.join(map(as_flags, self.suggestions))}" if self.suggestions else ""
        return f"{self.doubt} The columns are: {shown}{more}. Name one with --{role}-column{documents}.{tried}"


def in_words(columns: Columns) -> str:
    """Such as "answer from response, chunks from contexts, id". A column that is named for its role needs no more."""
    named = ((role, " + ".join(columns.of(role))) for role in ROLES)
    return ", ".join(role if name == role else f"{role} from {name}" for role, name in named if name)


def as_flags(columns: Columns) -> str:
    """The flags that choose these columns, quoted for a shell."""
    return " ".join(
        f"--{role}-column{'=' if name.startswith('-') else ' '}{shlex.quote(name)}"
        for role in ROLES
        for name in columns.of(role)
    )
