"""The one gate: in Python, in the command and its JUnit, and as the page counts."""

from xml.etree import ElementTree

import pytest

from grounding import Gate, GroundingError, check, check_many
from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.judging.settings import Settings
from grounding.runs.batch import check_cases
from grounding.runs.gate import read_limits
from grounding.runs.run import Run

SOURCE = " ".join(f"Gallery {n} holds paintings." for n in range(1, 40)) + " The lift carries 46 visitors."
LONG = " ".join(f"Gallery {n} holds paintings." for n in range(1, 40))
ANSWERS = {
    "good": "The lift carries 46 visitors.",
    "weak": f"{LONG} Penguins guard the entrance.",
    "wrong": f"{LONG} The lift carries 90 visitors.",
    "miscited": "The lift carries 46 visitors [1][9].",
    "half": "The lift carries paintings and penguins.",
    "refusal": "I could not find that.",
    "blank": "",
}


def rows(*names):
    return [{"id": name, "answer": ANSWERS[name], "chunks": [SOURCE]} for name in names]


@pytest.mark.parametrize(
    ("names", "options", "failing"),
    [
        (("good", "weak"), {"fail_under": 0.9}, []),
        (("good", "weak", "blank"), {"fail_under": 0.99}, ["weak", "blank"]),
        (("good", "miscited"), {"fail_under": 0.9}, ["miscited"]),
        (("good", "weak", "wrong"), {"fail_on": "wrong-number"}, ["wrong"]),
        (("good", "weak", "refusal"), {"min_supported": 0.95, "fail_on": "flagged"}, []),
        (("weak", "wrong", "blank"), {"min_supported": 0.95}, ["wrong", "blank"]),
        (("good", "half"), {"min_supported": 1, "threshold": 0.9}, ["half"]),
        (("good", "refusal"), {"fail_on": "unchecked"}, ["refusal"]),
        (("refusal",), {"fail_under": 0}, ["refusal"]),
    ],
)
def test_the_command_its_junit_python_and_the_page_agree(grounding, jsonl, names, options, failing):
    path, gate = jsonl(rows(*names)), Gate(**options)
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    done = grounding("check", path, "--format", "junit", *flags)
    suite = ElementTree.fromstring(done.stdout)
    failed = [case.get("name") for case in suite.iter("testcase") if case.find("failure") is not None]
    assert (failed, suite.get("failures"), done.returncode) == (failing, str(len(failing)), bool(failing))
    limits = read_limits(**{name: value for name, value in options.items() if name != "threshold"})
    on_the_page = Run(check_cases(list(Reader().read(InputFile(str(path)))), Settings()))
    decisions = {gate.judge(path), gate.judge(rows(*names)), gate.judge(check_many(path))}
    (decision,) = decisions | {limits.decide(on_the_page.totals(options.get("threshold", 0.5)))}
    assert (bool(decision), str(decision)) == (not failing, done.stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("name", "by_default", "with_a_share"),
    [("good", 1, 1), ("weak", 0, 1), ("wrong", 0, 0), ("miscited", 0, 0), ("refusal", 1, 1), ("blank", 0, 0)],
)
def test_one_answer(name, by_default, with_a_share):
    decisions = [gate.judge(gate.check(ANSWERS[name], [SOURCE])) for gate in (Gate(), Gate(min_supported=0.95))]
    assert list(map(bool, decisions)) == [by_default, with_a_share]


def test_it_takes_the_projects_settings_which_plain_check_ignores(tmp_path):
    with pytest.raises(GroundingError, match="has settings under"):
        Gate.from_project()
    table = '[tool.grounding]\nthreshold = 0.9\nmin-supported = 1\nanswer-column = "said"'
    (tmp_path / "pyproject.toml").write_text(table, "utf-8")
    report, run = check(ANSWERS["half"], [SOURCE]), [{"said": ANSWERS["half"], "chunks": [SOURCE]}]
    assert report.status == "grounded"
    assert [bool(Gate.from_project().judge(one)) for one in (report, run)] == [False, False]
    assert [bool(Gate.from_project(tmp_path, threshold=0.5).judge(one)) for one in (report, run)] == [True, True]


def test_nothing_passes_on_a_guess():
    assert str(Gate().judge([])) == "Gate failed: no claim was checked."
    assert "1 answer could not be read" in str(Gate().judge([*rows("good"), {"answer": None, "chunks": []}]))
    for options in ({"scorer": "calibrated"}, {"min_sources": 2}, {"as_of": "2020-01-01"}):
        with pytest.raises(GroundingError, match="other settings than the gate's"):
            Gate(**options).judge(check("A cat.", ["A cat."]))
    for options in ({"min_supported": 90}, {"fail_on": "typos"}, {"treshold": 1}):
        with pytest.raises(GroundingError):
            Gate(**options)
