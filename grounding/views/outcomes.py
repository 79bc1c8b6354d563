"""Answers' outcomes in words, with what usually cures each."""

from collections.abc import Mapping
from typing import NamedTuple

from grounding.report import Outcome


class Described(NamedTuple):
    label: str
    cure: str
    colour: str


OUTCOMES = {
    Outcome.GOOD: Described("Good", "Nothing is flagged.", "#2f9e6b"),
    Outcome.NOT_RETRIEVED: Described(
        "Not retrieved",
        "The sources lack the wanted answer. Mend the retriever, or add the missing document.",
        "#4c7fea",
    ),
    Outcome.DISTORTED: Described(
        "Distorted",
        "A source says otherwise. Have the model copy figures exactly, and keep a table in one chunk.",
        "#d9414e",
    ),
    Outcome.INVENTED: Described(
        "Invented",
        "It adds what no source says. Tell the model to use only the sources, and let it decline.",
        "#e08a1e",
    ),
    Outcome.NOT_USED: Described(
        "Not used",
        "The sources have the wanted answer, but the model left it out. Loosen the prompt, or send fewer chunks.",
        "#8f62dd",
    ),
    Outcome.DECLINED: Described("Declined", "It gave no answer. See whether your documents cover these.", "#2b93b3"),
    Outcome.EMPTY: Described(
        "Empty", "The answer is blank. Look for a time-out, a token limit or a filter.", "#7d8696"
    ),
}


def say_outcomes(counts: Mapping[Outcome, int]) -> str:
    return ", ".join(f"{counts[one]:,} {OUTCOMES[one].label.lower()}" for one in Outcome if counts.get(one))


def say_outcome_changes(counts: Mapping[Outcome, tuple[int, int]]) -> str:
    changes = (f"{OUTCOMES[one].label.lower()} {old:,} → {new:,}" for one, (old, new) in counts.items() if old or new)
    return f"Outcomes: {', '.join(changes)}."
