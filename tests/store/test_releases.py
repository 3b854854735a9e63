"""A database from a release opens whole in every later one. The files in releases/ are never changed."""

import gzip
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest

from bot.store.turns import turn_from
from bot.turn.guided import GuidedNarrator
from tests.exports.reading import payloads, transcript
from tests.harness import Game
from tests.store.make_release import RELEASES


def unpacked(release, folder):
    path = folder / "game.sqlite3"
    path.write_bytes(gzip.decompress((RELEASES / f"{release}.db.gz").read_bytes()))
    return path


def counts(path):
    with closing(sqlite3.connect(path)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        names = [name for name in names if not name.startswith("recall")]  # the index merges its own rows
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}


def test_this_release_has_its_fixture():
    assert (RELEASES / f"{version('tablekeeper')}.db.gz").exists(), "run python -m tests.store.make_release"


@pytest.mark.parametrize("release", sorted(file.name.removesuffix(".db.gz") for file in RELEASES.iterdir()))
async def test_no_row_is_lost_and_every_turn_can_be_read_and_exported(tmp_path, release):
    path = unpacked(release, tmp_path)
    before = counts(path)
    async with Game(path) as game:
        assert "quillwort" in await transcript(game)
        assert await payloads(game)
    after = counts(path)
    assert all(after[name] >= count for name, count in before.items())
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        assert all(turn_from(row).state.format for row in db.execute("SELECT * FROM turn"))
        assert not db.execute("PRAGMA foreign_key_check").fetchall()


async def test_a_half_played_round_and_a_half_written_turn_from_0_2_0_are_finished(tmp_path):
    path = unpacked("0.2.0", tmp_path)
    async with Game(path, channel="300", narrator=GuidedNarrator()) as game:
        await game.settle()
        assert (await game.state()).place == "Crock Lane"
    async with Game(path) as game:
        state = await game.state()
        assert [hero.name for hero in state.heroes] == ["Rhen", "Mira", "Nameless"]
        game.model.heroes = ["Rhen", "Mira"]
        await game.act("Rhen", "give the password")
        assert (await game.state()).turn == state.turn + 1
        assert all(kept in game.model.last_prompt for kept in ("hum a tune", "Mind the step", "red hat", "spiders"))

        game.channel = "200"
        await game.act("Rhen", "inventory")
        assert "LANTERN" in game.text


async def test_a_story_and_a_classic_game_from_0_1_0_play_on(tmp_path):
    async with Game(unpacked("0.1.0", tmp_path)) as game:
        table = await game.table()
        kinds = {turn.kind async for turn in game.store.turns.path(table.campaign.id)}
        assert kinds == {"story", "command", "combat"}
        assert [(hero.name, hero.gold) for hero in table.state.heroes] == [("Rhen", 40), ("Mira", 18)]

        game.model.heroes = ["Rhen", "Mira"]
        await game.act("Rhen", "give the ferry password")
        assert (await game.state()).turn == table.state.turn + 1
        assert all(kept in game.model.last_prompt for kept in ("hum a tune", "red hat", "quillwort", "children"))

        game.channel = "200"
        await game.act("Rhen", "inventory")
        assert "LANTERN" in game.text
