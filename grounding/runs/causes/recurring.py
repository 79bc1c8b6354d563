"""The same invented claim, wrong figure or refused subject in several answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.text.words import content_keys, read_words
from grounding.report import FLAGGED, Cause, Claim, Report
from grounding.runs.causes.lead import Lead, most_frequent_first

Said = tuple[frozenset[str], str, int]  # the keys of its telling words, its text, and its row
_ALIKE = 0.6  # the share of their words that two texts have in common
_MOST_COMPARED = 30  # groups that have a word, so that time grows evenly


def find(reports: Sequence[Report]) -> list[Lead]:
    invented, refused, distorted = list[Said](), list[Said](), defaultdict(list)
    for row, report in enumerate(reports):
        if report.refuses:
            subject = report.question or next(claim.text for claim in report.claims if claim.reason)
            refused.append((_keys(subject), subject, row))
        for claim in (claim for claim in report.claims if claim.status in FLAGGED):
            differing = [one for one in claim.findings if one.expected and (one.fails or one.opposes)]
            for one in differing:
                distorted[one.is_wrong_number, one.text.casefold(), one.expected].append((claim.text, row))
            if not differing and claim.has_source:
                invented.append((_invented_keys(claim), claim.text, row))
    changed = (
        Lead(
            "Wrong figure" if is_figure else "Distorted", f"{_usual(text for text, _ in said)} Source: {expected}", rows
        )
        for (is_figure, _, expected), said in distorted.items()
        if len(rows := [row for _, row in said]) > 1
    )
    return most_frequent_first([*_grouped("Invented", invented), *changed, *_grouped("Refused subject", refused)], 2)


def _invented_keys(claim: Claim) -> frozenset[str]:
    """The keys of the words that the sources lack, which stay the same in another sentence. One alone says little."""
    lacking = frozenset().union(*(_keys(one.text) for one in claim.findings if one.cause is Cause.ABSENT))
    return lacking if len(lacking) > 1 else _keys(claim.text)


@lru_cache(maxsize=1 << 16)
def _keys(text: str) -> frozenset[str]:
    return frozenset(content_keys(read_words(text, ANY_LANGUAGE))) or frozenset({text.casefold()})


def _grouped(kind: str, items: Iterable[Said]) -> Iterator[Lead]:
    """Each text joins the group whose first is most like it, or begins one. The most frequent go first."""
    same: dict[frozenset[str], list[Said]] = defaultdict(list)
    for item in items:
        same[item[0]].append(item)
    groups: dict[frozenset[str], list[Said]] = {}
    with_key: dict[str, list[frozenset[str]]] = defaultdict(list)
    for keys, said in sorted(same.items(), key=lambda item: -len(item[1])):
        shared = Counter(first for key in sorted(keys) for first in with_key[key][:_MOST_COMPARED])
        likeness = {first: count / (len(first) + len(keys) - count) for first, count in shared.items()}
        if (closest := max(likeness, key=likeness.__getitem__, default=None)) and likeness[closest] >= _ALIKE:
            groups[closest] += said
        else:
            groups[keys] = said
            for key in keys:
                with_key[key].append(keys)
    for said in (said for said in groups.values() if len(said) > 1):
        yield Lead(kind, _usual(text for _, text, _ in said), [row for *_, row in said])


def _usual(texts: Iterable[str]) -> str:
    return Counter(texts).most_common(1)[0][0].replace("**", "")
