"""Servers for the judge's tests, on 127.0.0.1: a mock that does as it is told, and llama.cpp with a small model."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from grounding.judging.models.hub import TORCH_FILES, model_folder

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def completion(content, ending="stop", usage=None, **message):
    text = content if isinstance(content, str | None) else json.dumps(content)
    choice = {"message": {"content": text, **message}, "finish_reason": ending}
    return 200, {}, json.dumps({"choices": [choice], "usage": usage})


def verdict(name="supported", evidence=(), words=(), reason="It says so.", claim="claim1"):
    return {
        "id": claim,
        "evidence": list(evidence),
        "reason": reason,
        "unsupported_words": list(words),
        "verdict": name,
    }


def verdicts(*given):
    return {"verdicts": given}


def agreeable(material, usage=None):
    """Supports every claim, quoting all of its first source."""
    texts = {name: material["sources"][one["sources"][0]]["text"] for name, one in material["claims"].items()}
    given = [verdict(evidence=[text], claim=name) for name, text in texts.items()]
    return completion(verdicts(*given), usage=usage)


class Mock(ThreadingHTTPServer):
    """`replies` are used in turn, and the last stays. Each is (status, headers, body), or a function for that.

    With no status, the connection is dropped.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.lock = [agreeable], [], threading.Lock()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body, mock = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        self.material, self.at = json.loads(self.body["messages"][-1]["content"]), time.monotonic()
        with mock.lock:
            mock.requests.append(self)
            reply = mock.replies.pop(0) if len(mock.replies) > 1 else mock.replies[0]
        status, headers, body = reply(self.material) if callable(reply) else reply
        if not status:
            return
        with suppress(OSError):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body.encode())} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_judge():
    with Mock() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield mock
        finally:
            mock.shutdown()


@contextmanager
def llama_cpp(program, folder, *flags):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    write_gguf(file := folder / "small.gguf")
    command = [program, "--model", file, "--host", "127.0.0.1", "--port", port, "--parallel", 1, *flags]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(requests.ConnectionError):
                    if server.poll() is not None or requests.get(f"http://127.0.0.1:{port}/health", timeout=9).ok:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
            file.unlink()


def short_lists():
    """A logit bias by which the small model gives one verdict and short lists. Left to itself, it never ends them."""
    vocabulary = json.loads((model_folder(SMALL_MODEL, TORCH_FILES) / "tokenizer.json").read_bytes())["model"]["vocab"]
    biases = {'"],': 6} | dict.fromkeys((",", "Ġ,", "},", "Ġ},", '"},'), -100)
    return {vocabulary[token]: bias for token, bias in biases.items()}


def write_gguf(path):
    """The small model in llama.cpp's format."""
    import gguf
    from safetensors.torch import load_file

    folder = model_folder(SMALL_MODEL, TORCH_FILES)
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer, heads = gguf.GGUFWriter(path, "llama"), {"q": "num_attention_heads", "k": "num_key_value_heads"}
    for add, name in (
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_head_count, heads["q"]),
        (writer.add_head_count_kv, heads["k"]),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_bos_token_id, "bos_token_id"),
        (writer.add_eos_token_id, "eos_token_id"),
    ):
        add(config[name])
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        array = tensor.float().numpy()
        if count := config.get(heads.get(name.removesuffix("_proj.weight").rpartition(".")[2])):
            # It pairs neighbouring rows for the rotary positions, where transformers pairs a head's two halves.
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        writer.add_tensor(names.get_name(name, (".weight",)), array.astype("float16" if array.ndim > 1 else "float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
