"""NLI without torch: the graph that we build, against transformers, and the cache that holds it and its scores."""

import json
import os
import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import diskcache
import numpy as np
import pytest

from grounding import GroundingError, check
from grounding.judging.models import deberta, disk
from grounding.judging.models.defaults import NLI_MODEL
from grounding.judging.models.entailment import EntailmentModel, load_entailment_model
from grounding.judging.models.hub import TORCH_FILES, model_folder
from grounding.judging.models.runtimes import onnx_session

pytestmark = pytest.mark.xdist_group("models")  # so that one worker loads them
LONG = " ".join(f"Room {n} has oak shelves that the staff look after." for n in range(38))
PAIRS = [
    ("The doctor bought a big car.", "The physician purchased a large car."),
    ("Café Zoë 🎉 costs €4,50 — “naïve”,  isn't it?\nYes.", "It costs nothing."),
    ("", "A."),
    (f"The roof is copper. {LONG}", "The roof is slate."),  # far enough apart to share position buckets
]
DENIED = ("The gate is locked at night.", "The gate stays open all night.")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A small DeBERTa with random weights, as a folder; and a cache of this test's own."""
    import torch
    import transformers

    real = model_folder(NLI_MODEL, TORCH_FILES)
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "cache"))

    def make(**changes):
        sizes = {"hidden_size": 24, "pooler_hidden_size": 24, "intermediate_size": 32, "num_attention_heads": 3}
        config = transformers.AutoConfig.from_pretrained(
            real, **sizes, num_hidden_layers=2, initializer_range=0.4, dtype="float32"
        )
        config.update(changes)
        torch.manual_seed(0)
        model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
        model.save_pretrained(folder := tmp_path / "model")
        for file in real.glob("*token*"):
            (folder / file.name).write_bytes(file.read_bytes())
        return folder, model

    return make


def by_transformers(folder, pairs):
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
    with torch.inference_mode():
        return [model(**tokenizer(*pair, return_tensors="pt")).logits.softmax(-1)[0].tolist() for pair in pairs]


def test_the_default_model_agrees_with_transformers():
    ours = [load_entailment_model(NLI_MODEL).judge(*pair) for pair in PAIRS]
    assert np.array(ours) == pytest.approx(
        np.array(by_transformers(model_folder(NLI_MODEL, TORCH_FILES), PAIRS)), abs=1e-4
    )


@pytest.mark.parametrize(
    "changes", [{}, {"position_buckets": 16}, {"position_buckets": 32, "max_relative_positions": 100}]
)
def test_the_graph_agrees_at_every_length(tiny, changes):
    import torch

    folder, model = tiny(**changes)
    config = json.loads((folder / "config.json").read_bytes())
    session = onnx_session(deberta.build_graph(config, folder / "model.safetensors"), 1)
    for length in (1, 2, 17, 129, 300, deberta.LONGEST):
        ids = np.random.default_rng(length).integers(1, 9000, (1, length))
        theirs = model(torch.from_numpy(ids)).logits.detach().numpy()
        assert session.run(None, {"input_ids": ids})[0] == pytest.approx(theirs, abs=1e-3)


def test_a_variant_that_the_graph_lacks_runs_on_torch(tiny):
    folder, _ = tiny(share_att_key=False)
    assert EntailmentModel(str(folder)).judge(*DENIED) == pytest.approx(by_transformers(folder, [DENIED])[0], abs=0.02)
    assert disk.sizes()[1] == 0


def test_a_folder_with_only_an_onnx_file_runs(tiny):
    folder, _ = tiny()
    expected = EntailmentModel(str(folder)).judge(*DENIED)
    next(disk.cache_folder().glob("*.onnx")).rename(folder / "model.onnx")
    (folder / "model.safetensors").unlink()
    assert EntailmentModel(str(folder)).judge(*DENIED) == expected


def test_the_graph_is_built_once_and_again_if_damaged_or_its_weights_change(tiny, monkeypatch):
    folder, _ = tiny()
    built, build = [], deberta.build_graph
    monkeypatch.setattr(deberta, "build_graph", lambda *given: built.append(1) or build(*given))
    first = EntailmentModel(str(folder)).judge(*DENIED)
    EntailmentModel(str(folder))
    assert len(built) == 1
    (graph,) = disk.cache_folder().glob("graph*")
    graph.write_bytes(graph.read_bytes()[:5000])
    assert (EntailmentModel(str(folder))._run(*DENIED), len(built)) == (first, 2)
    tiny(initializer_range=0.1)
    assert EntailmentModel(str(folder)).judge(*DENIED) != first


def test_a_graph_that_cannot_be_written_whole_is_not_written(tiny, monkeypatch, caplog):
    def full(_):
        raise OSError(28, "No space left on device")

    folder, _ = tiny()
    monkeypatch.setattr(os, "fsync", full)
    assert sum(EntailmentModel(str(folder)).judge(*DENIED)) == pytest.approx(1)
    assert (list(disk.cache_folder().glob("graph*")), "No space left" in caplog.text) == ([], True)


def test_a_model_that_gives_no_number_passes_nothing(tiny):
    folder, model = tiny()
    model.classifier.bias.data.fill_(float("nan"))
    model.save_pretrained(folder)
    with pytest.raises(GroundingError, match="gave no number"):
        check(DENIED[1], [DENIED[0]], scorer="nli", model=folder)


def test_scores_outlast_a_restart_and_can_be_cleared(tiny, grounding, monkeypatch):
    folder, _ = tiny()
    first, restarted = EntailmentModel(str(folder)).judge(*DENIED), EntailmentModel(str(folder))
    monkeypatch.setattr(restarted, "_run", lambda *_: pytest.fail("scored again"))
    assert restarted.judge(*DENIED) == first
    assert b"gate" not in next(disk.cache_folder().glob("scores*/*")).read_bytes()
    (mine := disk.cache_folder() / "scores.txt").write_text("mine", "utf-8")
    assert "0.0 MB of scores, 0.0 MB of prepared models" in grounding("cache", "--clear").stdout
    assert list(disk.cache_folder().iterdir()) == [mine]


def test_the_cache_of_scores_is_bounded_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path))
    monkeypatch.setattr(disk, "MOST_SCORE_BYTES", 60_000)
    for number in range(400):
        disk.save_score(f"{number}", "x" * 500)
    assert (disk.sizes()[0] < 80_000, disk.saved_score("0"), disk.saved_score("399")) == (True, None, "x" * 500)
    next(tmp_path.glob("scores*/*")).write_bytes(b"not a database" * 100)
    assert disk.saved_score("399") is None
    disk.save_score("new", [1])
    assert disk.saved_score("new") == [1]


def test_scores_are_private_and_never_pickled(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path))
    (tmp_path / "scores-1.sqlite3").touch()
    monkeypatch.setattr(diskcache.core, "pickle", None)
    disk.save_score("key", {"long": "x" * 99_000})
    assert disk.saved_score("key") == {"long": "x" * 99_000}
    folder, file = tmp_path.rglob("*")
    assert os.name == "nt" or (folder.stat().st_mode & 0o77, file.stat().st_mode & 0o77) == (0, 0)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE Cache SET mode = ?, value = ?", (diskcache.core.MODE_PICKLE, pickle.dumps([1])))
    assert disk.saved_score("key") is None


def test_threads_share_the_scores_and_go_on_after_another_process_clears_them(tmp_path, monkeypatch, grounding, caplog):
    def saved(number):
        disk.save_score(str(number), number)
        return disk.saved_score(str(number))

    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path))
    for _ in range(2):
        assert disk.saved_score("1") is None
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(saved, range(40))) == list(range(40))
        grounding("cache", "--clear")
    assert caplog.text == ""


def test_a_cache_that_cannot_be_made_only_warns(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "file" / "cache"))
    disk.save_score("key", 1)
    assert (disk.saved_score("key"), caplog.text.count("Nothing can be cached")) == (None, 1)


def test_nli_runs_where_torch_cannot_be_imported(jsonl):
    path = jsonl([{"answer": "The shop cut its prices.", "chunks": ["The store made its wares cheaper."]}])
    program = "import sys; sys.modules.update(torch=None, transformers=None); from grounding.cli import main; main()"
    command = [sys.executable, "-c", program, "check", path, "--scorer", "nli"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, "1 grounded" in done.stdout) == (0, True), done.stderr
