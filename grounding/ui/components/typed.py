"""A text field for dialogs. Streamlit's own tells its text only when it is left, which Esc and a reload skip."""

from typing import NamedTuple

from grounding.ui.components.assets import component

_component = component("draft", "typed")


class Typed(NamedTuple):
    """A field's text. The field is emptied once the editor takes a change that is named by the `stamp`."""

    text: str
    stamp: str


def typed(label: str, name: str, default: str = "", rows: int = 1) -> Typed:
    """Show the field and return its text, which the browser keeps under `name` until the tab is closed."""
    data = {"label": label, "name": name, "original": default, "rows": rows}
    said = _component(key=name, data=data, on_typed_change=lambda: None).get("typed")
    return Typed(said["text"], said["stamp"]) if said else Typed(default, "")
