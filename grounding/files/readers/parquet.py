"""Rows from Parquet."""

import io
from collections.abc import Iterator

from grounding.errors import InputError
from grounding.files.opening import LARGEST_WHOLE
from grounding.files.row import Row


def parquet_rows(data: bytes, label: str) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        if any(file.metadata.row_group(i).total_byte_size > 4 * LARGEST_WHOLE for i in range(file.num_row_groups)):
            raise InputError(
                f"{label} has a row group of over {4 * LARGEST_WHOLE >> 20} MB unpacked, the limit. Split it."
            )
        records = (record for batch in file.iter_batches(batch_size=256) for record in batch.to_pylist())
        for number, record in enumerate(records, 1):
            yield Row(f"row {number}", record)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{label} cannot be read as Parquet: {error}") from None
