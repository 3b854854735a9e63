"""Taking the text out of a PNG or a zip. All of it happens in memory, and no name in a file is used as a path."""

import base64
import binascii
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator

from bot.worldfiles.reader import MAX_BYTES, WorldError, check_size

PNG = b"\x89PNG\r\n\x1a\n"
ZIP = b"PK\x03\x04"
JPEG = b"\xff\xd8\xff"
PICTURES = (JPEG, b"GIF8", b"RIFF")
KEYWORDS = (b"ccv3", b"chara", b"naidata")  # best first
CARD = "card.json"
NO_CARD = (
    "This picture holds no character card. Editing or converting a picture drops it: "
    "download the original again, or export the card as JSON."
)


def unwrapped(data: bytes) -> tuple[bytes, str]:
    """The text inside a file, and what it came in: "PNG", "CHARX", "zip" or nothing."""
    if data.startswith(PNG):
        return _from_png(data), "PNG"
    if data.startswith(ZIP) or (data.startswith(JPEG) and zipfile.is_zipfile(io.BytesIO(data))):
        try:
            return _from_zip(data)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError) as error:
            raise WorldError("The zip is damaged or has a password. Export or download it again.") from error
    if data.startswith(PICTURES):
        raise WorldError(NO_CARD)
    return data, ""


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = len(PNG)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            yield kind, data[at + 8 : at + 8 + length]
        at += length + 12


def _from_png(data: bytes) -> bytes:
    texts = {}
    for kind, body in _chunks(data):
        keyword, _, rest = body.partition(b"\0")
        texts[keyword.lower()] = kind, rest
    found = next((texts[keyword] for keyword in KEYWORDS if keyword in texts), None)
    if found is None:
        raise WorldError(NO_CARD)
    try:
        text = _text_of(*found)
        return text if text.lstrip().startswith(b"{") else base64.b64decode(text + b"==")
    except (zlib.error, binascii.Error) as error:
        raise WorldError("The card in this picture is damaged. Export or download it again.") from error


def _text_of(kind: bytes, rest: bytes) -> bytes:
    if kind == b"tEXt":
        return rest
    # zTXt has a method's byte. iTXt has a flag, a method, a language and a translated keyword.
    text = rest[1:] if kind == b"zTXt" else rest[2:].split(b"\0", 2)[-1]
    if kind == b"zTXt" or rest[:1] == b"\1":
        text = zlib.decompressobj().decompress(text, MAX_BYTES + 1)
        check_size(len(text), "Unpacked, the card")
    return text


def _from_zip(data: bytes) -> tuple[bytes, str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        check_size(sum(member.file_size for member in members), "Unpacked, the zip")
        members = [member for member in members if not member.filename.startswith("__MACOSX/")]
        cards = [member for member in members if member.filename.lower().rpartition("/")[2] == CARD]
        if not cards and len(members) != 1:
            raise WorldError(f"The zip has no {CARD}. Send a CHARX card, or the one file that you want to import.")
        chosen = min(cards or members, key=lambda member: len(member.filename))
        # Only these can be unpacked a little at a time, whatever size the zip claims.
        if chosen.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise WorldError("The zip uses an unusual compression. Unpack it, and send the file inside.")
        with archive.open(chosen) as file:
            return file.read(MAX_BYTES), "CHARX" if cards else "zip"
