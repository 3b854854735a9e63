"""Play on."""

import pytest

from bot.game.refusal import RefusalError
from bot.turn.guided import GuidedNarrator
from bot.worldfiles.checks import problems
from bot.worldfiles.generating.sequels import sequel_to
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.library import SHIPPED, bundled_worlds
from bot.worldfiles.solver import solve
from tests.harness import Game
from tests.worldfiles.authors import Author
from tests.worldfiles.plots import Solo

SHORT = b"""
name = "Dark Lamp"
premise = "The lighthouse is dark."
companion.name = "Moth"
people = [{ name = "Wick", place = "Jetty" }, { name = "Pell", place = "Jetty" }, { name = "Odo", place = "Jetty" }]
endings = [{ name = "Light", when.visited = "Tower", text = "{hero} lights the lamp." }]
[[places]]
name = "Jetty"
[[places]]
name = "Tower"
links = ["Jetty"]
then = { befriend = "Odo", anger = "Wick", kill = "Pell", gold = 7 }
"""


async def finish(game):
    await game.store.worlds.put("1", "lamp", import_world(SHORT).world)
    await game.open("Rhen", "Mira", world="lamp")
    assert not any("Play on" in button.label for card in game.cards for row in card.rows for button in row)
    for name in ("Rhen", "Mira"):
        await game.press(name, "Tower")
    return await game.table()


@pytest.mark.parametrize("lasting", [0, 4, 99])
async def test_a_sequel_keeps_the_heroes_and_grows_from_what_they_did_however_much_the_model_writes(tmp_path, lasting):
    async with Game(tmp_path / "db", narrator=GuidedNarrator(), model=Author(lasting=lasting)) as game:
        old = await finish(game)
        await game.press("Rhen", "Play on")
        new = await game.table()

    world = new.world
    assert (world.name, new.state.place, new.state.ending) == ("Dark Lamp, Part 2", "Jetty", "ahead")
    assert [(h.name, h.gold) for h in new.state.heroes] == [(h.name, h.gold) for h in old.state.heroes]
    assert (world.people[0].name, world.companion.name, world.enemies[-1].name) == ("Odo", "Moth", "Wick")
    assert {"Wick", "Pell"}.isdisjoint(person.name for person in world.people)
    assert [npc.name for npc in new.state.npcs if not npc.alive] == ["Pell"]
    assert set(old.state.canon) <= set(new.state.canon)
    assert "One of the party lights the lamp. Pell is dead" in game.text
    assert world.people[1].name.startswith("Z") == bool(lasting)
    assert "Rhen" not in world.model_dump_json()  # a world is not rewritten by /forget-me
    assert (problems(world), solve(world).fragile) == ([], ())
    assert sequel_to(world, new.state, 1).world().name == "Dark Lamp, Part 3"


async def test_only_the_host_plays_on_and_only_once(tmp_path):
    async with Game(tmp_path / "db", narrator=GuidedNarrator(), model=Author()) as game:
        await finish(game)
        with pytest.raises(RefusalError, match="host_only"):
            await game.press("Mira", "Play on")
        await game.press("Rhen", "Play on")
        with pytest.raises(RefusalError, match="overtaken"):
            await game.press("Rhen", "Play on")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_bundled_world_has_a_sound_sequel_among_its_own_people(name):
    old = bundled_worlds()[name]
    played = Solo(old)
    assert played.press_at_random(1, 200)

    world = sequel_to(old, played.state, 1).world()

    assert world.people[0].name in [person.name for person in old.people]
    assert (problems(world), solve(world).fragile) == ([], ())
