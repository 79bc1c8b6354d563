"""Going on after a reload with what no address can carry: files, filters, the place, and the answer being edited."""

from collections.abc import Mapping, Sequence
from copy import copy

from grounding.ui.state.inspecting import inspecting
from grounding.ui.state.session import SAMPLES, session
from grounding.ui.state.tabs import tab, take_over

_CARRIED = ("filters", "reviewing", "explaining", "calibrating", "comparing")


def resume(token: str, models: Mapping[str, Sequence[str]]) -> None:
    now = session()
    for name, (model, weights) in models.items():
        if name in now.choices:
            now.choices[name].model, now.choices[name].weights = model, weights
    if now.awaits_browser and "session" in (earlier := take_over(token)):
        for slot in SAMPLES:
            if (old := getattr(earlier["session"], slot)) and old.origin == now.linked.get(slot) and old.is_as_on_disk:
                setattr(now, slot, old)
        now.between = earlier["session"].between if now.later_file is earlier["session"].later_file else []
        now.set_aside = earlier["session"].set_aside
        tab().held.update({name: copy(earlier[name]) for name in _CARRIED if name in earlier})
        if "inspecting" in earlier:
            inspecting().resume(earlier["inspecting"])
    now.awaits_browser = False
