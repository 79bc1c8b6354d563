"""Which columns hold the answer, the chunks, the question, the id and the reference."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from grounding.errors import InputError
from grounding.files.nested import text_paths
from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.languages.patterns import listed


def _in_other_languages(role: str) -> str:
    return " ".join(dict.fromkeys(listed(ANY_LANGUAGE.framing.columns[role])))


# Groups of names, best first. Two names of one group in a file are ambiguous.
_ANSWER = (
    "answer response actual_output generated_answer predicted_answer predicted_answers model_answer llm_answer "
    "llm_response model_response generated_response ai_response " + _in_other_languages("answer"),
    "answers responses output result prediction completion generation reply",
    "data outputs",
)
_CHUNKS = (
    "chunks retrieved_contexts retrieval_context retrieved_context retrieved_chunks retrieved_documents "
    "source_documents source_nodes",
    "contexts documents passages docs",
    "context passage chunk " + _in_other_languages("chunks"),
    "sources evidence source_text",
    "reference",  # the context in older Phoenix files, the gold answer elsewhere
)
_QUESTION = ("question user_input query questions " + _in_other_languages("question"), "input prompt inputs")
_ID = ("id", "query_id question_id case_id answer_id sample_id example_id qid uuid")
_REFERENCE = (
    "reference_answer ground_truth_answer expected_answer gold_answer golden_answer ideal_answer correct_answer "
    "gt_answer reference_outputs_answer reference_outputs_output",
    "reference ground_truth ground_truths groundtruth expected_output expected_response reference_output",
    "references gold ideal expected target",
)
_ANSWER_NAMES = frozenset(" ".join(_ANSWER[:2]).split())
CHUNK_NAMES = frozenset(" ".join(_CHUNKS[:-1]).split())
RETRIEVED_NAMES = frozenset(_CHUNKS[0].split())
_MAY_BE_GOLD = frozenset(f"answer answers response responses output outputs {_in_other_languages('answer')}".split())
_PREDICTED = re.compile(
    r"(?!\w*(?:expect|gold|gt_|truth|true|ideal|target|ref_|refer|correct|label|human|origin|raw|short|long|has_|is_|judge"
    r"|eval|tool|retriev|search))(?:(?:\w+_)?(?:answer|response|output|prediction|completion|generation|reply)s?"
    r"|pred(?:s|ict|icted)?|(?:generated|predicted|model)_text|generated|hypothesis|candidate|result)"
)
_HOLDS_A_REPLY = re.compile(r"(?:^|text|content|answer)(?:\[\*\])?$")
_GRADE = re.compile(
    r"(?i)true|false|pass(?:ed)?|fail(?:ed)?|ok|good|bad|success|(?:in)?correct|factual|hallucinat\w+"
    r"|(?:un|not.)?(?:supported|grounded|faithful)"
)
LABEL_COLUMNS = ("grounded", "claims", "spans", "verdicts", "undone", "verdicts_version")
_NESTS = ("inputs", "input", "outputs", "output", "vars", "response", "init_parameters")
_NEVER_A_SOURCE = re.compile(r"prompt|system|thought|expect|gold|truth|ideal|target|reference|correct|label")
_SAID = re.compile(r"(?:.*\.)?(?:messages|\w*history|conversations?|turns)\[\*\](?:\.\w+|\[\*\])?")  # by anyone
_ASKED = frozenset(" ".join((*_QUESTION, *_ID)).split())
_SHORTEST_TEXT = 15  # characters
_NUMBERED = re.compile(r"(?:retrieved_)?(?:chunk|context|passage|source|document|doc)s?_?(\d{1,4})")


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns of each role, as the file spells them. In a user's choice, any may be left out."""

    answer: str | None = None
    chunks: tuple[str, ...] = ()
    question: str | None = None
    id: str | None = None
    reference: str | None = None


class ColumnsError(InputError):
    """The columns cannot be told without the user."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = list(names)


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A header without its case, spacing or LangSmith prefix: "outputs.Retrieved Contexts" is retrieved_contexts."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).casefold()
    bare = re.sub(rf"^(?:(?:{'|'.join(_NESTS)})\.)+", "", spaced.strip())
    return re.sub(r"[\W_]+", "_", bare).strip("_")


def flatten(values: Mapping[str, Any], is_whole: Callable[[Any], object]) -> dict[str, Any]:
    """The values with known nests opened, so that {"outputs": {"answer": ...}} has the column outputs.answer."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, dict) and name in _NESTS and not is_whole(value):
            flat |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            flat[str(name)] = value
    return flat


def recognise(names: Sequence[str], chosen: Columns) -> int:
    """How many of the answer, the chunks and the question have a column among these names."""
    spelled = {plain(name) for name in names if len(name) < 80}
    named = chosen.answer or "answer"
    answer = bool(spelled & {*_ANSWER_NAMES, plain(named), plain(re.split(r"[.\[]", named)[0])})
    usual = {*" ".join(_CHUNKS).split(), *map(plain, chosen.chunks)}
    chunks = any(name in usual or _NUMBERED.fullmatch(name) for name in spelled)
    return answer + chunks + bool(spelled & set(" ".join(_QUESTION).split()))


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], chosen: Columns, needs_chunks: bool) -> Columns:
    """The columns: those that the user chose, and the rest by their usual names."""
    answer = _chosen(names, chosen.answer) if chosen.answer else _best(names, _ANSWER, "answer")
    if answer is None:
        raise _unclear(names, "No column holds the answer", "answer")
    others = tuple(name for name in names if name != answer)
    chunks = tuple(_chosen(names, name) for name in chosen.chunks) or _chunk_columns(others)
    if not chosen.chunks and [plain(name) for name in chunks] == ["reference"]:
        if needs_chunks:
            raise _unclear(names, f"The column {chunks[0]!r} may hold the chunks or the gold answer", "chunks")
        chunks = ()
    if not chunks and needs_chunks:
        raise _unclear(names, "No column holds the chunks", "chunks")
    question = _chosen(names, chosen.question) if chosen.question else _best(others, _QUESTION)
    name = _chosen(names, chosen.id) if chosen.id else _best(others, _ID)
    if not chosen.reference:
        return Columns(answer, chunks, question, name, _best([one for one in others if one not in chunks], _REFERENCE))
    if (reference := _chosen(names, chosen.reference)) in (answer, *chunks):
        raise _unclear(names, f"The column {reference!r} cannot also be the reference", "reference")
    return Columns(answer, chunks, question, name, reference)


def is_a_grade(text: str) -> bool:
    """Whether a text is a label such as "pass" or 0, which a column of references may hold instead."""
    return bool(_GRADE.fullmatch(text.strip())) or text.strip() in ("0", "1", "0.0", "1.0")


def require_no_rival(values: Mapping[str, Any], answer: str, besides: Collection[str | None] = ()) -> None:
    """Raise ColumnsError if that column may hold the gold answer, because another may hold a different prediction."""
    for name in (name for name in _rivals(tuple(values), answer) if name not in besides):
        own, value = str(values.get(answer)).strip(), values[name]
        nested = (text for path, text in text_paths(value) if _HOLDS_A_REPLY.search(path))
        texts = [text.strip() for text in (nested if isinstance(value, list | dict) else [str(value)])]
        is_figure = " " in own and all(re.fullmatch(r"[\d.:-]+", text) for text in texts)  # a score or a time
        if own not in texts and not is_figure and not all(map(_GRADE.fullmatch, texts)):
            problem = f"The answer to check could be in {answer!r} or {name!r}, and the other may be the gold one"
            raise _unclear(list(values), problem, "answer")


@lru_cache(maxsize=256)
def _rivals(names: tuple[str, ...], answer: str) -> list[str]:
    others = (name for name in names if name != answer and not name.startswith(("input", "vars")))
    return [name for name in others if plain(answer) in _MAY_BE_GOLD and _PREDICTED.fullmatch(plain(name))]


def id_in(names: Sequence[str]) -> str | None:
    return _best(names, _ID)


def likely_paths(values: Mapping[str, Any]) -> Columns:
    """Where nested data may hold the answer and the chunks, by names and lengths. Never a prompt or a gold answer."""
    lengths: dict[str, list[int]] = {}
    for path, text in text_paths(values):
        is_asked = plain(path.rpartition(".")[2]) in _ASKED or (text.endswith("?") and ". " not in text)
        if not _NEVER_A_SOURCE.search(plain(path)) and not is_asked:
            lengths.setdefault(path, []).append(len(text))

    def has(path: str, names: Collection[str]) -> bool:
        return any(part in names or part[:-1] in names for part in map(plain, path.split(".")))

    def ranked(names: Collection[str], paths: Iterable[str]) -> list[str]:
        likely = (path for path in paths if has(path, names) or max(lengths[path]) > _SHORTEST_TEXT)
        return sorted(likely, key=lambda path: (not has(path, names), -sum(lengths[path])))

    single = (path for path in lengths if len(lengths[path]) == 1 and not has(path, CHUNK_NAMES))
    answers = ranked(_ANSWER_NAMES, single)
    answer = min(answers, key=lambda path: (not has(path, _ANSWER_NAMES), path.count("[*]")), default=None)
    others = (path for path in lengths if path != answer and max(lengths[path]) > _SHORTEST_TEXT)
    return Columns(answer, tuple(ranked(CHUNK_NAMES, (p for p in others if not _SAID.fullmatch(p)))[:3]))


def chunk_number(name: str) -> int | None:
    match = _NUMBERED.fullmatch(plain(name))
    return int(match[1]) if match else None


def _chunk_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    numbered = sorted((number, name) for name in names if (number := chunk_number(name)) is not None)
    if len(dict(numbered)) < len(numbered):  # chunk_1 beside source_1: the second names the first one's file
        numbered = [item for item in numbered if not plain(item[1]).startswith("source")]
        if len(dict(numbered)) < len(numbered) or not numbered:
            raise _unclear(names, "Several sets of numbered columns could hold the chunks", "chunks")
    if numbered and not _best(names, _CHUNKS[:2], "chunks"):
        return tuple(name for _, name in numbered)
    best = _best(names, _CHUNKS, "chunks")
    return (best,) if best else ()


def _best(names: Sequence[str], groups: Sequence[str], role: str | None = None) -> str | None:
    for group in groups:
        found = [name for wanted in group.split() for name in names if wanted == plain(re.sub(r" \(\d+\)$", "", name))]
        if role == "answer" and len(found) > 1:  # what the app returned, over what it was given
            found = [name for name in found if not name.startswith(("input", "vars"))] or found
        if role and len(found) > 1:
            raise _unclear(names, f"The {role} could be in {' or '.join(map(repr, found))}", role)
        if found:
            return found[0]
    return None


def _chosen(names: Sequence[str], wanted: str) -> str:
    found = [name for name in names if name == wanted] or [name for name in names if plain(name) == plain(wanted)]
    if not found:
        raise ColumnsError(f"There is no column {wanted!r}. The columns are: {_listed(names)}.", names)
    return found[0]


def _unclear(names: Sequence[str], problem: str, role: str) -> ColumnsError:
    return ColumnsError(f"{problem}. The columns are: {_listed(names)}. Name one with --{role}-column.", names)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 40} more" if len(names) > 40 else ""
    return ", ".join(name if len(name) < 60 else name[:57] + "..." for name in names[:40]) + more
