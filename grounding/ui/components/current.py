"""The report of the text being edited. Under a slow scorer, word overlap is shown until the scores arrive."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from grounding.judging.checks.exempt_text import OTHER_LANGUAGE
from grounding.judging.scorers.registry import DEFAULT_SCORER
from grounding.judging.settings import Settings
from grounding.report import Claim, Report
from grounding.ui.components.waiting import is_ready, show_state, watch
from grounding.ui.state.inspecting import Inspecting
from grounding.ui.state.session import session
from grounding.views.explanations import NOT_SCORED, PENDING, Badge
from grounding.views.html.answer import Unscored

_REFRESH = 0.4  # seconds


class Current(NamedTuple):
    report: Report
    unscored: Unscored | None = None
    watch: Callable[[], None] = lambda: None  # call it last, to have the page redrawn as verdicts arrive

    @property
    def is_final(self) -> bool:
        return self.unscored is None


def current(mine: Inspecting, settings: Settings, *, alongside: bool = False) -> Current:
    if not alongside:
        mine.jobs.rest()
    if not settings.entry.is_slow:
        return Current(mine.report(settings))
    if not is_ready(settings):
        return _so_far(mine, settings, {}, NOT_SCORED)
    job = mine.scoring(settings)
    if job.result:
        return Current(job.result.at(settings.cut))
    parts = list(job.parts)
    arrived = {claim.start: claim for claim in parts}
    if show_state(job, settings.scorer):
        return _so_far(mine, settings, arrived, NOT_SCORED)
    redraw = partial(watch, job, len(parts), lambda: len(job.parts), _REFRESH)
    return _so_far(mine, settings, arrived, PENDING)._replace(watch=redraw)


def _so_far(mine: Inspecting, settings: Settings, arrived: Mapping[int, Claim], badge: Badge) -> Current:
    words = mine.report(session().settings(DEFAULT_SCORER))
    to_come = (None, OTHER_LANGUAGE) if settings.reads_across_languages else (None,)
    pending = {i for i, claim in enumerate(words.claims) if claim.start not in arrived and claim.reason in to_come}
    claims = tuple(
        arrived[claim.start].at(settings.cut, settings.min_sources) if claim.start in arrived else claim
        for claim in words.claims
    )
    report = replace(words, claims=claims, scorer=settings.scorer, threshold=settings.cut)
    return Current(report, Unscored(pending, words, badge))
