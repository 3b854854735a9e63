"""The logs read outlines in place of whole states, and must say just what the whole states would."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.exports.facts import difference
from bot.exports.transcript import as_shown
from bot.game.changes import Correct, Forget
from bot.game.state import State
from bot.store.packing import unpack
from bot.table.commands import history, lobby
from tests.exports.reading import GOLD, WOLF, download, inspect
from tests.privacy.searching import forget


def amend(name, **patch):
    return {"op": "update_npc", "npcName": name, "patch": patch}


def item(name):
    return {"op": "add_item", "item": {"name": name}}


@pytest.fixture
async def played(game):
    """Every long list of the state gains, changes and loses entries, on more than one branch."""
    await game.open("Rhen", "Mira")
    met = {"npcs": [{"name": "Odo Quillwort", "mind": "Sly"}, {"name": "Bess Teasel"}]}
    for reply in (
        {"new_entities": met, "state_ops": [item("Marmot Charm") | {"target": "Rhen"}]},
        {"state_ops": [amend("Odo Quillwort", relationship=10, fact="Keeps bees"), GOLD | {"target": "Rhen"}]},
        {"state_ops": [amend("Odo Quillwort", relationship=-10), {"op": "add_quest", "quest": {"title": "Bee Hunt"}}]},
        {"state_ops": [amend("Odo Quillwort", relationship=10), item("Marmot Charm") | {"target": "Rhen"}]},
        {"state_ops": [amend("Bess Teasel", alive=False)]},
        {"state_ops": [{"op": "update_quest", "questTitle": "Bee Hunt", "status": "completed"}]},
    ):
        await game.act("Mira", "whistle a sarabande")
        await game.act("Rhen", "walk on", **reply)
    game.model.will_reply(state_ops=[{"op": "remove_item", "itemName": "Marmot Charm", "target": "Rhen"}])
    await game.do("Rhen", history.regenerate)
    await game.do("Rhen", history.correct, Correct(subject="fact", value="Mira saw the vizier lie"))
    await game.do("Rhen", history.correct, Forget(phrase="Keeps bees"))
    await game.act("Mira", "wait")
    await game.act("Rhen", "howl", state_ops=[WOLF])
    for name in ("Rhen", "Mira"):
        await game.press(name, "Attack")
    return game


def sql(game, statement):
    with closing(sqlite3.connect(game.path)) as db, db:
        return db.execute(statement).fetchall()


async def everything(game):
    files = [await download(game, kind) for kind in ("transcript", "report")]
    return files, [await inspect(game, word=word) for word in ("Odo", "marmot", "teasel", "vizier", "zeppelin")]


async def test_the_report_shows_each_turn_as_its_whole_state_would(played):
    table = await played.table()
    turns = {turn.id: turn async for turn, _ in played.store.logs.tree(table.campaign.id)}
    lines = (await download(played, "report"))["report.html"].decode().splitlines()
    shown = [json.JSONDecoder().raw_decode(line)[0] for line in lines if line.startswith('{"id":')]

    assert {turn.kind for turn in turns.values()} == {"story", "command", "combat"}
    for entry, turn in zip(shown, turns.values(), strict=True):
        before = turns[turn.parent_id].state if turn.parent_id else State()
        assert entry["state"] == difference(table.words, before, turn.state)
        assert entry["lines"] == [
            [n.label, n.text, n.style] for part in as_shown(table, turn).blocks for n in part.lines
        ]


async def test_a_fact_that_came_and_went_and_came_again_is_traced_to_its_return(played):
    text = await inspect(played, word="Odo")

    assert "Odo Quillwort, relationship: +10\n↳ Set by the model's op in turn 5" in text
    assert "Odo Quillwort\n↳ Set by the model's op in turn 2" in text


async def test_a_campaign_of_an_earlier_release_gives_the_same_files_and_answers(played):
    await played.confirm("Rhen", lobby.ask_to_reset, "continue")
    old = (await played.store.tables.campaigns("1", 2))[1].id
    expected = await everything(played), await download(played, "report", old)
    outlines = sql(played, "SELECT * FROM outline ORDER BY turn_id")

    sql(played, "DELETE FROM outline")

    assert (await everything(played), await download(played, "report", old)) == expected
    assert sql(played, "SELECT * FROM outline ORDER BY turn_id") == outlines


async def test_no_outline_keeps_a_forgotten_player(played):
    def kept():
        return "".join(unpack(body) for (body,) in sql(played, "SELECT body FROM outline"))

    assert '"name":"Mira"' in kept()

    await forget(played, "Mira")

    assert '"name":"Mira"' not in kept()
    await everything(played)
    assert '"name":"Mira"' not in kept()
