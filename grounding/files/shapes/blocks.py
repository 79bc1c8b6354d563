"""The content of a message: its text, the sources that it carries, and the citations within its blocks."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from grounding.files.nested import Record, get, listed, parsed, records, text_at, whole_number
from grounding.files.results import Call, has_failed, screened
from grounding.files.shapes.sources import UNITS, Gathered, chunks_in, locate, returned, source
from grounding.reading.text.sentences import Range
from grounding.report import Chunk

_NO_PASSAGES = "Ask the API for them with include=['file_search_call.results']."
_NO_PAGES = "The response names web pages without their text. Ask for it with include=['web_search_call.results']."
_NO_REQUEST = "The response holds only the passages that it cites. Save the request beside it, under 'request'."
_NO_FILE = "A document was sent as a file. Turn on its citations, or add its text as a source."
_ENCRYPTED = "The API gives only the passages that it cites from a web page. Add the pages as sources."
_NO_LOGS = "The response lacks what its code printed. Ask for it with include=['code_interpreter_call.outputs']."
ATTACHED = "A file was attached, and its text is not here. Add it as a source."
BUILT_IN_TOOLS = ("file_search_call", "web_search_call", "search_results", "code_interpreter_call")
_FILES = ("input_file", "file", "input_image", "image", "image_url", "file_data", "inline_data", "container_upload")
_RESULTS = ("tool_result", "tool_call_result", "function_response", "code_execution_result")  # of untyped blocks
_CALLS = ("tool_use", "tool_call", "function_call")
_RESULT_KIND = re.compile(r"\w*tool_(?:result|call_response)")
_TEXTS = ("", "text", "refusal")
_THINKING = re.compile("reason|think|thought|summary")
_LINK = re.compile(r"\(?\[[^\[\]]*\]\(\S+\)\)?")


class Content:
    """The text of one message's blocks. The sources that they carry or cite are added to `sources`."""

    def __init__(self, sources: Gathered) -> None:
        self.sources, self.text = sources, ""
        self._starts: list[int] = []  # of each block in the text
        self.returns = False  # whether a tool's result is among them
        self.has_file = self._is_interrupted = False

    def read(self, content: Any) -> "Content":
        for block in listed(content):
            self._read({"text": block} if isinstance(block, str) else block)
        return self

    def start_of(self, block: Any) -> int:
        """Where the block of that index starts in the text."""
        return next(iter(self._starts[whole_number(block) or 0 :]), 0)

    def _read(self, block: Any) -> None:
        self._starts.append(len(self.text))
        if not isinstance(block, Mapping):
            return
        kind = text_at(block, "type").strip().lower().replace("-", "_")
        is_result = _RESULT_KIND.fullmatch(kind) or ("tool" in kind and "output" in block)
        if kind in BUILT_IN_TOOLS:
            self.returns = self._is_interrupted = True
            self._add_built_in(block, kind)
        elif kind in _FILES or (not kind and get(block, *_FILES)):
            self.has_file = True
        elif get(block, *_RESULTS) is not None or is_result:
            self.returns = self._is_interrupted = True
            self.add_result(inner if not kind and isinstance(inner := get(block, *_RESULTS), Mapping) else block)
        elif get(block, *_CALLS) is not None or kind.endswith(_CALLS):
            self.sources.calls.add(block)
            self._is_interrupted = True
        elif kind in ("document", "search_result") or get(block, "document", "search_result"):
            self.sources.chunks.append(self._document(block))
        elif cited := get(block, "citations_content"):
            self._read({"text": content_of(get(cited, "content")).text, "citations": get(cited, "citations")})
        elif (kind in _TEXTS or "text" in block) and not block.get("thought") and not _THINKING.search(kind):
            self._add_text(block, text_at(block, "text", "text.value", "content", "refusal"))

    def _add_text(self, block: Record, text: str) -> None:
        if self._is_interrupted and text[:1].strip() and self.text[-1:].strip():
            self.text += "\n\n"  # or a remark before a search would run into the answer
        start, self._is_interrupted = len(self.text), False
        self._starts[-1], self.text = start, self.text + text
        for citation in records(block, "citations"):
            self.sources.cite(self._cited(citation), (start, len(self.text)) if text.strip() else None)
        for annotation in records(block, "annotations", "text.annotations"):
            self.annotate(annotation, text, start)

    def add_result(self, result: Record) -> None:
        value = get(result, "tool_result", "content", "output.value", "output", "response", "result")
        call, chunks, first = self.sources.calls.answered_by(result), self.sources.chunks, len(self.sources.chunks)
        if (documents := records(result, "artifact")) and get(documents[0], "page_content", "kwargs.page_content"):
            chunks += screened(chunks_in(documents), documents, call)
        elif (blocks := records(value)) and all(map(_is_block, blocks)):
            self._add_blocks(blocks, call)
            chunks[first:] = screened(chunks[first:], None, call)
        else:
            chunks += returned(value, call)

    def _add_blocks(self, blocks: list[Record], call: Call) -> None:
        for block in blocks:
            if block.get("type") in ("document", "search_result") or get(block, "search_result", "document"):
                self.sources.chunks.append(self._document(block))
            elif block.get("type") == "web_search_result":
                self.sources.rest = _ENCRYPTED
            elif block.get("type") == "web_fetch_result":
                page = self._document(get(block, "content") or {})
                self.sources.chunks.append(replace(page, source=block.get("url")))
            else:
                self.sources.chunks += returned(get(block, "json", "text"), call)

    def _document(self, block: Record) -> Chunk:
        """A document or search result as a chunk. Each kind is numbered apart, as citations name them."""
        kind = "search_result" if get(block, "type") == "search_result" or get(block, "search_result") else "document"
        block = inner if isinstance(inner := get(block, kind), Mapping) else block
        count = len(self.sources.where(lambda chunk: (chunk.id or "").startswith(f"{kind}:")))
        text = text_at(block, "source.data") if get(block, "source.type") == "text" else text_at(block, "source.text")
        parts = listed(get(block, "source.content", "content"))
        text = text or "\n\n".join(part if isinstance(part, str) else text_at(part, "text") for part in parts)
        fields = {"title": text_at(block, "title", "name"), "source": text_at(block, "source", "source.url")}
        if isinstance(data := parsed(get(block, "data")), Mapping | str):  # Cohere's
            return replace(chunks_in(data, whole=True)[0], id=text_at(block, "id") or None)
        return source(text, _NO_FILE, fields, id=f"{kind}:{count}")

    def _cited(self, citation: Record) -> list[int]:
        """The indexes of the cited chunks: the whole source if the request gave it, and else the quoted passage."""
        places = (one for where in records(citation, "location") for one in records(list(where.values())))
        location = next(places, citation)
        indexes = {kind: whole_number(get(location, f"{kind}_index")) for kind in ("document", "search_result")}
        names = [f"{kind}:{index}" for kind, index in indexes.items() if index is not None]
        quoted = text_at(citation, "cited_text") or content_of(get(citation, "source_content")).text
        if whole := self.sources.where(lambda chunk: chunk.id in names and chunk.text):
            return whole
        is_web = get(citation, "type") == "web_search_result_location"
        self.sources.rest = self.sources.rest or (_ENCRYPTED if is_web else _NO_REQUEST)
        title, origin = text_at(citation, "document_title", "title"), text_at(citation, "url", "source")
        chunk = source(quoted.strip(), _NO_REQUEST, title=title, source=origin, page=citation.get("start_page_number"))
        return [self.sources.add(replace(chunk, lacks=_ENCRYPTED) if is_web and quoted.endswith("...") else chunk)]

    def annotate(self, annotation: Record, text: str, start: int) -> None:
        """Record a citation from one of OpenAI's annotations, or one in its form."""
        kind = text_at(annotation, "type")
        if not kind.endswith("citation"):
            return
        fields = {**annotation, **(inner if isinstance(inner := annotation.get(kind), Mapping) else {})}
        url, file = text_at(fields, "url"), text_at(fields, "file_id")
        page = url.partition("?utm_")[0]
        places = self.sources.where(
            lambda chunk: chunk.id == file if file else page and (chunk.source or "").partition("?utm_")[0] == page
        )
        if not places:
            lacks = f"The response names files without their passages. {_NO_PASSAGES}" if file else _NO_PAGES
            quoted = text_at(fields, "cited_text", "content")
            places = [self.sources.add(source(quoted, lacks, fields, id=file or None))]
        self.sources.cite(places, _annotated(fields, text, start))

    def _add_built_in(self, item: Record, kind: str) -> None:
        """Add the results of a tool that OpenAI's or Perplexity's Responses API runs itself."""
        no_passages = f"The response lacks the passages that were found. {_NO_PASSAGES}"
        lacks = {"file_search_call": no_passages, "code_interpreter_call": _NO_LOGS}.get(kind, _NO_PAGES)
        if has_failed(item):
            return
        for result in (one for one in records(item, "results", "outputs") if one.get("type") != "image"):
            name = get(result, "file_id") or (f"[{result['id']}]" if isinstance(result.get("id"), int) else None)
            self.sources.chunks.append(source(text_at(result, "text", "snippet", "logs"), lacks, result, id=name))
        if item.get("results", item.get("outputs")) is None:
            self.sources.rest = lacks


def content_of(blocks: Any) -> Content:
    """Blocks read on their own, outside any chat."""
    return Content(Gathered()).read(blocks)


def _is_block(block: Record) -> bool:
    kinds = ("text", "input_text", "document", "search_result", "web_search_result", "web_fetch_result", "image")
    return block.get("type") in kinds or list(block) in (["json"], ["text"], ["searchResult"])


def _annotated(fields: Record, text: str, shift: int) -> Range | None:
    """An annotation's range, in the unit that makes it a link or a sentence. No vendor says what a character is."""
    start, end = (fields.get(name, fields.get("index")) for name in ("start_index", "end_index"))
    spans = [locate(text, start, end, text_at(fields, "text"), unit, shift) for unit in UNITS]
    pieces = [text[span[0] - shift : span[1] - shift] if span else "" for span in spans]
    for fits in (_LINK.fullmatch, lambda piece: piece.endswith((".", "!", "?", "。")) and not piece[0].isspace()):
        if fitting := [span for span, piece in zip(spans, pieces, strict=True) if fits(piece)]:
            return fitting[0]
    return spans[0]
