"""Rows from Parquet."""

import io
from collections.abc import Iterator
from typing import Any

from grounding.errors import InputError
from grounding.files.opening import LARGEST_WHOLE, MOST_INFLATION, too_large
from grounding.files.row import Row

_BATCH = 64  # rows
_VALUE = 16  # bytes that any value takes


def parquet_rows(data: bytes, label: str) -> Iterator[Row]:
    """The rows of a file, once it is known to unpack within the limit. A value may be stored once and used often."""
    from pyarrow import ArrowException, parquet

    try:
        file, limit = parquet.ParquetFile(io.BytesIO(data)), max(LARGEST_WHOLE, MOST_INFLATION * len(data))
        groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
        columns = [group.column(i) for group in groups for i in range(group.num_columns)]
        sizes = [one.total_uncompressed_size + _VALUE * one.num_values for one in columns]
        if sum(sizes) > limit or max(sizes, default=0) > 4 * LARGEST_WHOLE:
            raise too_large(label)
        shared = [one.path_in_schema for one in columns if one.has_dictionary_page]
        for batch in parquet.ParquetFile(io.BytesIO(data), read_dictionary=shared).iter_batches(_BATCH):
            if (limit := limit - sum(map(_unpacked_size, batch.columns))) < 0:
                raise too_large(label)
        records = (record for batch in file.iter_batches(_BATCH) for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield Row(f"row {number}", record)
    except InputError:
        raise
    except (ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        raise InputError(f"{label} is damaged, and cannot be read as Parquet: {error}") from None


def _unpacked_size(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type) and array.type.value_type in ("string", "binary", "large_string"):
        return int(compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if types.is_nested(array.type) else int(array.nbytes)
