"""Recalled passages as sections of a prompt."""

from collections.abc import Container, Iterable
from itertools import groupby

from bot.asking.prompt import Section
from bot.asking.prompts import phrase
from bot.game.corrections import mentions
from bot.game.state import State
from bot.memory.recall.search import Recalled
from bot.text.tokens import estimate_tokens

LABEL_TOKENS = 4  # for a passage's turn number


def _line(hit: Recalled, dead: Iterable[str]) -> str:
    line = phrase(f"table.memory.{hit.kind}", text=hit.text)
    names = [name for name in dead if name in line and mentions(line, name) and f"{name} is dead" not in line]
    return f"{line} {phrase('table.memory.dead', names=', '.join(names))}" if names else line


def _cost(line: str) -> int:
    return estimate_tokens(line) + LABEL_TOKENS


def _is_new(hit: Recalled, shown: Container[int], known: str) -> bool:
    if hit.kind == "fact":  # the state lists a person's facts without the name before each
        return hit.text.split(": ", 1)[-1] not in known
    return hit.kind != "lore" and hit.turn not in shown and hit.text not in known


def sections_of(
    hits: Iterable[Recalled], state: State, tokens: int, shown: Container[int], known: str
) -> tuple[Section, ...]:
    """A heading, and a section for each turn, oldest first. The first of the hits are the ones to get room."""
    heading, dead = phrase("table.memory.heading"), [npc.name for npc in state.npcs if not npc.alive]
    tokens -= estimate_tokens(heading) + 1
    kept: list[tuple[int, int, str]] = []
    for hit in (hit for hit in hits if _is_new(hit, shown, known)):
        line = _line(hit, dead)
        held = [each for each in kept if each[2] in line]  # a clue is indexed whole, and by the sentence as it is told
        cost = _cost(line) - sum(_cost(old) for *_, old in held)
        if cost <= tokens and not any(line in old for *_, old in kept):
            kept = [*(each for each in kept if each not in held), (hit.turn or 0, hit.order, line)]
            tokens -= cost
    turns = ((turn, " ".join(line for *_, line in lines)) for turn, lines in groupby(sorted(kept), lambda k: k[0]))
    sections = [Section("recalled", phrase("table.memory.turn", turn=n, text=text), n, True) for n, text in turns]
    return (Section("memories", heading, optional=True), *sections) if sections else ()
