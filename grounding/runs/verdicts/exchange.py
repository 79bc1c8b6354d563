"""Verdicts as a labelled file, which travels between reviewers and into CI."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from grounding.errors import InputError, noted_in
from grounding.files.cases import Case, Reader
from grounding.files.json_output import as_json
from grounding.files.opening import InputFile
from grounding.files.verdicts import Draw, Ruling, Verdict, word_records
from grounding.reading.text.wording import counted, listed
from grounding.runs.labels import read_items, read_labels, read_range, read_truth, verdict_labels
from grounding.runs.verdicts.claim_review import claim_review_of, in_order
from grounding.runs.verdicts.history import History, bare_key
from grounding.runs.verdicts.store import Change, Store

VERSION = 4
_TEXTS = ("reviewer", "note", "signature", "at", "id")


def labelled_lines(histories: Iterable[History]) -> Iterator[str]:
    """JSON Lines with one `claims` label a range, and under `verdicts` who said what."""
    for case, verdicts, undone in histories:
        claims = [
            {"start": start, "end": end, "text": case.answer[start:end], "supported": backed}
            for start, end, backed in verdict_labels(case.answer, verdicts)
        ]
        yield as_json(case.to_dict() | {"claims": claims} | history_fields(History(case, verdicts, undone))) + "\n"


def history_fields(history: History) -> dict[str, Any]:
    """The fields by which a record with an answer's texts also holds its verdicts."""
    verdicts = [_written(verdict, history.case) for verdict in history.verdicts]
    return {"verdicts": verdicts, "undone": sorted(history.undone), "verdicts_version": VERSION}


def as_downloaded(case: Case) -> Case:
    """The case of a downloaded report as it was opened then: with its own columns, and with no others."""
    if not {"signature", "verdicts_version"} <= case.extra.keys():
        return case
    columns, error = case.extra.get("columns"), None if case.answer else case.extra.get("error")
    return replace(case, extra=columns if isinstance(columns, dict) else {}, error=error and str(error))


def enclosed_histories(cases: Iterable[Case], problems: list[str]) -> Iterator[History]:
    """The histories that came in a file of answers. Those that cannot be read are named in `problems`."""
    for case in cases:
        with noted_in(problems, "That row's verdicts are not counted."):
            yield from [read_history(case)] if case.extra.get("verdicts") else []


def _written(verdict: Verdict, case: Case) -> dict[str, Any]:
    words = word_records(verdict, case.answer)
    return asdict(verdict) | {"backed": verdict.backed, "words": words, "draw": verdict.draw and verdict.draw._asdict()}


def read_histories(file: InputFile) -> list[History]:
    """The histories of an exported file. An empty file has none."""
    if file.data == b"" or (file.data is None and Path(file.name).is_file() and not Path(file.name).stat().st_size):
        return []
    histories = [read_history(case) for case in Reader().read(file)]
    # Version 1 named no store. Its first unnamed verdict is the same in each export of one store, so it stands in.
    unknown = in_order(verdict for history in histories for verdict in history.verdicts if not verdict.person)
    stand_in = "".join(f"-{verdict.id}" for verdict in unknown[:1])  # the dash sorts it below any real identity
    return [
        history._replace(verdicts=tuple(v if v.person else replace(v, store=stand_in) for v in history.verdicts))
        for history in histories
        if history.verdicts or history.undone
    ]


def merge_files(store: Store, files: Iterable[InputFile], *, on_trial: bool = False) -> tuple[list[Change], str]:
    """Merge the files' verdicts, all or none. Returns what changed, and that in words."""
    histories = [history for file in files for history in read_histories(file)]
    changes = store.merge(histories, on_trial=on_trial)
    before, after = ({v.id: v for change in changes for v in change[side].verdicts} for side in (0, 1))
    new, total = after.keys() - before.keys(), len({v.id for one in histories for v in one.verdicts})
    names = f" Reviewers: {listed(sorted(after[name].name for name in new))}." if new else ""
    others = {
        "claim {} in dispute": sum(len(_disputed(change.after) - _disputed(change.before)) for change in changes),
        "verdict {} taken back": len(before.keys() - after.keys()),
        "verdict {} renamed": sum(v.reviewer != before.get(name, v).reviewer for name, v in after.items()),
    }
    says = [f"{'This would merge' if on_trial else 'Merged'} {counted(len(new), 'new verdict')} of {total:,}.{names}"]
    for what, count in others.items():
        noun, rest = what.format("would be" if on_trial else "is now" if count == 1 else "are now").split(" ", 1)
        says += [f"{counted(count, noun)} {rest}."] * bool(count)
    return changes, " ".join(says)


def _disputed(history: History) -> set[tuple[int, int]]:
    ranges, answer = {(verdict.start, verdict.end) for verdict in history.verdicts}, history.case.answer
    return {(a, b) for a, b in ranges if claim_review_of(answer[a:b], a, history.verdicts).is_disputed}


def read_history(case: Case) -> History:
    """The history in an exported row. Plain `claims` labels become verdicts of the reviewer "imported"."""
    if case.error:
        raise InputError(case.error)
    if (version := case.extra.get("verdicts_version") or 1) not in range(1, VERSION + 1):
        raise InputError(f"{case.place}: these verdicts are of version {version}. Upgrade grounding to read them.")
    items = read_items(case.extra, "verdicts", case) or [
        {"start": start, "end": end, "backed": backed, "reviewer": "imported"}
        for start, end, backed in read_labels(case).claims
    ]
    verdicts = tuple(_verdict(item | {"early": True} if version < 3 else item, case) for item in items)
    return History(case, verdicts, frozenset(_ids(case.extra, "undone", case)))


def _verdict(item: dict[str, Any], case: Case) -> Verdict:
    start, end = read_range(item, case, "verdicts")
    if (ruling := item.get("ruling")) is None:
        ruling = Ruling.BACKED if read_truth(item.get("backed"), "backed", case) else Ruling.NOT_BACKED
    if ruling not in list(Ruling):
        raise InputError(f"{case.place}: a ruling must be one of {', '.join(Ruling)}, not {str(ruling)[:40]!r}.")
    reviewer, note, signature, at, name = texts = [str(item.get(field) or "") for field in _TEXTS]
    verdict = Verdict(start, end, Ruling(ruling), reviewer, note, signature, at, name, str(item.get("store") or ""))
    if item.get("backed") is not None and read_truth(item["backed"], "backed", case) != verdict.backed:
        raise InputError(f"{case.place}: a verdict has the ruling {ruling}, but backed is {item['backed']}.")
    # The same label gets the same id, so importing a file twice adds nothing.
    content = [bare_key(case), [start, end, verdict.backed], dict(zip(_TEXTS, texts, strict=True))]
    return replace(
        verdict,
        id=name or hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32],
        words=tuple(read_range(word, case, "words") for word in read_items(item, "words", case)),
        settles=tuple(_ids(item, "settles", case)),
        draw=_draw(item.get("draw"), case),
        early=read_truth(item.get("early") or False, "early", case),
        carried=read_truth(item.get("carried") or False, "carried", case),
        renamed=str(item.get("renamed") or ""),
    )


def _ids(values: dict[str, Any], name: str, case: Case) -> list[str]:
    ids = values.get(name) or []
    if not isinstance(ids, list) or not all(isinstance(one, str) for one in ids):
        raise InputError(f"{case.place}: {name} must be a list of the ids of verdicts.")
    return ids


def _draw(fields: object, case: Case) -> Draw | None:
    if fields is None:
        return None
    if isinstance(fields, dict) and {name: type(value) for name, value in fields.items()} == Draw.__annotations__:
        if 0 <= (draw := Draw(**fields)).rank < draw.size <= draw.total:
            return draw
    raise InputError(f"{case.place}: a verdict's draw is not as it was exported.")
