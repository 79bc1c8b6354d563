"""The changes to a draft that take more than typing. Each names what it is about, so it holds on a newer text."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from grounding.claims.exemptions import NO_SOURCE_TEXT
from grounding.errors import InputError
from grounding.exports.explanations import counted
from grounding.exports.faults import listed
from grounding.files.cases import Reader
from grounding.files.chunk_values import split_pasted
from grounding.files.nested import parsed
from grounding.files.opening import InputFile
from grounding.files.shapes import shape_named
from grounding.files.shapes.chats import NOTHING_RETRIEVED, states_a_fact
from grounding.repair.edits import Edit, apply_edits
from grounding.repair.renumbering import renumber
from grounding.report import Chunk
from grounding.text.cited_ranges import after_edit
from grounding.ui.state.draft import Text

_PASTED = "pasted.json"
# An answer in JSON may list its own "sources" or "evidence", which are its claims and not what it was given.
_NAMES_CHUNKS = re.compile(r'"(?:chunks|contexts?|retriev\w+|source_(?:documents|nodes)|documents)"\s*:')


def rearrange(text: Text, key: str, action: str) -> tuple[Text, str]:
    """Remove a source, move it `up` or `down`, or `split` it."""
    if key not in text.keys:
        return text, ""
    number, order = text.keys.index(key) + 1, list(range(1, len(text.keys) + 1))
    if action == "split":
        emptied = (*text.chunks[: number - 1], Chunk(""), *text.chunks[number:])
        return add(replace(text, chunks=emptied), parts_of(text.chunks[number - 1]) or text.chunks[number - 1 : number])
    order.remove(number)
    says = f"Removed source {number}"
    if action != "remove":
        order.insert(max(0, number - 2) if action == "up" else number, number)
        says = f"Source {number} is now source {order.index(number) + 1}"
    edits = renumber(text.answer, text.chunks, order)
    if taken_out := sum(not edit.after for edit in edits):
        says += f", with the {counted(taken_out, 'marker')} that cited it"
    if renumbered := len(edits) - taken_out:
        says += f". Renumbered {counted(renumbered, 'marker')}"
    chunks, keys = tuple(text.chunks[n - 1] for n in order), tuple(text.keys[n - 1] for n in order)
    answer = apply_edits(text.answer, edits)
    return Text(answer, text.question, after_edit(chunks, text.answer, answer), keys), f"{says}."


def parts_of(chunk: Chunk) -> tuple[Chunk, ...]:
    """The sources that were pasted into one field, if it begins as a numbered or a printed list does."""
    try:
        begins_so = chunk.text.lstrip()[:9].lower().startswith(("[", "source ", "chunk ", "passage ", "document "))
        parts = split_pasted(chunk.text) if begins_so and not (chunk.title or chunk.source) else ()
    except InputError:
        return ()
    return parts if sum(bool(part.text) for part in parts) > 1 else ()


def add(text: Text, added: Sequence[Chunk]) -> tuple[Text, str]:
    """Sources keep the numbers that they came with where those are free, and else follow the last one."""
    chunks = list(text.chunks)
    given = {place: chunk for place, chunk in enumerate(added) if chunk.text.strip()}
    if not given:
        return text, "There was nothing to add."
    if any(chunks[place].text.strip() for place in given if place < len(chunks)):
        free = max(place for place, chunk in enumerate(chunks) if chunk.text.strip()) + 1
        given = {free + place - min(given): chunk for place, chunk in given.items()}
    chunks += [Chunk("")] * (max(given) + 1 - len(chunks))
    for place, chunk in given.items():
        chunks[place] = replace(chunk, text=chunk.text.replace("\r\n", "\n"))  # as a text field would
    keys = (*text.keys, *(uuid4().hex for _ in chunks[len(text.keys) :]))
    numbers = [place + 1 for place in given]
    named = listed(numbers) if len(numbers) < 4 else f"{numbers[0]} to {numbers[-1]}"
    return replace(text, chunks=tuple(chunks), keys=keys), f"Added source{'s' * (len(numbers) > 1)} {named}."


def mend(text: Text, answer: str, edit: Edit, says: str) -> tuple[Text, str]:
    if text.answer != answer:
        return text, "The answer had changed, so nothing was mended."
    mended = apply_edits(answer, [edit])
    return replace(text, answer=mended, chunks=after_edit(text.chunks, answer, mended)), says


def unpack(text: Text) -> tuple[Text, str]:
    """A response, a chat or a row of a file that was pasted as the answer. Any other JSON is an answer in itself."""
    notices: list[str] = []
    data = parsed(text.answer)  # it may be as Python prints it
    pasted = InputFile(_PASTED, (data if isinstance(data, str) else json.dumps(data)).encode("utf-8", "replace"))
    try:
        cases = list(Reader(notify=notices.append).read(pasted))
    except InputError:
        cases = []
    said = [notice.removeprefix(f"{_PASTED}: ") for notice in notices]
    if not cases or not (any(map(shape_named, said)) or _NAMES_CHUNKS.search(text.answer)):
        return text, _as_it_stands(text.answer, data)
    case = next((case for case in reversed(cases) if case.error or states_a_fact(case.answer)), cases[-1])
    if case.error:
        return text, f"This stays as it was pasted: {case.error.partition(': ')[2]}"
    said = [notice for notice in said if not notice.startswith(NO_SOURCE_TEXT[:-1])]  # each claim says that itself
    if len(cases) > 1:
        said.append(f"This is answer {cases.index(case) + 1:,} of {len(cases):,}; open it as a file on Review for all.")
    says = " ".join(said) or "Read as an answer with its sources."
    if all(chunk.lacks == NOTHING_RETRIEVED for chunk in case.chunks):
        kept = tuple(replace(chunk, cited_at=()) for chunk in text.chunks)
        return Text(case.answer, case.question or text.question, kept, text.keys), f"{says} It came with no sources."
    return Text.of(case, uuid4().hex), says + " Some source text is missing." * any(c.lacks for c in case.chunks)


def _as_it_stands(answer: str, data: object) -> str:
    if not isinstance(data, str):
        return "No chat or response was found in this, so it is checked as an answer in JSON."
    return "This is not valid JSON, and may be cut off. It is checked as text." * answer.lstrip().startswith("{")
