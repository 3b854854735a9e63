"""The lore in a turn's prompt. What the players named has first claim on the room, and then on any that is spare."""

from collections.abc import Iterable

from bot.asking.prompt import Section, headed, within
from bot.asking.prompts import phrase
from bot.text.tokens import estimate_tokens
from bot.turn.brief import Brief
from bot.worldfiles.lore import triggers


class Background:
    """`share` is the usual room, and `most` what the entries that were named may take if they need it.

    Before the first action, it is the world's opening that names them.
    """

    def __init__(self, brief: Brief, constant: Iterable[str], share: int, most: int) -> None:
        world, opening = brief.world, brief.story.phase == "opening"
        self._named = triggers.called_up(world, f"{world.opening}\n{world.premise}" if opening else brief.spoken)
        self._lines: list[str] = []
        self._add(self._named.leading, max(share, most))
        last = brief.history[-1].scene.narration if brief.history else ""
        self._add([*self._named.further, *triggers.triggered(world, last)], share - self._tokens)
        given = " ".join(" ".join([*constant, *self._lines]).split())
        recalled = (hit.text for hit in brief.recalled if hit.kind == "lore" and hit.text not in given)
        self._add(recalled, share - self._tokens)

    @property
    def section(self) -> Section:
        return Section("lore", headed(phrase("table.lore"), self._lines), optional=True)

    def widen(self, spare: int) -> None:
        """Add more of the entries that were named."""
        self._add([*self._named.leading, *self._named.further], spare)

    @property
    def _tokens(self) -> int:
        return sum(estimate_tokens(line) + 1 for line in self._lines)

    def _add(self, lines: Iterable[str], tokens: int) -> None:
        self._lines += within((line for line in dict.fromkeys(lines) if line not in self._lines), tokens)
