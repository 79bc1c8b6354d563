"""Asking an OpenAI-compatible server for a reply in JSON. This is the one place that sends a user's text anywhere."""

import ipaddress
import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from grounding.errors import InputError, ModelError, ScorerError

if TYPE_CHECKING:
    import requests

URL_VARIABLE, KEY_VARIABLE, MODEL_VARIABLE = (f"GROUNDING_JUDGE_{name}" for name in ("URL", "KEY", "MODEL"))
_TIMEOUT_VARIABLE, _TIMEOUT, _CONNECTING = "GROUNDING_JUDGE_TIMEOUT", 120, 10  # seconds
_RETRIES, _LONGEST_WAIT = 3, 120
_PASSING = frozenset({408, 429, 500, 502, 503, 504, 529})  # statuses that are worth another try
_LARGEST_REPLY = 8 << 20
_PATH = "/chat/completions"


@dataclass(frozen=True, slots=True)
class Server:
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    timeout: float

    @property
    def host(self) -> str:
        """All of the address that is ever shown or stored, since a path or a query may hold a secret."""
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name == "localhost"

    def ask(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Any:
        """The reply's JSON. `ScorerError` is about this request, and any other error would meet the next one too."""
        form = {"type": "json_schema", "json_schema": {"name": "verdicts", "strict": True, "schema": schema}}
        request = {"model": self.model, "messages": messages, "response_format": form}
        status, body = self._post(request | {"temperature": 0})
        if status == 400 and "temperature" in body:  # reasoning models take none
            status, body = self._post(request)
        if status != 200:
            raise self._refusal(status, body)
        return self._content(body)

    def _post(self, request: Mapping[str, Any]) -> tuple[int, str]:
        import requests
        import urllib3

        try:
            with (
                self._session() as session,
                session.post(
                    self.url, json=request, timeout=(_CONNECTING, self.timeout), allow_redirects=False, stream=True
                ) as response,
            ):
                body, deadline = b"", time.monotonic() + self.timeout
                while part := response.raw.read1(1 << 16, decode_content=True):
                    body += part
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(body) > _LARGEST_REPLY:
                        raise self._failure("sent a reply that does not end")
                return response.status_code, body.decode("utf-8", "replace")
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise self._failure(f"gave no reply in {self.timeout:g} s. {_TIMEOUT_VARIABLE} allows more") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause = getattr(error.args[0], "reason", error.args[0]) if error.args else error
            if urllib3.exceptions.ProtocolError in (type(error), type(cause)):
                raise self._failure("broke off its reply") from None
            raise ModelError(  # their own message has the whole address
                f"The judge at {self.host} could not be reached ({type(cause).__name__}). "
                "Check the address, and that its server is running."
            ) from None

    def _session(self) -> "requests.Session":
        import requests
        from urllib3.util import Retry

        host = self.host

        class Patient(Retry):
            def parse_retry_after(self, retry_after: str) -> float:
                try:
                    seconds = float(retry_after)
                except ValueError:
                    seconds = 0
                    with suppress(Exception):  # what is no date either leaves the usual pause
                        seconds = super().parse_retry_after(retry_after)
                if seconds > _LONGEST_WAIT:
                    raise ModelError(f"The judge at {host} asks for a wait of {seconds:,.0f} s. Try again then.")
                return seconds if seconds > 0 else 0

        retry = Patient(
            _RETRIES,
            read=False,
            allowed_methods=None,
            status_forcelist=_PASSING,
            backoff_factor=0.5,
            raise_on_status=False,
        )
        session = requests.Session()
        session.trust_env = not self.is_local  # text for this machine goes through no proxy
        session.auth = self._sign
        session.mount(f"{urlsplit(self.url).scheme}://", requests.adapters.HTTPAdapter(max_retries=retry))
        return session

    def _sign(self, request: "requests.PreparedRequest") -> "requests.PreparedRequest":
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def _refusal(self, status: int, body: str) -> ModelError:
        where = f"The judge at {self.host}"
        if status in (401, 403):  # such a reply tends to repeat part of the key
            return ModelError(
                f"{where} refuses {'the key' if self.key else 'to work without a key'} ({status}). Set {KEY_VARIABLE}."
            )
        if 300 <= status < 400:
            return ModelError(
                f"{where} redirects ({status}), and text is sent only where you said. Give its own address."
            )
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            error = json.loads(body)["error"]
            body = str(error["message"] if isinstance(error, dict) else error)
        if status in (404, 405):
            hint = "Check the model's name, and that the address ends as the API's does, often in /v1."
            return ModelError(f"{where} answered {status}: “{self._quoted(body)}”. {hint}")
        return self._failure(f"answered {status}: “{self._quoted(body)}”")

    def _content(self, body: str) -> Any:
        try:
            choice = json.loads(body)["choices"][0]
            message, ending = choice["message"], choice.get("finish_reason")
            refusal, content = message.get("refusal"), message.get("content")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure(f"sent no chat completion: “{self._quoted(body)}”") from None
        if refusal or ending == "content_filter":
            raise self._failure(f"refused to judge this: “{self._quoted(str(refusal or ending))}”")
        if ending == "length":
            raise self._failure("was cut off at its limit of tokens. Give its server a longer context")
        text = self._without_key(content if isinstance(content, str) else "").strip()
        if text.startswith("<think>"):
            text = text.partition("</think>")[2].strip()
        try:
            return json.loads(text.removeprefix("```json").strip("`"))
        except (ValueError, RecursionError):
            raise self._failure(f"did not reply in JSON: “{self._quoted(text)}”") from None

    def _failure(self, what: str) -> ScorerError:
        return ScorerError(f"The judge at {self.host} {what}.")

    def _quoted(self, text: str) -> str:
        return " ".join(self._without_key(text).split())[:200]

    def _without_key(self, text: str) -> str:
        is_secret = len(self.key) >= 8  # local servers are given words such as "none"
        return text.replace(self.key, "[key]") if is_secret else text


def is_set_up() -> bool:
    return bool(os.environ.get(URL_VARIABLE))


def find_server(url: str | None, model: str | None, key: str | None) -> Server:
    """What is not given comes from the environment. There is no default address."""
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
