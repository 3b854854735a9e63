"""What each button does. Authority and staleness are checked when it is pressed."""

from typing import assert_never

from bot.game.refusal import RefusalError
from bot.table.commands import fighting, heroes, history, lobby, play
from bot.table.core import Engine
from bot.table.seats import Visitor
from bot.text.card import Card, Verb


async def press(engine: Engine, visitor: Visitor, verb: Verb, ref: str, arg: str) -> Card:
    match verb:
        case "choose":
            return await play.choose(engine, visitor, ref, int(arg))
        case "onward":
            return await play.choose(engine, visitor, ref, None)
        case "pass":
            return await play.pass_round(engine, visitor, ref)
        case "move":
            return await fighting.press(engine, visitor, ref, arg)
        case "retry":
            return await play.retry(engine, visitor, ref)
        case "flip":
            return await history.flip(engine, visitor, ref, arg)
        case "undo":
            return await history.undo(engine, visitor, ref)
        case "halt":
            return await history.halt(engine, visitor, ref)
        case "end":
            return await lobby.end(engine, visitor, ref)
        case "reset":
            mode, _, world = arg.partition(":")
            return await lobby.reset(engine, visitor, ref, "continue" if mode == "continue" else "fresh", world)
        case "journal":
            return await heroes.journal(engine, visitor, int(arg.partition(":")[0]), ref)
        case "write":  # it opens a form, which is the display's business
            raise RefusalError("blank")
        case _:
            assert_never(verb)
