"""The Jinja macros that all HTML comes from. They escape every value that is not `Markup` already."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from grounding.reading.text.wording import counted
from grounding.views.explanations import BADGES, COLOURS, score_text
from grounding.views.verdicts import SHOWN_STATUSES, shown_counts


@cache
def asset(path: str) -> str:
    """The text of a file of the package."""
    return files("grounding").joinpath(path).read_text("utf-8")


def _source(path: str) -> str:
    """A template with each line break after a tag made a comment, since many elements would show it."""
    return re.sub(r"(?<=[>}])\n\s*", r"{#\g<0>#}", asset(path))


_environment = Environment(loader=FunctionLoader(_source), autoescape=True, undefined=StrictUndefined)
_environment.filters.update(counted=counted, score=score_text, thousands="{:,}".format, short="{:g}".format)
_environment.globals.update(asset=asset, shown_counts=shown_counts)
_environment.globals.update(BADGES=BADGES, COLOURS=COLOURS, SHOWN_STATUSES=SHOWN_STATUSES)


class Macros:
    """The macros of one template as methods, compiled on first use. The template may use the `names`."""

    def __init__(self, path: str, **names: object) -> None:
        self._module = cache(lambda: _environment.get_template(path).make_module(names))

    def __getattr__(self, name: str) -> Callable[..., Markup]:
        macro: Callable[..., Markup] = getattr(self._module(), name)
        setattr(self, name, macro)
        return macro


parts = Macros("views/templates/parts.html")
