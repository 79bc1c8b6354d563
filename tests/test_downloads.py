"""Downloading a model from a stand-in for the hub, which serves the real model's files."""

import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from grounding.models.defaults import EMBEDDING_MODEL
from grounding.models.hub import model_folder

COMMIT = "c" * 40


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        files, refusal = self.server.files, self.server.refusal
        if refusal:
            status, headers, body = *refusal, b""
        elif "/tree/" in self.path:
            tree = [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in files.items()]
            status, headers, body = 200, {}, json.dumps(tree).encode()
        else:
            body = files[self.path.split("/", 5)[5]]
            status, headers = 200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(body).hexdigest()}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    folder = model_folder(EMBEDDING_MODEL, ["onnx/model_quantized.onnx"])
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        names = {
            "config.json": "config.json",
            "tokenizer.json": "tokenizer.json",
            "onnx/model.onnx": "onnx/model_quantized.onnx",
        }
        server.files, server.refusal = {name: (folder / real).read_bytes() for name, real in names.items()}, None
        server.address = f"127.0.0.1:{server.server_port}"
        for name in ("https_proxy", "http_proxy", "all_proxy", "no_proxy", "hf_hub_cache"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("HF_ENDPOINT", f"http://{server.address}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(grounding, jsonl):
    path = jsonl([{"answer": "The roof is copper.", "chunks": ["The roof is copper."]}])
    return lambda: grounding("check", path, "--scorer", "bertscore", "--model", "example/small")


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
    whole = run().stdout
    assert f"revision:{COMMIT[:12]}" in whole
    (file,) = (tmp_path / "models").rglob(name)
    file.unlink() if kept is None else file.write_bytes(file.read_bytes()[:kept])
    hub.refusal = 400, {}
    assert "error 400" in run().stderr
    hub.refusal = None
    assert run().stdout == whole
