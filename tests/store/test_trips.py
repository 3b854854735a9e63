"""The ways into the database that make one trip to its thread keep the promises of those that make many."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing

import pytest

from bot.store import Store, StoreError
from bot.store.database import Database

FULL, NORMAL = 2, 1  # PRAGMA synchronous
SERVERS = "SELECT guild_id FROM server ORDER BY 1"


@pytest.fixture
async def database(tmp_path):
    opened = await Database.open(tmp_path / "game.sqlite3")
    yield opened
    await opened.close()


def add(db, name):
    db.execute("INSERT INTO server VALUES (?, '{}')", (name,))


def safety(db):
    return db.execute("PRAGMA synchronous").fetchone()[0]


async def servers(database):
    return [row[0] for row in await database.rows(SERVERS)]


async def test_work_that_fails_stores_nothing(database):
    with pytest.raises(sqlite3.IntegrityError):
        await database.change(lambda db: [add(db, "a"), add(db, "a")])
    await database.change(lambda db: add(db, "b"))
    assert await servers(database) == ["b"]


async def test_of_many_changes_at_once_each_is_stored_or_fails_or_is_withdrawn_by_itself(database):
    names = [f"{number:02}" for number in range(40)]
    async with database.write():
        adding = [lambda db, name=name: [add(db, name), name == "07" and add(db, name)] and name for name in names]
        changes = [asyncio.create_task(database.change(work)) for work in adding]
        await servers(database)
        changes[3].cancel()
    outcomes = await asyncio.gather(*changes, return_exceptions=True)
    assert (type(outcomes.pop(7)), type(outcomes.pop(3))) == (sqlite3.IntegrityError, asyncio.CancelledError)
    assert outcomes == await servers(database) == [name for name in names if name not in ("03", "07")]


async def test_a_change_that_is_cancelled_once_another_has_taken_it_along_ends_only_when_it_is_settled(database):
    inside, go_on = threading.Event(), threading.Event()

    def slow(db):
        inside.set()
        go_on.wait()
        add(db, "second")

    async with database.write():
        first, second = (asyncio.create_task(database.change(work)) for work in (lambda db: add(db, "first"), slow))
        await servers(database)
    await asyncio.to_thread(inside.wait)
    second.cancel()
    seen = (await servers(database), second.done())
    go_on.set()
    await asyncio.wait([second])
    assert (seen, await servers(database)) == ((["first"], False), ["first", "second"])
    await first


async def test_only_a_change_that_says_so_skips_the_wait_for_the_disk(database):
    for _ in range(2):
        assert await database.change(safety, durable=False) == NORMAL
        assert await database.change(safety) == FULL
    await database.change(safety, durable=False)
    async with database.write() as db:
        assert [row[0] for row in await db.execute_fetchall("PRAGMA synchronous")] == [FULL]


async def test_a_change_that_is_cancelled_again_and_again_leaves_the_next_one_whole(database):
    inside, go_on = threading.Event(), threading.Event()

    def slow(db):
        add(db, "half")
        inside.set()
        go_on.wait()
        raise ValueError

    doomed = asyncio.create_task(database.change(slow))
    await asyncio.to_thread(inside.wait)
    waiting = asyncio.create_task(database.change(lambda db: add(db, "whole")))
    for _ in range(4):
        doomed.cancel()
        await servers(database)
    go_on.set()
    await asyncio.gather(doomed, waiting, return_exceptions=True)
    assert (doomed.cancelled(), await servers(database)) == (True, ["whole"])


async def test_a_query_does_not_share_the_older_view_of_a_reading_that_is_under_way(database):
    inside, go_on = threading.Event(), threading.Event()

    def slow(db):
        before = db.execute(SERVERS).fetchall()
        inside.set()
        go_on.wait()
        return before, db.execute(SERVERS).fetchall()

    reading = asyncio.create_task(database.fetch(slow))
    await asyncio.to_thread(inside.wait)
    await database.change(lambda db: add(db, "new"))
    query = asyncio.create_task(servers(database))
    go_on.set()
    assert (await reading, await query) == (([], []), ["new"])


async def test_a_reading_that_fails_leaves_no_view_open(database):
    with pytest.raises(ZeroDivisionError):
        await database.fetch(lambda db: 1 / len(db.execute(SERVERS).fetchall()))
    await database.change(lambda db: add(db, "new"))
    assert await servers(database) == ["new"]


async def test_the_log_is_emptied_in_the_midst_of_our_own_readings(database):
    await database.change(lambda db: add(db, "a"))
    readings = [database.fetch(lambda db: len(db.execute(SERVERS).fetchall())) for _ in range(20)]
    assert await asyncio.gather(*readings[:10], database.truncate_log(), *readings[10:]) == [1] * 21
    assert database.path.with_name(f"{database.path.name}-wal").stat().st_size == 0


async def test_a_reading_sees_one_view_throughout(database, tmp_path):
    def reading(db):
        before = db.execute(SERVERS).fetchall()
        with closing(sqlite3.connect(tmp_path / "game.sqlite3")) as other, other:
            add(other, "late")
        return before, db.execute(SERVERS).fetchall()

    assert await database.fetch(reading) == ([], [])
    assert await servers(database) == ["late"]


async def test_writers_queued_behind_a_locked_file_fail_with_the_first(database, tmp_path):
    await database.change(lambda db: db.execute("PRAGMA busy_timeout=0").fetchall())
    with closing(sqlite3.connect(tmp_path / "game.sqlite3", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        first, second = (asyncio.create_task(database.change(lambda db: add(db, "queued"))) for _ in range(2))
        with pytest.raises(StoreError, match="locked"):
            async with database.write():  # it is ahead of both, and the file is free again before their turn
                await asyncio.wait([asyncio.create_task(servers(database))])
        other.rollback()
    assert [type(error) for error in await asyncio.gather(first, second, return_exceptions=True)] == [StoreError] * 2
    await database.change(lambda db: add(db, "later"))
    assert await servers(database) == ["later"]


class WatchedDatabase(Database):
    """Notes the statements of each write."""

    @asynccontextmanager
    async def write(self):
        statements = []
        async with super().write() as db:
            await db.set_trace_callback(statements.append)
            yield db
        self.transactions.append(statements)


async def test_an_action_and_a_turn_are_on_the_disk_before_anyone_is_told(game):
    await game.open("Rhen")
    await game.__aexit__()
    database = await WatchedDatabase.open(game.path)
    database.transactions, game.store = [], Store(database)
    game.wire(game.store)

    await game.act("Rhen", "knock")

    setting, written_under = "FULL", {}
    for statement in (statement for transaction in database.transactions for statement in transaction):
        if statement.startswith("PRAGMA synchronous="):
            setting = statement.partition("=")[2]
        elif statement.startswith("INSERT INTO "):
            written_under.setdefault(statement.split()[2], set()).add(setting)
    assert [written_under[name] for name in ("action", "turn", "outbox", "payload")] == [{"FULL"}] * 3 + [{"NORMAL"}]


async def test_a_repeated_request_is_known_whatever_the_order_of_ids(game):
    await game.open("Rhen", "Mira")
    await game.act("Rhen", "knock")
    table = await game.parts.editor.open((await game.table()).campaign.id)
    [action] = table.actions
    asked = ("", "0", action.id, action.id + "0")
    assert [await game.store.tables.has_counted(table, each) for each in asked] == [False, False, True, False]
