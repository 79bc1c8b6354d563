"""The Altair charts of answers by outcome and by group, and of several runs."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import altair as alt
import pandas as pd

from grounding.report import Outcome
from grounding.runs.comparing.comparison import Point
from grounding.views.html.causes_page import Row
from grounding.views.outcomes import OUTCOMES
from grounding.views.score_charts import BLUE, GREY, PURPLE, Chart, without_data

_LABELS = alt.Axis(labelFontSize=13.5, labelLimit=190, ticks=False, domain=False)
_LEGEND = alt.Legend(title=None, orient="top", labelFontSize=13, offset=4)
PICK = "pick"


def bars_chart(rows: Sequence[Row], title: str) -> Chart:
    """The rows' shares as bars, with any intervals. A click on a bar's line selects its id, as `PICK`."""
    data = pd.DataFrame(
        {"id": row.id, "label": _valid(row.label), "share": row.share, "colour": row.colour, "place": place}
        | {"says": _valid(f"{row.label}: {row.figure}. {row.note}")}
        | dict(zip(("low", "high"), row.interval or (None, None), strict=True))
        for place, row in enumerate(rows)
    )
    return Chart(data, _bars_spec(title), title)


def _valid(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


@cache
def _bars_spec(title: str) -> dict[str, Any]:
    axis = alt.Axis(format="%", tickCount=4, orient="top", titlePadding=2, labelPadding=2, ticks=False)
    x = alt.X("share:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=axis)
    base = alt.Chart().encode(y=alt.Y("label:N", title=None, sort=alt.EncodingSortField("place", "min"), axis=_LABELS))
    bars = base.mark_bar(size=22, aria=False).encode(x, color=alt.Color("colour:N", scale=None))
    intervals = base.mark_rule(strokeWidth=2, color=BLUE, aria=False).encode(x="low:Q", x2="high:Q")
    lines = base.transform_calculate(share="1").mark_bar(opacity=0, cursor="pointer")  # so that a short bar can be hit
    lines = lines.encode(x, tooltip="says:N", description="says:N")
    lines = lines.add_params(alt.selection_point(name=PICK, fields=["id"], toggle=False, clear=False))
    return without_data(alt.layer(bars, intervals, lines, data=alt.NamedData("rows")))


def change_chart(outcomes: Mapping[Outcome, tuple[int, int]], sides: tuple[str, ...]) -> Chart:
    """How many answers had each failing outcome, before and after."""
    rows = [
        {"label": OUTCOMES[one].label, "side": side, "count": count}
        for one, counts in outcomes.items()
        for side, count in zip(sides, counts, strict=True)
        if any(counts) and one is not Outcome.GOOD
    ]
    data = pd.DataFrame(rows, columns=["label", "side", "count"])
    return Chart(data, _change_spec(sides), "Answers by outcome, before and after")


@cache
def _change_spec(sides: tuple[str, ...]) -> dict[str, Any]:
    base = alt.Chart(alt.NamedData("rows")).encode(
        x=alt.X("label:N", title=None, sort=None, axis=alt.Axis(labelAngle=0, labelFontSize=13)),
        xOffset=alt.XOffset("side:N", sort=list(sides)),
        y=alt.Y("count:Q", title="Answers", axis=alt.Axis(tickMinStep=1, tickCount=3)),
        color=alt.Color("side:N", scale=alt.Scale(domain=list(sides), range=[GREY, PURPLE]), legend=_LEGEND),
    )
    return without_data(base.mark_bar() + base.mark_text(baseline="bottom", dy=-1, fontSize=13).encode(text="count:Q"))


def trend_chart(points: Sequence[Point]) -> Chart:
    """The share of answers with each outcome, run by run."""
    rows = [
        {"run": _valid(f"{n}. {name}"), "label": OUTCOMES[one].label, "share": counts[one] / max(1, counts.total())}
        for n, (name, _, counts) in enumerate(points, 1)
        for one in Outcome
        if any(point.outcomes[one] for point in points)
    ]
    shown = [one for one in OUTCOMES.values() if any(row["label"] == one.label for row in rows)]
    scale = alt.Scale(domain=[one.label for one in shown], range=[one.colour for one in shown])
    lines = alt.Chart(alt.NamedData("rows")).encode(
        x=alt.X("run:N", title=None, sort=None, axis=alt.Axis(labelAngle=0, labelFontSize=13)),
        y=alt.Y("share:Q", title="Answers", axis=alt.Axis(format="%", tickCount=4)),
        color=alt.Color("label:N", scale=scale, legend=_LEGEND),
        tooltip=["run:N", alt.Tooltip("label:N", title="outcome"), alt.Tooltip("share:Q", format=".1%")],
    )
    points_shown = lines.mark_point(filled=True, size=80, opacity=1)
    shapes = alt.Shape("label:N", scale=alt.Scale(domain=[one.label for one in shown]), legend=_LEGEND)
    return Chart(
        pd.DataFrame(rows), without_data(lines.mark_line() + points_shown.encode(shape=shapes)), "Outcomes, run by run"
    )
