"""A record that holds a chat, a response, or a request with its response."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from grounding.files.columns import Columns, plain, rank, usual
from grounding.files.fields import sources_within
from grounding.files.nested import Record, get, listed, parsed, text_at
from grounding.files.ranking import Ranking
from grounding.files.results import context_for
from grounding.files.shapes.chats import Answer, has_reply, messages_in, question_in, read_chat
from grounding.files.shapes.responses import read_response
from grounding.files.shapes.sources import NOTHING_RETRIEVED, beside, chunks_in, unseen
from grounding.report import Chunk

_CHAT = (
    "messages", "conversation.messages", "conversation", "conversations", "turns", "chat_history", "history",
    "chat.messages", "values.messages", "contents", "user_input", "input", "query", "question", "prompt",
)  # fmt: skip
_REPLY = (
    "response.body", "result.message", "response", "output", "outputs", "answer", "completion", "result", "reply",
    "message", "choices",
)  # fmt: skip
_REQUEST = ("request.body", "request", "params", "body", "inputs")
_GIVEN = ("retrieval_results", "conversation.context")
_HOLDERS = {path.partition(".")[0] for path in (*_CHAT, *_REPLY, *_REQUEST, *_GIVEN)}


class Exchange(NamedTuple):
    name: str
    messages: list[Record]
    record: Record
    request: Record
    is_raw: bool  # whether the record is the response itself
    column: str = ""  # that holds the reply, if that is a plain text

    @property
    def answers(self) -> list[Answer]:
        if self.column in self.record:
            (ranking := Ranking([self.record], Columns())).unrivalled(ranking.fields[self.column])
        asked = get(self.record, "question", "query", "input", "user_input", "prompt") or get(self.request, "input")
        question = asked if isinstance(asked, str) else text_at(asked, "text") or question_in(asked)
        question = question or text_at(self.request, "contents", "message")
        answers = read_chat(self.messages, self._given, question)
        if not self.column and all(answer.chunks == [unseen(NOTHING_RETRIEVED)] for answer in answers):
            return read_chat(self.messages, chunks_in(sources_within(self.record)), question)
        return answers

    @property
    def _given(self) -> list[Chunk]:
        found = beside(self.request) or beside(self.record) or get(self.record, *_GIVEN)
        if self.is_raw and text_at(self.record, "text"):  # Cohere's first version returns the documents that it cites
            found = beside(self.request) if self.request is not self.record else None
        documents = listed(found)
        if documents and all(isinstance(one, Mapping) and "data" in one for one in documents):  # as Cohere takes them
            return [
                replace(chunk, id=str(get(one, "id") or f"doc:{n}"))
                for n, one in enumerate(documents)
                for chunk in chunks_in(one["data"], whole=True)
            ]
        if found is self.record.get("context") and "turns" in self.record:  # DeepEval's, whose turns retrieve
            has_looked = any(turn.get("retrieval_context") is not None for turn in self.messages)
            return context_for([] if has_looked else None, get(self.record, "expected_outcome"), chunks_in(found))
        return chunks_in(found)

    @property
    def columns(self) -> dict[str, Any]:
        """The record's other fields, which are kept for filtering and export."""
        if self.is_raw:
            return {name: self.record[name] for name in ("id", "model") if name in self.record}
        return {name: value for name, value in self.record.items() if not _holds(name)}


def find_exchange(record: Record) -> Exchange | None:
    fields = {plain(name) if _holds(plain(name)) else name: value for name, value in record.items()}
    request = next((one for path in _REQUEST if isinstance(one := parsed(get(fields, path)), Mapping)), fields)
    asked = _chat_in(request) or _chat_in(fields)
    replies = (*_REPLY, *(name for name in usual(fields, "answer") if isinstance(fields[name], str)))
    candidates = [fields, *(parsed(get(fields, path)) for path in replies)]
    for response in (one for one in candidates if isinstance(one, Mapping)):
        name, messages = read_response(response)
        if has_reply(messages):
            return Exchange(name, _followed_by(asked, messages), fields, request, response is fields)
    for path, response in zip(replies, candidates[1:], strict=True):
        whole = _chat_in(response) if isinstance(response, Mapping) else []  # an agent returns all of its messages
        if has_reply(whole):
            return Exchange("a chat", whole, fields, request, False)
        said: list[Record] = [{"role": "assistant", "content": response}] if isinstance(response, str) and asked else []
        if has_reply(messages := said or messages_in(response)):
            is_logged = said and _text_of(asked[-1:]) == response  # with whatever the chat saved beside it
            messages = asked if is_logged else _followed_by(asked, messages)
            return Exchange("a chat", messages, fields, request, False, path if said and not is_logged else "")
    return Exchange("a chat", asked, fields, request, False) if has_reply(asked) else None


def _followed_by(chat: list[Record], reply: list[Record]) -> list[Record]:
    """A chat and then a reply, which may already have been saved as the chat's last message."""
    is_saved_twice = chat and _text_of(chat[-1:]) and _text_of(chat[-1:]) == _text_of(reply[-1:])
    return [*chat[: -1 if is_saved_twice else None], *reply]


def _text_of(messages: list[Record]) -> str:
    return "".join(answer.text for answer in read_chat(messages))


def _holds(name: str) -> bool:
    return name in _HOLDERS or bool(rank(name, "chunks"))


def _chat_in(record: Record) -> list[Record]:
    return next((found for path in _CHAT if (found := messages_in(parsed(get(record, path))))), [])
