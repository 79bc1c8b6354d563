"""Panes side by side, linked in the browser without a rerun."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from markupsafe import Markup

from grounding.ui.components.component import Component
from grounding.ui.components.widgets import widgets
from grounding.ui.state.messages import Handler

T = TypeVar("T")
_component = Component("panes", "panel")
_LISTED = 30


def show_panel(
    key: str,
    panes: Sequence[Markup],
    layout: str = "g-single",
    height: str = "420px",
    subject: str = "",
    first: int | None = None,
    **handlers: Handler,
) -> None:
    """Show the panes. A new `subject` resets the scroll, and lights the claim of the number `first`.

    A click on `data-action="open:7"` goes to the handler `open`, as a message about 7.
    """
    data = {"panes": list(panes), "subject": subject, "height": height, "layout": layout, "first": first}
    _component.show(key, data, handlers)


def list_pane(
    title: str, items: Sequence[T], at: int | None, describe: Callable[[T], Iterable[str]], footer: str = ""
) -> Markup:
    """A pane of buttons for the items around the one `at`. `describe` gives an item's id, its text and a note."""
    first = (at or 0) // _LISTED * _LISTED
    last = min(len(items), first + _LISTED)
    rows = [(*describe(items[place]), place == at) for place in range(max(0, first - 1), min(len(items), last + 1))]
    for end, label, count in ((0, "Earlier answers", first), (-1, "Later answers", len(items) - last)):
        if count:
            rows[end] = rows[end][0], label, f"{count:,} more", False
    return widgets.queue(title, rows, footer)
