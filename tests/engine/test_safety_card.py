"""What a safety card has hidden stays hidden."""

from bot.engine.commands import history, safety_card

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
    await game.do("Rhen", safety_card.safety_card)
    await game.press("Rhen", "◀")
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
