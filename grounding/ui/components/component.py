"""The custom components, each from the files of its name in `web/`."""

import time
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import streamlit as st

from grounding.ui.state.messages import Handler
from grounding.ui.state.session import session
from grounding.views.html.macros import asset

_WEB = files("grounding.ui.components") / "web"


class Component:
    """The component made of these files. The last name is its own, and the others are shared parts.

    Its script defines `show`, which is called whenever the data changes, and never with older data than before.
    """

    def __init__(self, *names: str) -> None:
        def read(ending: str) -> str:
            paths = (_WEB / f"{name}.{ending}" for name in ("channel", *names))
            return "".join(path.read_text("utf-8") for path in paths if path.is_file())

        self._mount = st.components.v2.component(
            f"grounding_{names[-1]}",
            html=read("html") or asset("ui/components/web/root.html"),
            css=asset("views/html/view.css") + read("css"),
            js=asset("views/html/chart_state.js") + asset("views/html/view.js") + read("js"),
        )

    def show(self, key: str, data: dict[str, Any], handlers: Mapping[str, Handler], **options: Any) -> None:
        """Show it with this data. Each message that it sends goes to the handler of what it asks to do."""
        now = session()

        def hear() -> None:
            now.inbox.hear(key, (st.session_state[key].get("messages") or {}).get("waiting", ()), handlers)

        data = data | {"channel": key, "session": now.id, "heard": now.inbox.heard.get(key)}
        shown_at = now.memo(("shown", key), data, time.time)
        self._mount(key=key, data=data | {"shownAt": shown_at}, on_messages_change=hear, **options)
