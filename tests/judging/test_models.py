"""These run the real models, which are downloaded on first use."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grounding import Chunk, EvidenceLogitsProcessor, GroundingError, check, grounded_bertscore
from grounding.judging.models import disk
from grounding.judging.models.defaults import EMBEDDING_MODEL, MULTILINGUAL_MODEL, NLI_MODEL, REVISIONS, WRITER_MODEL
from grounding.judging.models.encoder import load_encoder
from grounding.judging.models.entailment import load_entailment_model
from grounding.judging.models.hub import ONNX_FILES, TORCH_FILES, model_folder
from grounding.judging.settings import Settings
from grounding.reading.languages import ENGLISH
from grounding.repair.rewriting import load_writer, rewrite_claim

pytestmark = pytest.mark.xdist_group("models")  # so that one worker loads them
SMALL_NLI, TORCH_ENCODER = "cross-encoder/nli-MiniLM2-L6-H768", "sentence-transformers/all-MiniLM-L6-v2"
FILLER = " ".join(f"Room {n} has oak shelves that the staff look after." for n in range(150))
PAIRS = [
    ("The physician purchased a large car.", "The doctor bought a big car."),
    ("A violin was stolen.", "The soup needs more salt."),
]


@pytest.mark.parametrize(
    ("scorer", "answer", "chunk", "status"),
    [
        ("bertscore", *PAIRS[0], "supported"),
        ("bertscore", *PAIRS[1], "unsupported"),
        ("bertscore", "The roof is copper.", f"{FILLER} The roof is copper.", "supported"),
        ("bertscore", "The lift carries 90 visitors.", "The lift carries 46 visitors.", "wrong-number"),
        ("nli", "Smoking is allowed on the terrace.", "Smoking is forbidden on the terrace.", "contradicted"),
        ("nli", "The shop cut its prices.", "The store made its goods cheaper.", "supported"),
        ("nli", "Ada Quill built the mill.", "Ada Quill was born in Leeds. She built the mill.", "supported"),
        ("nli", "The roof is copper.", f"{FILLER} The roof is copper.", "supported"),
        ("nli", "The lift carries 90 visitors.", "The lift carries 46 visitors.", "wrong-number"),
        ("calibrated-nli", "The shop cut its prices.", "The store made its goods cheaper.", "supported"),
        (
            "calibrated-nli",
            "Smoking is allowed on the terrace.",
            "Smoking is forbidden on the terrace.",
            "contradicted",
        ),
        ("calibrated-nli", "Penguins guard the gate.", "Tickets are sold online.", "unsupported"),
    ],
    ids=lambda value: value[:24],
)
def test_statuses(scorer, answer, chunk, status):
    assert check(answer, [chunk], scorer=scorer).claims[0].status == status


def test_the_slider_can_clear_a_contradiction_that_only_the_model_reads():
    report = check("The soup is served frozen.", ["The soup is served boiling."], scorer="nli")
    assert [report.at(cut).claims[0].status for cut in (0.3, 0)] == ["contradicted", "supported"]


def test_label_order_comes_from_the_models_config():
    for name in (NLI_MODEL, SMALL_NLI):
        implied, denied = (
            load_entailment_model(name).judge("A dog runs.", h) for h in ("An animal moves.", "No dog runs.")
        )
        assert min(implied.entailment, denied.contradiction) > 0.8


def test_a_premise_longer_than_the_model_is_read_to_its_end():
    premise = f"{FILLER[:2600]} The roof is copper."
    assert load_entailment_model(NLI_MODEL).judge(premise, "The roof is copper.").entailment > 0.5


def test_editing_one_claim_rescores_only_that_claim(monkeypatch):
    chunks, model = ["The mill grinds rye. The bakery sells bread."], load_entailment_model(NLI_MODEL)
    check("The mill grinds rye. The bakery sells bread.", chunks, scorer="nli")
    asked, run = [], model._run
    monkeypatch.setattr(model, "_run", lambda *pair: asked.append(pair) or run(*pair))
    check("The mill grinds rye. Bread is sold at the bakery.", chunks, scorer="nli")
    assert {claim for _, claim in asked} == {"Bread is sold at the bakery."}


def test_results_are_the_same_alone_and_from_several_threads():
    def scores(pair):
        return check(pair[0], [pair[1]], scorer="nli", model=SMALL_NLI).claims

    alone = list(map(scores, PAIRS))
    load_entailment_model(SMALL_NLI).cache.clear()
    disk.clear(graphs=False)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scores, PAIRS * 2)) == alone * 2


def test_similarities_reproduce_the_bert_score_package():
    import bert_score

    folder = str(model_folder(TORCH_ENCODER, TORCH_FILES))
    theirs = bert_score.score(*map(list, zip(*PAIRS, strict=True)), model_type=folder, num_layers=6)[0].tolist()
    for model in (str(model_folder(EMBEDDING_MODEL, ONNX_FILES)), TORCH_ENCODER):  # both in full precision
        ours = [[token.similarity for token in grounded_bertscore(a, [c], model=model).tokens] for a, c in PAIRS]
        assert [sum(some) / len(some) for some in ours] == pytest.approx(theirs, abs=0.001)


def test_tokens_precision_and_recall(monkeypatch):
    answer, chunks = "🎉 The doctor bought a violin [1].", ["The doctor bought a car.", "Soup needs salt."]
    score = grounded_bertscore(answer, chunks)
    assert [token.text for token in score.tokens] == ["🎉", "The", "doctor", "bought", "a", "violin", "."]
    doctor = score.tokens[2]
    assert (doctor.grounded, chunks[0][doctor.match.start : doctor.match.end], score.tokens[5].grounded) == (
        True,
        "doctor",
        False,
    )
    assert score.f1 == pytest.approx(2 * score.precision * score.recall / (score.precision + score.recall))
    assert any(chunks[1][place.start : place.end].startswith("Soup needs salt") for place in score.unused)
    assert grounded_bertscore("", []).f1 == 0
    check(answer, chunks, scorer="bertscore")
    monkeypatch.setattr(load_encoder(EMBEDDING_MODEL), "_run", lambda _: pytest.fail("embedded again"))
    assert score.at(0).precision == 1 > score.precision
    assert check(answer, chunks, scorer="bertscore", similarity=0).claims[0].score == 1


def test_a_long_sentence_goes_through_in_windows():
    text = "word " * 600 + "copper"
    (embedded,) = load_encoder(EMBEDDING_MODEL).embed_many([text])
    assert (len(embedded.vectors), text[slice(*embedded.spans[-1])]) == (601, "copper")


def test_a_downloaded_model_works_offline_and_another_says_what_to_do(grounding, jsonl, monkeypatch):
    load_encoder(EMBEDDING_MODEL)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    path = jsonl([{"answer": PAIRS[0][0], "chunks": [PAIRS[0][1]]}])
    assert "1 grounded" in grounding("check", path, "--scorer", "bertscore").stdout
    done = grounding("check", path, "--scorer", "bertscore", "--model", "example/absent")
    assert (done.returncode, done.stdout, "Connect to the internet once" in done.stderr) == (2, "", True)


def test_nothing_is_written_about_the_user(grounding, jsonl, monkeypatch, tmp_path):
    """ONNX Runtime would keep a device id, and telemetry to send, in the user's folders."""
    folder = model_folder(EMBEDDING_MODEL, ONNX_FILES)
    (home := tmp_path / "user").mkdir()
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):
        monkeypatch.delenv(name, raising=False)
    path = jsonl([{"answer": PAIRS[0][0], "chunks": [PAIRS[0][1]]}])
    assert grounding("check", path, "--scorer", "bertscore", "--model", folder).returncode == 0
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(("scorer", "model"), [("bertscore", EMBEDDING_MODEL), ("calibrated-nli", NLI_MODEL)])
def test_the_signature_names_the_pinned_revision(scorer, model):
    assert f"|model:{model}|revision:{REVISIONS[model][:12]}|" in check("A cat.", ["A cat."], scorer=scorer).signature


def test_a_wrong_model_or_a_missing_extra_is_explained(monkeypatch):
    with pytest.raises(GroundingError, match="There is no model"):
        check("A cat.", ["A cat."], scorer="bertscore", model="not a name!")
    with pytest.raises(GroundingError, match="not an NLI model"):
        check("A cat.", ["A cat."], scorer="nli", model=TORCH_ENCODER)
    folder = model_folder(SMALL_NLI, TORCH_FILES)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(GroundingError, match="needs the 'nli' extra"):
        check("A cat.", ["A cat."], scorer="nli", model=folder)


@pytest.mark.parametrize("model", ["HuggingFaceTB/SmolLM2-135M-Instruct", WRITER_MODEL])
def test_strict_decoding_writes_only_the_evidence(model):
    import torch

    evidence, writer = "The Zephyrine lift carries 46.5 tonnes of marble.", load_writer(model)
    allowed = set(re.findall(r"[\d.]*\d|[a-z]+", evidence.lower())) | ENGLISH.grammar
    processor = EvidenceLogitsProcessor(writer.tokenizer, evidence, strict=True)
    torch.manual_seed(0)
    for search in ({"do_sample": False}, {"do_sample": True, "temperature": 1.5}, {"do_sample": False, "num_beams": 3}):
        (text,) = writer.write(
            f"{evidence} What does the lift carry, and who built it?", [processor], max_new_tokens=14, **search
        )
        *words, last = re.findall(r"\d+(?:\.\d+)?|[a-z]+", text.lower())
        assert set(words) <= allowed
        assert any(word.startswith(last) for word in allowed)  # the length limit may cut the last word


def test_the_processor_raises_evidence_tokens_by_its_strength():
    import torch

    tokenizer = load_writer(WRITER_MODEL).tokenizer
    scores = EvidenceLogitsProcessor(tokenizer, ["The roof is copper."], strength=3)(
        torch.zeros(1, 1, dtype=torch.long), torch.zeros(1, len(tokenizer))
    )
    assert [scores[0, tokenizer(word)["input_ids"][0]] for word in ("copper", "slate", "is")] == [3, 0, 0]


def test_a_rewrite_is_checked_and_keeps_its_citation():
    report = check("The lift carries 90 visitors [1].", ["The lift carries 46 visitors at a time."])
    edit = rewrite_claim(report, report.claims[0], Settings())
    assert check(edit.after, report.chunks).status == "grounded"
    assert edit.after.endswith("[1].")


def test_a_multilingual_model_reads_across_languages_and_the_default_says_that_it_cannot():
    answer = "Wasserschäden sind von der Garantie ausgeschlossen. Die Erstattung erfolgt immer in bar."
    chunks = ["Refunds go back to the original card. The warranty covers faulty parts, but not water damage."]
    for scorer in ("nli", "calibrated-nli"):
        claims = check(answer, chunks, scorer=scorer, model=MULTILINGUAL_MODEL).claims
        assert [(claim.flagged, claim.findings) for claim in claims] == [(False, ()), (True, ())]
    assert check(answer, chunks, scorer="nli", model=NLI_MODEL).status == "unchecked"


def test_a_copy_needs_no_model(monkeypatch):
    monkeypatch.setattr(load_entailment_model(NLI_MODEL), "judge", lambda *_: pytest.fail("asked the model"))
    assert (
        check("The kiln fires **bricks** [1].", ["It is old. The kiln fires bricks."], scorer="nli").claims[0].score
        == 1
    )


@pytest.mark.parametrize(
    ("answer", "chunk", "question"),
    [
        ("Your boots can still go back.", "Footwear can be returned if unworn.", "My boots are unworn. What now?"),
        ("The Zephyr has a steel frame.", Chunk("The frame is made of steel.", title="The Zephyr"), None),
        ("| Room | View |\n|---|---|\n| Loft | The sea |", "Room,Floor,View\nLoft,3,Ocean\nDen,1,Yard", None),
        ("The policy does not cover:\n- Floods", "Flood damage is excluded from the policy.", None),
        ("You have 18 days left to return it.", "Items can be returned within 30 days.", "It came 12 days ago."),
    ],
)
def test_the_model_is_given_what_a_reader_would_have(answer, chunk, question):
    assert check(answer, [chunk], question=question, scorer="nli").claims[-1].status == "supported"


def test_the_question_alone_supports_nothing():
    report = check(
        "Ada Quill won the prize.",
        ["Ada Quill lives in Leeds."],
        question="Why did Ada Quill win the prize?",
        scorer="nli",
    )
    assert report.status == "flagged"


PLAIN = "The lift carries 46 visitors.\nThe tower is made of iron."


@pytest.mark.parametrize(
    "marked",
    [
        "- The lift carries **46 visitors**.\n- The tower is made of *iron*.",
        "## The lift carries 46 visitors.\n\n---\n\n> 1. The [tower](https://example.org) is made of <b>`iron`</b>.",
    ],
)
def test_markdown_is_no_word_on_either_side(marked):
    for answer, chunk in ((marked, PLAIN), (PLAIN, marked)):
        score = grounded_bertscore(answer, [chunk], threshold=0.95)
        assert (score.precision, score.recall) == (1, 1)
    assert {claim.score for claim in check(marked, [PLAIN], scorer="bertscore", similarity=0.95).checked} == {1}
