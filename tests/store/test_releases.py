"""A database from a release opens whole in every later one. The files in releases/ are never changed.

0.2.0-stories holds four campaigns of one small world, played by that release: in channel 100 an open round after a turn
with two tellings and a gift, in 101 a fight under way, in 102 a continued campaign, and in 103 a guided one.
"""

import asyncio
import gzip
import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest

from bot.game.audience import texts
from bot.game.plot import adventure
from bot.store.maintenance.backups import restore
from bot.store.shards import Shards
from bot.store.turns import turn_from
from bot.table.commands import buttons, heroes, history
from bot.text.card import plain_text
from bot.turn.guided import GuidedNarrator
from tests.exports.reading import payloads, transcript
from tests.harness import Game, ScriptedModel
from tests.store.make_release import RELEASES
from tests.table.shorthand import deeds, everyone_acts, fight_it_out, gold

# The scenes that the buttons posted by 0.2.0-stories name, and the telling behind its ◀.
ROUND, FIGHT, GUIDED, FIRST_TELLING = "ac96bbbad4433db0", "8f240aaf052a1a6f", "c05907a5e46d9985", "5c22cb6b16144367"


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
    path, reader = unpacked("0.2.0", tmp_path), ScriptedModel()
    reader.readings = ["go Crock Lane"]
    async with Game(path, channel="300", narrator=GuidedNarrator(), model=reader) as game:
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


@pytest.fixture(params=["opened", "split"])
async def stories(request, tmp_path):
    """Migrated by the bot as it starts, or by `restore --split`."""
    path = unpacked("0.2.0-stories", tmp_path)
    if request.param == "split":
        backup, path = path, tmp_path / "even" / "game.sqlite3"
        await asyncio.to_thread(restore, backup, path, Shards((0,), 2))
    async with Game(path) as game:
        game.model.heroes = ["Rhen", "Mira"]
        yield game


async def purses(game):
    return [hero.gold for hero in (await game.state()).heroes]


async def journal(game):
    return plain_text(await game.do("Rhen", heroes.journal))


async def test_places_people_quests_and_clues_come_along_and_old_facts_stay_with_the_game_master(stories):
    state, shown = await stories.state(), await journal(stories)

    assert (state.place, state.name_of(state.here.near)) == ("Heron Ford", "Green")
    assert [(npc.name, state.name_of(npc.place), texts(npc.facts)) for npc in state.npcs] == [
        ("Oda Finch", "Green", ["Hid the ledger in the dovecote."]),
        ("Wick the Tinker", "Heron Ford", ["Owes Rhen a pot."]),
    ]
    assert [(quest.step, quest.status) for quest in state.quests] == [(1, "active"), (0, "completed")]
    assert [stack.name for stack in state.heroes[1].bag[-2:]] == ["Healing Tonic", "Brass Key"]
    assert all(text in shown for text in ("Oda sighs over the wheel.", "Search the mill", "The Lost Goat"))
    assert "dovecote" not in shown


async def test_an_old_button_closes_the_open_round_and_new_things_get_new_ids(stories):
    ops = [{"op": "move_to", "locationName": "Far Weir"}, {"op": "add_item", "target": "Mira", "item": {"name": "Net"}}]
    stories.model.will_reply(state_ops=ops, new_entities={"npcs": [{"name": "Jory"}]})

    await stories.do("Rhen", buttons.press, "choose", ROUND, "0")

    assert sorted((await deeds(stories))[-2:]) == ["Open the gate", "Ring the bell"]
    state = await stories.state()
    ids = [each.id for holder in state.holders for each in (holder, *holder.bag)]
    assert (state.place, state.npcs[-1].name, len(set(ids))) == ("Far Weir", "Jory", len(ids))


async def test_an_old_turn_can_be_flipped_retold_and_undone(stories):
    assert await purses(stories) == [22, 22]
    await stories.do("Rhen", buttons.press, "flip", ROUND, FIRST_TELLING)
    assert await purses(stories) == [20, 22]  # Mira's gift is replayed

    stories.model.will_reply(state_ops=[gold(7, "Rhen")])
    await stories.do("Rhen", history.regenerate)
    assert await purses(stories) == [24, 22]

    for _ in range(3):
        await stories.confirm("Rhen", history.ask_to_undo)
    state = await stories.state()
    assert (state.place, [npc.name for npc in state.npcs], await purses(stories)) == ("Green", ["Oda Finch"], [15, 15])
    await everyone_acts(stories, "Rhen", "Mira", state_ops=[{"op": "move_to", "locationName": "Vault"}])
    assert (await stories.state()).place == "Vault"


async def test_a_fight_under_way_goes_on_from_its_old_buttons_to_its_aftermath_and_can_be_undone(stories):
    stories.channel = "101"
    before = await stories.state()

    await stories.do("Rhen", buttons.press, "move", FIGHT, "attack")  # Mira had already chosen

    assert (await stories.state()).fight.round == before.fight.round + 1
    await fight_it_out(stories, "Rhen", "Mira")
    assert (await stories.state()).turn == before.turn + 1
    await stories.confirm("Rhen", history.ask_to_undo)
    state = await stories.state()
    assert (state.turn, state.fight) == (before.turn - 1, None)


async def test_a_continued_campaign_keeps_what_it_carried_over(stories):
    stories.channel = "102"
    await stories.confirm("Rhen", history.ask_to_undo)
    await everyone_acts(stories, "Rhen", "Mira")
    assert all(kept in stories.model.last_prompt for kept in ("Brass Key", "Wick the Tinker", "dovecote", "Lost Goat"))


async def test_a_find_stays_found_and_an_old_button_keeps_its_meaning(tmp_path):
    async with Game(unpacked("0.2.0-stories", tmp_path), channel="103", narrator=GuidedNarrator()) as game:
        table = await game.table()
        assert "finds a purse" in await journal(game)
        assert [clue.source.gold for clue in adventure.unfound(table.world, table.state)] == [1]
        await game.do("Rhen", buttons.press, "choose", GUIDED, "0")
        assert (await game.state()).place == "Old Mill"
