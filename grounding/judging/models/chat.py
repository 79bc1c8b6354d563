"""Asking an OpenAI-compatible server for a reply in JSON. This is the one place that sends a user's text anywhere."""

import ipaddress
import json
import os
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import reduce
from operator import getitem
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from grounding.errors import InputError, ModelError, ScorerError

if TYPE_CHECKING:
    import requests

URL_VARIABLE, KEY_VARIABLE, MODEL_VARIABLE = (f"GROUNDING_JUDGE_{name}" for name in ("URL", "KEY", "MODEL"))
_TIMEOUT_VARIABLE, _TIMEOUT, _CONNECTING = "GROUNDING_JUDGE_TIMEOUT", 120, 10  # seconds
_RETRIES, _LONGEST_WAIT = 3, 120
_LARGEST_REPLY = 8 << 20
_SHORTEST_KEY = 8  # local servers are given words such as "none", which are no secret
_PATH = "/chat/completions"
_PADDING = 64  # words that are added to a prompt to see whether the server's count of it can grow
# What OpenAI, Anthropic, Gemini and OpenRouter say of an account, a key or a model under the status 400 or 429.
_LASTING = re.compile(
    r"insufficient_quota|billing_\w|credit balance is|model_not_found|not a valid model|valid API key|API key expired"
)
_FENCED = re.compile(r"[^<`]*```(?:json)?(.*?)(?:```[^<`]*)?", re.DOTALL | re.IGNORECASE)


class _NoReplyError(Exception):
    """A connection failed or was dropped. It holds the error to raise if no try is left."""


@dataclass(frozen=True, slots=True)
class Server:
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    timeout: float

    @property
    def host(self) -> str:
        """The host and port. No more of the address is shown or stored, since a path or a query may hold a secret."""
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name == "localhost"

    def ask(self, instructions: str, text: str, schema: Mapping[str, Any]) -> Any:
        """The reply's JSON. `ScorerError` is about this request, and any other error would meet the next one too."""
        reply = self._complete(instructions, text, schema)
        content, read = self._content(reply), _prompt_tokens(reply)
        # No field says that a prompt was cut. But if it was, a longer one is counted no higher.
        if _may_be_cut(instructions + text, read):
            padding = " ".join(secrets.token_hex(2) for _ in range(_PADDING))  # new, so that none of it is cached
            longer = self._complete(f"Request {padding}\n{instructions}", text, schema)
            if _prompt_tokens(longer) < read + _PADDING // 2:
                raise self._failure(
                    f"cut the prompt, and read only {read:,} tokens of it. "
                    "Give its server a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH)"
                )
        # A server may leave out the tag that opens the model's thoughts, and the JSON may quote the one that ends them.
        for start in (0, *(tag.end() for tag in re.finditer(r"</(?:think|thinking|thought)>", content))):
            fenced = _FENCED.fullmatch(content, start)
            for part in (content[start:], fenced[1] if fenced else ""):
                with suppress(ValueError, RecursionError):
                    return json.loads(part)
        raise self._failure(f"did not reply in JSON: “{self._quoted(content)}”")

    def _complete(self, instructions: str, text: str, schema: Mapping[str, Any]) -> Any:
        """The server's reply, after any retries."""
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": text}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "verdicts", "strict": True, "schema": schema},
            },
            "temperature": 0,
        }
        pauses = [0.5 * 2**tried for tried in range(_RETRIES)]
        while True:
            try:
                status, headers, body = self._post(request)
            except _NoReplyError as lost:
                if not pauses:
                    raise lost.args[0] from None
                time.sleep(pauses.pop(0))
                continue
            reply: Any = body
            with suppress(ValueError, RecursionError):
                reply = json.loads(body)
            error = _at(reply, "error") or _at(reply, 0, "error") or _at(reply, "choices", 0, "error")
            if status == 200 and not error:
                return reply
            if status == 200 and isinstance(code := _at(error, "code"), int):  # it failed after sending the headers
                status = code
            if status in (400, 422) and "temperature" in body and "temperature" in request:
                del request["temperature"]  # reasoning models take none
                continue
            refusal = self._refusal(status, error or reply, body)
            if not (pauses and isinstance(refusal, ScorerError) and (status in (408, 409, 429) or status >= 500)):
                raise refusal
            if (wait := max(pauses.pop(0), _wait_asked(headers))) > _LONGEST_WAIT:
                raise ModelError(f"{refusal} It asks for a wait of {wait:,.0f} s. Try again then.")
            time.sleep(wait)

    def _post(self, request: Mapping[str, Any]) -> tuple[int, Mapping[str, str], str]:
        """The status, headers and body of one try."""
        import requests
        import urllib3

        try:
            with requests.Session() as session:
                session.trust_env = not self.is_local  # text for this machine goes through no proxy
                session.auth = self._sign
                with session.post(
                    self.url, json=request, timeout=(_CONNECTING, self.timeout), allow_redirects=False, stream=True
                ) as response:
                    body, deadline = b"", time.monotonic() + self.timeout
                    while part := response.raw.read1(1 << 16, decode_content=True):
                        body += part
                        if time.monotonic() > deadline:
                            raise TimeoutError
                        if len(body) > _LARGEST_REPLY:
                            raise self._failure("sent a reply that does not end")
                    return response.status_code, response.headers, body.decode("utf-8", "replace")
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise self._failure(f"gave no reply in {self.timeout:g} s. {_TIMEOUT_VARIABLE} allows more") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause = getattr(error.args[0], "reason", error.args[0]) if error.args else error
            if urllib3.exceptions.ProtocolError in (type(error), type(cause)):
                raise _NoReplyError(self._failure("broke off its reply")) from None
            why = f"could not be reached ({type(cause).__name__})"  # their own message has the whole address
            advice = "Check the address, and that its server is running."
            raise _NoReplyError(ModelError(f"The judge at {self.host} {why}. {advice}")) from None

    def _sign(self, request: "requests.PreparedRequest") -> "requests.PreparedRequest":
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def _refusal(self, status: int, error: Any, body: str) -> ModelError:
        said = str(_at(error, "message") or (error if isinstance(error, str) else body))
        where, reason = f"The judge at {self.host}", f"“{self._quoted(said)}”"
        if 300 <= status < 400:
            return ModelError(
                f"{where} redirects ({status}), and text is sent only where you said. Give its own address."
            )
        if status == 401 or (status == 403 and not self.key):
            what = "the key" if self.key else "to work without a key"
            return ModelError(f"{where} refuses {what} ({status}): {reason}. Set {KEY_VARIABLE}.")
        if status in (404, 405):
            hint = "Check the model's name, and that the address ends as the API's does, often in /v1."
            return ModelError(f"{where} answered {status}: {reason}. {hint}")
        is_moderated = any(_at(error, "metadata", name) for name in ("reasons", "flagged_input", "patterns"))
        is_lasting = status in (402, 403) or _LASTING.search(f"{_at(error, 'code')} {_at(error, 'type')} {said}")
        return (ModelError if is_lasting and not is_moderated else ScorerError)(f"{where} answered {status}: {reason}.")

    def _content(self, reply: Any) -> str:
        message, ending = _at(reply, "choices", 0, "message"), _at(reply, "choices", 0, "finish_reason")
        content = _at(message, "content")
        parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
        refusal = next(filter(None, (_at(part, "refusal") for part in (message, *parts))), None)
        if refusal or ending == "content_filter":
            raise self._failure(f"refused to judge this: “{self._quoted(str(refusal or ending))}”")
        if not isinstance(message, dict) or ending == "error":
            raise self._failure(f"sent no chat completion: “{self._quoted(str(reply))}”")
        if ending == "length":
            raise self._failure("was cut off at its limit of tokens. Give its server a longer context")
        texts = (_at(part, "text") for part in parts if _at(part, "type") in ("text", "output_text"))
        return self._without_key("".join(text for text in texts if isinstance(text, str)))

    def _failure(self, what: str) -> ScorerError:
        return ScorerError(f"The judge at {self.host} {what}.")

    def _quoted(self, text: str) -> str:
        """A server's words, safe for a message: without the key, or its start or end with the rest masked."""
        text = " ".join(self._without_key(text).split())[:300]
        ends = rf"[\w*-]*(?:{re.escape(self.key[:6])}|[*.…]{re.escape(self.key[-4:])})[\w*-]*"
        return re.sub(ends, "[key]", text) if len(self.key) >= _SHORTEST_KEY else text

    def _without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_KEY else text


def _at(value: Any, *path: str | int) -> Any:
    """What lies at that path in some JSON, or None."""
    with suppress(LookupError, TypeError):
        return reduce(getitem, path, value)


def _wait_asked(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks for before the next try, or 0."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0


def _prompt_tokens(reply: Any) -> int:
    """The tokens that the server read, or 0 if it does not say. Some count only those that they had not cached."""
    paths = (("prompt_tokens",), ("prompt_tokens_details", "cached_tokens"), ("cache_read_input_tokens",))
    read, *cached = (count if isinstance(count := _at(reply, "usage", *path), int) else 0 for path in paths)
    return read + max(cached) if max(cached) > read else read


def _may_be_cut(prompt: str, tokens: int) -> bool:
    """Whether a count of tokens is about the size of a context, or is low for the prompt. No context is under 256."""
    is_round = tokens > 1000 and any(min(tokens % step, -tokens % step) <= 8 for step in (1000, 1024))
    return is_round or 256 <= tokens < max(len(prompt) / 5, len(prompt.encode()) / 10)


def is_set_up() -> bool:
    return bool(os.environ.get(URL_VARIABLE))


def find_server(url: str | None, model: str | None, key: str | None) -> Server:
    """The judge's server, with what is not given taken from the environment. There is no default address."""
    url, model = url or os.environ.get(URL_VARIABLE, ""), model or os.environ.get(MODEL_VARIABLE, "")
    key = (key or os.environ.get(KEY_VARIABLE, "")).strip()
    if not url:
        raise InputError(
            "No judge is set up. Give the address of an OpenAI-compatible server and its model, as in "
            f"--judge-url http://localhost:11434/v1 --model qwen3, or in {URL_VARIABLE} and {MODEL_VARIABLE}."
        )
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError("The judge's address must be like https://example.com/v1 or http://localhost:8080/v1.")
    if "@" in parts.netloc:
        raise InputError(f"The judge's address must hold no password. Put the key in {KEY_VARIABLE}.")
    if not model:
        raise InputError(f"The judge needs the name of its model. Give --model, or set {MODEL_VARIABLE}.")
    if not (key.isascii() and key.isprintable()):
        raise InputError("The judge's key has a line break or another character that no key has.")
    path = parts.path.rstrip("/").removesuffix(_PATH) + _PATH
    return Server(parts._replace(path=path, fragment="").geturl(), str(model), key, _timeout())


def _timeout() -> float:
    given = os.environ.get(_TIMEOUT_VARIABLE) or _TIMEOUT
    with suppress(ValueError):
        if 0 < float(given) < 1e6:
            return float(given)
    raise InputError(f"{_TIMEOUT_VARIABLE} must be a number of seconds above 0, not {given!r}.")
