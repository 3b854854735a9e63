"""A large world is indexed in steps, which let other tables play and which a crash only interrupts."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.game.world import Lore, World
from bot.store import StoreError
from bot.store.memory.indexing import LORE_A_STEP
from bot.store.packing import pack
from bot.store.worlds import pack_world, unpack_world
from bot.table.commands import lobby
from tests.exports.reading import inspect

ENTRIES = 4 * LORE_A_STEP + 7
FAULT = f"""
    CREATE TRIGGER fault BEFORE INSERT ON passage WHEN new.text LIKE '%moss{ENTRIES // 2}x%'
    BEGIN SELECT raise(ABORT, 'cut off'); END
"""


def large(name):
    lore = (Lore(keys=(f"key{n}x",), text=f"In {name}, moss{n}x feeds on fern{n}x.") for n in range(ENTRIES))
    return World(name=name, premise="A land with much to know.", lore=tuple(lore))


MOOR, FEN = large("Moor"), large("Fen")


def sql(game, statement):
    with closing(sqlite3.connect(game.path)) as db, db:
        return db.execute(statement).fetchall()


def indexed(game, world):
    return [text for (text,) in sql(game, f"SELECT text FROM passage WHERE text LIKE 'In {world.name},%' ORDER BY id")]


def texts(world):
    return [entry.text for entry in world.lore]


@pytest.fixture(autouse=True)
async def worlds(game):
    for world in (MOOR, FEN):
        await game.store.worlds.put("1", world.name.lower(), world)


async def cut_off_start(game):
    sql(game, FAULT)
    with pytest.raises((StoreError, sqlite3.IntegrityError), match="cut off"):
        await game.open(world="moor")
    sql(game, "DROP TRIGGER fault")
    assert 0 < len(indexed(game, MOOR)) < ENTRIES
    assert not sql(game, "SELECT 1 FROM campaign")


@pytest.mark.parametrize("n", [0, ENTRIES // 2, ENTRIES - 1])
@pytest.mark.parametrize("cut_off", [False, True])
async def test_the_first_action_recalls_lore_from_anywhere_in_the_world(game, n, cut_off):
    if cut_off:
        await cut_off_start(game)
    await game.open(world="moor")

    await game.act("Rhen", f"ask about moss{n}x and fern{n}x")

    assert MOOR.lore[n].text in game.model.last_prompt
    assert indexed(game, MOOR) == texts(MOOR)


async def test_indexing_that_was_cut_off_is_finished_though_nobody_starts_that_world_again(game):
    await cut_off_start(game)

    await game.restart()

    assert indexed(game, MOOR) == texts(MOOR)
    assert not sql(game, "SELECT 1 FROM lore_backlog")


async def test_tables_that_start_at_once_index_each_world_once_and_in_order(game):
    visitors = {replace(game.visitor("Rhen"), channel_id=str(n)): name for n, name in enumerate(["moor", "fen"] * 2)}

    await asyncio.gather(*(game.call(lobby.start, visitor, name) for visitor, name in visitors.items()))

    assert (indexed(game, MOOR), indexed(game, FEN)) == (texts(MOOR), texts(FEN))


async def test_a_world_is_whole_after_a_restart_and_inspect_finds_its_last_entry(game):
    await game.open(world="moor")
    before = (await game.table()).world

    await game.restart()

    assert (await game.table()).world == before
    assert "the world's own text" in await inspect(game, word=f"fern{ENTRIES - 1}x")


@pytest.mark.parametrize("world", [MOOR, World(name='}"雪', premise='"lore":[]}')])
def test_a_world_unpacks_as_it_was_packed_now_or_by_an_earlier_release(world):
    bodies = (pack_world(world)[1], pack_world(world, exclude_defaults=True)[1], pack(world.model_dump_json()))

    assert [*map(unpack_world, bodies)] == [world] * 3
