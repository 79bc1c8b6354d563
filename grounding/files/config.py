"""Settings from the nearest pyproject.toml that has `[tool.grounding]`."""

import datetime as dt
import json
import shlex
import tomllib
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grounding.errors import InputError, require_kind
from grounding.files.columns import ROLES, Columns
from grounding.judging.scorers.own import is_import_path
from grounding.judging.settings import OPTIONS, Settings
from grounding.reading.quantities.dates import parse_date

COLUMN_OPTIONS = tuple(f"{role}_column" for role in ROLES)
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("scorer", "model", "weights", *(f"{role}-column" for role in ROLES)), (str,)),
    **dict.fromkeys(("threshold", "similarity", "fail-under", "min-supported"), (int, float)),
    **dict.fromkeys(("min-sources", "jobs"), (int,)),
    **dict.fromkeys(("disclaimers", "fail-on", "chunks-column"), (str, list)),
    "as-of": (str, dt.date),
}


def read_config(folder: Path | None = None) -> dict[str, Any]:
    """The table's values under Python names; empty where there is none."""
    start = (folder or Path.cwd()).resolve()
    for path in filter(Path.is_file, (one / "pyproject.toml" for one in (start, *start.parents))):
        try:
            if (table := tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get("grounding")) is None:
                continue
            values = {name.replace("_", "-"): value for name, value in table.items()}
        except (OSError, ValueError, AttributeError) as error:
            raise InputError(f"{path} cannot be read: {error}") from None
        return _checked(values, path)
    return {}


def _checked(values: dict[str, Any], path: Path) -> dict[str, Any]:
    for name, value in values.items():
        if name.startswith("judge") or (name == "scorer" and is_import_path(str(value))):
            raise InputError(
                f"{path}: a file that comes with a project may not name code to import, nor where text is sent. "
                f"Take {name} out of [tool.grounding], and give it as a flag or in the environment."
            )
        if name not in _TYPES:
            raise InputError(f"{path}: [tool.grounding] has no setting {name!r}. It takes: {', '.join(_TYPES)}.")
        if isinstance(value, bool) or not isinstance(value, _TYPES[name]):
            kind = "text" if str in _TYPES[name] else "a number"
            raise InputError(f"{path}: {name} in [tool.grounding] must be {kind}, not {value!r}.")
        if isinstance(value, list) and not all(isinstance(item, str) for item in value):
            raise InputError(f"{path}: {name} in [tool.grounding] must be a list of texts, not {value!r}.")
    if "weights" in values:
        values["weights"] = str(path.parent / values["weights"])
    return {name.replace("-", "_"): value for name, value in values.items()}


def settings_from(config: dict[str, Any], **given: Any) -> Settings:
    """The given settings over the file's. Another scorer does not inherit a threshold chosen for the file's."""
    values = {name: value for name, value in config.items() if name in OPTIONS}
    if given.get("scorer") not in (None, values.get("scorer", Settings().scorer)):
        values = {name: value for name, value in values.items() if name not in ("threshold", "model", "weights")}
    values |= {name: value for name, value in given.items() if value is not None}
    if "as_of" in values:
        values["as_of"] = as_date(values["as_of"])
    if "disclaimers" in values:
        values["disclaimers"] = as_texts(values["disclaimers"])
    return Settings(**values)


def columns_from(config: dict[str, Any], **given: Any) -> Columns:
    """The given columns, named as `answer_column` and so on, over the file's."""
    answer, chunks, question, name, reference = (given.get(role) or config.get(role) for role in COLUMN_OPTIONS)
    for column in (answer, question, name, reference):
        require_kind("name of a column", column, str | None, "a text")
    require_kind("name of a column", chunks, str | list | tuple | None, "a text")
    return Columns(answer, as_texts(chunks or ()), question, name, reference)


def as_texts(value: str | Iterable[str]) -> tuple[str, ...]:
    require_kind("disclaimers", value, Iterable, "a list of texts")
    return (value,) if isinstance(value, str) else tuple(value)


def as_date(value: str | dt.date | None) -> dt.date | None:
    if not isinstance(value, str):
        return value.date() if isinstance(value, dt.datetime) else value
    if (day := parse_date(value)) is None:
        raise InputError(f"{value!r} is not one clear date. Write it as 2026-03-31.")
    return day


def _changed(settings: Settings, fail_under: float | None, columns: Columns | None) -> dict[str, Any]:
    default, columns = Settings(), columns or Columns()
    values: dict[str, Any] = {"scorer": settings.scorer, "threshold": settings.cut}
    for name in ("model", "similarity", "weights", "min_sources", "as_of"):
        if (value := getattr(settings, name)) not in (getattr(default, name), settings.entry.model):
            values[name.replace("_", "-")] = value if isinstance(value, int | float) else str(value)
    values |= {} if fail_under is None else {"fail-under": fail_under}
    named = {f"{role}-column": names for role, names in asdict(columns).items()} | {"disclaimers": settings.disclaimers}
    return values | {name: value for name, value in named.items() if value}


def as_toml(settings: Settings, fail_under: float | None = None, columns: Columns | None = None) -> str:
    if is_import_path(settings.scorer):
        return f"# pyproject.toml cannot name your scorer. Pass --scorer {settings.scorer} --threshold {settings.cut:g}"
    values = _changed(settings, fail_under, columns)
    return "\n".join(["[tool.grounding]", *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())])


def as_command(settings: Settings, fail_under: float, file: str, columns: Columns) -> str:
    """The `grounding check` command for these settings. It ignores pyproject.toml, so it works in any folder."""
    parts = ["grounding", "check", f"./{file}" if file.startswith("-") else file]
    for name, value in _changed(settings, fail_under, columns).items():
        flag = "--disclaimer" if name == "disclaimers" else f"--{name}"
        for text in value if isinstance(value, tuple) else [str(value)]:
            parts += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join([*parts, "--no-config"])
