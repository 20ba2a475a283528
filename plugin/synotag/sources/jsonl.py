"""JSON Lines files, plain or gzipped."""

import gzip
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from synotag.core.document import Record
from synotag.core.errors import InputError
from synotag.core.progress import progress

STANDARD_INPUT = Path("-")
SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")

Placed = tuple[str, Record]  # where a record came from, as FILE:LINE, and the record


def files_at(path: Path) -> list[Path]:
    """The file itself, or the JSON Lines files in and below a folder."""
    if path != STANDARD_INPUT and not path.exists():
        raise InputError(
            f"No such file or folder: {path}. A source is a JSON Lines file, a folder of them, or "
            "a collection's URL, such as http://localhost:8983/solr/docs."
        )
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("[!.]*")
        if file.name.lower().endswith(SUFFIXES) and file.is_file()
    )
    if not files:
        raise InputError(f"The folder {path} holds no file that ends in {', '.join(SUFFIXES)}.")
    return files


def read_jsonl(path: Path) -> Iterator[Placed]:
    if path == STANDARD_INPUT:
        yield from _parse(sys.stdin.buffer, "stdin")
        return
    size = path.stat().st_size if path.is_file() else None  # a pipe has none
    with path.open("rb") as raw, progress(f"Reading {path.name}", size) as advance:
        lines = gzip.open(raw) if path.suffix.lower() == ".gz" else raw  # noqa: SIM115
        position = 0
        try:
            for count, placed in enumerate(_parse(lines, str(path))):
                yield placed
                if size and count % 64 == 0:
                    advance(raw.tell() - position)
                    position = raw.tell()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path} is not a whole gzip file: {error}.") from None


def _parse(lines: Iterable[bytes], name: str) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        try:
            text = line.decode("utf-8-sig").strip()
            if not text:
                continue
            record = json.loads(text, strict=False)
        except UnicodeDecodeError:
            raise InputError(f"{name}, line {number}: not UTF-8. Save the file as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            reason = str(error).replace(": line 1 column", ", column").partition(" (char")[0]
            raise InputError(
                f"{name}, line {number}: not valid JSON ({reason}). Each line must be one object."
            ) from None
        if not isinstance(record, dict):
            raise InputError(f"{name}, line {number}: each line must be one JSON object.")
        yield f"{name}:{number}", record
