"""A database keeps to its shards, and can be split between more."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import combinations, product

import pytest

from bot.store import StoreError
from bot.store.maintenance.backups import back_up, restore
from bot.store.shards import Shards, hold
from tests.harness import Game

EVEN, ODD = Shards((0,), 2), Shards((1,), 2)


class Servers(Game):
    """Each channel is on a server of its own, whose shard is the channel's number."""

    def visitor(self, name):
        return replace(super().visitor(name), guild_id=str(int(self.channel) << 22))


def test_covering_agrees_with_where_each_server_goes():
    every = [Shards(ids, n) for n in (1, 2, 3, 4) for size in range(n) for ids in combinations(range(n), size + 1)]
    servers = {shards: {n for n in range(12) if shards.serves(str(n << 22 | 12345))} for shards in every}
    assert servers[Shards((1,), 4)] == {1, 5, 9}
    assert [(a, b) for a, b in product(every, every) if a.covers(b) != (servers[a] >= servers[b])] == []


@pytest.mark.parametrize(
    ("wanted", "cure"),
    [
        (ODD, "another DATA_DIR"),
        (Shards(), "another DATA_DIR"),
        (Shards((0,), 3), "another"),
        (Shards((0,), 4), "split"),
    ],
)
async def test_a_database_of_some_shards_refuses_others_and_takes_the_same_servers_renumbered(game, wanted, cure):
    await hold(game.store.installation, EVEN)
    with pytest.raises(StoreError, match=f"holds only SHARD_IDS=0 SHARD_COUNT=2.*{cure}"):
        await hold(game.store.installation, wanted)
    await hold(game.store.installation, Shards((0, 2), 4))
    with pytest.raises(StoreError, match="holds only SHARD_IDS=0,2 SHARD_COUNT=4"):
        await hold(game.store.installation, ODD)


async def test_a_whole_database_takes_any_count_but_strands_no_server(game):
    await game.open()
    for whole in (Shards((0, 1), 2), Shards((0, 1, 2), 3), Shards()):
        await hold(game.store.installation, whole)
    with pytest.raises(StoreError, match=r"leave 1 of this database's servers.*restore --split"):
        await hold(game.store.installation, ODD)
    await hold(game.store.installation, EVEN)


def sizes(file):
    with closing(sqlite3.connect(file)) as db:
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        tables = db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'recall%'"
        ).fetchall()
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables}


async def test_a_split_gives_each_server_and_all_its_rows_to_one_database(tmp_path):
    whole, words = tmp_path / "whole.sqlite3", {"100": "zorblat", "101": "quixnor"}
    async with Servers(whole) as game:
        for game.channel, word in words.items():
            await game.open()
            await game.act("Rhen", f"whisper {word}")
    backup, parts = back_up(whole), {"100": (tmp_path / "even" / "db", EVEN), "101": (tmp_path / "odd" / "db", ODD)}

    for path, shards in parts.values():
        await asyncio.to_thread(restore, backup, path, shards)

    even, odd = (sizes(path) for path, _ in parts.values())
    differing = {name for name, rows in sizes(whole).items() if rows != even[name] + odd[name]}
    assert differing <= {"installation", "world", "passage", "sqlite_sequence"}  # both have the world and its lore
    for channel, (path, shards) in parts.items():
        assert [word for word in words.values() if word.encode() in path.read_bytes()] == [words[channel]]
        async with Servers(path, channel) as game:
            await hold(game.store.installation, shards)
            game.model.heroes = ["Rhen"]
            await game.act("Rhen", "listen")
            assert words[channel] in game.model.last_prompt
    with pytest.raises(StoreError, match="holds only SHARD_IDS=0 SHARD_COUNT=2"):
        await asyncio.to_thread(restore, parts["100"][0], tmp_path / "wrong" / "db", ODD)
