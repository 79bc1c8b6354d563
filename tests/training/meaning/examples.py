"""Labelled answers to train on: scenarios with errors planted anew each time, and public answers with marked spans."""

import hashlib
import random
import re
from itertools import takewhile

from grounding.files.chunk_values import as_chunks
from grounding.judging.checks.examining import examine
from grounding.judging.pipeline import scorable
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages import ENGLISH
from tests.benchmarks import read_rows
from tests.training import scenarios

TRAINING, TUNING, ASIDE = "training", "tuning", "aside"
_PLANTED = 0.5  # the share of answers that are scenarios
_EVENING = 0.35  # a task is drawn by this power of its size, so that a small one is neither lost nor learnt by heart
_FIGURE = re.compile(r"(?<![\w.,:/\[-])\d+(?:[.,]\d+)*(?![\w:/\]-]|\.\s+[A-Z*])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*")


def part_of(group):
    """What a source document's answers are used for: 60% train the adapter, 15% fit the last layer, 25% neither."""
    twentieth = int(hashlib.sha1(group.encode()).hexdigest(), 16) % 20
    return TRAINING if twentieth < 12 else TUNING if twentieth < 15 else ASIDE


def public_rows(paths, part):
    rows = (row for path in paths for row in read_rows(path) if part_of(row["group"]) == part)
    return [row | {"spans": [(span["start"], span["end"]) for span in row["spans"]]} for row in rows]


def own_scenarios(part):
    return [one for number, one in enumerate(scenarios()) if (number % 8 == 0) == (part == TUNING)]


def edited(row, edits):
    """The row after each edit that overlaps no other. One with a `kind` is an error, and its words are marked."""
    answer, spans = row["answer"], list(row.get("spans", ()))
    placed = sorted(((edit.get("at", answer.find(edit["before"])), edit) for edit in edits), key=lambda pair: -pair[0])
    free = len(answer)
    for at, edit in placed:
        before, after = edit["before"], edit["after"]
        if at + len(before) > free or any(start < at + len(before) and at < end for start, end in spans):
            continue
        answer, free, shift = answer[:at] + after + answer[at + len(before) :], at, len(after) - len(before)
        spans = [(start + shift, end + shift) if start >= at else (start, end) for start, end in spans]
        if "kind" in edit:
            start, end = _changed(before, after)
            spans.append((at + start, at + end) if start < end else (max(0, at - 1), at + 1))
    return row | {"answer": answer, "spans": spans}


def _changed(before, after):
    """The range of `after` whose words differ. A deletion marks all that is left."""
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start, end = len("".join(new[:head])), len("".join(new[: len(new) - tail]))
    return (start, end) if re.search(r"\w", after[start:end]) else (0, len(after))


def _shared(one, other):
    """How many items two lists begin with alike."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def scorables(row):
    """The row's claims, as the package gives them to a scorer."""
    chunks, question = as_chunks(row["chunks"]), Statement(row["question"] or "", ENGLISH)
    claims = read_claims(row["answer"], chunks, question)
    checks = examine(claims, Sources(chunks, ENGLISH), question, across_languages=False)
    return [scorable(one, row["answer"], costly=True) for one in checks if one.claim.reason is None and one.scope]


def examples(paths, seed):
    """Without end: an answer's claims, and the ranges of it that are at fault."""
    chance, own, tasks = random.Random(seed), own_scenarios(TRAINING), {}
    for row in public_rows(paths, TRAINING):
        tasks.setdefault(row["task"], []).append(row)
    piles = [_in_turn(rows, chance) for rows in tasks.values()]
    sizes, planted = [len(rows) ** _EVENING for rows in tasks.values()], _in_turn(own, chance)
    while True:
        if not piles or chance.random() < _PLANTED:
            row, often = next(planted), chance.uniform(0.15, 0.65)
            edits = [edit for edit in row["errors"] if chance.random() < often]
            row = edited(row, edits + [edit for edit in row.get("rewordings", ()) if chance.random() < 0.5])
        else:
            row = next(chance.choices(piles, sizes)[0])
        for kind, often in ((_FIGURE, 0.35), (_NAME, 0.2)):
            row = edited(row, _swap(row, kind, chance)) if chance.random() < often else row
        if row["spans"] and chance.random() < 0.1:
            row = _asked(row, chance)
        yield _without_a_chunk(row, chance) if chance.random() < 0.08 else (scorables(row), row["spans"])


def _in_turn(rows, chance):
    while True:
        yield from chance.sample(rows, len(rows))


def _swap(row, kind, chance):
    """An edit that puts another figure or name of the sources in place of one that they have."""
    known = sorted({found for chunk in as_chunks(row["chunks"]) for found in kind.findall(chunk.text)})
    if not (ours := [found for found in kind.finditer(row["answer"]) if found[0] in known and found[0] != "1"]):
        return []
    old = chance.choice(ours)
    line = row["answer"][max(0, old.start() - 100) : old.end() + 100]
    others = [one for one in known if one not in line and set(one.split()).isdisjoint(old[0].split())]
    alike = sorted(others, key=lambda one: abs(len(one) - len(old[0])) + 2 * chance.random())
    return [{"kind": "swap", "at": old.start(), "before": old[0], "after": new} for new in alike[:1]]


def _asked(row, chance):
    """The row with one of its errors in the question, since what is only asked backs nothing."""
    start, _ = chance.choice(row["spans"])
    words = re.split(r"[.!?:]\s|\n", row["answer"][:start])[-1] + re.split(r"[.!?]\s|\n", row["answer"][start:])[0]
    words = re.sub(r"\[\d+\]|[*|]|^\W+", "", words).strip(" .")
    opening = chance.choice(["Is it true that", "Can you confirm that", "Am I right that"])
    return row | {"question": f"{row['question'] or ''} {opening} {words[:1].lower()}{words[1:]}?"}


def _without_a_chunk(row, chance):
    """The claims when one chunk has another's text: those that lose most of their words, and those that lose none."""
    before, chunks = {item.claim.start: item for item in scorables(row)}, list(row["chunks"])
    if len(chunks) < 2:
        return list(before.values()), row["spans"]
    lost, other = chance.sample(range(len(chunks)), 2)
    chunks[lost], kept, spans = chunks[other], [], list(row["spans"])
    for item in scorables(row | {"chunks": chunks}):
        if (was := before.get(item.claim.start)) and item.share < min(0.5, was.share - 0.35):
            spans.append((item.claim.start, item.claim.end))
            kept.append(item)
        elif was and all(one.place.chunk != lost + 1 for one in was.passages.cover(was.words, was.relied_on)):
            kept.append(item)
    return kept, spans
