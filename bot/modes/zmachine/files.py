"""Telling a story file from other uploads, and taking the story out of it."""

import re
from collections.abc import Iterator

from bot.game.refusal import RefusalError

SUFFIX = re.compile(r"\.(z[1-8]|[zg]?blorb|[zgb]lb|ulx)\Z", re.IGNORECASE)
VERSIONS = (3, 4, 5, 8)
MAX_STORY = 512 * 1024  # the most that the Z-machine can address
MAX_CHUNKS = 10_000
HEADER = 64


def is_story_file(name: str, data: bytes) -> bool:
    """By its name, or by a beginning that no other kind of upload has."""
    is_z_code = len(data) > HEADER and data[0] in VERSIONS and data[0x12:0x18].isdigit()  # its serial number
    return bool(SUFFIX.search(name)) or is_z_code or data.startswith(b"Glul") or _is_blorb(data)


def story_in(name: str, data: bytes) -> bytes:
    """Raises `RefusalError`. Whether the story runs is for a worker to find."""
    if _is_blorb(data):
        data = next((body for kind, body in _chunks(data) if kind in (b"ZCOD", b"GLUL")), b"")
    if data.startswith(b"Glul"):
        raise RefusalError("story_glulx", file=name)
    if not HEADER < len(data) <= MAX_STORY or not 1 <= data[0] <= 8:
        raise RefusalError("story_damaged", file=name)
    if data[0] not in VERSIONS:
        raise RefusalError("story_version", file=name, version=data[0])
    return data


def _is_blorb(data: bytes) -> bool:
    return data.startswith(b"FORM") and data[8:12] == b"IFRS"


def _chunks(blorb: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 12
    for _ in range(MAX_CHUNKS):
        if at + 8 > len(blorb):
            return
        length = int.from_bytes(blorb[at + 4 : at + 8])
        yield blorb[at : at + 4], blorb[at + 8 : at + 8 + length]
        at += 8 + length + length % 2
