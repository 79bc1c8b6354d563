import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest

LIFT = ["The lift carries 46 visitors."]
GOOD = {"id": "good", "answer": "The lift carries 46 visitors [1].", "chunks": LIFT}
FAULTY = {
    "unsupported": "Penguins guard the gate.",
    "wrong-number": "The lift carries 46,000 visitors.",
    "contradicted": "The lift does not carry visitors.",
    "doubtful": "The lift of Acme carries 46 visitors.",
    "missing-citation": "The lift carries 46 visitors [1][7].",
    "unchecked": "",
}
COMMAND = [sys.executable, "-m", "grounding"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither this signal nor this pipe error")


@pytest.mark.parametrize("kind", FAULTY)
def test_fail_on_fails_on_its_kind_and_a_pass_names_the_others(grounding, jsonl, kind):
    path = jsonl([GOOD] * 19 + [GOOD | {"answer": FAULTY[kind]}])
    assert grounding("check", path, "--fail-on", kind).returncode == 1
    done = grounding("check", path, "--fail-under", 0.9, "--fail-on", ",".join(FAULTY.keys() - {kind}))
    assert (done.returncode, f"--fail-on {kind} would" in done.stderr) == (0, True)


@pytest.mark.parametrize("setting", ['["contradicted", "wrong-number"]', '"contradicted, wrong-number"'])
def test_fail_on_as_a_setting(grounding, jsonl, tmp_path, setting):
    (tmp_path / "pyproject.toml").write_text(f"[tool.grounding]\nfail-on = {setting}\n", "utf-8")
    path = jsonl([GOOD, GOOD | {"answer": FAULTY["wrong-number"]}])
    assert [grounding("check", path, *flags).returncode for flags in ([], ["--fail-on", "unchecked"])] == [1, 0]


@pytest.mark.parametrize("kinds", ["", "wrong-numbers", "supported"])
def test_a_gate_that_would_never_fail_is_refused(grounding, jsonl, kinds):
    done = grounding("check", jsonl([GOOD]), "--fail-on", kinds)
    assert (done.returncode, "Choose among" in done.stderr) == (2, True)


def test_junit_names_are_unique(grounding, jsonl):
    path = jsonl([GOOD | {"id": name} for name in ("a", "a (2)", "a", "b")])
    cases = ElementTree.fromstring(grounding("check", path, path, "--format", "junit").stdout.encode()).iter("testcase")
    names = [case.get("name") for case in cases]
    assert (names[:4], len(set(names))) == (["a", "a (2)", "a (3)", "b"], 8)


def test_standard_input_is_not_overwritten(jsonl):
    path = jsonl([GOOD])
    before = path.read_bytes()
    with path.open("rb") as given:
        done = subprocess.run([*COMMAND, "check", "-", "--output", path], stdin=given, capture_output=True)
    assert (done.returncode, path.read_bytes()) == (2, before)


def test_fix_writes_the_format_that_the_output_names(grounding, jsonl):
    grounding("fix", jsonl([GOOD | {"answer": FAULTY["wrong-number"]}]), "--output", "mended.jsonl")
    assert grounding("check", "mended.jsonl", "--fail-under", 1).returncode == 0


@posix
@pytest.mark.parametrize("command", [["check"], ["fix"], ["compare", "answers.jsonl"]])
def test_a_closed_pipe_is_not_a_failed_gate(jsonl, command):
    with subprocess.Popen([*COMMAND, *command, jsonl([GOOD])], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.wait(60), b"Error" in run.stderr.read()) == (141, False)


@posix
@pytest.mark.parametrize("signal", ["terminate", "kill"])
def test_a_stopped_run_leaves_no_worker_and_no_part_file(jsonl, tmp_path, signal):
    command = [*COMMAND, "check", jsonl([GOOD] * 200_000), "--jobs", "2", "--output", "out.jsonl"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        while not any(part.stat().st_size for part in tmp_path.glob(".*.part")):
            assert run.poll() is None
            time.sleep(0.05)
        workers = psutil.Process(run.pid).children()
        getattr(run, signal)()
        errors = run.communicate(timeout=60)[1]  # the workers hold the pipe open for as long as they live
    alive = [one for one in psutil.wait_procs(workers, timeout=2)[1] if one.status() != psutil.STATUS_ZOMBIE]
    assert (len(workers) >= 2, alive, (tmp_path / "out.jsonl").exists()) == (True, [], False)
    if signal == "terminate":
        assert (run.returncode, errors.splitlines()[1:], list(tmp_path.glob(".*.part"))) == (143, [], [])


def test_disclaimers_as_a_flag_and_as_a_setting(grounding, jsonl, tmp_path):
    path = jsonl([GOOD | {"answer": f"{GOOD['answer']} Not legal advice."}])
    gate = ("check", path, "--fail-on", "unsupported")
    assert [grounding(*gate, *flags).returncode for flags in ([], ["--disclaimer", "Not legal advice"])] == [1, 0]
    (tmp_path / "pyproject.toml").write_text('[tool.grounding]\ndisclaimers = ["Not legal advice."]\n', "utf-8")
    assert grounding(*gate).returncode == 0


UNSEEN = [*LIFT, {"text": "", "source": "hours.pdf", "lacks": "Add the file."}]
UNVERIFIABLE = {
    "empty": {"answer": ""},
    "only a lead-in": {"answer": "Here is the answer:"},
    "only reasoning": {"answer": "<think>The lift carries"},
    "a bare yes": {"answer": "Yes.", "question": "Is the tower open at night?"},
    "missing text": {"answer": f"{LIFT[0]} Penguins guard the gate.", "chunks": UNSEEN},
    "another language": {"answer": "Der Turm ist im Winter für die Besucher nicht geöffnet."},
}


@pytest.mark.parametrize("kind", UNVERIFIABLE)
def test_what_could_not_be_verified_counts_against_a_run(grounding, jsonl, kind):
    path = jsonl([GOOD, GOOD | UNVERIFIABLE[kind]])
    done = grounding("check", path, "--fail-under", 0.7, "--format", "junit")
    assert (done.returncode, "1 grounded, 1 unchecked" in done.stderr) == (1, True)
    ungated = grounding("check", path, "--format", "junit")
    for run, tag in ((done, "failure"), (ungated, "skipped")):
        assert len(ElementTree.fromstring(run.stdout).findall(f".//{tag}")) == 1


@pytest.mark.parametrize("answer", ["I could not find that.", "Hope this helps!", f"Yes. {LIFT[0]}"])
def test_what_needs_no_check_counts_neither_way(grounding, jsonl, answer):
    assert grounding("check", jsonl([GOOD, GOOD | {"answer": answer}]), "--fail-under", 1).returncode == 0


@pytest.mark.parametrize(
    ("answer", "kind", "status"),
    [
        ("The gleaming panoramic glass lift whisks 90 delighted visitors skyward.", "wrong-number", 1),
        ("The lift does not carry visitors, and penguins guard its frozen golden gates.", "contradicted", 1),
        ("Penguins guard the 120 gates.", "wrong-number", 0),
    ],
)
def test_a_low_score_hides_no_fault_from_a_gate(grounding, jsonl, answer, kind, status):
    done = grounding("check", jsonl([GOOD, GOOD | {"answer": answer}]), "--fail-on", kind)
    assert (done.returncode, "✕ unsupported" in done.stdout) == (status, True)


@pytest.mark.parametrize("kind", FAULTY)
def test_flagged_is_all_that_flags_an_answer(grounding, jsonl, kind):
    done = grounding("check", jsonl([GOOD, GOOD | {"answer": FAULTY[kind]}]), "--fail-on", "flagged")
    assert done.returncode == (kind not in ("doubtful", "unchecked"))


def test_a_figure_that_a_newer_source_replaces_can_fail(grounding, jsonl):
    chunks = [{"text": "The fare is $5.", "date": "2020-01-01"}, {"text": "The fare is $9.", "date": "2026-01-01"}]
    old, new = (jsonl([{"answer": f"The fare is ${fare}.", "chunks": chunks}], f"{fare}.jsonl") for fare in (5, 9))
    assert [grounding("check", path, "--fail-on", "outdated").returncode for path in (old, new)] == [1, 0]
    assert "--fail-on outdated would" in grounding("check", old, "--fail-on", "flagged").stderr


def test_a_nearer_project_without_settings_keeps_the_gate(grounding, jsonl, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.grounding]\nfail-under = 0.9\n", "utf-8")
    (tmp_path / "service").mkdir()
    (tmp_path / "service" / "pyproject.toml").write_text("[project]\nname = 'service'\n", "utf-8")
    monkeypatch.chdir(tmp_path / "service")
    assert grounding("check", jsonl([GOOD | {"answer": FAULTY["unsupported"]}])).returncode == 1
