"""Which neighbouring rows are one answer, in a sheet that has a row a chunk."""

import re
from collections.abc import Callable, Iterable, Iterator

from grounding.errors import first_few
from grounding.files.chunk_values import is_empty
from grounding.files.columns import Columns, ColumnsError, plain
from grounding.files.opening import Notify
from grounding.files.row import Row

ONE_CHUNK = ("chunk", "passage")  # columns whose name says that a row holds one chunk
_JOINED = "Joined to the answer above, as further sources"
_APART = "Rows without an answer, which were not joined to the one above and have nothing to check"
_DIFFERENT = "Rows that continue an answer but differ from it in another column, and so were not joined to it"
_OF_A_CHUNK = re.compile(  # columns that may differ between the rows of one answer
    r"(?:\w+_)?(?:chunk|passage|context|source|doc|document|file|page|section|retrieval)(?:_\w+|name|path|id)?"
    r"|rank|title|heading|date|url|uri|link|path|score|similarity|distance|(?:is_)?relevan\w+|metadata|position"
    r"|(?:similarity|rerank\w*|bm25|vector)_score|index|row|n|no|column_1|unnamed_0|"
)
_OF_A_RUN = re.compile(r"(?:^|_)(?:model?|run|size|overlap|strategy|method|config|prompt)(?:_|$)")  # as in chunk_size


def group_rows(rows: Iterable[Row], find: Callable[[Row], Columns], notify: Notify) -> Iterator[list[Row]]:
    """The rows of each answer. A further chunk can clear a wrong claim, so the rows that were joined are named."""
    places: dict[str, list[str]] = {_JOINED: [], _APART: [], _DIFFERENT: []}
    group: list[Row] = []
    shared = None
    for row in rows:
        columns = _with_one_chunk(row, find)
        continues = bool(columns and group and columns == shared and _continues(group[0], row, columns))
        if columns and continues and not _differs(group[0], row, columns):
            if columns.chunks[0] not in row.merged:
                places[_JOINED].append(row.place)
                group.append(row)
            continue
        if group:
            yield group
            if continues:
                places[_DIFFERENT].append(row.place)
            elif columns and is_empty(row.values[columns.answer or ""]):
                places[_APART].append(row.place)
        group, shared = [row], columns
        if columns is None:
            yield group
            group = []
    if group:
        yield group
    for what in filter(places.get, places):
        notify(f"{what}: {first_few(places[what], len(places[what]), '; ')}.")


def _with_one_chunk(row: Row, find: Callable[[Row], Columns]) -> Columns | None:
    """The row's columns, if it has a single text for its chunks."""
    try:
        columns = find(row)
    except ColumnsError:
        return None
    value = row.values[columns.chunks[0]] if len(columns.chunks) == 1 else None
    is_one = isinstance(value, str) and not value.startswith(("['", '["', "[{"))
    return columns if is_one and plain(columns.chunks[0]) != "retrieval_context" else None


def _differs(first: Row, row: Row, columns: Columns) -> bool:
    """Whether a column that is not about the chunk, such as `model` or `run`, tells the two rows apart."""
    return any(
        not is_empty(value) and str(value) != str(first.values.get(name))
        for name, value in row.values.items()
        if name not in columns.chunks and (_OF_A_RUN.search(plain(name)) or not _OF_A_CHUNK.fullmatch(plain(name)))
    )


def _continues(first: Row, row: Row, columns: Columns) -> bool:
    said = [name for name in (columns.id, columns.question, columns.answer) if name and not is_empty(row.values[name])]
    if row.sheet != first.sheet or is_empty(first.values[columns.answer or ""]):
        return False
    if any(row.values[name] != first.values[name] for name in said):
        return False
    # Otherwise it may be a missing answer, or the same answer against another context.
    repeats_id = columns.id in said or (columns.id is not None and columns.answer in said)
    return repeats_id or columns.answer in row.merged or plain(columns.chunks[0]) in ONE_CHUNK
