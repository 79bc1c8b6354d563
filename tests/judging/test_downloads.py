"""Downloading a model from a stand-in for the hub, which serves the real model's files."""

import socket
import subprocess
import sys
import time

import pytest
from hubs import COMMIT, mock_hub

from grounding.judging.models.defaults import EMBEDDING_MODEL
from grounding.judging.models.hub import model_folder


@pytest.fixture
def hub(monkeypatch, tmp_path):
    folder = model_folder(EMBEDDING_MODEL, ["onnx/model_quantized.onnx"])
    files = {name: folder / name for name in ("config.json", "tokenizer.json")}
    files["onnx/model.onnx"] = folder / "onnx/model_quantized.onnx"
    with mock_hub({"example/small": files, EMBEDDING_MODEL: files}, monkeypatch, tmp_path / "models") as server:
        yield server


def skip_pauses():
    """Those of the hub's client between its tries."""
    time.sleep = lambda _: None


@pytest.fixture
def run(grounding, jsonl):
    path = jsonl([{"answer": "The roof is copper.", "chunks": ["The roof is copper."]}])
    return lambda: grounding("check", path, "--scorer", "bertscore", "--model", "example/small", before=skip_pauses)


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((403, {"X-Error-Code": "GatedRepo"}), "It is gated: accept its terms"),
        ((403, {}), "forbids the download"),
        ((404, {"X-Error-Code": "RepoNotFound"}), "There is no model"),
    ],
)
def test_a_refusal_is_told_as_it_is(hub, run, refusal, message):
    hub.refusal = refusal
    done = run()
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def failure_of_download(error=None):
    """The message when fetching a file raises `error`. The client's pauses between tries are left out."""
    program = f"""
import os, time, huggingface_hub.file_download as client
from grounding.judging.models.hub import ONNX_FILES, model_folder
def fail(*_, **__): raise {error}
client.http_get, time.sleep = fail, lambda _: None
model_folder({EMBEDDING_MODEL!r}, ONNX_FILES)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    return done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("OSError(28, os.strerror(28))", "could not be saved (No space left on device)"),
        ("RuntimeError('I/O error: No space left on device (os error 28)')", "could not be saved (No space left"),
        ("OSError('Consistency check failed')", "says: “Consistency check failed”"),
    ],
)
def test_a_download_that_fails_on_this_machine_blames_neither_the_hub_nor_the_name(hub, error, message):
    assert message in failure_of_download(error)


def test_being_offline_is_named(hub, run, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        assert "The hub could not be reached (ConnectError)" in failure_of_download()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE is set" in run().stderr


def test_a_proxy_that_refuses_or_is_down_is_named(hub, run, monkeypatch):
    hub.refusal = 403, {}
    monkeypatch.setenv("HF_ENDPOINT", f"https://{hub.address}")
    monkeypatch.setenv("HTTPS_PROXY", f"http://{hub.address}")
    assert "Your proxy refused" in run().stderr
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        assert "Check HTTPS_PROXY" in run().stderr


@pytest.mark.parametrize(("name", "kept"), [("tokenizer.json", None), ("model.onnx", 1000), ("tokenizer.json", 1000)])
def test_a_half_downloaded_model_mends_itself(hub, run, tmp_path, name, kept):
    first = run()
    whole = first.stdout
    assert "%|" not in first.stderr  # no progress bar in a log
    assert f"revision:{COMMIT[:12]}" in whole
    (file,) = (tmp_path / "models").rglob(name)
    file.unlink() if kept is None else file.write_bytes(file.read_bytes()[:kept])
    hub.refusal = 400, {}
    assert "error 400" in run().stderr
    hub.refusal = None
    assert run().stdout == whole
