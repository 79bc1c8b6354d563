"""The custom components, each from the files of its name in `web/`."""

import time
from importlib.resources import files
from typing import Any

import streamlit as st

from grounding.views.html.macros import asset

_WEB = files("grounding.ui.components") / "web"


def component(*names: str) -> Any:
    """The component made of these files. The last name is its own, and the others are shared parts.

    Its script defines `show`, which is called whenever the data changes, and never with older data than before.
    """

    def read(ending: str) -> str:
        paths = (_WEB / f"{name}.{ending}" for name in names)
        return "".join(path.read_text("utf-8") for path in paths if path.is_file())

    mount = st.components.v2.component(
        f"grounding_{names[-1]}",
        html=read("html") or asset("ui/components/web/root.html"),
        css=asset("views/html/view.css") + read("css"),
        js=asset("views/html/chart_state.js")
        + asset("views/html/view.js")
        + read("js")
        + asset("ui/components/web/in_order.js"),
    )

    def show(key: str, data: dict[str, Any], **options: Any) -> Any:
        before, stamp = st.session_state.get(f"{key}-shown", (None, 0.0))
        st.session_state[f"{key}-shown"] = data, (stamp := stamp if data == before else time.time())
        return mount(key=key, data=data | {"shownAt": stamp}, **options)

    return show
