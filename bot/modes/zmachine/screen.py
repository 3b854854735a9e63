"""A story's two windows, as text. The lower scrolls; the upper holds a status line, a quotation or a menu."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

WIDTH, HEIGHT = 80, 25
STATUS_ROWS = 3  # of the upper window. Stories draw their boxed quotations below these
PIECES = re.compile(r"<(?!<)([^>]*)>|((?:[^<]|<<)+)")  # of the engine's stream: a command, or text


class StoryScreen:
    """Begin with the upper window's `rows` as the last move left them."""

    def __init__(self, rows: Sequence[str], on_top: bool = False) -> None:
        self._cells = [[*row.ljust(WIDTH)] for row in (*rows, *[""] * (HEIGHT - len(rows)))]
        self._split, self._on_top, self._row, self._column = len(rows), on_top, 0, 0
        self._lower: list[str] = []
        self._painted = False  # below the status line

    def draw(self, stream: str) -> None:
        for piece in PIECES.finditer(stream):
            if piece[1]:
                self._obey(*piece[1].split())
            elif self._on_top:
                self._paint(piece[2].replace("<<", "<"))
            else:
                self._lower.append(piece[2].replace("<<", "<"))

    @property
    def rows(self) -> list[str]:
        return self._drawn()[: self._split]

    def status(self) -> list[str]:
        """The status line's parts, from the left."""
        return [part for row in self.rows[:STATUS_ROWS] for part in re.split(" {2,}", row.strip()) if part]

    def text(self, whole: bool) -> str:
        """The lower window, under anything new in the upper one or, if `whole`, under all of that."""
        upper = self._drawn()[0 if whole else STATUS_ROWS :] if self._painted else []
        lower = re.sub(r" +$", "", _printable("".join(self._lower)), flags=re.MULTILINE)
        return re.sub(r"\n{3,}", "\n\n", textwrap.dedent("\n".join(upper)) + "\n\n" + lower).strip("\n")

    def _drawn(self) -> list[str]:
        return [_printable("".join(row)).rstrip() for row in self._cells]

    def _obey(self, name: str, *details: str) -> None:
        if name in ("top", "bottom"):
            self._on_top = name == "top"
        elif name == "split":
            self._split = int(details[0])
        elif name == "at" and (details[2:] == ("top",) or (self._on_top and not details[2:])):
            self._row, self._column = int(details[0]) - 1, int(details[1]) - 1
        elif name == "clear" and details[0] != "bottom":
            self._cells = [[" "] * WIDTH for _ in range(HEIGHT)]
        elif name == "clear-line" and self._row < HEIGHT:
            self._cells[self._row][self._column :] = " " * (WIDTH - self._column)

    def _paint(self, text: str) -> None:
        for letter in text:
            if letter == "\n" or self._column >= WIDTH:
                self._row, self._column = self._row + 1, 0
            if letter != "\n" and self._row < HEIGHT:
                self._cells[self._row][self._column] = letter
                self._column += 1
                self._painted |= self._row >= STATUS_ROWS


def _printable(text: str) -> str:
    """A story can print any character, such as one that drives a terminal."""
    return "".join(letter for letter in text if letter == "\n" or not unicodedata.category(letter).startswith("C"))
