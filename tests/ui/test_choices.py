"""The choices of a tab, as an address and back."""

import datetime as dt

from grounding.runs.queue import Show
from grounding.ui.state.choices import Aim, Choices


def test_every_choice_comes_back_and_no_address_holds_or_sets_a_private_one():
    mine = Choices(Show.NOTED, "a&b", ["unsupported"], "team", ["", "b"], 0, "topic: x", [3, 4], scorer="nli")
    mine.as_of, mine.aim, mine.word_chart, mine.runs = dt.date(2026, 3, 1), Aim.COST, True, ["a", "b", "c"]
    mine.scorers["overlap"].threshold, mine.choice.threshold, mine.choice.model = 0.31, 0.005, "my/model"
    address, private = mine.write(Choices()), mine.write(Choices(), private=True)
    assert private == {"picked_rows": ["3", "4"], "model.nli": ["my/model"]}
    again = Choices()
    assert again.read(address | private) == []
    assert (again.choice.model, again.picked_rows) == ("", [])
    again.read(private, private=True)
    assert again == mine


def test_what_cannot_be_used_is_named_and_changes_nothing():
    bad = {"scorer": "os:abort", "threshold.nli": "nan", "show": "Some", "bar": "x", "catch": "0", "word_chart": "yes"}
    mine = Choices()
    assert mine.read({name: [text] for name, text in bad.items()}) == list(map("=".join, bad.items()))
    assert mine == Choices()
