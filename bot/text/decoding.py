"""A file's bytes as text."""

import re

import chardet

# Unicode, and the "ANSI" of Western and Chinese Windows. With more code pages to choose from, short files are misread.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030")


def text_of(data: bytes) -> str:
    """With plain line endings. Raises `UnicodeError` for what is not text."""
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise UnicodeError("not text")
    return re.sub(r"\r\r?\n|\r", "\n", data.decode(encoding).lstrip("\ufeff"))
