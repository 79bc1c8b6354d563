"""From a path, an upload or standard input to bytes and lines, within stated limits."""

import codecs
import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from grounding.errors import InputError

Notify = Callable[[str], None]

LONGEST_LINE = 64 << 20  # characters of one row
LARGEST_WHOLE = 256 << 20  # bytes of a file that cannot be streamed, unpacked
MOST_INFLATION = 500  # times its packed size, for a file that unpacks to over 32 MB
_ALWAYS_UNPACKED = 32 << 20
_SNIFFED = 2048  # bytes, in which an image or any other binary file gives itself away
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}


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
            raise InputError(
                f"{self._label} unpacks to over {MOST_INFLATION} times its size, the limit. Unpack it first."
            )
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
    try:
        counted = Counted(raw, file.label)
        stream = io.BufferedReader(counted, 1 << 16)
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = io.BufferedReader(Counted(gzip.GzipFile(fileobj=stream), file.label, counted), 1 << 16)
        yield stream, counted
    finally:
        if file.name != "-":
            raw.close()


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


def read_lines(stream: "io.BufferedReader[Any]", label: str, notify: Notify) -> Iterator[str]:
    """Lines with their endings. The encoding is the byte-order mark's, else UTF-8, else Windows-1252."""
    head = stream.peek(_SNIFFED)[:_SNIFFED]
    encoding = _encoding(head[:200])
    not_text = InputError(f"{label} is not a text file, nor in another format that can be read here.")
    if encoding == "utf-8-sig" and len(_CONTROL.findall(head)) > 2 and _UNDECODED.search(_start_of(head)):
        raise not_text
    text = io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding == "utf-8-sig" else "strict", newline="")
    warned, number = False, 0
    try:
        while line := text.readline(LONGEST_LINE + 1):
            number += 1
            if len(line) > LONGEST_LINE:
                raise InputError(f"{label}, line {number}: it is over {LONGEST_LINE:,} characters long, the limit.")
            if number == 1 and "\0" in line:
                raise not_text
            if not line.isascii() and _UNDECODED.search(line):
                if not warned:
                    notify(
                        f"{label}, line {number}: not UTF-8, so read as Windows-1252. If letters look wrong, "
                        "save it as UTF-8."
                    )
                warned, line = True, line.translate(_WINDOWS)
            yield line
    except UnicodeError as error:
        raise InputError(f"{label}, after line {number}: it is not valid {encoding.upper()} ({error}).") from None


def _start_of(head: bytes) -> str:
    """The bytes decoded, without a last character that is cut in two."""
    return codecs.utf_8_decode(head, "surrogateescape", False)[0]


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 8:
            return encoding
    return "utf-8-sig"
