"""One player at a terminal: each line is an action, a button's number, or a /command."""

import getpass
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from bot.game.changes import Correct, Forget, Subject
from bot.game.refusal import RefusalError
from bot.modes.lookup import classic_mode
from bot.modes.zmachine.mode import KEYS, waits_for_key
from bot.store.records import Options, new_id
from bot.store.table import Table
from bot.table.commands import (
    book,
    buttons,
    heroes,
    history,
    hosting,
    levels,
    lobby,
    mapping,
    ooc,
    options,
    play,
    rolling,
    safety_card,
    typed,
    whispers,
)
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.terminal.screen import Screen
from bot.text.card import Card, block, notice
from bot.text.catalogue import Words, words_for

Command = Callable[[Parts, Visitor, str], Awaitable[Card | None]]
NO_BARD = Options(bard="off")  # the prompt waits for all that a turn starts, so a chapter would hold up play
MAX_DIGITS = 3
IN_CLASSIC = ("act", "roll", "undo", "end", "table", "start", "reset-scenario", "help")  # the rest need a story
RECEIPTS = ("choose", "onward", "move", "retry", "meant")


def _listed(text: str, count: int) -> list[str]:
    """Comma-separated arguments, padded with blanks."""
    return [*(part.strip() for part in re.split("[,，]", text, maxsplit=count - 1)), *[""] * count][:count]


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= MAX_DIGITS else None


async def _words(p: Parts, visitor: Visitor) -> Words:
    table = await p.store.tables.latest(visitor.channel_id)
    return table.words if table else words_for()


def _working(table: Table | None) -> list[str]:
    """The commands that are of use in this game."""
    return [*(name for name in COMMANDS if name in IN_CLASSIC or not (table and table.classic)), "quit"]


async def _help(p: Parts, visitor: Visitor, text: str) -> Card:
    table, words = await p.store.tables.live(visitor.channel_id), await _words(p, visitor)
    lines = (words(f"terminal.command.{name}") for name in _working(table))
    listed = block(*lines, heading=words("terminal.commands"))
    how = block(words("terminal.how_classic" if table and table.classic else "terminal.how"))
    return Card(title=words("help.title"), blocks=(how, listed))


async def _start(p: Parts, visitor: Visitor, text: str) -> Card:
    """In the language of the story before."""
    last = await p.store.tables.latest(visitor.channel_id)
    language = last.campaign.language if last else ""
    return await lobby.start(
        p.store, p.editor, p.runner, p.limits, p.library, visitor, text, language=language, options=NO_BARD
    )


async def _table(p: Parts, visitor: Visitor, text: str) -> None:
    """The public notice is answer enough."""
    if text.lower() != "resume":
        raise RefusalError("one_of", options="resume")
    await hosting.resume(p.store, p.editor, p.runner, visitor)


async def _settings(p: Parts, visitor: Visitor, text: str) -> None:
    """The public notice is answer enough."""
    wish = text.lower().replace(",", " ").split()
    if wish not in (["death", "on"], ["death", "off"]):
        raise RefusalError("one_of", options="death on, death off")
    await options.settings(p.store, p.runner, p.config, visitor, {"death": wish[1] == "on"})


async def _gm(p: Parts, visitor: Visitor, text: str) -> None:
    """The public notice is answer enough."""
    verb, _, rest = text.partition(" ")
    what, value, name = _listed(rest, 3)
    if verb == "forget":
        await history.correct(p.runner, visitor, Forget(phrase=rest))
    elif verb == "edit":
        await history.edit_narration(p.store, p.runner, visitor, rest)
    elif verb == "set" and what in get_args(Subject):
        await history.correct(
            p.runner, visitor, Correct.model_validate({"subject": what, "value": value, "name": name})
        )
    else:
        raise RefusalError("terminal_gm", options=", ".join(get_args(Subject)))


async def _reset(p: Parts, visitor: Visitor, text: str) -> Card:
    mode, world = _listed(text, 2)
    if mode not in get_args(lobby.ResetMode):
        raise RefusalError("one_of", options=", ".join(get_args(lobby.ResetMode)))
    return await lobby.ask_to_reset(p.store, p.library, visitor, "fresh" if mode == "fresh" else "continue", world)


async def _whisper(p: Parts, visitor: Visitor, text: str) -> Card | None:
    reply = await whispers.whisper(p.store, p.runner, p.models, p.limits, visitor, text)
    return None if reply.receipt else reply


async def _accuse(p: Parts, visitor: Visitor, text: str) -> None:
    """The scene follows at once."""
    await play.accuse(p.store, p.runner, p.limits, visitor, text)


async def _roll(p: Parts, visitor: Visitor, text: str) -> None:
    """The public notice is answer enough."""
    await rolling.roll(p.editor, p.limits, visitor, text)


async def _pin(p: Parts, visitor: Visitor, text: str) -> Card:
    number = _number(text)
    return await history.pin(p.editor, visitor, text if number is None else "", number)


# Each has a line under terminal.command in the catalogues, for /help.
COMMANDS: dict[str, Command] = {
    "act": lambda p, visitor, text: typed.act(p.store, p.runner, p.models, p.limits, visitor, text),
    "whisper": _whisper,
    "accuse": _accuse,
    "say": lambda p, visitor, text: play.say(p.store, p.runner, visitor, text),
    "ooc": lambda p, visitor, text: ooc.ask(p.store, p.models, p.limits, visitor, text),
    "x": lambda p, visitor, text: safety_card.safety_card(p.store, p.runner, p.limits, p.art, visitor),
    "join": lambda p, visitor, text: heroes.join(
        p.store, p.runner, p.limits, visitor, heroes.Details(*_listed(text, 5))
    ),
    "retire": lambda p, visitor, text: heroes.join(
        p.store, p.runner, p.limits, visitor, heroes.Details(*_listed(text, 5)), anew=True
    ),
    "level": lambda p, visitor, text: levels.level(p.store, visitor),
    "sheet": lambda p, visitor, text: heroes.sheet(p.store, visitor),
    "party": lambda p, visitor, text: heroes.party(p.store, visitor),
    "journal": lambda p, visitor, text: heroes.journal(p.store, visitor),
    "map": lambda p, visitor, text: mapping.legend(p.store, visitor),
    "roll": _roll,
    "recap": lambda p, visitor, text: book.recap(p.store, visitor),
    "use": lambda p, visitor, text: heroes.use(p.store, p.runner, p.limits, visitor, *_listed(text, 2)),
    "equip": lambda p, visitor, text: heroes.equip(p.runner, p.limits, visitor, text),
    "rest": lambda p, visitor, text: heroes.rest(p.runner, p.limits, visitor),
    "regenerate": lambda p, visitor, text: history.regenerate(p.runner, p.models, p.limits, visitor),
    "fix": lambda p, visitor, text: history.regenerate(p.runner, p.models, p.limits, visitor, text),
    "undo": lambda p, visitor, text: history.ask_to_undo(p.store, visitor),
    "pin": _pin,
    "gm": _gm,
    "settings": _settings,
    "end": lambda p, visitor, text: lobby.ask_to_end(p.store, visitor),
    "table": _table,
    "start": _start,
    "reset-scenario": _reset,
    "help": _help,
}


def local_player() -> Visitor:
    name = "Traveller"
    with suppress(OSError, KeyError):
        name = getpass.getuser().capitalize()
    return Visitor("player", name, "terminal", "terminal", new_id(), manages_server=True)


class Session:
    def __init__(self, parts: Parts, screen: Screen, player: Visitor) -> None:
        self._parts, self._screen, self._player = parts, screen, player
        self._private: list[Card] = []  # printed after the scene that they belong to

    async def enter(self, line: str) -> None:
        """Do what a line asks, and return when the game is ready for the next."""
        visitor, line = replace(self._player, request_id=new_id()), line.strip()
        self._parts.private_replies.note(visitor.channel_id, visitor.user_id, self._keep)
        try:
            card = await self._do(visitor, line or await self._bare_key())
        except RefusalError as refusal:
            card = notice((await _words(self._parts, visitor)).refusal(refusal))
        if card:
            self._screen.print(card)
        await self.settle()

    async def settle(self) -> None:
        await self._parts.tasks.idle()
        while self._private:
            self._screen.print(self._private.pop(0))

    async def _keep(self, card: Card) -> bool:
        self._private.append(card)
        return True

    async def _table(self) -> Table | None:
        return await self._parts.store.tables.live(self._player.channel_id)

    async def _bare_key(self) -> str:
        """What an empty line stands for: the Enter key, if a story waits for one."""
        table = await self._table()
        return KEYS[0] if table and waits_for_key(table) else ""

    async def _do(self, visitor: Visitor, line: str) -> Card | None:
        """Returns what is worth printing: a lone player's receipt is not, since the scene follows at once."""
        if not line:
            return None
        table, offered = await self._table(), self._screen.buttons
        mode = classic_mode(table) if table else None
        number = None if mode and mode.reads_numbers and not offered else _number(line)
        if number is not None and not 1 <= number <= len(offered):
            raise RefusalError("terminal_number")
        self._screen.back_to_scene()
        if number is not None:
            button = offered[number - 1]
            card = await buttons.press(self._parts, visitor, button.verb, button.ref, button.arg)
            return card if (card.rows and not card.receipt) or button.verb not in RECEIPTS else None
        if not line.startswith("/"):
            reply = await COMMANDS["act"](self._parts, visitor, line)
            return reply if reply and not reply.receipt else None
        name, _, text = line[1:].partition(" ")
        if name.lower() not in COMMANDS:
            raise RefusalError("terminal_command", options=", ".join(f"/{known}" for known in _working(table)))
        return await COMMANDS[name.lower()](self._parts, visitor, text.strip())
