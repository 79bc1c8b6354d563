"""The Verdicts menu, run by Streamlit without a browser."""

import json
import sys

from judges import mock_judge
from streamlit.testing.v1 import AppTest

from grounding import check
from grounding.files.opening import InputFile
from grounding.files.verdicts import Ruling, Verdict
from grounding.runs.open_file import OpenFile
from grounding.runs.verdicts.store import Store


def menu(opened):
    import streamlit as st

    from grounding.ui.components.verdicts_menu import show_verdicts_menu
    from grounding.ui.state.session import store

    st.session_state["verdicts-menu"] = True
    opened.following.update(store().read().histories)
    show_verdicts_menu(opened)


def test_deleting_verdicts_erases_the_judges_quotations_of_those_answers_only(tmp_path, monkeypatch):
    def quoted():
        cached = b"".join(file.read_bytes() for file in (tmp_path / "cache").rglob("*") if file.is_file())
        return [name for name in names if f"says the warden of the {name}".encode() in cached]

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which Streamlit replaces with its script
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "cache"))
    names = ["inn", "mill"]
    rows = [{"answer": f"The {n} is open.", "chunks": [f"It is open, says the warden of the {n}."]} for n in names]
    files = [OpenFile(InputFile("a.json", json.dumps([row]).encode())) for row in rows]
    with mock_judge() as judge:
        for (case,) in (file.cases for file in files):
            check(case.answer, case.chunks, scorer="judge", judge_url=judge.url, model="m")
            Store().give(case, Verdict(0, len(case.answer), Ruling.BACKED))
    assert quoted() == names
    page = AppTest.from_function(menu, args=(files[0],), default_timeout=120).run()
    page.radio[0].set_value("Everybody's").run()
    page.checkbox[0].check().run()
    next(button for button in page.button if button.label == "Delete them").click().run()
    assert (list(page.exception), quoted()) == ([], ["mill"])
    assert [case.answer for case, _, _ in Store().histories()] == ["The mill is open."]
