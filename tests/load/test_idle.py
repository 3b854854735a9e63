"""Idle campaigns leave memory."""

import asyncio
import gc
from collections import deque
from functools import partial
from types import CellType, FunctionType, MethodType

from bot.llm.chat import ModelError
from bot.store.records import Campaign, Turn
from bot.store.table import Table
from bot.table.commands import lobby
from bot.table.config import Config
from bot.table.departure import archive_lost_channel
from bot.text.card import Card
from tests.harness import Game
from tests.table.shorthand import RAT

CONTAINERS = (dict, list, tuple, set, frozenset, deque, partial, CellType, MethodType)


def held_by(parts):
    """Whatever the parts and their alarms keep alive, leaving out the fakes around it."""
    gc.collect()
    found, waiting = {}, [parts, *(alarm.callback for alarm in parts.clock.alarms if not alarm.cancelled)]
    while waiting:
        thing = waiting.pop()
        if id(thing) in found:
            continue
        found[id(thing)] = thing
        if isinstance(thing, FunctionType):
            waiting += thing.__closure__ or ()
        elif isinstance(thing, dict):
            waiting += [*thing, *thing.values()]
        elif isinstance(thing, CONTAINERS) or type(thing).__module__.startswith(("bot.", "weakref")):
            waiting += gc.get_referents(thing)
    return [*found.values()]


async def a_turn(game, name):
    await game.act(name, "knock")


async def a_round_that_runs_out(game, name):
    await game.join(f"{name}ette")
    await game.act(name, "knock")


async def a_fight(game, name):
    await game.act(name, "whistle", state_ops=[RAT])


async def a_failed_turn(game, name):
    game.model.replies.append(ModelError("auth"))
    await game.act(name, "knock")


async def an_ending(game, name):
    await game.do(name, lobby.end, (await game.table()).campaign.id)


async def a_channel_deleted_in_mid_turn(game, name):
    game.model.hold()
    await game.act(name, "knock")
    await game.call(archive_lost_channel, game.channel)
    await game.release()


PLAYS = (a_turn, a_round_that_runs_out, a_fight, a_failed_turn, an_ending, a_channel_deleted_in_mid_turn)


async def test_nothing_of_an_idle_table_stays_in_memory(tmp_path):
    async with Game(tmp_path / "game.sqlite3", config=Config(actions_per_minute=10)) as game:
        ids = set()
        for number, play in enumerate(PLAYS):
            game.channel, name = f"channel-{number}", f"Hero{number}"
            await game.open(name, seed=None)
            await play(game, name)
            ids |= {game.channel, game.visitor(name).user_id}
        assert ids.intersection(thing for thing in held_by(game.parts) if isinstance(thing, str))

        await game.wait(2 * 3600)
        game.channel = "another"
        await game.open("Rhen")  # counts of commands are thinned out by the next one
        await game.act("Rhen", "knock")

        held = held_by(game.parts)
        assert not ids.intersection(thing for thing in held if isinstance(thing, str))
        assert not [thing for thing in held if isinstance(thing, Table | Campaign | Turn | Card | asyncio.Task)]
