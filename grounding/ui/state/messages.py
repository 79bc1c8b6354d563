"""The one way in which the browser tells Python anything. `web/channel.js` is the other side.

A component sends all its messages that are not yet answered, in order, and again if no answer comes. Each is carried
out once. The data that a component is then given names the last one `heard`.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

_lock = threading.Lock()  # a rerun's thread starts before the last one has stopped


class Message(NamedTuple):
    """What to `do`. It is `about` a claim, an answer or the like, which it names by its id and never by position."""

    id: str
    do: str
    about: str = ""
    value: Any = None


Handler = Callable[[Message], object]


class Inbox:
    """The messages that one tab has sent."""

    def __init__(self) -> None:
        self.heard: dict[str, str] = {}  # the id of each component's last
        self._done: deque[str] = deque(maxlen=2000)

    def hear(self, component: str, sent: Iterable[Mapping[str, Any]], handlers: Mapping[str, Handler]) -> None:
        with _lock:
            for message in (Message(**fields) for fields in sent):
                if message.id not in self._done:
                    self._done.append(message.id)
                    handlers[message.do](message)
                self.heard[component] = message.id
