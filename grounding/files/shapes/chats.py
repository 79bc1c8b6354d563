"""Messages in any dialect. Each assistant turn is an answer, with what had been retrieved by then."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grounding.files.fields import sources_within
from grounding.files.nested import Record, get, listed, parsed, records, text_at, words_of
from grounding.files.results import sources_among
from grounding.files.shapes.blocks import ATTACHED, BUILT_IN_TOOLS, Content, content_of
from grounding.files.shapes.responses import CHOICE, read_citations, read_response
from grounding.files.shapes.sources import NOTHING_RETRIEVED, Gathered, beside, chunks_in, returned, unseen
from grounding.files.shapes.streams import joined
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.framing import speaks_for_itself
from grounding.reading.claims.statement import Statement
from grounding.reading.languages import ANY_LANGUAGE
from grounding.report import Chunk

_USER, _ASSISTANT, _TOOL, _OTHER = "user", "assistant", "tool", "other"
_ROLES = {
    **dict.fromkeys(("user", "human"), _USER),
    **dict.fromkeys(("assistant", "ai", "model", "chatbot", "bot", "gpt", "agent"), _ASSISTANT),
    **dict.fromkeys(("tool", "function", "observation", "mcp_call"), _TOOL),
    **dict.fromkeys(("system", "developer", "reasoning", "mcp_list_tools"), _OTHER),  # and any other call
}
_SHORTEST_FACT = 3  # content words and figures
_WHOLE_TURNS = 15  # with results; to check every later answer against them all would take ever longer
_CLOSEST = 3  # earlier chunks for each sentence after that
_MOST_PLACES = 100  # of one word that are looked at
_BLOCKS = ("text", "output_text")
_FIGURE = re.compile(r"(?<![\[\d])\d+(?:[.,]\d+)*")
REMARKS = "Remarks before a tool call, such as “Let me look”, that were not checked"
DISTANT = "Answers late in a long chat that were checked against the latest results and only the closest earlier ones"
LOST_CITATIONS = "Citations left out because the response lacks their place or their source"


class Answer(NamedTuple):
    text: str
    chunks: list[Chunk]
    question: str = ""
    left_out: tuple[str, ...] = ()  # a reason for each thing that was
    is_alternative: bool = False  # to the answer before it, as a response's second choice is
    uncut: tuple[Chunk, ...] = ()  # all of its chunks, if some were left out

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
    if name in BUILT_IN_TOOLS or name.endswith("_call_output"):
        return _TOOL
    return _ROLES.get(name, _OTHER if name.endswith("_call") else None) if has_content else None


def messages_in(value: Any) -> list[Record]:
    """The messages in a message, a response, content blocks or a list of messages. Anything else has none."""
    items = [{"role": one[0], "content": one[1]} if _is_pair(one) else one for one in listed(value)]
    if items and all(isinstance(item, Mapping) for item in items):
        has_blocks = any(item.get("type") in _BLOCKS and "role" not in item for item in items)
        if has_blocks and not any(role_of(item) in (_USER, _ASSISTANT) for item in items):
            return [{"role": _ASSISTANT, "content": items}]
        items = [item for _, item in joined(enumerate(items))]
        found = [_as_messages(item) for item in items]
        if all(found) or (any(found) and all(some or "type" in item for some, item in zip(found, items, strict=True))):
            return [message for some in found for message in some]
    return []


def _is_pair(item: Any) -> bool:
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], str) and item[0] in _ROLES


def _as_messages(item: Record) -> list[Record]:
    if role_of(item):
        return [item] if "content" in (fields := unwrapped(item)) or "parts" in fields or _is_bare(fields) else []
    return read_response(item)[1]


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
    asked = [message for message in messages if role_of(message) == _USER] or (messages if len(messages) == 1 else [])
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
        self._left_out: list[str] = []  # since the last answer
        self._turns = 0  # that had sources
        self._with_word: dict[str, list[int]] = {}  # the places of the first `_indexed` chunks
        self._indexed = 0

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
            if content.has_file or get(message, "attachments"):
                self.sources.rest = ATTACHED
        elif role == _ASSISTANT and message.get("phase") == "commentary":
            self._left_out.append(REMARKS)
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
        if message.get("type") in BUILT_IN_TOOLS:
            content.read(message)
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
        if not (own.chunks or own.rest or self.has_searched):
            own.chunks += chunks_in(sources_within({**message, "content": None}))
        chunks, uncut = (own.chunks, []) if len(own.chunks) > count else self._in_order(own.chunks, content.text)
        rest, question = own.rest or self.sources.rest, self._asked(content.text, sources_among(chunks))
        self._left_out += [LOST_CITATIONS] * own.lost + [DISTANT] * bool(uncut)
        self._left_out += [*self.answers.pop().left_out, REMARKS] if self._is_remark else []
        chunks, uncut = ([*chunks, unseen(rest)], uncut and [*uncut, unseen(rest)]) if rest else (chunks, uncut)
        is_alternative = bool(message.get(CHOICE))
        self.answers.append(Answer(content.text, chunks, question, tuple(self._left_out), is_alternative, tuple(uncut)))
        self._is_remark, self._has_spoken, self._left_out = False, True, []

    def _asked(self, answer: str, chunks: Iterable[Chunk]) -> str:
        """The question, after any earlier message from which alone the answer has a figure, such as an order number."""
        told = [figure for figure in _FIGURE.findall(answer) if self._told.get(figure, self.question) != self.question]
        given = {figure for chunk in chunks for figure in _FIGURE.findall(chunk.text)} if told else set()
        earlier = dict.fromkeys(self._told[figure] for figure in told if figure not in given)
        return "\n\n".join([*earlier, self.question])

    def _in_order(self, chunks: list[Chunk], text: str) -> tuple[list[Chunk], list[Chunk]]:
        """The chunks in the order that markers count: the latest results first, unless a marker goes past them.

        Late in a long chat only the closest of the earlier ones are kept, and the second list has them all.
        """
        if sources_among(chunks[self._turn :]) and self._turn != self._latest:
            self._latest, self._turns = self._turn, self._turns + 1
        earlier, latest = chunks[: self._latest], chunks[self._latest :]
        cited = set(map(int, re.findall(r"\[(\d{1,4})\]", text)))
        is_named = any((chunk.id or "").startswith("[") for chunk in latest)
        if max(cited, default=0) > len(sources_among(latest)) and not is_named:
            return chunks, []
        if self._turns < _WHOLE_TURNS or (cited and is_named):
            return latest + earlier, []
        return latest + [earlier[place] for place in self._closest(earlier, text)], latest + earlier

    def _closest(self, earlier: list[Chunk], text: str) -> list[int]:
        """The places of the chunks that share the rarest words with each sentence of the text."""
        for place in range(self._indexed, len(earlier)):
            for word in words_of(earlier[place].text):
                self._with_word.setdefault(word, []).append(place)
        self._indexed, kept = len(earlier), set[int]()
        for sentence in re.split(r"(?<=[.!?])\s|[\n。]", text):
            weights: dict[int, float] = {}
            for places in (self._with_word.get(word, []) for word in sorted(words_of(sentence))):
                weights |= {place: weights.get(place, 0) + 1 / len(places) for place in places[-_MOST_PLACES:]}
            kept.update(sorted(weights, key=lambda place: (weights[place], place))[-_CLOSEST:])
        return sorted(kept)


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
