"""Messages in any dialect. Each assistant turn is an answer, with what had been retrieved by then."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grounding.files.nested import Record, get, listed, parsed, records, text_at
from grounding.files.results import sources_among
from grounding.files.shapes.blocks import Content, content_of
from grounding.files.shapes.responses import CHOICE, read_citations, response_messages
from grounding.files.shapes.sources import Gathered, beside, chunks_in, returned, unseen
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.framing import speaks_for_itself
from grounding.reading.claims.statement import Statement
from grounding.reading.languages import ANY_LANGUAGE
from grounding.report import Chunk

_USER, _ASSISTANT, _TOOL, _OTHER = "user", "assistant", "tool", "other"
_ROLES = {
    name: role
    for role, names in {
        _USER: "user human",
        _ASSISTANT: "assistant ai model chatbot bot gpt agent",
        _TOOL: "tool function observation function_call_output custom_tool_call_output mcp_call",
        _OTHER: "system developer reasoning function_call custom_tool_call mcp_list_tools",
    }.items()
    for name in names.split()
}
_SEARCHES = ("file_search_call", "web_search_call", "search_results")
_SHORTEST_FACT = 3  # content words and figures
_BLOCKS = ("text", "output_text")
_FIGURE = re.compile(r"(?<![\[\d])\d+(?:[.,]\d+)*")
NOTHING_RETRIEVED = (
    "No tool result or document came with the answer, and a prompt is never taken for one. Save what was retrieved "
    "as 'chunks' beside it, or in a file name its place with --chunks-column."
)
REMARKS = "Remarks before a tool call, such as “Let me look”, that were not checked"
LOST_CITATIONS = "Citations left out because the response lacks their place or their source"


class Answer(NamedTuple):
    text: str
    chunks: list[Chunk]
    question: str = ""
    left_out: tuple[str, ...] = ()  # a reason for each thing that was
    is_alternative: bool = False  # to the answer before it, as a response's second choice is

    @property
    def given(self) -> tuple[Chunk, ...]:
        """Its sources, without the placeholder for "nothing retrieved". For callers who pass the chunks themselves."""
        return tuple(chunk for chunk in sources_among(self.chunks) if chunk.lacks != NOTHING_RETRIEVED)


def unwrapped(message: Record) -> Record:
    """A message's own fields, which LangChain nests and OpenInference puts under `message`."""
    inner = message.get("kwargs") or message.get("data") or (len(message) == 1 and message.get("message"))
    if isinstance(inner, Mapping):
        named = str(listed(message.get("id"))[-1:]).lower().strip("[']").removesuffix("chunk").removesuffix("message")
        return {"type": named if "lc" in message else message.get("type"), **inner}
    if "from" in message and "value" in message:  # as ShareGPT files have them
        return {"role": message["from"], "content": message["value"]}
    return {name.lstrip("_"): value for name, value in message.items()} if "_role" in message else message


def role_of(message: Any) -> str | None:
    if not isinstance(message, Mapping):
        return None
    message = unwrapped(message)
    name = text_at(message, "role", "type").strip().lower().removesuffix("messagechunk")
    has_content = "role" in message or "content" in message or "_" in name or name == "reasoning"
    if name in _SEARCHES:
        return _TOOL
    return _ROLES.get(name, _OTHER if name.endswith("_call") else None) if has_content else None


def messages_in(value: Any) -> list[Record]:
    """The messages in a message, a response, content blocks or a list of messages. Anything else has none."""
    items = [{"role": one[0], "content": one[1]} if _is_pair(one) else one for one in listed(value)]
    if items and all(isinstance(item, Mapping) for item in items):
        if any(item.get("type") in _BLOCKS and "role" not in item for item in items) and not any(map(_has_role, items)):
            return [{"role": _ASSISTANT, "content": items}]
        found = [_as_messages(item) for item in items]
        if all(found) or (any(found) and all(some or "type" in item for some, item in zip(found, items, strict=True))):
            return [message for some in found for message in some]
    return []


def _is_pair(item: Any) -> bool:
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], str) and item[0] in _ROLES


def _has_role(item: Record) -> bool:
    return role_of(item) in (_USER, _ASSISTANT)


def _as_messages(item: Record) -> list[Record]:
    if role_of(item):
        return [item] if "content" in (fields := unwrapped(item)) or "parts" in fields or _is_bare(fields) else []
    return response_messages(item)


def _is_bare(message: Record) -> bool:
    """Whether it is a message though it has no content field. A person's record may have the role "user" too."""
    return role_of(message) != _USER or bool(get(message, "contents", "blocks", "text", "message"))


def has_reply(messages: Iterable[Record]) -> bool:
    return any(role_of(message) == _ASSISTANT for message in messages)


def read_chat(messages: Sequence[Record], given: Iterable[Chunk] = (), question: str = "") -> list[Answer]:
    chat = _Chat(list(given), question)
    for message in messages:
        chat.read(unwrapped(message), role_of(message))
    if chat.sources.chunks or chat.sources.rest or chat.has_searched:
        return chat.answers
    return [answer._replace(chunks=answer.chunks or [unseen(NOTHING_RETRIEVED)]) for answer in chat.answers]


def question_in(value: Any) -> str:
    """The last thing that a user said in these messages, or the text of these blocks."""
    messages = messages_in(value)
    asked = [message for message in messages if role_of(message) == _USER] or messages[:1] * (len(messages) == 1)
    texts = (content_of(_content(unwrapped(message))).text for message in reversed(asked))
    return next(filter(None, texts), "")


def _content(message: Record) -> Any:
    found = get(message, "content", "parts", "contents", "blocks", "text", "message", "refusal")
    return [get(block, "message_content") or block for block in found] if isinstance(found, list) else found


class _Chat:
    def __init__(self, given: list[Chunk], question: str) -> None:
        self.sources, self.question, self.answers = Gathered(given), question, list[Answer]()
        self.has_searched = False
        self._told: dict[str, str] = {}  # the user's latest message with each figure
        self._turn = self._latest = 0  # where the sources of this turn begin, and those of the last that had any
        self._is_remark = self._has_spoken = False

    def read(self, message: Record, role: str | None) -> None:
        content = Content(self.sources)
        for call in records(message, "tool_calls", "function_call", "additional_kwargs.tool_calls"):
            self.sources.calls.add(call)
        if role == _TOOL:
            self._read_result(message, content)
        elif role == _USER:
            first = len(self.sources.chunks)
            if content.read(_content(message)).text.strip() and not content.returns:
                self.question, self._is_remark, self._has_spoken = content.text, False, False
                self._turn = first if self.answers else 0
                self._told |= dict.fromkeys(_FIGURE.findall(content.text), content.text)
        elif role == _ASSISTANT:
            self._read_reply(message)
        elif text_at(message, "type").endswith("_call"):
            self.sources.calls.add(message)
        if role == _TOOL or content.returns:
            last = self.answers[-1] if self._has_spoken else None
            self._is_remark = last is not None and not (sources_among(last.chunks) and states_a_fact(last.text))
            self.has_searched = True

    def _read_result(self, message: Record, content: Content) -> None:
        blocks = records(_content(message)) if isinstance(_content(message), list) else []
        if message.get("type") in _SEARCHES:
            content.add_search(message)
        elif not content_of(blocks).returns:
            content.add_result({**message, "content": _content(message)})
        else:
            content.read(blocks)

    def _read_reply(self, message: Record) -> None:
        if not get(message, "context.citations", "context.intent", "citations"):  # those are read with the citations
            self.sources.chunks += chunks_in(beside(message))
        for call in records(message, "tools_called"):
            self.sources.chunks += returned(call.get("output"), self.sources.calls.answered_by(call))
        own = Gathered(self.sources.chunks, self.sources.calls)  # what it cites is of this answer alone
        content = Content(own).read(_content(message))
        if content.returns:
            self.sources.chunks, self.has_searched = [replace(chunk, cited_at=()) for chunk in own.chunks], True
        if not content.text.strip():
            self.sources.rest = self.sources.rest or own.rest
            return
        count = len(own.chunks)
        read_citations(message, content)
        chunks = own.chunks if len(own.chunks) > count else self._in_order(own.chunks, content.text)
        rest, question = own.rest or self.sources.rest, self._asked(content.text, sources_among(chunks))
        left_out = (LOST_CITATIONS,) * own.lost + ((*self.answers.pop().left_out, REMARKS) if self._is_remark else ())
        chunks = [*chunks, unseen(rest)] if rest else chunks
        self.answers.append(Answer(content.text, chunks, question, left_out, bool(message.get(CHOICE))))
        self._is_remark, self._has_spoken = False, True

    def _asked(self, answer: str, chunks: Iterable[Chunk]) -> str:
        """The question, after any earlier message from which alone the answer has a figure, such as an order number."""
        told = [figure for figure in _FIGURE.findall(answer) if self._told.get(figure, self.question) != self.question]
        given = {figure for chunk in chunks for figure in _FIGURE.findall(chunk.text)} if told else set()
        earlier = dict.fromkeys(self._told[figure] for figure in told if figure not in given)
        return "\n\n".join([*earlier, self.question])

    def _in_order(self, chunks: list[Chunk], text: str) -> list[Chunk]:
        """The chunks in the order that markers count: the latest results first, unless a marker goes past them."""
        self._latest = self._turn if sources_among(chunks[self._turn :]) else self._latest
        earlier, latest = chunks[: self._latest], chunks[self._latest :]
        highest = max(map(int, re.findall(r"\[(\d{1,4})\]", text)), default=0)
        is_named = any((chunk.id or "").startswith("[") for chunk in latest)
        numbers_on = highest > len(sources_among(latest)) and not is_named
        return chunks if numbers_on else latest + earlier


def states_a_fact(text: str) -> bool:
    """Whether a text has a claim, unlike a courtesy or an agent's remark between two tool calls."""
    return any(
        len(claim.statement.content) + len(claim.statement.quantities) >= _SHORTEST_FACT
        for claim in read_claims(text, (), Statement("", ANY_LANGUAGE))
        if claim.reason is None and not speaks_for_itself(claim.plain, ANY_LANGUAGE)
    )


def last_answers(value: Any, given: Iterable[Chunk] = ()) -> list[Answer]:
    """The last reply in a response or a list of messages, with each of its choices."""
    return last_turn(read_chat(messages_in(parsed(value)), given))


def last_turn(answers: list[Answer]) -> list[Answer]:
    return answers[max((n for n, answer in enumerate(answers) if not answer.is_alternative), default=0) :]
