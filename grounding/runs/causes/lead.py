"""Something worth mending that shows in some answers of a run."""

from collections.abc import Iterable
from typing import NamedTuple


class Lead(NamedTuple):
    kind: str  # in a word or two
    text: str
    rows: list[int]


def most_frequent_first(leads: Iterable[Lead], fewest: int) -> list[Lead]:
    """The leads of at least `fewest` answers, each of which counts once."""
    distinct = (lead._replace(rows=sorted(set(lead.rows))) for lead in leads if len(lead.rows) >= fewest)
    return sorted((lead for lead in distinct if len(lead.rows) >= fewest), key=lambda one: (-len(one.rows), one.rows))
