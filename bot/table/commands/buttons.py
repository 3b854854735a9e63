"""What each button does. Authority and staleness are checked when it is pressed."""

from typing import assert_never

from bot.game.refusal import RefusalError
from bot.table.commands import fighting, heroes, history, levels, lobby, play, rejoining, whispers
from bot.table.seats import Visitor
from bot.table.wiring import Parts
from bot.text.card import Card, Verb


async def press(parts: Parts, visitor: Visitor, verb: Verb, ref: str, arg: str) -> Card:  # noqa: C901  (one case a verb)
    store, runner, limits, art = parts.store, parts.runner, parts.limits, parts.art
    match verb:
        case "choose":
            return await play.choose(store, runner, limits, visitor, ref, int(arg))
        case "onward":
            return await play.choose(store, runner, limits, visitor, ref, None)
        case "meant":
            return await play.choose_reading(runner, visitor, ref, int(arg))
        case "pass":
            return await play.pass_round(store, runner, limits, visitor, ref)
        case "move":
            return await fighting.press(store, runner, visitor, ref, arg)
        case "rounds":
            return await fighting.all_rounds(store, visitor, ref, int(arg))
        case "rejoin":
            return await rejoining.rejoin(runner, limits, visitor, ref, arg)
        case "retry":
            return await play.retry(runner, limits, visitor, ref)
        case "flip":
            return await history.flip(store, runner, art, visitor, ref, arg)
        case "undo":
            return await history.undo(store, runner, art, visitor, ref)
        case "halt":
            return await history.halt(runner, visitor, ref)
        case "end":
            return await lobby.end(runner, visitor, ref)
        case "reset":
            word, _, world = arg.partition(":")
            mode: lobby.ResetMode = "continue" if word == "continue" else "fresh"
            return await lobby.reset(store, parts.editor, runner, parts.library, visitor, ref, mode, world)
        case "sequel":
            return await lobby.play_on(store, parts.editor, runner, parts.models, limits, visitor, ref)
        case "journal":
            return await heroes.journal(store, visitor, int(arg.partition(":")[0]), ref)
        case "unseal":
            return await whispers.unseal(store, visitor, int(arg), ref)
        case "level":
            return await levels.level(store, visitor)
        case "boon":
            return await levels.choose(runner, visitor, ref, arg)
        case "write" | "hero":  # it opens a form, which is the display's business
            raise RefusalError("blank")
        case _:
            assert_never(verb)
