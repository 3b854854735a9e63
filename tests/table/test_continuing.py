"""Heroes who go on into another world."""

import pytest

from bot.game.world import Ability, Calling, World
from bot.table.commands import heroes, lobby
from bot.text.card import plain_text
from tests.table.shorthand import OGRE


@pytest.mark.parametrize("calling", ["Reedcutter", "Warden"])  # the second is also a calling of the next world
async def test_they_keep_their_abilities_and_learn_the_rest_of_their_own(game, calling):
    abilities = (Ability(name="Quillwort Lash", cost=2), Ability(name="Sedge Storm", level=2))
    callings = (Calling(name=calling, abilities=("Quillwort Lash", "Sedge Storm")),)
    await game.store.worlds.put(
        "1", "marsh", World(name="Marsh", premise="Reeds.", abilities=abilities, callings=callings)
    )
    await game.store.worlds.put("1", "moor", World(name="Moor", premise="Fog."))
    await game.open(world="marsh")

    for world in ("moor", "late-for-supper"):
        await game.confirm("Rhen", lobby.ask_to_reset, "continue", world)
    for _ in range(2):
        await game.act("Rhen", "practise", state_ops=[{"op": "gain_xp", "amount": 50}])
    sheet = plain_text(await game.do("Rhen", heroes.sheet))
    assert ("Quillwort Lash" in sheet, "Sedge Storm" in sheet, "Shield Bash" in sheet) == (True, True, False)

    await game.act("Rhen", "shout", state_ops=[OGRE])
    await game.press("Rhen", "Quillwort Lash", await game.press("Rhen", "Ability"))
    assert any(event.what == "Quillwort Lash" for event in (await game.table()).head.record.events)
