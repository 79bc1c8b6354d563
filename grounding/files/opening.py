"""From a path, an upload or standard input to bytes and lines, within stated limits."""

import codecs
import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from grounding.errors import InputError

Notify = Callable[[str], None]

LONGEST_LINE = 64 << 20  # characters of one row
LARGEST_WHOLE = 256 << 20  # bytes of a file that cannot be streamed, unpacked
MOST_INFLATION = 500  # times its packed size, for a file that unpacks to over 32 MB
_ALWAYS_UNPACKED = 32 << 20
_MOST_BLANK = 1 << 18  # lines, in a file that has hardly any others
_BLOCK = 1 << 16  # bytes
# What Windows and Excel save text as.
_ENCODINGS = ("utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932", "gb18030", "cp949", "big5", "cp1251",
              "cp1250", "cp1253", "cp1255", "cp1256", "cp874")  # fmt: skip
_WESTERN_LEAD = 0.2  # a few accents or currency signs fit nearly any encoding


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file by path, `-` for standard input, or an upload's name with its `data`."""

    name: str
    data: bytes | None = None

    @property
    def label(self) -> str:
        return "standard input" if self.name == "-" else self.name

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix


class Counted(io.RawIOBase):
    """Counts the bytes read and, over a `packed` stream, stops a file that inflates out of all proportion."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, label: str, packed: "Counted | None" = None) -> None:
        self._read = stream.read1 if isinstance(stream, gzip.GzipFile) else stream.read
        self._label, self._packed = label, packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except (EOFError, zlib.error, OSError) as error:
            raise InputError(f"{self._label} is damaged or cut off after {self.count:,} bytes: {error}.") from None
        self.count += len(data)
        if self._packed and self.count > max(_ALWAYS_UNPACKED, MOST_INFLATION * self._packed.count):
            raise InputError(f"{self._label} unpacks to over {MOST_INFLATION} times its size, the limit. Unpack it.")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(file: InputFile) -> Iterator[tuple["io.BufferedReader[Any]", Counted]]:
    """The file's bytes, unpacked if it is gzip, and the count of bytes read from it so far."""
    try:
        if file.data is not None:
            raw: IO[bytes] = io.BytesIO(file.data)
        else:
            raw = sys.stdin.buffer if file.name == "-" else Path(file.name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{file.label} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{file.label!r} cannot be the name of a file: {error}.") from None
    with nullcontext() if file.name == "-" else raw:
        counted = Counted(raw, file.label)
        stream = io.BufferedReader(counted, _BLOCK)
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = io.BufferedReader(Counted(gzip.GzipFile(fileobj=stream), file.label, counted), _BLOCK)
        yield stream, counted


def read_whole(stream: IO[bytes], label: str) -> bytes:
    data = stream.read(LARGEST_WHOLE + 1)
    if len(data) > LARGEST_WHOLE:
        raise too_large(label)
    if data.startswith(b"PK\x03\x04"):
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except zipfile.BadZipFile:
            raise InputError(f"{label} is damaged or cut off. Save it again.") from None
        if unpacked > LARGEST_WHOLE:
            raise too_large(label)
    return data


def too_large(label: str) -> InputError:
    limit = f"{label} is over {LARGEST_WHOLE >> 20} MB unpacked, the limit."
    return InputError(f"{limit} Split it, or use JSON Lines or CSV, which stream.")


def read_lines(stream: IO[bytes], label: str, notify: Notify) -> Iterator[str]:
    """The lines of a text file, with their endings."""
    number, blank, last = 0, 0, ""
    try:
        for text in _decoded(stream, label, notify):
            *lines, last = io.StringIO(last + text, newline="").readlines() or [""]
            yield from lines
            number, blank = number + len(lines), blank + sum(map(str.isspace, lines))
            if len(last) > LONGEST_LINE:
                raise InputError(f"{label}, line {number + 1}: it is over {LONGEST_LINE:,} characters long, the limit.")
            if blank > max(_MOST_BLANK, 0.99 * number):
                raise InputError(f"{label} has over {_MOST_BLANK:,} blank lines, the limit. Take them out.")
    except UnicodeError as error:
        raise InputError(f"{label}, after line {number}: its encoding changes ({error}). Save it as UTF-8.") from None
    yield from filter(None, [last])


def _decoded(stream: IO[bytes], label: str, notify: Notify) -> Iterator[str]:
    """The text in blocks: as UTF-8, and from the first block that is not, as charset-normalizer reads it."""
    decoder: codecs.IncrementalDecoder = codecs.getincrementaldecoder("utf-8-sig")()
    is_guessed = False
    while block := stream.read(_BLOCK) + stream.readline(LONGEST_LINE):
        try:
            text = decoder.decode(block)
        except UnicodeError:
            if is_guessed:
                raise
            text = None
        if not is_guessed and (text is None or "\0" in text[:2]):
            encoding, is_guessed = _encoding_of(block, label), True
            if not encoding.startswith("utf"):
                notify(f"{label} is not UTF-8, so it was read as {encoding}. If letters look wrong, save it as UTF-8.")
            decoder = codecs.getincrementaldecoder(encoding)()
            text = decoder.decode(block)
        yield text or ""
    yield decoder.decode(b"", final=True)


def _encoding_of(block: bytes, label: str) -> str:
    from charset_normalizer import from_bytes

    sample = block[: len(block) // 4 * 4] if b"\0" in block else block  # UTF-16 is not cut at a line's end
    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=0.5, preemptive_behaviour=False)
    best = min(
        matches, key=lambda one: one.chaos - _WESTERN_LEAD * ("cp1252" in one.could_be_from_charset), default=None
    )
    if best is None or (b"\0" in block and not best.encoding.startswith("utf")):
        raise InputError(f"{label} is not a text file, nor in another format that can be read here.")
    return "cp1252" if "cp1252" in best.could_be_from_charset else best.encoding
