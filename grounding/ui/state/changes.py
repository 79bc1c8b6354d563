"""The changes to a draft that take more than typing. Each names what it is about, so it holds on a newer text."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote
from uuid import uuid4

from grounding.errors import InputError
from grounding.files.cases import Reader
from grounding.files.chunk_values import split_pasted
from grounding.files.nested import parsed
from grounding.files.opening import InputFile
from grounding.files.shapes.chats import states_a_fact
from grounding.files.shapes.sources import NOTHING_RETRIEVED
from grounding.reading.claims.exemptions import NO_SOURCE_TEXT
from grounding.reading.text.chunk_names import read_pages
from grounding.reading.text.cited_ranges import after_edit
from grounding.reading.text.wording import counted, listed
from grounding.reading.text.words import fold
from grounding.repair.edits import Edit, apply_edits
from grounding.repair.renumbering import renumber
from grounding.report import Chunk
from grounding.ui.state.draft import Text

_PASTED = "pasted.json"
_LIST_NUMBER = re.compile(r"(?m)^ *(\d{1,3})[.)][ \t]+")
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


def pasted_sources(text: str) -> tuple[Chunk, ...]:
    """The sources of a text that was pasted in one go. Its lines may also be numbered as a list's are, from "1."."""
    return split_pasted(_LIST_NUMBER.sub(r"[\1] ", text) if re.match(r"\s*1[.)]\s", text) else text)


def parts_of(chunk: Chunk) -> tuple[Chunk, ...]:
    """The sources that may have been pasted into the field of one that has no title or citations of its own."""
    try:
        parts = () if chunk.label or chunk.cited_at else pasted_sources(chunk.text)
    except InputError:
        return ()
    return parts if sum(bool(part.text) for part in parts) > 1 else ()


def add(text: Text, added: Sequence[Chunk]) -> tuple[Text, str]:
    """Add sources to the text. A document fills the sources that name it and lack their text.

    Other sources keep the numbers that they came with where those are free, and else follow the last one.
    """
    added = [replace(chunk, text=chunk.text.replace("\r\n", "\n")) for chunk in added]  # as a text field would
    filled, used = _filled(text.chunks, added)
    given = {place: chunk for place, chunk in enumerate(added) if chunk.text.strip() and place not in used}
    if not (filled or given):
        return text, "There was nothing to add."
    chunks = [filled.get(place, chunk) for place, chunk in enumerate(text.chunks)]
    if filled or not all(_is_free(chunks[place], chunk) for place, chunk in given.items() if place < len(chunks)):
        while chunks and _is_blank(chunks[-1]):
            chunks.pop()
        first = min(given, default=0)
        given = {len(chunks) + (n if filled else place - first): given[place] for n, place in enumerate(given)}
    chunks += [Chunk("")] * (max(given, default=0) + 1 - len(chunks))
    for place, chunk in given.items():
        chunks[place] = chunk if _is_blank(chunks[place]) else replace(chunks[place], text=chunk.text, lacks=None)
    keys = (*text.keys, *(uuid4().hex for _ in chunks))[: len(chunks)]
    lacking = [place for place, chunk in enumerate(chunks) if chunk.lacks]
    told = {"Filled in {}.": filled, "Added {}.": given, "Text is still missing from {}.": lacking}
    says = " ".join(sentence.format(_sources(places)) for sentence, places in told.items() if places)
    return replace(text, chunks=tuple(chunks), keys=keys), says


def _sources(places: Iterable[int]) -> str:
    numbers = [place + 1 for place in places]
    is_run = len(numbers) > 3 and numbers[-1] - numbers[0] < len(numbers)
    return f"source{'s' * (len(numbers) > 1)} {f'{numbers[0]} to {numbers[-1]}' if is_run else listed(numbers)}"


def _is_blank(chunk: Chunk) -> bool:
    return not (chunk.text.strip() or chunk.label or chunk.id or chunk.cited_at)


def _is_free(old: Chunk, new: Chunk) -> bool:
    """Whether `new` may take the place of `old`. A described or cited source takes a bare text, but no document."""
    return _is_blank(old) or not (old.text.strip() or new.label)


def _filled(chunks: Sequence[Chunk], added: Sequence[Chunk]) -> tuple[dict[int, Chunk], set[int]]:
    """The chunks that get their missing text from `added`, by place, and the places in `added` that were used.

    A document stays one source, so that a marker with its number cites all of it.
    """
    documents: dict[str, list[int]] = {}
    for place, chunk in enumerate(added):
        if chunk.text.strip() and (name := chunk.source or chunk.title or chunk.id):
            documents.setdefault(name, []).append(place)
    gaps = {place: chunk for place, chunk in enumerate(chunks) if chunk.lacks or not chunk.text.strip()}
    named = {place: _closest(gap, documents) for place, gap in gaps.items()}
    filled, used = {}, set()
    for place, gap in gaps.items():
        if len(names := named[place]) != 1:
            continue
        origins = {_address(gaps[other].source) for other in gaps if named[other] == names}
        if gap.source != names[0] and len(origins - {""}) > 1:  # a/index.html and b/index.html
            continue
        whole, pages = documents[names[0]], read_pages(gap.page)
        parts = [part for part in whole if pages & read_pages(added[part].page)] or whole
        filled[place] = replace(gap, text="\n\n".join(added[part].text for part in parts), lacks=None)
        used.update(parts)
    return filled, used


def _closest(gap: Chunk, documents: Collection[str]) -> list[str]:
    """The documents that a chunk names: exactly, else by the file's name, else by that without its ending."""
    names = list(filter(None, (gap.source, gap.title, gap.id)))
    files = {_file(name).name for name in names} - {""}
    return (
        [one for one in documents if one in names]
        or [one for one in documents if _file(one).name in files and _may_be_at(one, gap.source)]
        or [one for one in documents if _file(one).stem in files and _may_be_at(one, gap.source)]
    )


def _may_be_at(document: str, source: str | None) -> bool:
    """Whether the document may be the file at that address. An upload has no folder, so it may be from any."""
    return f"/{_address(source)}".endswith(f"/{_address(document)}") or "/" not in _address(document)


def _address(name: str | None) -> str:
    name = (name or "").strip().replace("\\", "/")
    return fold(unquote(re.split("[?#]", name)[0]) if "://" in name else name.partition("#page=")[0])


def _file(name: str) -> PurePosixPath:
    return PurePosixPath(_address(name))


def mend(text: Text, answer: str, edit: Edit, says: str) -> tuple[Text, str]:
    if text.answer != answer:
        return text, "The answer had changed, so nothing was mended."
    mended = apply_edits(answer, [edit])
    return replace(text, answer=mended, chunks=after_edit(text.chunks, answer, mended)), says


def unpack(text: Text) -> tuple[Text, str]:
    """Read a pasted response, chat or row into an answer and its sources. Any other JSON is an answer in itself."""
    notices: list[str] = []
    data = parsed(text.answer)  # it may be as Python prints it
    pasted = InputFile(_PASTED, (data if isinstance(data, str) else json.dumps(data)).encode("utf-8", "replace"))
    try:
        cases = list(Reader(notify=notices.append).read(pasted))
    except InputError:
        cases = []
    said = [notice.removeprefix(f"{_PASTED}: ") for notice in notices]
    if not cases or not (Reader().plan(pasted).shape or _NAMES_CHUNKS.search(text.answer)):
        return text, _why_not_unpacked(text.answer, data)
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
    filled, used = _filled(case.chunks, text.chunks)  # its documents may have been added first
    chunks = tuple(filled.get(place, chunk) for place, chunk in enumerate(case.chunks))
    if replaced := sum(bool(chunk.text.strip()) for chunk in text.chunks) - len(used):
        says += f" Undo brings back the {counted(replaced, 'source')} that it replaced."
    says += " Some source text is missing." * any(chunk.lacks for chunk in chunks)
    return Text.of(replace(case, chunks=chunks, question=case.question or text.question), uuid4().hex), says


def _why_not_unpacked(answer: str, data: object) -> str:
    if not isinstance(data, str):
        return "No chat or response was found in this, so it is checked as an answer in JSON."
    return "This is not valid JSON, and may be cut off. It is checked as text." * answer.lstrip().startswith("{")
