"""The scorer `meaning` with the real model, and its training with a small one."""

import json
import shutil

import numpy as np
import pytest

from grounding import Chunk, GroundingError, check
from grounding.judging.models import tagger
from grounding.judging.models.defaults import MULTILINGUAL_MODEL, NLI_MODEL
from grounding.judging.models.hub import SAFETENSORS, model_folder
from grounding.judging.models.tagger import encode, load_tagger
from grounding.judging.scorers.windows import windows
from grounding.judging.settings import Settings
from grounding.repair.suggestions import suggest_edits
from grounding.views.explanations import detail, explain
from tests.training.meaning.examples import edited, examples, scorables

pytestmark = pytest.mark.xdist_group("models")  # so that one worker loads them
FILLER = " ".join(f"Room {n} has oak shelves that the staff look after." for n in range(150))
PARK = [
    "The east gate of the park is guarded by soldiers. Dogs must be kept on a lead.",
    "The cafe by the lake sells soup and sandwiches. The lift carries 46 visitors.",
]


def meaning(answer, chunks=PARK, **options):
    return check(answer, chunks, scorer="meaning", **options)


@pytest.mark.parametrize(
    ("answer", "chunks", "status"),
    [
        ("The shop cut its prices.", ["The store made its goods cheaper."], "supported"),
        ("You can get a bite to eat at the lakeside cafe.", PARK, "supported"),
        ("Penguins patrol the boating pond.", PARK, "unsupported"),
        ("The cafe's lift carries 90 visitors.", PARK, "wrong-number"),
        ("The lift carries 46 visitors, and was built in 1911.", PARK, "unsupported"),
        ("Smoking is allowed on the terrace.", ["Smoking is forbidden on the terrace."], "contradicted"),
        ("The tenant pays the landlord's costs.", ["The landlord pays the tenant's costs."], "unsupported"),
        ("Its roof is made of copper.", [f"{FILLER} The roof is copper."], "supported"),
        ("Its roof is made of slate.", [f"{FILLER} The roof is copper."], "unsupported"),
        ("The Zephyr has a steel frame.", [Chunk("The frame is made of steel.", title="The Zephyr")], "supported"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_statuses(answer, chunks, status):
    assert meaning(answer, chunks).claims[0].status == status


def test_the_words_at_fault_are_marked_beside_the_evidence():
    report = meaning("🎉 Keep dogs on a lead [1]. The **east gate** of the park is guarded by volunteers [1].")
    good, bad = report.claims
    assert (good.status, explain(good, report), "no support" in " ".join(detail(good, report))) == ("supported", [], 0)
    assert [report.answer[start:end] for start, end in bad.score_spans] == ["volunteers"]
    assert explain(bad, report) == ["The model finds no support for “volunteers”."]
    assert [PARK[0][one.start : one.end] for one in bad.evidence] == [PARK[0].split(" Dogs")[0]]


def test_a_cited_claim_answers_to_its_own_chunks():
    right, wrong = meaning("Soldiers guard the east gate [1]. The cafe has soup for sale [1].").claims
    assert (right.status, wrong.status, wrong.suggested) == ("supported", "unsupported", (2,))


def test_the_question_alone_supports_nothing():
    asked = "Is it true that Ada Quill won the prize?"
    assert meaning("Ada Quill won the prize.", ["Ada Quill lives in Leeds."], question=asked).status == "flagged"


def test_a_proof_stands_at_any_threshold_and_is_mended_but_a_guess_is_a_doubt():
    proved, guessed = meaning("The lift carries 90 visitors."), meaning("The cafe opened in 1911.")
    assert [edit.after for edit in suggest_edits(proved, Settings("meaning"))] == ["46"]
    assert proved.at(0).claims[0].status == "wrong-number"
    assert meaning("Two lifts carry 2 × 46 = 96 visitors.").at(0).claims[0].status == "wrong-number"
    assert (guessed.status, guessed.at(0).claims[0].doubtful) == ("flagged", True)


def test_the_order_of_chunks_changes_nothing_and_an_edit_reads_only_its_window(monkeypatch):
    answer = "Soldiers guard the east gate. The cafe has soup for sale."
    assert [c.score for c in meaning(answer).claims] == [c.score for c in meaning(answer, PARK[::-1]).claims]
    meaning("Soldiers guard the east gate [1]. The cafe has soup for sale [2].")
    model, runs = load_tagger(NLI_MODEL), []
    model._cache.clear()  # so that the disk must serve
    monkeypatch.setattr(model, "_run", lambda inputs, run=model._run: runs.append(inputs) or run(inputs))
    meaning("Soldiers guard the east gate [1]. The cafe has sandwiches for sale [2].")
    assert len(runs) == 1


def test_every_claim_of_a_long_answer_is_in_one_window_of_bounded_size():
    items = scorables({"answer": FILLER.replace("look after", "dust"), "chunks": [FILLER], "question": None})
    cut = list(windows(items, size := load_tagger(NLI_MODEL).size))
    assert [item for window in cut for item in window.items] == items
    assert all(item.claim.text in window.text for window in cut for item in window.items)
    assert len(cut) > 1 and max(size(window.sources + window.text) for window in cut) < 1800


def test_what_exceeds_one_pass_is_read_in_parts(monkeypatch):
    for name, tokens in {"_TEXT_TOKENS": 7, "_SOURCE_TOKENS": 60, "_OVERLAP": 20}.items():
        monkeypatch.setattr(tagger, name, tokens)
    text = "The roof is made of copper. The floor is made of glass."
    tags = load_tagger(NLI_MODEL).tag(f"{FILLER[:700]} The roof is copper. The floor is stone.", text, [1] * len(text))
    odds = {text[tag.start : tag.end].strip(): tag.odds for tag in tags}
    assert odds["copper"] < 0 < odds["glass"] == max(odds.values())


def test_another_language_gets_a_notice_and_no_guess():
    chunks = ["Das Museum ist am Montag geschlossen. Der Eintritt kostet 12 Euro."]
    report = meaning("Im Garten gibt es jeden Sommer Konzerte. Der Eintritt kostet 9 Euro.", chunks)
    assert [(claim.status, claim.unverified) for claim in report.claims] == [("skipped", True), ("wrong-number", False)]
    assert MULTILINGUAL_MODEL in report.claims[0].reason
    assert meaning("The museum is closed on Mondays.", chunks).status == "unchecked"


def test_its_last_layer_is_fitted_to_a_teams_labels(grounding, jsonl, tmp_path):
    rows = [
        {"answer": f"The {place} has {thing} for sale.", "chunks": [f"The {place} sells soup."], "grounded": is_soup}
        for place in ("inn", "mill", "barn", "cafe", "shop", "farm", "pub", "deli", "kiosk", "stall")
        for thing, is_soup in (("soup", True), ("kites", False))
    ]
    assert grounding("calibrate", jsonl(rows), "--fit", "--scorer", "meaning", "--output", "ours.json").returncode == 0
    assert json.loads((tmp_path / "ours.json").read_bytes())["signals"]["at_fault"]["weight"] < 0
    reports = [meaning(row["answer"], row["chunks"], weights="ours.json") for row in rows[:2]]
    assert [report.status for report in reports] == ["grounded", "flagged"]
    assert reports[0].signature != meaning("A cat.").signature


@pytest.fixture
def small(tmp_path):
    """The folder of a small DeBERTa with random weights."""
    import torch
    import transformers

    real, folder = model_folder(NLI_MODEL, SAFETENSORS), tmp_path / "small"
    sizes = {"hidden_size": 24, "pooler_hidden_size": 24, "intermediate_size": 32, "num_attention_heads": 3}
    config = transformers.AutoConfig.from_pretrained(real, num_hidden_layers=5, initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    transformers.AutoModelForSequenceClassification.from_config(config, dtype=torch.float32).save_pretrained(folder)
    shutil.copy(real / "tokenizer.json", folder)
    return folder


def test_only_its_own_model_is_taken(small):
    for model, says in ((MULTILINGUAL_MODEL, "choose the scorer nli"), (small, "is no copy")):
        with pytest.raises(GroundingError, match=says):
            meaning("A cat.", model=model)


def test_training_learns_and_goes_on_from_its_checkpoint(small, tmp_path, monkeypatch):
    import torch

    from tests.training.meaning import adapter
    from tests.training.meaning.network import Network

    def trained(checkpoint, answers):
        torch.manual_seed(0)
        adapter.train(network := Network(small, 3), load_tagger(NLI_MODEL)._tokenizer, answers, 12, checkpoint)
        return network.adapter

    def interrupted():
        yield from (next(answers) for answers in [examples([], 0)] for _ in range(7))
        raise KeyboardInterrupt

    monkeypatch.setattr(adapter, "_STEPS_A_CHECKPOINT", 2)
    whole = trained(tmp_path / "whole", examples([], 0))
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "halves", interrupted())
    resumed = trained(tmp_path / "halves", examples([], 0))
    assert all(value.abs().max() > 0 and torch.allclose(value, resumed[name]) for name, value in whole.items())


def test_the_graph_gives_what_the_trained_network_gives():
    from safetensors.torch import load_file

    from tests.training.meaning.network import SCALE, Network

    network, ours = Network(model_folder(NLI_MODEL, SAFETENSORS), 8), load_tagger(NLI_MODEL)
    network.adapter = {n: v.float() / (SCALE if n.endswith(".up") else 1) for n, v in load_file(tagger.ADAPTER).items()}
    text = "Café Zoë 🎉 has pine shelves in 9 rooms."
    given = f"{FILLER[:2600]} Café Zoë is shut.", text, [n // 5 % 8 for n in range(len(text))]  # over 512 tokens
    theirs = network(encode(ours._tokenizer, *given)).numpy()
    assert np.allclose([tag.odds for tag in ours.tag(*given)], theirs, atol=0.01) and np.ptp(theirs) > 3


def test_a_planted_error_marks_only_its_changed_words():
    edits = [
        {"kind": "entity", "before": "by old soldiers", "after": "by old volunteers"},
        {"before": "The gate", "after": "The park's gate"},
    ]
    row = edited({"answer": "The gate is guarded by old soldiers."}, edits)
    assert [row["answer"][start:end] for start, end in row["spans"]] == ["volunteers"]
