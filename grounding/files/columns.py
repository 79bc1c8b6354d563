"""What a column's name says of its role: answer, chunks, question, id or reference."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

from grounding.errors import InputError
from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.languages.patterns import listed


def _in_other_languages(role: str) -> str:
    return " ".join(dict.fromkeys(listed(ANY_LANGUAGE.framing.columns[role])))


PREDICTED = (
    r"(?!\w*(?:expect|gold|gt_|truth|true|ideal|target|ref_|refer|correct|label|human|origin|raw|short|long|has_|is_|judge"
    r"|eval|tool|retriev|search|user))(?:(?:\w+_)?(?:answer|response|output|prediction|completion|generation|reply)s?"
    r"(?:_text)?|pred(?:s|ict|icted)?|(?:generated|predicted|model)_texts?|generated|hypothesis|candidate|result"
    r"|(?:assistant|bot|ai)(?:_message)?)"
)
MAY_BE_GOLD = frozenset(f"answer answers response responses output outputs {_in_other_languages('answer')}".split())
_NUMBERED = (
    r"(?:(?:retrieved_|top_?)?(?:chunk|context|passage|source|document|doc)s?|retrieved_text|top(?=_?\d+_text))"
    r"_?(\d{1,4})(?:_text|_content)?"
)
# For each role, groups of patterns, best first.
_NAMES = {
    "answer": (
        "answer response actual_output generated_answer predicted_answers? (?:model|llm|ai)_(?:answer|response) "
        "generated_response " + _in_other_languages("answer"),
        "answers responses output result prediction completion generation reply",
        PREDICTED,
        "data outputs",
    ),
    "chunks": (
        "chunks retrieval_context retrieved_(?:contexts?|chunks|documents) source_(?:documents|nodes)",
        "contexts documents passages docs",
        _NUMBERED,
        "context passage chunk retrieved_(?:docs|passages|texts?|contents?) " + _in_other_languages("chunks"),
        "sources evidence source_text data_points",
    ),
    "question": (
        "question user_input query questions " + _in_other_languages("question"),
        "user_(?:question|query) (?:question|query)_text input prompt inputs q",
    ),
    "id": ("id", "(?:query|question|case|answer|sample|example|task)_id qid uuid"),
    "reference": (
        "(?:reference|ground_truth|expected|gold|golden|ideal|correct|gt)_answer reference_outputs_(?:answer|output)",
        "reference ground_truths? groundtruth expected_output expected_response reference_outputs?",
        "references gold ideal expected targets? gt (?:gold|golden)_answers",
    ),
}
LABEL_COLUMNS = ("grounded", "claims", "spans", "verdicts", "undone", "verdicts_version")
NESTS = ("inputs", "input", "outputs", "output", "vars", "response", "init_parameters")
_GRADE = re.compile(
    r"(?i)true|false|pass(?:ed)?|fail(?:ed)?|ok|good|bad|success|(?:in)?correct|factual|hallucinat\w+"
    r"|(?:un|not.)?(?:supported|grounded|faithful)|[01](?:\.0)?"
)


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns or paths of each role, as the file spells them. In a user's choice, any may be left out."""

    answer: str | None = None
    chunks: tuple[str, ...] = ()
    question: str | None = None
    id: str | None = None
    reference: str | None = None

    def of(self, *roles: str) -> list[str]:
        """The names that have these roles, or any role."""
        found = (getattr(self, role) for role in roles or ROLES)
        return [name for one in found for name in (one if isinstance(one, tuple) else [one]) if name]


ROLES = tuple(role.name for role in fields(Columns))


class ColumnsError(InputError):
    """The column of a `role` cannot be told without the user."""

    def __init__(self, message: str, role: str = "answer") -> None:
        super().__init__(message)
        self.role = role


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A header without its case, spacing or LangSmith prefix: "outputs.Retrieved Contexts" is retrieved_contexts."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).casefold()
    bare = re.sub(rf"^(?:(?:{'|'.join(NESTS)})\.)+", "", spaced.strip())
    return re.sub(r"[\W_]+", "_", bare).strip("_")


@lru_cache(maxsize=4096)
def rank(name: str, role: str) -> tuple[int, int] | None:
    """How usual a name is for a role, as its group and its place in that. None if it is not usual."""
    word = plain(re.sub(r" \(\d+\)$", "", name[:200]))
    is_given = role == "answer" and name.startswith(("input", "vars"))  # what the app returned comes first
    for group, patterns in enumerate(_NAMES[role]):
        for place, pattern in enumerate(patterns.split()):
            if re.fullmatch(pattern, word):
                return group + len(_NAMES[role]) * is_given, place
    return None


def usual(names: Iterable[str], role: str) -> list[str]:
    """The names that are usual for a role, best first."""
    return sorted((name for name in names if rank(name, role)), key=lambda name: rank(name, role) or ())


class Recognise(NamedTuple):
    """Counts how many of the answer, the chunks and the question have a column among some names."""

    chosen: Columns
    has_documents: bool  # which stand in for a column of chunks

    def __call__(self, names: Iterable[str]) -> int:
        names = [name for name in names if len(name) < 80 and name != "data"]
        spelled = set(map(plain, names))
        count = sum(
            bool(usual(names, role))
            or any({plain(path), plain(re.split(r"[.\[]", path)[0])} & spelled for path in self.chosen.of(role))
            for role in ROLES[:3]
        )
        return count + bool(count and self.has_documents)


@lru_cache(maxsize=256)
def complete(names: tuple[str, ...], chosen: Columns) -> Columns:
    """The chosen columns as the file spells them, and for each role whose choice is not there, the most usual name."""
    found: dict[str, list[str]] = {}
    for role in ROLES:
        found[role] = [name for wanted in chosen.of(role) if (name := spelled_as(names, wanted))]
    for role in (role for role in ROLES if not found[role]):
        others = usual((name for name in names if not any(name in taken for taken in found.values())), role)
        found[role] = numbered(others) if role == "chunks" and others and chunk_number(others[0]) is not None else []
        found[role] = found[role] or others[:1]
    answer, _, question, name, reference = (next(iter(one), None) for one in found.values())
    return Columns(answer, tuple(found["chunks"]), question, name, reference)


def spelled_as(names: Sequence[str], wanted: str) -> str | None:
    return wanted if wanted in names else next((name for name in names if plain(name) == plain(wanted)), None)


def chunk_number(name: str) -> int | None:
    match = re.fullmatch(_NUMBERED, plain(name))
    return int(match[1]) if match else None


def numbered(names: Iterable[str]) -> list[str]:
    """The columns chunk_1, chunk_2 and so on, in order. Beside those, source_1 names the first one's file."""
    found = sorted((number, name) for name in names if (number := chunk_number(name)) is not None)
    has_twins = len(dict(found)) < len(found)
    return [name for _, name in found if not (has_twins and plain(name).startswith("source"))]


def is_a_grade(text: str) -> bool:
    """Whether a text is a label such as "pass" or 0, and so no answer."""
    return bool(_GRADE.fullmatch(text.strip()))
