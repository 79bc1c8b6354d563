"""The tool calls of a chat, and the one that each result answers."""

from collections.abc import Mapping

from grounding.files.nested import Record, get, text_at
from grounding.files.results import Call, has_failed

_INNER = ("tool_call", "tool_use", "function_call", "function", "origin")


class Calls:
    def __init__(self) -> None:
        self._open: list[tuple[str, Call]] = []  # with their ids
        self._written: dict[str, None] = {}

    def add(self, record: Record) -> None:
        self._open.append(made := _read(record))
        self._written |= dict.fromkeys(made[1].prose)

    def answered_by(self, result: Record) -> Call:
        """The call with the result's id, or else the earliest that fits. A result may also hold its own call."""
        key, own = _read(result)
        fitting = [one for one in self._open if key and one[0] == key]
        fitting = fitting or [one for one in self._open if own.name in ("", one[1].name)]
        call = self._open.pop(self._open.index(fitting[0]))[1] if fitting else own
        self._written |= dict.fromkeys(own.prose)
        return Call(own.name or call.name, own.arguments or call.arguments, has_failed(result), tuple(self._written))


def _read(record: Record) -> tuple[str, Call]:
    for name in _INNER:
        if isinstance(inner := get(record, name), Mapping):
            record = {**record, **inner}
    kind = text_at(record, "type")
    name = text_at(record, "name", "tool_name") or (kind[5:] if kind.startswith("tool-") and "state" in record else "")
    key = get(record, "tool_call_id", "tool_use_id", "call_id", "additional_kwargs.tool_call_id", "id")
    return str(key or ""), Call(name, get(record, "arguments", "args", "input", "input_parameters", "parameters"))
