"""One player at a terminal: each line is an action, a button's number, or a /command."""

import getpass
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from bot.game.changes import Correct, Forget, Subject
from bot.game.refusal import RefusalError
from bot.store.records import Options, new_id
from bot.table.cards.sheets import help_card
from bot.table.commands import asides, book, buttons, heroes, history, lobby, play, safety_card
from bot.table.core import Engine
from bot.table.seats import Visitor
from bot.terminal.screen import Screen
from bot.text.card import Card, block, notice
from bot.text.catalogue import words_for

Command = Callable[[Engine, Visitor, str], Awaitable[Card | None]]
NO_BARD = Options(bard="off")  # nothing runs while the prompt waits, so a chapter would hold up play
MAX_DIGITS = 3
RECEIPTS = ("choose", "onward", "move", "retry")


def _listed(text: str, count: int) -> list[str]:
    """Comma-separated arguments, padded with blanks."""
    return [*(part.strip() for part in text.split(",", count - 1)), *[""] * count][:count]


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= MAX_DIGITS else None


async def _help(engine: Engine, visitor: Visitor, text: str) -> Card:
    card = help_card(words_for())
    return card.but(blocks=(*card.blocks, block(words_for()("terminal.help"))))


async def _gm(engine: Engine, visitor: Visitor, text: str) -> None:
    """The public notice is answer enough."""
    verb, _, rest = text.partition(" ")
    what, value, name = _listed(rest, 3)
    if verb == "forget":
        await history.correct(engine, visitor, Forget(phrase=rest))
    elif verb == "edit":
        await history.edit_narration(engine, visitor, rest)
    elif verb == "set" and what in get_args(Subject):
        await history.correct(engine, visitor, Correct.model_validate({"subject": what, "value": value, "name": name}))
    else:
        raise RefusalError("terminal_gm", options=", ".join(get_args(Subject)))


async def _reset(engine: Engine, visitor: Visitor, text: str) -> Card:
    mode, world = _listed(text, 2)
    if mode not in get_args(lobby.ResetMode):
        raise RefusalError("one_of", options=", ".join(get_args(lobby.ResetMode)))
    return await lobby.ask_to_reset(engine, visitor, "fresh" if mode == "fresh" else "continue", world)


async def _pin(engine: Engine, visitor: Visitor, text: str) -> Card:
    number = _number(text)
    return await history.pin(engine, visitor, text if number is None else "", number)


COMMANDS: dict[str, Command] = {
    "act": play.act,
    "say": play.say,
    "ooc": asides.ask,
    "x": lambda engine, visitor, text: safety_card.safety_card(engine, visitor),
    "join": lambda engine, visitor, text: heroes.join(engine, visitor, heroes.Details(*_listed(text, 5))),
    "sheet": lambda engine, visitor, text: heroes.sheet(engine, visitor),
    "party": lambda engine, visitor, text: heroes.party(engine, visitor),
    "journal": lambda engine, visitor, text: heroes.journal(engine, visitor),
    "recap": lambda engine, visitor, text: book.recap(engine, visitor),
    "use": lambda engine, visitor, text: heroes.use(engine, visitor, *_listed(text, 2)),
    "equip": heroes.equip,
    "rest": lambda engine, visitor, text: heroes.rest(engine, visitor),
    "regenerate": lambda engine, visitor, text: history.regenerate(engine, visitor),
    "fix": history.regenerate,
    "undo": lambda engine, visitor, text: history.ask_to_undo(engine, visitor),
    "pin": _pin,
    "gm": _gm,
    "start": lambda engine, visitor, text: lobby.start(engine, visitor, text, options=NO_BARD),
    "end": lambda engine, visitor, text: lobby.ask_to_end(engine, visitor),
    "reset-scenario": _reset,
    "help": _help,
}


def local_player() -> Visitor:
    name = "Traveller"
    with suppress(OSError, KeyError):
        name = getpass.getuser().capitalize()
    return Visitor("player", name, "terminal", "terminal", new_id(), manages_server=True)


class Session:
    def __init__(self, engine: Engine, screen: Screen, player: Visitor) -> None:
        self._engine, self._screen, self._player = engine, screen, player

    async def enter(self, line: str) -> None:
        """Do what a line asks, and return when the game is ready for the next."""
        visitor, line = replace(self._player, request_id=new_id()), line.strip()
        try:
            card = await self._do(visitor, line) if line else None
        except RefusalError as refusal:
            card = notice(words_for().refusal(refusal))
        if card:
            self._screen.print(card)
        await self.settle()

    async def settle(self) -> None:
        await self._engine.tasks.idle()

    async def _do(self, visitor: Visitor, line: str) -> Card | None:
        """Returns what is worth printing: a lone player's receipt is not, since the scene follows at once."""
        offered, number = self._screen.buttons, _number(line)
        if number is not None and not 1 <= number <= len(offered):
            raise RefusalError("terminal_number")
        self._screen.back_to_scene()
        if number is not None:
            button = offered[number - 1]
            card = await buttons.press(self._engine, visitor, button.verb, button.ref, button.arg)
            return card if card.rows or button.verb not in RECEIPTS else None
        if not line.startswith("/"):
            card = await play.act(self._engine, visitor, line)
            return card if play.OUT_OF_CHARACTER.match(line) else None
        name, _, text = line[1:].partition(" ")
        if name.lower() not in COMMANDS:
            raise RefusalError("terminal_command", options=", ".join(f"/{known}" for known in (*COMMANDS, "quit")))
        return await COMMANDS[name.lower()](self._engine, visitor, text.strip())
