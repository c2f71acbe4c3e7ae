"""The backup file: gzipped lines of JSON, closed by their SHA-256. See docs/keeping.md."""

import gzip
import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

FORMAT = 1
OPENING = b'{"is":"neglectweb backup",'


class RefusedError(Exception):
    """Its message is for the administrator."""


class Header(msgspec.Struct, tag_field="is", tag="neglectweb backup"):
    format: int
    version: str
    taken: datetime
    migrations: list[tuple[str, str]]


class Table(msgspec.Struct, tag_field="is", tag="table"):
    """The lines after it, up to the next table, are its rows."""

    name: str
    columns: list[str]


class End(msgspec.Struct, tag_field="is", tag="end"):
    sha256: str  # of every line before this one


Line = Header | Table | Sequence[Any]


def write(path: Path, lines: Iterable[Line]) -> None:
    """The file, which only its owner can read, gets its name once it has been read back whole."""
    draft = tempfile.NamedTemporaryFile(  # noqa: SIM115 - it is renamed, not deleted
        dir=path.parent, prefix=".neglectweb-", suffix=".partial", delete=False
    )
    try:
        with draft:
            # A higher level takes several times as long.
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=draft) as packed:
                digest = hashlib.sha256()
                for line in lines:
                    data = msgspec.json.encode(line) + b"\n"
                    digest.update(data)
                    packed.write(data)
                packed.write(_last_line(digest.hexdigest()))
            draft.flush()
            os.fsync(draft.fileno())
        check(Path(draft.name))
        os.replace(draft.name, path)
    finally:
        Path(draft.name).unlink(missing_ok=True)


def is_backup(path: Path) -> bool:
    """Whether it begins as one, whatever its version or its state further on."""
    try:
        with gzip.open(path) as file:
            return file.read(len(OPENING)) == OPENING
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def check(path: Path) -> Header:
    """Read the whole file, and refuse it unless it is intact."""
    lines = _lines(path)
    first = next(lines)
    for _ in lines:
        pass
    return msgspec.json.decode(first, type=Header)


def read(path: Path) -> Iterator[tuple[Table | list[Any], int]]:
    """The tables and rows of a checked file, each with its size in bytes."""
    decoder = msgspec.json.Decoder(Table | list[Any])
    lines = _lines(path)
    next(lines)
    return ((decoder.decode(line), len(line)) for line in lines)


def newer(version: str) -> RefusedError:
    return RefusedError(
        f"This backup is from a newer neglectweb ({version}). Upgrade this one, then restore."
    )


def _last_line(sha256: str) -> bytes:
    return msgspec.json.encode(End(sha256)) + b"\n"


def _lines(path: Path) -> Iterator[bytes]:
    """Every line but the checksum, which is tested at the end."""
    if not is_backup(path):
        raise RefusedError(f"{path} is not a neglectweb backup, or its beginning is damaged.")
    damaged = RefusedError(f"{path} is damaged or cut short. Use another copy.")
    digest = hashlib.sha256()
    try:
        with gzip.open(path) as file:
            line = file.readline()
            header = msgspec.json.decode(line)
            if header["format"] != FORMAT:
                raise newer(header["version"])
            for following in file:
                digest.update(line)
                yield line
                line = following
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, msgspec.DecodeError):
        raise damaged from None
    if line != _last_line(digest.hexdigest()):
        raise damaged
