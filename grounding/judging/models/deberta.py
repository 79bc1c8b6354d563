"""A DeBERTa-v3 as an ONNX graph, built from its safetensors so that it runs without torch.

The graph reads one unpadded text, `input_ids` of shape (1, tokens). A classifier gives `logits` of shape (1, labels).
With an adapter it is a tagger: it also takes each token's `marks`, and gives a logit for each from the `first` on.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from safetensors import safe_open

Adapter = Mapping[str, NDArray[np.float16]]

VERSION = 2  # of the graph; a change builds cached ones anew
LONGEST = 2048  # tokens
_OPSET, _IR = 20, 9
_LARGEST = 2_000_000_000  # bytes of weights that fit in one ONNX file
# Each setting that the graph assumes, and its value when a config leaves it out.
_ASSUMED: dict[str, tuple[Any, Any]] = {
    "model_type": ("deberta-v2", None),
    "relative_attention": (True, False),
    "share_att_key": (True, False),
    "position_biased_input": (False, True),
    "norm_rel_ebd": ("layer_norm", "none"),
    "type_vocab_size": (0, 0),
    "conv_kernel_size": (0, 0),
    "hidden_act": ("gelu", "gelu"),
    "pooler_hidden_act": ("gelu", "gelu"),
}


def can_build(config: Mapping[str, Any], weights: Path) -> bool:
    if any(config.get(name, default) != value for name, (value, default) in _ASSUMED.items()):
        return False
    terms, width = config.get("pos_att_type") or "", config["hidden_size"]
    if not all(term in terms for term in ("c2p", "p2c")) or config.get("position_buckets", 0) <= 0:
        return False
    if config.get("embedding_size", width) != width or not weights.exists() or weights.stat().st_size > _LARGEST:
        return False
    with safe_open(weights, "numpy") as tensors:
        return tensors.get_slice("classifier.weight").get_dtype() in ("F16", "F32")


def build_graph(config: Mapping[str, Any], weights: Path, adapter: Adapter | None = None) -> bytes:
    with safe_open(weights, "numpy") as tensors:
        return _Builder(config, tensors, adapter or {}).build()


def position_rows(config: Mapping[str, Any], length: int) -> NDArray[np.int64]:
    """The position table's row for each distance from minus `length` to `length`. Far ones share rows."""
    buckets, reach = config["position_buckets"], config.get("max_relative_positions", -1)
    reach, near = reach if reach > 0 else config["max_position_embeddings"], buckets // 2
    distances = np.arange(-length, length + 1)
    far = np.log(np.maximum(abs(distances), near) / near) / np.log((reach - 1) / near)
    sizes = np.minimum(abs(distances), np.ceil(far * (near - 1)) + near)
    rows: NDArray[np.int64] = np.clip(np.sign(distances) * sizes + buckets, 0, 2 * buckets - 1).astype(np.int64)
    return rows


class _Builder:
    def __init__(self, config: Mapping[str, Any], tensors: Any, adapter: Adapter) -> None:
        self._config, self._tensors, self._adapter = config, tensors, adapter
        self._heads, self._epsilon = config["num_attention_heads"], config.get("layer_norm_eps", 1e-7)
        self._scale = np.float32((3 * config["hidden_size"] / self._heads) ** -0.5)  # three terms make up a score
        inputs: dict[str, list[str | int]] = {"input_ids": [1, "tokens"]}
        inputs |= {"marks": ["tokens"], "first": [1]} if adapter else {}
        self._model = onnx.helper.make_model(
            onnx.helper.make_graph(
                [],
                "deberta",
                [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.INT64, inputs[name]) for name in inputs],
                [onnx.helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, [1, None])],
            ),
            opset_imports=[onnx.helper.make_opsetid("", _OPSET)],
            ir_version=_IR,
        )
        self._ids = self._op("Reshape", "input_ids", [-1])
        self._length = self._op("Shape", self._ids)

    def build(self) -> bytes:
        table = self._tensors.get_tensor("deberta.embeddings.word_embeddings.weight")
        states = self._normal(self._float(self._op("Gather", table, self._ids)), "embeddings.LayerNorm")
        positions = self._normal(self._weight("encoder.rel_embeddings.weight"), "encoder.LayerNorm")
        rows, layers, odds = self._position_rows(), self._config["num_hidden_layers"], []
        lowest = next((n for n in range(layers) if f"encoder.layer.{n}.output.dense.up" in self._adapter), None)
        for number in range(layers):
            layer, is_last = f"encoder.layer.{number}", number == layers - 1
            if number == lowest:
                states = self._op("Add", states, self._op("Gather", self._trained("marks"), "marks"))
            attended = self._attend(states, positions, rows, f"{layer}.attention.self")
            if is_last:
                attended, states = self._wanted(attended), self._wanted(states)
            states = self._merge(attended, states, f"{layer}.attention.output")
            inner = self._op("Gelu", self._linear(states, f"{layer}.intermediate.dense"))
            states = self._merge(inner, states, f"{layer}.output")
            if (head := f"head.{number}") in self._adapter:
                odds.append(self._op("MatMul", states if is_last else self._wanted(states), self._trained(head)))
        if self._adapter:
            logits = self._op("Unsqueeze", self._op("Sum", *odds, self._trained("head.bias")), [0])
        else:
            logits = self._linear(self._op("Gelu", self._linear(states, "pooler.dense")), "classifier")
        self._model.graph.node.append(onnx.helper.make_node("Identity", [logits], ["logits"]))
        graph: bytes = self._model.SerializeToString()
        return graph

    def _wanted(self, states: str) -> str:
        """The states that give a logit: those of the tagged tokens, or the first one for a classifier."""
        return self._op("Slice", states, "first", self._length) if self._adapter else self._op("Gather", states, [0])

    def _position_rows(self) -> tuple[str, str]:
        """The position table's row for each distance that the text has, falling and rising."""
        rows = position_rows(self._config, LONGEST)
        window = self._op("Sub", [LONGEST], self._length), self._op("Add", [LONGEST], self._length)
        return self._op("Slice", rows[::-1], *window), self._op("Slice", rows, *window)

    def _attend(self, states: str, positions: str, rows: tuple[str, str], name: str) -> str:
        """A layer's attention, whose score is word with word, word with position, and position with word."""
        names = [f"{name}.{part}_proj" for part in ("query", "key", "value")]
        query, key, value = (self._by_head(self._linear(states, one)) for one in names)
        # These two do not depend on the text, so the runtime works them out once, as it loads the graph.
        position_query, position_key = (self._by_head(self._linear(positions, one, adapted=False)) for one in names[:2])
        query, position_query = (self._op("Mul", part, self._scale) for part in (query, position_query))
        scores = self._op(
            "Sum",
            self._op("MatMul", query, self._turned(key)),
            self._by_distance(query, position_key, rows[0]),
            self._turned(self._by_distance(key, position_query, rows[1])),
        )
        attended = self._op("MatMul", self._op("Softmax", scores), value)
        return self._op("Reshape", self._op("Transpose", attended, perm=[1, 0, 2]), [0, -1])

    def _by_distance(self, words: str, positions: str, rows: str) -> str:
        """Each word's score for its distance to every other. Rows read one shorter line the distances up."""
        scores = self._op("MatMul", words, self._turned(self._op("Gather", positions, rows, axis=1)))
        flat = self._op("Slice", self._op("Reshape", scores, [0, -1]), self._length, [2 * LONGEST**2], [1])
        lined_up = self._op("Reshape", flat, self._op("Concat", [0], self._length, [-1], axis=0))
        return self._op("Slice", lined_up, [0], self._length, [2])

    def _by_head(self, states: str) -> str:
        return self._op("Transpose", self._op("Reshape", states, [0, self._heads, -1]), perm=[1, 0, 2])

    def _turned(self, value: str) -> str:
        return self._op("Transpose", value, perm=[0, 2, 1])

    def _merge(self, new: str, old: str, name: str) -> str:
        return self._normal(self._op("Add", self._linear(new, f"{name}.dense"), old), f"{name}.LayerNorm")

    def _linear(self, states: str, name: str, *, adapted: bool = True) -> str:
        weight = self._weight(f"{name}.weight")
        if adapted and f"{name}.up" in self._adapter:
            change = self._op("MatMul", self._trained(f"{name}.down"), self._trained(f"{name}.up"))
            weight = self._op("Add", weight, change)
        return self._op("Add", self._op("MatMul", states, weight), self._weight(f"{name}.bias"))

    def _normal(self, states: str, name: str) -> str:
        terms = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op("LayerNormalization", states, *terms, epsilon=self._epsilon)

    def _weight(self, name: str) -> str:
        """A weight as float32. It is stored once, as the publisher has it, often in half precision."""
        if all(name != one.name for one in self._model.graph.initializer):
            tensor = self._tensors.get_tensor(f"deberta.{name}" if name.startswith(("encoder", "embed")) else name)
            self._constant(tensor if "embeddings" in name else tensor.T, name)
        return self._float(name)

    def _trained(self, name: str) -> str:
        return self._float(self._constant(self._adapter[name]))

    def _float(self, value: str) -> str:
        return self._op("Cast", value, to=onnx.TensorProto.FLOAT)

    def _constant(self, value: ArrayLike, name: str = "") -> str:
        array: NDArray[Any] = np.array(value, order="C")
        name = name or f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        return name

    def _op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}{len(self._model.graph.node)}"
        self._model.graph.node.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output
