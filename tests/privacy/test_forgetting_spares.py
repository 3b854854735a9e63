"""/forget-me takes nothing that is not the player's."""

import pytest

from bot.table.commands import heroes, history, lobby, options, play
from tests.exports.reading import transcript
from tests.harness import Game
from tests.privacy.searching import forget, holding, rows, stored
from tests.store.test_backups import sql
from tests.table.shorthand import gold
from tests.table.test_art import FakePainter, arrival

SENTENCE = "the ferryman keeps his silver under the third plank"
HOARD = {
    "state_ops": [
        {"op": "add_item", "item": {"name": "Wyvern Tooth", "desc": "Pulled from the Wyvern."}},
        {"op": "add_quest", "quest": {"title": "Wake the Wyvern"}},
    ],
    "new_entities": {"npcs": [{"name": "Wyvern Keeper"}]},
}


async def turns(game, campaign_id=None):
    return [turn async for turn, _ in game.store.logs.tree(campaign_id or (await game.table()).campaign.id)]


async def pass_by(game, name, text="juggle a quillwort", mark="", **reply):
    """Someone joins, acts once and leaves."""
    game.clock.time += 10
    await game.join(name)
    await game.act(name, text)
    await game.act("Rhen", "watch the road", mark, **reply)
    await game.do(name, heroes.away, for_good=True)
    game.model.heroes = ["Rhen"]


@pytest.mark.parametrize("way", ["joining", "renaming", "a sequel"])
async def test_older_texts_and_the_names_of_things_stay(game, way):
    await game.open()
    await game.act("Rhen", "ask about the Wyvern", "The Wyvern is asleep.", **HOARD)
    await game.do("Rhen", history.pin, "The Wyvern is friendly")
    first, older = (await game.table()).campaign.id, await turns(game)
    if way == "a sequel":
        await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    player = "Zelphine" if way == "renaming" else "Wyvern"
    await game.join(player)
    await game.do(player, heroes.join, heroes.Details(name="Wyvern"))
    game.model.heroes = ["Rhen", "Wyvern"]
    await game.act(player, "juggle a quillwort")
    await game.act("Rhen", "poke the Wyvern Keeper", "Wyvern eyes the Wyvern Tooth.", state_ops=[gold(3, "Wyvern")])
    before = await game.table()

    await forget(game, player)

    table = await game.table()
    assert (await turns(game, first))[: len(older)] == older
    assert table.state == before.state.with_(before.state.hero("h2").but(name="Nameless", aliases=(), earlier=()))
    assert table.pins == before.pins
    scene = table.story.record.scene
    assert sorted(act.text for act in scene.acts) == ["poke the Wyvern Keeper", "…"]
    assert "Nameless eyes the Wyvern Tooth." in scene.narration
    assert table.story.record.change.ops[0]["target"] == "Nameless"
    assert holding(stored(game), ["uillwort", "elphin"]) == {}


@pytest.mark.parametrize("source", ["an action", "a speech", "a pin", "an undated pin", "the style"])
async def test_what_another_player_wrote_before_they_came_stays(game, source):
    await game.open()
    if source == "an action":
        await game.act("Rhen", "look for a Wyvern")
    elif source == "a speech":
        await game.do("Rhen", play.say, "I fear the Wyvern")
    elif source == "the style":
        await game.do("Rhen", options.settings, {"style": "as grim as Wyvern Age"})
    else:
        await game.do("Rhen", history.pin, "The Wyvern is friendly")
    if source == "an undated pin":
        sql(game.path, "UPDATE note SET turn_id = ''")
    if source != "a pin":
        await game.act("Rhen", "walk on")
    older, before = await turns(game), await game.table()
    await pass_by(game, "Wyvern")

    await forget(game, "Wyvern")

    table = await game.table()
    assert (await turns(game))[: len(older)] == older
    assert (table.pins, table.campaign.options) == (before.pins, before.campaign.options)


@pytest.mark.parametrize("acted", [False, True])
async def test_what_was_played_after_they_left_stays(game, acted):
    await game.open()
    if acted:
        await pass_by(game, "Wyvern")
    else:
        await game.join("Wyvern")
        await game.do("Wyvern", heroes.away, for_good=True)
        game.model.heroes = ["Rhen"]
    await game.act("Rhen", "ask about the Wyvern", "The Wyvern is asleep.", **HOARD)
    await game.do("Rhen", history.pin, "The Wyvern is friendly")
    await game.act("Rhen", "whistle", state_ops=[{"op": "start_combat", "enemies": [{"name": "Wyvern"}]}])
    before, later = await game.table(), (await turns(game))[-2:]

    await forget(game, "Wyvern")

    table = await game.table()
    assert [turn.record for turn in (await turns(game))[-2:]] == [turn.record for turn in later]
    assert table.state == before.state.with_(before.state.hero("h2").but(name="Nameless"))
    assert table.pins == before.pins


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Will", "Will you help us?"),
        ("Mark", "Mark the door with chalk"),
        ("Captain Nemo", "ask the Captain of the guard"),
        ("Iron Wolf", "buy an iron pot"),
        ("小白兔", "追那只白兔"),
    ],
)
async def test_another_players_words_that_only_resemble_the_name_stay(game, name, typed):
    await game.open("Rhen", name)
    await game.do("Rhen", play.say, f"come here, {name}")
    await game.act(name, "juggle")
    await game.act("Rhen", typed, f"{name} drops a ball.")

    await forget(game, name)

    story = await transcript(game)
    assert typed in story
    assert name not in story.replace(typed, "")


async def test_a_thing_that_was_found_in_their_scene_keeps_a_name_that_merely_holds_the_word(game):
    await game.open()
    tooth, quest = HOARD["state_ops"]
    await pass_by(game, "Wyvern", mark="Wyvern finds a Wyvern Tooth.", state_ops=[tooth | {"target": "Rhen"}, quest])

    await forget(game, "Wyvern")

    assert "Nameless finds a Wyvern Tooth." in await transcript(game)
    assert (await game.state()).quests[-1].name == "Wake the Wyvern"


async def test_typing_a_sentence_of_the_story_or_of_another_player_does_not_blank_it(game):
    await game.open()
    await game.act("Rhen", "listen", f"They say {SENTENCE}.")
    await game.join("Zelphine")
    await game.do("Zelphine", play.say, "we should all go north before the rain")
    await game.act("Zelphine", f"{SENTENCE}, and my own secret is a voxglim lullaby")
    await game.do("Rhen", play.say, "yes, we should all go north before the rain comes")
    await game.act("Rhen", "nod", f"Indeed {SENTENCE}. She sings: my own secret is a voxglim lullaby.")

    await forget(game, "Zelphine")

    scene = (await game.table()).story.record.scene
    assert f"Indeed {SENTENCE}." in scene.narration
    assert [speech.text for speech in scene.said] == ["…", "yes, we should all go north before the rain comes"]
    assert holding(stored(game), ["oxglim"]) == {}


async def test_a_fresh_campaign_that_they_never_played_in_is_left_alone(game):
    await game.open()
    await pass_by(game, "Wyvern")
    await game.confirm("Rhen", lobby.ask_to_reset, "fresh")
    await game.act("Rhen", "hunt the Wyvern", "The Wyvern is asleep.", **HOARD)
    campaign_id, before = (await game.table()).campaign.id, await turns(game)
    calls = rows(game, "SELECT * FROM payload WHERE campaign_id = ?", campaign_id)

    await forget(game, "Wyvern")

    assert await turns(game) == before
    assert rows(game, "SELECT * FROM payload WHERE campaign_id = ?", campaign_id) == calls


async def test_only_the_chapters_and_pictures_that_they_are_in_go(tmp_path):
    async def play_a_chapter(title):
        game.model.side_reply = f"{title}\n\nThe tale of {title}."
        for _ in range(4):
            await game.act("Rhen", "walk on")
        await game.act("Rhen", "make camp", flags={"chapter_end": True})

    async with Game(tmp_path / "game.sqlite3", painter=FakePainter()) as game:
        await game.open()
        await game.act("Rhen", "wade in", **arrival("Reed Marsh"))
        await play_a_chapter("Before")
        await pass_by(game, "Zelphine", **arrival("Salt Flat"))
        await play_a_chapter("With Zelphine")
        await game.act("Rhen", "climb", **arrival("High Tor"))
        await play_a_chapter("After")
        await game.confirm("Rhen", lobby.ask_to_end)
        places = {place for (place,) in rows(game, "SELECT place FROM picture")}
        assert places >= {"reed-marsh", "salt-flat", "high-tor"}

        await forget(game, "Zelphine")

        assert rows(game, "SELECT title FROM chapter ORDER BY number") == [("Before",), ("",), ("After",)]
        assert {place for (place,) in rows(game, "SELECT place FROM picture")} == places - {"salt-flat"}
        assert holding(stored(game), ["elphin"]) == {}
