"""The tagger in torch: a frozen DeBERTa-v3 with low-rank adapters on its top blocks, and a head on every token."""

import json

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from grounding.judging.models.deberta import position_rows
from grounding.judging.models.tagger import fingerprint
from grounding.judging.scorers.windows import Mark

RANK, SCALE = 8, 2.0
_LINEARS = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *(f"{part}.dense" for part in ("attention.output", "intermediate", "output")),
)


def fastest():
    """The device, and the number format that is quickest on it."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16
    return "cpu", torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Network:
    """`adapter` has the weights that are trained, by the names that the package reads."""

    def __init__(self, folder, blocks, device="cpu", dtype=torch.float32):
        self.config = config = json.loads((folder / "config.json").read_bytes())
        self.device, self.dtype, self.base = device, dtype, fingerprint(folder / "model.safetensors")
        saved = load_file(folder / "model.safetensors", device)
        self.frozen = {
            name.removeprefix("deberta."): value.to(torch.float32 if "LayerNorm" in name else dtype)
            for name, value in saved.items()
        }
        self.count, width = config["num_hidden_layers"], config["hidden_size"]
        self.lowest, self.read = self.count - blocks, (self.count - 5, self.count - 3, self.count - 1)
        adapter = {"marks": torch.zeros(len(Mark), width), "head.bias": torch.tensor([-4.0])}
        adapter |= {f"head.{number}": torch.zeros(width) for number in self.read}
        for name in (f"encoder.layer.{n}.{part}" for n in range(self.lowest, self.count) for part in _LINEARS):
            wide, narrow = self.frozen[f"{name}.weight"].shape
            adapter[f"{name}.down"] = torch.randn(narrow, RANK) / (3 * narrow) ** 0.5
            adapter[f"{name}.up"] = torch.zeros(RANK, wide)
        self.adapter = {name: value.to(device).requires_grad_() for name, value in adapter.items()}
        table = self._normal(self.frozen["encoder.rel_embeddings.weight"], "encoder")
        self.positions = [  # with the original weights, so that they stay constants of the graph
            [self._by_head(self._plain(table, f"encoder.layer.{n}.{name}")) for name in _LINEARS[:2]]
            for n in range(self.count)
        ]

    def save(self, path):
        """Write the adapter as it ships: in half precision, with the scale worked in."""
        scaled = {name: value * (SCALE if name.endswith(".up") else 1) for name, value in self.adapter.items()}
        save_file({name: value.detach().half().cpu() for name, value in scaled.items()}, path, {"base": self.base})

    def __call__(self, encoded):
        """The log-odds of each of the answer's tokens."""
        ids, marks = (torch.tensor(part, device=self.device) for part in (encoded.ids, encoded.marks))
        rows = torch.from_numpy(position_rows(self.config, len(ids))).to(self.device)
        states = self._normal(self.frozen["embeddings.word_embeddings.weight"][ids], "embeddings")
        odds, count = self.adapter["head.bias"], len(encoded.offsets) + 1
        for number in range(self.count):
            if number == self.lowest:
                states = states + self.adapter["marks"][marks]
            states = self._block(states, rows, number, count if number == self.count - 1 else len(ids))
            if number in self.read:
                odds = odds + states[-count:-1] @ self.adapter[f"head.{number}"]
        return odds

    def _block(self, states, rows, number, wanted):
        """The states of the last `wanted` tokens after one block."""
        layer, narrow = f"encoder.layer.{number}", states.to(self.dtype)
        query, key, value = (self._by_head(self._linear(narrow, f"{layer}.{name}")) for name in _LINEARS[:3])
        with torch.no_grad():  # no gradient goes through the position terms, which saves a third of the time
            position_query, position_key = self.positions[number]
            bias = _by_distance(query, position_key, rows.flip(0))
            bias = bias + _by_distance(key, position_query, rows).transpose(1, 2)
        scale = (3 * query.shape[-1]) ** -0.5
        scores = torch.baddbmm(bias[:, -wanted:], query[:, -wanted:], key.transpose(1, 2), beta=scale, alpha=scale)
        attended = (scores.softmax(-1) @ value).transpose(0, 1).flatten(1)
        name = f"{layer}.attention.output"
        states = self._normal(self._linear(attended, f"{name}.dense") + states[-wanted:], name)
        inner = functional.gelu(self._linear(states.to(self.dtype), f"{layer}.intermediate.dense"))
        return self._normal(self._linear(inner, f"{layer}.output.dense") + states, f"{layer}.output")

    def _by_head(self, states):
        return states.unflatten(1, (self.config["num_attention_heads"], -1)).transpose(0, 1).contiguous()

    def _plain(self, states, name):
        return functional.linear(states.to(self.dtype), self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])

    def _linear(self, states, name):
        if f"{name}.up" not in self.adapter:
            return self._plain(states, name)
        down, up = (self.adapter[f"{name}.{part}"].to(self.dtype) for part in ("down", "up"))
        return torch.addmm(self._plain(states, name), states @ down, up, alpha=SCALE)

    def _normal(self, states, name):
        terms = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states.float(), states.shape[-1:], *terms, self.config["layer_norm_eps"])


def _by_distance(words, positions, rows):
    """Each word's score for its distance to every other. Rows read one shorter line the distances up."""
    scores, (heads, length, _) = words @ positions[:, rows].transpose(1, 2), words.shape
    return scores.as_strided((heads, length, length), (length * len(rows), len(rows) - 1, 1), length)
