"""The Altair charts of scores. Each specification is built once, which keeps the slider quick."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from grounding.judging.scorers.registry import BARS, find_scorer
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.report import DOUBTFUL
from grounding.runs.run import Run
from grounding.runs.scored_file import STATUSES
from grounding.views.explanations import BADGES, COLOURS, Badge
from grounding.views.html.sweep import BELOW_ALL, Stage, Sweep

GREEN, _, _, RED, PURPLE = COLOURS.values()
BLUE, GREY = "#4c7fea", "#7d8696"
_LEGEND = alt.Legend(title=None, orient="top", labelFontSize=13.5, labelLimit=300, offset=20, padding=0)
_FAR_EDGES: dict[str, Any] = {"x2": "x2:Q", "y2": "bottom:Q"}  # of a bar
_FRAME = ({"kind": "plot"}, {"kind": "rule"})
_ALT = "Claims by score, coloured by status"
_STATE = "(chartState || {})"  # see `chart_state.js`; a chart may be drawn before the slider has set it
_BAR_FIELDS = pa.schema(
    [(name, pa.string()) for name in ("kind", "name", "symbol", "says")]
    + [(name, pa.float64()) for name in ("bin", "x", "x2", "middle", "bottom", "top", "above", "upto")]
)


class Chart(NamedTuple):
    """A chart's rows, its Vega-Lite specification, and what it shows in words."""

    data: pd.DataFrame | pa.Table
    spec: dict[str, Any]
    alt: str


def position(scores: ArrayLike, scorer: str) -> NDArray[np.float64]:
    """Where scores lie along the slider, from 0 to 1."""
    steps = find_scorer(scorer).scale.steps
    return np.asarray(np.interp(np.asarray(scores, dtype=float), steps, np.linspace(0, 1, len(steps))))


def bins_of(scores: ArrayLike, scorer: str) -> NDArray[np.int64]:
    return np.minimum(position(scores, scorer) * BARS + 1e-6, BARS - 1).astype(np.int64)


@lru_cache
def bin_ranges(scorer: str) -> list[str]:
    steps = find_scorer(scorer).scale.steps
    edges = np.interp(np.arange(BARS + 1) / BARS, np.linspace(0, 1, len(steps)), steps)
    return [f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges)]


def status_chart(scores: ArrayLike, scorer: str, run: Run, settings: Settings) -> Chart:
    """A small chart of a file's claims by score, stacked by status, at the current threshold."""
    badges = [BADGES[name] for name in (*STATUSES, DOUBTFUL)]
    counts = np.zeros((BARS, len(badges)), dtype=int)
    kinds = np.where(run.doubtful(settings.cut), len(STATUSES), run.statuses(settings.cut))
    np.add.at(counts, (bins_of(scores, scorer)[run.checked], kinds[run.checked]), 1)
    stacks = (Counter(dict(zip(badges, row, strict=True))) for row in counts.tolist())
    bars = {number: [Stage(BELOW_ALL, stack)] for number, stack in enumerate(stacks)}
    data = _bar_rows(bars, scorer, with_rule=scorer == settings.scorer)
    return Chart(data, _status_spec(scorer, True), _ALT)


def live_chart(sweep: Sweep, scorer: str, *, with_rule: bool) -> Chart:
    """The chart of claims by score with its bars at every threshold, so that it follows the slider at once."""
    data = _bar_rows({number: list(bar.stages()) for number, bar in sweep.bars.items()}, scorer, with_rule=with_rule)
    return Chart(data, _status_spec(scorer, False), _ALT)


def _bar_rows(bars: Mapping[int, list[Stage[Counter[Badge]]]], scorer: str, *, with_rule: bool) -> pa.Table:
    """The data of a chart of claims by score. The threshold's rule is left out among another scorer's scores."""
    rows: list[dict[str, Any]] = list(_FRAME[: 1 + with_rule])
    tallest = max((stages[0].value.total() for stages in bars.values()), default=0)
    for number, stages in bars.items():
        for (above, counts), upto in zip(stages, [*(stage.above for stage in stages[1:]), 1], strict=True):
            top, span, shown = 0, {"above": above, "upto": upto}, [badge for badge in COLOURS if counts[badge]]
            for badge in shown:
                symbol = badge.symbol * (counts[badge] > tallest / 5)
                rows.append(_bar(number, badge.label, top, top := top + counts[badge]) | span | {"symbol": symbol})
            parts = ", ".join(f"{counts[badge]:,} {badge.label}" for badge in shown)
            says = f"{counted(top, 'claim')} from {bin_ranges(scorer)[number]}: {parts}"
            rows += [_bar(number, "", 0, top) | span | {"kind": "column", "says": says}] * bool(top)
    return pa.Table.from_pylist(rows, _BAR_FIELDS)  # a DataFrame would add a third to the time of a rerun


def overlay_chart(
    series: Mapping[str, tuple[ArrayLike, ArrayLike | None]], colours: Sequence[str], scorer: str
) -> Chart:
    """Two distributions of weighted scores, each as shares of its own total: one filled, and one outlined."""
    rows = []
    for name, (scores, weights) in series.items():
        counts = np.bincount(bins_of(scores, scorer), weights, BARS)
        rows += [
            _bar(n, name, 0, counts[n] / counts.sum()) | {"range": bin_ranges(scorer)[n]}
            for n in counts.nonzero()[0].tolist()
        ]
    spec = _overlay_spec(scorer, tuple(series), tuple(colours))
    return Chart(pd.DataFrame([*rows, *_FRAME]), spec, f"Scores of {' and '.join(series)}")


def lines_chart(series: Mapping[str, ArrayLike], colours: Sequence[str], readouts: Sequence[str], scorer: str) -> Chart:
    """Shares at every threshold as lines, with a read-out that follows the pointer."""
    places = position(find_scorer(scorer).scale.steps, scorer)
    frames = [
        pd.DataFrame({"kind": "line", "x": places, "top": np.asarray(shares), "name": name, "says": readouts})
        for name, shares in series.items()
    ]
    data = pd.concat([*frames, pd.DataFrame(_FRAME)], ignore_index=True)
    spec = _lines_spec(scorer, tuple(series), tuple(colours))
    return Chart(data, spec, f"{' and '.join(series)} at each threshold")


def _bar(number: int, name: str, bottom: float, top: float) -> dict[str, Any]:
    edges = {"x": (number + 0.05) / BARS, "x2": (number + 0.95) / BARS, "middle": (number + 0.5) / BARS}
    return {"kind": "bar", "bin": number, **edges, "bottom": bottom, "top": top, "name": name}


def _x(scorer: str, title: str | None, every: int = 1) -> alt.X:
    ticks = find_scorer(scorer).scale.ticks[::every]
    places = [round(place, 6) for place in position(ticks, scorer).tolist()]
    labels = f"{json.dumps([f'{tick:g}' for tick in ticks])}[indexof({json.dumps(places)}, datum.value)]"
    axis = alt.Axis(values=places, labelExpr=labels, grid=False, titlePadding=4, labelPadding=1, labelFlush=False)
    return alt.X("x:Q", title=title, scale=alt.Scale(domain=[0, 1], nice=False), axis=axis)


def _colour(names: Sequence[str], colours: Sequence[str], legend: alt.Legend | None = _LEGEND) -> alt.Color:
    return alt.Color("name:N", scale=alt.Scale(domain=list(names), range=list(colours)), legend=legend)


def _layer(kind: str, name: str | None = None) -> alt.Chart:
    """A layer of the rows of one kind. `chart_state.js` finds `plot`, `handle` and `columns` by their names."""
    return alt.Chart(name=name or alt.Undefined).transform_filter(f"datum.kind == '{kind}'")


def _finish(layers: Sequence[Any], x: alt.X) -> dict[str, Any]:
    def rule(name: str | None = None) -> alt.Chart:
        layer = _layer("rule", name).transform_filter(f"isValid({_STATE}.place)")
        return layer.transform_calculate(x=f"{_STATE}.place", says=f"'Threshold ' + {_STATE}.says").encode(x=x)

    # It reaches above the plot, to keep room for the rule's label, which may come only after the first layout.
    headroom = _layer("plot").transform_calculate(x="0").mark_rule(y=-18, y2=0, opacity=0, aria=False).encode(x=x)
    plot = _layer("plot", "plot").transform_calculate(x="0", x2="1").mark_rect(opacity=0, aria=False)
    align = alt.ExprRef("datum.x > 0.9 ? 'right' : datum.x < 0.1 ? 'left' : 'center'")
    label = rule().mark_text(align=align, baseline="bottom", y=-3, fontSize=13, fontWeight=600, color=BLUE)
    marks = [
        rule().mark_rule(strokeDash=[5, 4], strokeWidth=2, color=BLUE),
        label.encode(text="says:N"),
        rule("handle").mark_rule(strokeWidth=16, y=-18, y2="height", opacity=0, cursor="ew-resize", aria=False),
    ]
    chart_state = alt.param(name="chartState", value={}, bind=alt.BindDirect(element="body", event="g-chart-state"))
    chart = alt.layer(headroom, plot.encode(x=x, x2="x2:Q"), *layers, *marks, data=alt.NamedData("rows"))
    spec = without_data(chart.add_params(chart_state).configure_mark(tooltip=None))
    return spec | {"padding": {"top": 4, "left": 0, "right": 8, "bottom": 0}}


def without_data(chart: Any) -> dict[str, Any]:
    """The chart's specification, to which the page adds the rows."""
    spec: dict[str, Any] = chart.configure_axis(labelFontSize=12.5, titleFontSize=13).to_dict()
    del spec["data"]
    spec["config"].pop("view", None)
    return spec


@lru_cache
def _status_spec(scorer: str, is_small: bool) -> dict[str, Any]:
    x = _x(scorer, None if is_small else find_scorer(scorer).measure, every=2 if is_small else 1)
    axis = alt.Axis(tickMinStep=1, tickCount=3, format="~s" if is_small else ",d")
    y = alt.Y("top:Q", title=None if is_small else "Claims", axis=axis)

    def now(kind: str, name: str | None = None) -> alt.Chart:
        threshold = f"({_STATE}.threshold || 0)"
        return _layer(kind, name).transform_filter(f"datum.above < {threshold} && {threshold} <= datum.upto")

    is_picked = alt.when(f"!isValid({_STATE}.picked) || {_STATE}.picked == datum.bin")
    opacity = is_picked.then(alt.value(1)).otherwise(alt.value(0.3))
    colour = _colour([badge.label for badge in COLOURS], list(COLOURS.values()), legend=None)
    bars = now("bar").mark_rect().encode(x, y, **_FAR_EDGES, opacity=opacity, color=colour)
    symbols = now("bar").transform_calculate(x="datum.middle", top="(datum.top + datum.bottom) / 2")
    symbols = symbols.mark_text(color="white", fontWeight=700, fontSize=12, aria=False).encode(x, y, text="symbol:N")
    lit = now("column", "lit").transform_filter(f"{_STATE}.pointed === datum.bin || {_STATE}.lit === datum.bin")
    lit = lit.mark_rect(fillOpacity=0, stroke=BLUE, strokeWidth=3, aria=False).encode(x, y, **_FAR_EDGES)
    columns = now("column", "columns").mark_rect(opacity=0, cursor="pointer")  # so that a small bar can be clicked
    columns = columns.encode(x=x, x2="x2:Q", tooltip="says:N", description="says:N")
    return _finish([bars, *[symbols] * (not is_small), lit, columns], x)


@lru_cache
def _overlay_spec(scorer: str, names: tuple[str, ...], colours: tuple[str, ...]) -> dict[str, Any]:
    x = _x(scorer, find_scorer(scorer).measure)
    tooltip = [
        alt.Tooltip("name:N", title="Kind"),
        alt.Tooltip("range:N", title="Score"),
        alt.Tooltip("top:Q", title="Share", format=".1%"),
    ]
    y = alt.Y("top:Q", title=None, axis=alt.Axis(format="%", tickCount=4))
    bars = _layer("bar").encode(x, y, **_FAR_EDGES, color=_colour(names, colours), tooltip=tooltip)
    filled = bars.transform_filter(alt.datum.name == names[0]).mark_rect(opacity=0.75)
    outlined = bars.transform_filter(alt.datum.name == names[1]).mark_rect(
        fillOpacity=0.15, stroke=colours[1], strokeWidth=2
    )
    return _finish([filled, outlined], x)


@lru_cache
def _lines_spec(scorer: str, names: tuple[str, ...], colours: tuple[str, ...]) -> dict[str, Any]:
    x = _x(scorer, "Threshold")
    y = alt.Y("top:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=4))
    pointer = alt.selection_point(
        name="pointer", nearest=True, on="pointerover", clear="pointerout", fields=["x"], empty=False
    )
    base, colour = _layer("line").encode(x=x), _colour(names, colours)
    dashes = alt.when(alt.datum.name == names[0]).then(alt.value([1, 0])).otherwise(alt.value([7, 3]))
    lines = base.mark_line(interpolate="step-after", strokeWidth=3).encode(y=y, color=colour, strokeDash=dashes)
    first = base.transform_filter(alt.datum.name == names[0])
    targets = first.mark_rule(color=GREY).encode(
        opacity=alt.when(pointer).then(alt.value(1)).otherwise(alt.value(0)), tooltip=alt.Tooltip("says:N")
    )
    dots = base.transform_filter(pointer).mark_point(filled=True, size=90, opacity=1).encode(y=y, color=colour)
    return _finish([lines, targets.add_params(pointer), dots], x)
