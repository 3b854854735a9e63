"""What a safety card has hidden stays hidden."""

import pytest

from bot.game.changes import Correct
from bot.table.commands import heroes, history, play, safety_card
from bot.text.card import plain_text
from tests.exports.reading import transcript
from tests.table.shorthand import everyone_acts, fight_it_out, refused, showing

WOLF = {"op": "start_combat", "enemies": [{"name": "Grey Wolf", "threat": 0.9}]}


async def test_editing_a_hidden_scene_brings_none_of_it_back(game):
    await game.open()
    await game.act("Rhen", "look", "A quillwort.", companion_line="A quillwort!", choices=["Quillwort", "Go", "Stay"])
    await game.do("Rhen", safety_card.safety_card)
    assert (await game.do("Rhen", history.narration))[1] == ""
    await game.do("Rhen", history.edit_narration, "All is calm.")
    await game.act("Rhen", "walk on")
    assert "quillwort" not in (game.text + game.model.last_prompt).lower()


async def test_every_telling_of_the_turn_is_hidden(game):
    await game.open()
    await game.act("Rhen", "look", "A quillwort.")
    await game.do("Rhen", history.edit_narration, "A quillwort, spelled right.")
    [offered] = showing(game, "spelled right")
    await game.do("Rhen", safety_card.safety_card)
    with refused("stale"):
        await game.press("Rhen", "◀", offered)
    assert "quillwort" not in game.text


async def test_in_a_fight_it_hides_what_was_typed(game):
    await game.open()
    await game.act("Rhen", "whistle", state_ops=[WOLF])
    await game.act("Rhen", "juggle a quillwort")
    await game.do("Rhen", safety_card.safety_card)
    assert "quillwort" not in game.text
    while (await game.state()).fighting:
        await game.press("Rhen", "Attack")
    assert "quillwort" not in game.model.last_prompt


GRIM = [
    {"op": "add_quest", "quest": {"title": "The Quillwort Pit", "desc": "Drown it."}},
    {"op": "update_quest", "questTitle": "Fetch the Cheese", "status": "failed", "note": "Bait it with quillwort."},
    {"op": "update_npc", "npcName": "Brannoch", "patch": {"fact": "Flogged with quillwort.", "alive": False}},
    {"op": "spend_gold", "amount": 4},
    {"op": "remove_item", "itemName": "Healing Tonic"},
    {"op": "mark", "on": "Trestle Square", "note": "Strewn with quillwort."},
    {"op": "add_item", "item": {"name": "Quillwort Lash"}},
    {"op": "move_to", "locationName": "Quillwort Cellar"},
    {"op": "companion_mood", "mood": "sick of quillwort"},
    {"op": "damage", "amount": 3},
]


async def grim_scene(game):
    """Returns the hero as they were before it."""
    await game.open()
    cheese = [{"op": "add_quest", "quest": {"title": "Fetch the Cheese"}}]
    await game.act("Rhen", "ask for work", state_ops=cheese, new_entities={"npcs": [{"name": "Brannoch"}]})
    before = await game.hero("Rhen")
    await game.do("Rhen", play.say, "I will flay the quillwort")
    await game.act("Rhen", "look at the quillwort", state_ops=GRIM, new_entities={"npcs": [{"name": "Quillwort Joe"}]})
    return before


async def everywhere(game):
    await game.act("Rhen", "talk to Brannoch about the pit, the lash and the cellar")
    looked_up = [plain_text(await game.do("Rhen", command)) for command in (heroes.journal, heroes.sheet, heroes.party)]
    return "\n".join([game.text, game.model.last_prompt, *looked_up])


async def test_all_that_a_hidden_scene_invented_goes_with_it_but_a_wound_stays(game):
    before = await grim_scene(game)
    await game.do("Rhen", safety_card.safety_card)

    seen, after = await everywhere(game), await game.hero("Rhen")
    assert "quillwort" not in seen.lower()
    assert "Fetch the Cheese" in seen
    assert "Brannoch is dead" not in seen
    assert [quest.status for quest in (await game.state()).quests if "Cheese" in quest.name] == ["active"]
    assert [stack.name for stack in after.bag] == [stack.name for stack in before.bag]
    assert (after.gold, after.hp) == (before.gold, before.hp - 3)


@pytest.mark.parametrize("retell", [(history.regenerate,), (history.edit_narration, "All is calm.")])
async def test_another_telling_brings_back_none_of_it(game, retell):
    await grim_scene(game)
    await game.do("Rhen", safety_card.safety_card)
    since = len(game.model.requests)
    await game.do("Rhen", *retell)

    assert "quillwort" not in (await everywhere(game) + str(game.model.requests[since:])).lower()


async def test_what_the_host_set_right_after_the_scene_stays(game):
    await grim_scene(game)
    await game.do("Rhen", history.correct, Correct(subject="fact", name="Brannoch", value="Owns a heron."))
    await game.do("Rhen", safety_card.safety_card)

    assert "Owns a heron." in await everywhere(game)


async def test_speech_typed_while_the_stopped_turn_was_written_is_dropped(game):
    await game.open()
    game.model.hold()
    await game.act("Rhen", "climb the tower")
    await game.do("Rhen", play.say, "I will strangle the quillwort")
    await game.do("Rhen", safety_card.safety_card)
    await game.release()

    assert "quillwort" not in await everywhere(game)


async def test_a_newcomer_can_hide_only_scenes_that_came_after_them(game):
    await game.open()
    await game.act("Rhen", "look", "A marmot whistles.")
    await game.join("Odo")
    with refused("joined_since"):
        await game.do("Odo", safety_card.safety_card)

    await everyone_acts(game, "Rhen", "Odo", mark="A quillwort.")
    await game.do("Odo", safety_card.safety_card)
    assert ("marmot" in game.text, "quillwort" in game.text) == (True, False)


async def test_the_foes_of_a_hidden_scene_fight_on_without_their_names(game):
    await game.open()
    await game.act("Rhen", "whistle", state_ops=[{"op": "start_combat", "enemies": [{"name": "Quillwort Spider"}]}])
    await game.act("Rhen", "defend")
    await game.do("Rhen", safety_card.safety_card)
    assert "Foe 1" in game.text

    await fight_it_out(game, "Rhen")
    assert "quillwort" not in (game.text + game.model.last_prompt + await transcript(game)).lower()


async def test_hiding_an_aftermath_hides_what_was_typed_in_its_fight(game):
    await game.open()
    await game.act("Rhen", "whistle", state_ops=[WOLF])
    while (await game.state()).fighting:
        await game.act("Rhen", "flay it with a quillwort")
    await game.do("Rhen", safety_card.safety_card)

    assert "quillwort" not in game.text + await transcript(game)


async def test_a_hidden_item_that_changed_hands_is_not_news(game):
    await game.open("Rhen", "Mira")
    await everyone_acts(
        game, "Rhen", "Mira", state_ops=[{"op": "add_item", "target": "Rhen", "item": {"name": "Quillwort"}}]
    )
    await game.do("Rhen", heroes.give, "Quillwort", "Mira")
    await game.do("Rhen", safety_card.safety_card)
    await everyone_acts(game, "Rhen", "Mira")

    assert "Quillwort" not in game.model.last_prompt
