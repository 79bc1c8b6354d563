"""Two distributions of scores as a chart in plain HTML, for a page to mail."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike, NDArray

from grounding.judging.scorers.registry import BARS
from grounding.judging.settings import Settings
from grounding.views.html.report_page import pages

Series = Mapping[str, tuple[NDArray[np.float64], ArrayLike | None]]  # by name: scores, and any weights


def histogram(series: Series, colours: Sequence[str], settings: Settings) -> Markup:
    """Each series as shares of its own total: the first filled, and the second outlined."""
    counts = [
        np.bincount(np.array(list(map(settings.entry.scale.bar, scores)), dtype=int), weights, BARS)
        for scores, weights in series.values()
    ]
    shares = [(some / (some.sum() or 1)).tolist() for some in counts]
    return pages.histogram(list(zip(series, colours, shares, strict=True)), max(map(max, shares)) or 1, settings)
