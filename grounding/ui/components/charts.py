"""The Altair charts. Each specification is built once; a rerun sends only its data, which keeps the slider quick."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st
from numpy.typing import ArrayLike, NDArray

from grounding.batch import BINS
from grounding.exports.explanations import DOUBTFUL_LABEL, DOUBTFUL_SYMBOL, LABELS, SYMBOLS
from grounding.review.scored_file import CHECKED
from grounding.scorers.registry import find_scorer
from grounding.settings import Settings

# Mid-tones that hold their contrast on both themes, so a change of theme needs no rerun.
GREEN, ORANGE, RED, PURPLE, BLUE, GREY = "#2f9e6b", "#e08a1e", "#d9414e", "#8f62dd", "#4c7fea", "#7d8696"
TEAL = "#2b93b3"
STATUS_NAMES = (*(f"{SYMBOLS[status]} {LABELS[status]}" for status in CHECKED), f"{DOUBTFUL_SYMBOL} {DOUBTFUL_LABEL}")
_FONT = 12.5


def position(scores: ArrayLike, scorer: str) -> NDArray[np.float64]:
    """Where scores lie along the slider, from 0 to 1."""
    steps = find_scorer(scorer).scale.steps
    return np.asarray(np.interp(np.asarray(scores, dtype=float), steps, np.linspace(0, 1, len(steps))))


def bins_of(scores: ArrayLike, scorer: str) -> NDArray[np.int64]:
    return np.minimum(position(scores, scorer) * BINS + 1e-6, BINS - 1).astype(np.int64)


def bin_range(number: int, scorer: str) -> str:
    steps = find_scorer(scorer).scale.steps
    low, high = np.interp([number / BINS, (number + 1) / BINS], np.linspace(0, 1, len(steps)), steps)
    return f"{low:.3g} to {high:.3g}"


@lru_cache
def _bin_ranges(scorer: str) -> list[str]:
    return [bin_range(number, scorer) for number in range(BINS)]


class Plot(NamedTuple):
    """The scores to chart, and the scorer whose they are."""

    scores: ArrayLike
    scorer: str


def status_chart(
    plot: Plot, statuses: ArrayLike, doubtful: ArrayLike, settings: Settings, key: str, height: int
) -> None:
    """Claims by score, stacked by status. `picked_bins(key)` gives the bars that were clicked.

    The threshold is drawn only among the scores that it applies to.
    """
    scores, scorer = plot
    counts = np.zeros((BINS, len(STATUS_NAMES)), dtype=int)
    np.add.at(counts, (bins_of(scores, scorer), np.where(doubtful, len(CHECKED), statuses).astype(int)), 1)
    tops, tallest = counts.cumsum(axis=1), counts.sum(axis=1).max()
    rows = [
        _bar(number, scorer, STATUS_NAMES[status], tops[number, status] - counts[number, status], tops[number, status])
        | {
            "value": counts[number, status],
            "symbol": STATUS_NAMES[status][0] if counts[number, status] > 22 / height * tallest else "",
        }
        for number, status in zip(*counts.nonzero(), strict=True)
    ]
    rule = dict.fromkeys(rows[0] if rows else ()) | _rule(settings.cut, scorer)
    rule["kind"] = rule["kind"] if scorer == settings.scorer else "none"
    data = pa.Table.from_pylist([rule, *rows])  # a DataFrame would add a third to the time of a rerun
    st.vega_lite_chart(
        data, _status_spec(scorer), height=height, key=key, on_select="rerun", alt="Claims by score, coloured by status"
    )


def picked_bins(key: str) -> list[int]:
    return [
        point["bin"]
        for point in st.session_state.get(key, {}).get("selection", {}).get("picked") or []
        if "bin" in point
    ]


def overlay_chart(
    series: Mapping[str, ArrayLike], colours: Sequence[str], scorer: str, threshold: float, unit: str, height: int
) -> None:
    """Two distributions over each other, each as shares of its own total. The first is filled, the second outlined."""
    rows = []
    for name, scores in series.items():
        counts = np.bincount(bins_of(scores, scorer), minlength=BINS)
        rows += [
            _bar(n, scorer, name, 0, counts[n] / counts.sum()) | {"value": counts[n]}
            for n in counts.nonzero()[0].tolist()
        ]
    spec = _overlay_spec(scorer, tuple(series), tuple(colours), unit)
    st.vega_lite_chart(
        pd.DataFrame([*rows, _rule(threshold, scorer)]), spec, height=height, alt=f"Scores of {' and '.join(series)}"
    )


def lines_chart(
    series: Mapping[str, ArrayLike],
    colours: Sequence[str],
    readouts: Sequence[str],
    scorer: str,
    threshold: float,
    height: int,
) -> None:
    """Shares at every threshold, with a read-out that follows the pointer."""
    places = position(find_scorer(scorer).scale.steps, scorer)
    frames = [
        pd.DataFrame({"kind": "line", "x": places, "top": np.asarray(shares), "name": name, "says": readouts})
        for name, shares in series.items()
    ]
    data = pd.concat([*frames, pd.DataFrame([_rule(threshold, scorer)])], ignore_index=True)
    st.vega_lite_chart(
        data,
        _lines_spec(scorer, tuple(series), tuple(colours)),
        height=height,
        alt=f"{' and '.join(series)} at each threshold",
    )


def _bar(number: int, scorer: str, name: str, bottom: float, top: float) -> dict[str, Any]:
    edges = {"x": (number + 0.05) / BINS, "x2": (number + 0.95) / BINS, "middle": (number + 0.5) / BINS}
    return {
        "kind": "bar",
        "bin": number,
        **edges,
        "bottom": bottom,
        "top": top,
        "name": name,
        "range": _bin_ranges(scorer)[number],
    }


def _rule(threshold: float, scorer: str) -> dict[str, Any]:
    return {"kind": "rule", "x": float(position(threshold, scorer)), "says": f"Threshold {threshold:g}"}


def _x(scorer: str, title: str) -> alt.X:
    ticks = find_scorer(scorer).scale.ticks
    places = [round(place, 6) for place in position(ticks, scorer).tolist()]
    labels = f"{json.dumps([f'{tick:g}' for tick in ticks])}[indexof({json.dumps(places)}, datum.value)]"
    axis = alt.Axis(values=places, labelExpr=labels, grid=False, titlePadding=6, labelFlush=False)
    return alt.X("x:Q", title=title, scale=alt.Scale(domain=[0, 1], nice=False), axis=axis)


def _colour(names: Sequence[str], colours: Sequence[str], *, legend: bool = True) -> alt.Color:
    shown = (
        alt.Legend(title=None, orient="top", labelFontSize=13.5, labelLimit=260, offset=22, padding=0)
        if legend
        else None
    )
    return alt.Color("name:N", scale=alt.Scale(domain=list(names), range=list(colours)), legend=shown)


def _layer(kind: str) -> alt.Chart:
    return alt.Chart().transform_filter(f"datum.kind == '{kind}'")


def _finish(layers: Sequence[Any], x: alt.X, *, labelled: bool = True) -> dict[str, Any]:
    rule = _layer("rule").encode(x=x)
    marks = [rule.mark_rule(strokeDash=[5, 4], strokeWidth=2, color=BLUE)]
    if labelled:
        align = alt.ExprRef("datum.x > 0.9 ? 'right' : datum.x < 0.1 ? 'left' : 'center'")
        marks.append(
            rule.mark_text(align=align, baseline="bottom", y=-3, fontSize=13, fontWeight=600, color=BLUE).encode(
                text="says:N"
            )
        )
    chart = alt.layer(*layers, *marks, data=alt.NamedData("rows")).configure_axis(labelFontSize=_FONT, titleFontSize=13)
    spec: dict[str, Any] = chart.to_dict()
    del spec["data"]  # Streamlit supplies it
    spec["config"].pop("view", None)
    return spec | {"padding": {"top": 4, "left": 0, "right": 8, "bottom": 0}}


@lru_cache
def _status_spec(scorer: str) -> dict[str, Any]:
    x = _x(scorer, find_scorer(scorer).measure)
    picked = alt.selection_point(name="picked", fields=["bin"])
    y = alt.Y("top:Q", title="Claims", axis=alt.Axis(tickMinStep=1, tickCount=3, format=",d"))
    tooltip = [
        alt.Tooltip("name:N", title="Status"),
        alt.Tooltip("range:N", title="Score"),
        alt.Tooltip("value:Q", title="Claims"),
    ]
    bars = _layer("bar").mark_rect(cursor="pointer").encode(
        x=x, x2="x2:Q", y=y, y2="bottom:Q", tooltip=tooltip,
        color=_colour(STATUS_NAMES, (GREEN, ORANGE, RED, PURPLE, TEAL), legend=False),
        opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.3)),
    )  # fmt: skip
    symbols = _layer("bar").transform_calculate(x="datum.middle", top="(datum.top + datum.bottom) / 2")
    symbols = symbols.mark_text(color="white", fontWeight=700, fontSize=12).encode(
        x=x, y=y, text="symbol:N", tooltip=tooltip
    )
    return _finish([bars.add_params(picked), symbols], x)


@lru_cache
def _overlay_spec(scorer: str, names: tuple[str, ...], colours: tuple[str, ...], unit: str) -> dict[str, Any]:
    x = _x(scorer, find_scorer(scorer).measure)
    tooltip = [
        alt.Tooltip("name:N", title="Kind"),
        alt.Tooltip("range:N", title="Score"),
        alt.Tooltip("value:Q", title=f"{unit.title()}s"),
    ]
    y = alt.Y("top:Q", title="Share of each kind", axis=alt.Axis(format="%", tickCount=4))
    bars = _layer("bar").encode(x=x, x2="x2:Q", y=y, y2="bottom:Q", color=_colour(names, colours), tooltip=tooltip)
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
    base = _layer("line").encode(x=x)
    dashes = alt.when(alt.datum.name == names[0]).then(alt.value([1, 0])).otherwise(alt.value([7, 3]))
    lines = base.mark_line(interpolate="step-after", strokeWidth=3).encode(
        y=y, color=_colour(names, colours), strokeDash=dashes
    )
    first = base.transform_filter(alt.datum.name == names[0])
    targets = first.mark_rule(color=GREY).encode(
        opacity=alt.when(pointer).then(alt.value(1)).otherwise(alt.value(0)), tooltip=alt.Tooltip("says:N")
    )
    dots = (
        base.transform_filter(pointer)
        .mark_point(filled=True, size=90, opacity=1)
        .encode(y=y, color=_colour(names, colours))
    )
    return _finish([lines, targets.add_params(pointer), dots], x)
