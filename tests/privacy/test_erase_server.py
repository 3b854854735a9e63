"""`tablekeeper erase-server`."""

import asyncio
import logging
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.cli.commands import main
from bot.store.disk.claim import claimed
from bot.store.maintenance import servers
from bot.table.commands import lobby
from tests.harness import Game
from tests.privacy.searching import holding, stored

GONE = "987654321987"


@pytest.fixture
async def played(tmp_path, monkeypatch):
    """Two servers have played, and the bot is stopped."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])  # the command replaces them
    monkeypatch.setenv("DATA_DIR", str(tmp_path))
    async with Game(tmp_path / "tablekeeper.sqlite3") as game:
        await game.open()
        game.model.heroes = ["Zelphine"]
        await game.call(lobby.start, replace(game.visitor("Zelphine"), guild_id=GONE, channel_id="200"))
        await game.settle()
    game.model.heroes = ["Rhen"]
    return game


async def erase(*arguments):
    return await asyncio.to_thread(main, ["erase-server", *arguments])


async def test_it_erases_one_server_only_when_told_to_and_the_other_plays_on(played, capsys):
    needles = [GONE, "elphin", played.visitor("Zelphine").user_id]

    assert await erase(GONE) == 0
    assert f"Add --yes to erase server {GONE} (campaigns: 1, worlds: 0)" in capsys.readouterr().out
    assert holding(stored(played), needles).keys() == set(needles)
    assert await erase(GONE, "--yes") == 0

    assert holding(stored(played), needles) == {}
    async with played:
        await played.act("Rhen", "walk on")
        assert (await played.state()).turn == 2


async def test_it_refuses_while_the_bot_runs_and_a_name_that_is_no_id(played, capsys):
    with claimed(played.path, ""):
        assert await erase(GONE, "--yes") == 1
    assert await erase("My Server", "--yes") == 1

    said = capsys.readouterr().err
    assert all(text in said for text in ("stop it before erasing a server", "A server's id is a number"))
    assert holding(stored(played), [GONE])


async def test_after_an_erasure_that_was_cut_short_the_other_server_plays_on(played):
    with closing(sqlite3.connect(played.path)) as db:
        db.execute("CREATE TRIGGER crash BEFORE DELETE ON passage BEGIN SELECT RAISE(ABORT, 'crash'); END")
    with pytest.raises(sqlite3.IntegrityError, match="crash"):
        await asyncio.to_thread(servers.erase, played.path, GONE)

    async with played:
        for step in range(3):
            await played.act("Rhen", f"take step {step}")
        assert (await played.state()).turn == 4
