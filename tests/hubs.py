"""A stand-in for the Hugging Face hub, on 127.0.0.1."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from grounding.judging.models.defaults import REVISIONS

COMMIT = "c" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.refusal:
            return self.reply(*self.server.refusal)
        if any(pinned in self.path for pinned in REVISIONS.values()):  # a mirror, with only the main branch
            return self.reply(404, {"X-Error-Code": "RevisionNotFound"})
        model, files = next((name, files) for name, files in self.server.models.items() if name in self.path)
        if "/revision/" in self.path:
            return self.reply(200, {}, json.dumps({"id": model, "sha": COMMIT}).encode())
        if "/tree/" in self.path:
            tree = [{"type": "file", "path": n, "size": file.stat().st_size, "oid": "0"} for n, file in files.items()]
            return self.reply(200, {}, json.dumps(tree).encode())
        file = files[self.path.split("/", 5)[5]]
        tag = hashlib.sha256(bytes(file)).hexdigest()
        self.reply(200, {"X-Repo-Commit": COMMIT, "ETag": tag, "Content-Length": file.stat().st_size})
        if self.command == "GET":
            with file.open("rb") as opened:
                self.connection.sendfile(opened)

    do_HEAD = do_CONNECT = do_GET  # noqa: N815

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


@contextmanager
def mock_hub(models, monkeypatch, home):
    """Serve each model's files, given as paths by name, to new processes. Setting `refusal` fails every request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.models, server.refusal, server.address = models, None, f"127.0.0.1:{server.server_port}"
        for name in ("https_proxy", "http_proxy", "all_proxy", "no_proxy", "hf_hub_cache", "hf_hub_offline"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("HF_ENDPOINT", f"http://{server.address}")
        monkeypatch.setenv("HF_HOME", str(home))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
