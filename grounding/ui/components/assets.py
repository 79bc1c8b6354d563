"""The custom components, each from the files of its name in `web/`."""

from importlib.resources import files
from typing import Any

import streamlit as st

from grounding.views import html as view

_WEB = files("grounding.ui.components") / "web"


def component(*names: str) -> Any:
    """The last name is the component's own, and the others are parts that it shares."""

    def read(ending: str) -> str:
        paths = (_WEB / f"{name}.{ending}" for name in names)
        return "".join(path.read_text("utf-8") for path in paths if path.is_file())

    return st.components.v2.component(
        f"grounding_{names[-1]}",
        html=read("html") or '<div class="g-root"></div>\n',
        css=view.CSS + read("css"),
        js=view.CHART_STATE_JS + view.JS + read("js"),
    )
