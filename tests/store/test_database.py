"""The file: opening it, and keeping each transaction whole."""

import asyncio
import sqlite3
from contextlib import closing
from importlib.resources import files

import pytest

from bot.store import Store, StoreError
from bot.store.database import Database

MIGRATIONS = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.sqlite3"


@pytest.fixture
async def database(file):
    opened = await Database.open(file)
    yield opened
    await opened.close()


def run(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)
        return db.execute("PRAGMA user_version").fetchone()[0]


async def servers(database):
    return [row[0] for row in await database.rows("SELECT guild_id FROM server ORDER BY 1")]


async def add(database, name, inside=None, then=None):
    async with database.write() as db:
        await db.execute("INSERT INTO server VALUES (?, '{}')", (name,))
        if inside:
            inside.set()
            await then.wait()


async def test_the_first_version_of_the_file_is_brought_up_to_date_with_its_rows(file):
    run(file, MIGRATIONS[0].read_text(encoding="utf-8") + """INSERT INTO server VALUES ('1', '{"rating":"family"}')""")
    store = await Store.open(file)
    assert (await store.tables.server("1")).rating == "family"
    await store.close()
    assert run(file, "") == len(MIGRATIONS)


async def test_a_newer_file_is_refused_and_left_as_it_was(file):
    run(file, "CREATE TABLE future (x); PRAGMA user_version = 999")
    before = file.read_bytes()
    with pytest.raises(StoreError, match="newer Tablekeeper"):
        await Store.open(file)
    assert file.read_bytes() == before


async def test_another_programs_database_is_refused_and_left_as_it_was(file):
    run(file, "CREATE TABLE recipes (x)")
    before = file.read_bytes()
    with pytest.raises(StoreError, match="move it away"):
        await Store.open(file)
    assert file.read_bytes() == before


async def test_a_file_that_is_no_database_is_refused_and_left_as_it_was(file):
    file.write_bytes(b"Dear diary. " * 500)
    with pytest.raises(StoreError, match="not a database"):
        await Store.open(file)
    assert file.read_bytes() == b"Dear diary. " * 500


async def test_a_damaged_file_is_reported_with_its_cure(file):
    await (await Store.open(file)).close()
    whole = file.read_bytes()
    file.write_bytes(whole[:200] + b"\xff" * (len(whole) - 200))
    with pytest.raises(StoreError, match="restore a backup"):
        await Store.open(file)


async def test_a_place_where_no_file_can_be_made_names_the_setting(tmp_path):
    (tmp_path / "taken").touch()
    for place in (tmp_path / "taken" / "game.sqlite3", tmp_path):
        with pytest.raises(StoreError, match="DATA_DIR"):
            await Store.open(place)


async def test_a_cancelled_write_is_not_seen_and_is_not_committed_by_the_next(database):
    inside = asyncio.Event()
    doomed = asyncio.create_task(add(database, "half", inside, asyncio.Event()))
    await inside.wait()
    waiting = asyncio.create_task(add(database, "whole"))
    assert await servers(database) == []
    doomed.cancel()
    await asyncio.gather(doomed, waiting, return_exceptions=True)
    assert await servers(database) == ["whole"]


async def test_a_write_that_fails_stores_none_of_its_statements(database):
    async def twice():
        async with database.write() as db:
            await db.executemany("INSERT INTO server VALUES (?, '{}')", ["a", "a"])

    with pytest.raises(sqlite3.IntegrityError):
        await twice()
    await add(database, "b")
    assert await servers(database) == ["b"]
