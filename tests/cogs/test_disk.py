"""A database that is really full, or really locked by another program."""

import asyncio
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest

from bot.table.runner import STORE_PAUSE
from tests.table.shorthand import deeds, showing


@contextmanager
def disk_full(place):
    """No file may grow, and the write-ahead log has no room left over."""
    resource = pytest.importorskip("resource")
    with closing(sqlite3.connect(place.path)) as other:
        assert other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


async def test_on_a_full_disk_nothing_new_is_confirmed_and_what_was_is_played_once_there_is_room(server, caplog):
    await server.start(server.mira)
    await server.act(server.rhen, "knock")

    with disk_full(server):
        await server.wait(120)
        refusal, sheet = await server.act(server.rhen, "leave"), await server.slash(server.rhen, "sheet")
        export = await server.slash(server.ada, "export-logs")
    await server.wait(STORE_PAUSE)

    assert "that was not kept" in refusal
    assert "HP" in sheet
    assert "could not be written" in export
    assert "check its disk" in caplog.text
    assert [server.text.count(text) for text in ("Rhen: knock", "leave")] == [1, 0]


async def test_a_disk_that_fills_in_mid_turn_is_told_to_the_table_and_costs_no_further_tokens(game):
    await game.open("Rhen")
    game.model.hold()
    await game.act("Rhen", "knock")
    async with asyncio.timeout(10):
        while await game.store.outbox.next(game.channel):
            pass

    with disk_full(game):
        await game.release()
        await game.wait(600)
        told, calls = showing(game, "Your actions are kept"), len(game.model.turns)
    await game.wait(STORE_PAUSE)

    assert (len(told), calls) == (1, 2)
    assert (await deeds(game), len(game.cards), showing(game, "database")) == (["knock"], 2, [])


async def test_when_another_program_holds_the_lock_every_player_is_told_and_play_goes_on_after(server, caplog):
    await server.start(server.mira)
    await server.act(server.rhen, "knock")

    with closing(sqlite3.connect(server.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "HP" in await server.slash(server.rhen, "sheet")
        assert "that was not kept" in await server.act(server.mira, "shout")
    await server.act(server.mira, "whisper")

    assert "Another program has locked" in caplog.text
    assert [server.text.count(text) for text in ("Rhen: knock", "Mira: whisper", "shout")] == [1, 1, 0]


async def test_a_call_that_a_full_disk_keeps_from_being_made_is_not_charged(game):
    await game.open("Rhen")
    game.model.hold()
    await game.act("Rhen", "knock")

    with disk_full(game):
        await game.release()
        await game.wait(4 * STORE_PAUSE)

    assert (await game.parts.budget.spent()).total() == sum(
        12 if request.fast else 120 for request in game.model.requests
    )
