"""The terminal as a display."""

import shutil
import textwrap
import unicodedata
from contextlib import suppress
from typing import TextIO

from bot.delivery.display import Page
from bot.game.names import one_line
from bot.text.card import DIRECTION_CONTROLS, Button, Card, Line
from bot.text.catalogue import languages, words_for

MAX_WIDTH = 100
MAX_STATUS = 1000
WIPE = "\r\x1b[K"
# Anything can be typed, a lone player never passes, and rounds scroll back.
UNNUMBERED = ("hero", "level", "write", "pass", "rounds")


class Screen:
    """Prints each card once it is final. A narration in progress is one line, rewritten in place."""

    preview_seconds = 0.2
    calls_a_second = 0

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._width = min(MAX_WIDTH, shutil.get_terminal_size().columns)
        self._shown: dict[str, object] = {}
        self._public: list[Button] = []
        self.buttons: list[Button] = []  # what the numbers stand for now

    def parts(self, card: Card) -> int:
        return 1

    async def send(self, page: Page, nonce: str) -> str:
        await self.edit(page, nonce)
        return nonce

    async def edit(self, page: Page, message_id: str) -> None:
        with suppress(BrokenPipeError):  # the reader has left, as `head` does, and the prompt will end the game
            self._show(page.card, message_id)

    def _show(self, card: Card, message_id: str) -> None:
        set_aside = message_id in self._shown and card.tone == "faded" and bool(card.status or not card.rows)
        # A round's telling comes while the player types, so it waits to be printed with the next round.
        shown = card.title if card.tone == "fight" else (card.title, card.blocks)
        if card.draft:
            self._tick(card)
        elif self._shown.get(message_id) != shown and not set_aside:
            self._shown[message_id] = shown
            self.print(card)
            if card.rows or card.tone in ("story", "fight"):
                self._public = self.buttons

    async def attach(self, channel_id: str, message_id: str, picture: bytes | None, about: str) -> None:
        """A terminal shows no pictures."""

    async def delete(self, channel_id: str, message_id: str) -> None:
        self._shown.pop(message_id, None)

    async def find(self, page: Page) -> str | None:
        return None

    def back_to_scene(self) -> None:
        """Have the numbers stand for the scene's buttons again, after a question of the game's."""
        self.buttons = self._public

    def print(self, card: Card) -> None:
        footer = card.footer
        for language in languages():  # nobody else can join
            footer = footer.removesuffix(f" · {words_for(language.code)('scene.how_to_join')}")
        heading = " · ".join(filter(None, (card.title, footer if card.title else "")))
        paragraphs = [f"── {one_line(heading, self._width)} ──" if heading else ""]
        for part in (part for part in card.blocks if part.lines):
            paragraphs.append("\n".join(filter(None, (part.heading, *map(self._wrapped, part.lines)))))
        paragraphs.append(one_line(card.status, MAX_STATUS))
        if card.typed:
            self.buttons = []
        elif offered := [button for row in card.rows for button in row if button.verb not in UNNUMBERED]:
            self.buttons = offered
            paragraphs.append("\n".join(f"  {n}. {button.label}" for n, button in enumerate(offered, 1)))
        wipe = WIPE if self._out.isatty() else ""
        text = DIRECTION_CONTROLS.sub("", "\n\n".join(filter(None, paragraphs)))
        print(wipe + text, end="\n\n", file=self._out, flush=True)

    def _wrapped(self, line: Line) -> str:
        """`one_line` also drops control characters, with which a model could drive the terminal."""
        if line.style == "code":  # a classic game's own text, whose rows keep their indents
            rows = line.text.rstrip().split("\n")
            return "\n".join(textwrap.fill(row, self._width, break_on_hyphens=False) for row in rows)
        indent = "  " if line.style in ("quote", "aside") else ""
        rows = [one_line(row, len(row) + 1) for row in f"{line.label} {line.text}".splitlines()]
        return "\n".join(
            textwrap.fill(
                row, self._fitting(row), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
            )
            for row in rows
        )

    def _fitting(self, text: str) -> int:
        """How many of its characters fit on a line. Chinese ones take two columns."""
        wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
        return self._width // 2 if wide > len(text) // 4 else self._width

    def _tick(self, card: Card) -> None:
        if self._out.isatty():
            prose = [
                line.text for part in card.blocks for line in part.lines if not line.label and line.style == "plain"
            ]
            whole = prose[0] if prose else card.status
            text = one_line(DIRECTION_CONTROLS.sub("", whole), len(whole) + 1)
            print(WIPE + text[-(self._fitting(text) - 4) :], end="", file=self._out, flush=True)
