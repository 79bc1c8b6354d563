"""`grounding cache`."""

from typing import Annotated

import typer

from grounding.judging.models import disk
from grounding.views.terminal import printable


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete it. Verdicts and downloads stay.")] = False,
) -> None:
    """Show where scores and prepared models are cached, and how much room they take."""
    if clear:
        disk.clear(graphs=True)
    scores, graphs = (f"{size / 1e6:,.1f} MB" for size in disk.sizes())
    print(printable(f"{disk.cache_folder()}: {scores} of scores, {graphs} of prepared models"))
