"""The fonts that a map is lettered in: this system's, and then Pillow's own, which has only plain Latin letters."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from PIL import ImageFont

# Pillow looks for each in the system's font folders. Linux's come first, then those of Windows and macOS.
SYSTEM_FONTS = (
    "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc",
    "arial.ttf", "msyh.ttc", "malgun.ttf",
    "Arial.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc",
)  # fmt: skip
PILLOWS_OWN = ""
PROBE_SIZE = 24


@cache
def _path_of(name: str) -> str | None:
    with suppress(OSError):
        return str(ImageFont.truetype(name).path)
    return None


class Fonts:
    """For one picture. A font goes by its path."""

    def __init__(self, names: Sequence[str]) -> None:
        self._paths = [*filter(None, map(_path_of, names)), PILLOWS_OWN]
        self._loaded: dict[tuple[str, int], ImageFont.FreeTypeFont] = {}
        self._known: dict[tuple[str, str], bool] = {}

    def legible(self, text: str) -> str:
        """Without the symbols and accents that its font lacks. Nothing, if that lacks a letter."""
        text = unicodedata.normalize("NFC", text)
        path = self._best_for(text)

        def drawable(letter: str) -> str:
            forms = (letter, unicodedata.normalize("NFKD", letter)[0])
            return next((form for form in forms if self._has(path, form)), "")

        letters = [(letter, drawable(letter)) for letter in text]
        if any(letter.isalpha() and not drawn for letter, drawn in letters):
            return ""
        return " ".join("".join(drawn for _, drawn in letters).split())

    def for_text(self, text: str, size: int) -> ImageFont.FreeTypeFont:
        return self._font(self._best_for(text), size)

    def _best_for(self, text: str) -> str:
        """The first of those that have the most of its letters."""
        return max(self._paths, key=lambda path: sum(self._has(path, each) for each in text if each.isalpha()))

    def _has(self, path: str, letter: str) -> bool:
        """Pillow may set right-to-left letters backwards, so they count as missing."""
        if (path, letter) not in self._known:
            font = self._font(path, PROBE_SIZE)
            is_drawn = letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask("\U0010fffd"))
            self._known[path, letter] = is_drawn and unicodedata.bidirectional(letter) not in ("R", "AL")
        return self._known[path, letter]

    def _font(self, path: str, size: int) -> ImageFont.FreeTypeFont:
        if (path, size) not in self._loaded:
            font = ImageFont.truetype(path, size) if path else ImageFont.load_default(size)
            assert isinstance(font, ImageFont.FreeTypeFont)
            self._loaded[path, size] = font
        return self._loaded[path, size]
