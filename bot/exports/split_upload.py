"""Making a file fit an upload limit without losing a byte."""

import gzip
from pathlib import Path
from typing import TextIO

MAX_STEP = 256 * 1024  # bytes compressed at a time
SLACK = 512  # for gzip's header and trailer, and for bytes that grow when compressed
LEVEL = 4


def create(path: Path) -> TextIO:
    """A file to export to. Half a surrogate pair, which a model can send, is written as JSON would escape it."""
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n")


def fit(path: Path, limit: int) -> list[Path]:
    """The file itself, or its gzip, or numbered gzips that unpack and join to it. Blocks, so run it in a thread.

    A part ends at the end of a line, unless that line alone is a good share of the limit.
    """
    if path.stat().st_size <= limit:
        return [path]
    step, parts = min(MAX_STEP, limit // 4), list[Path]()
    with path.open("rb") as source:
        chunk = source.read(1)
        while chunk:
            parts.append(path.with_name(f"{path.stem}.part{len(parts) + 1:03}{path.suffix}.gz"))
            with parts[-1].open("wb") as raw, gzip.GzipFile("", "wb", LEVEL, raw) as packed:
                while chunk:
                    packed.write(chunk)
                    packed.flush()  # so that `tell` is exact
                    chunk = source.read(step // 2) + source.readline(step)
                    if raw.tell() + len(chunk) + SLACK > limit:
                        break
    return parts if len(parts) > 1 else [parts[0].rename(path.with_name(f"{path.name}.gz"))]
