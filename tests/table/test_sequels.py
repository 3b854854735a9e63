"""Play on."""

import pytest

from bot.exports.map.chart import chart_of
from bot.game.changes import Story
from bot.game.dice import SKILLS
from bot.game.party.kit import completed
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import State
from bot.game.view import view_of
from bot.game.world import Calling, Companion, World
from bot.table.commands import heroes, mapping
from bot.text.card import plain_text
from bot.turn.guided import GuidedNarrator
from bot.worldfiles.checks import problems
from bot.worldfiles.generating.sequels import carried_into, sequel_to
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.library import SHIPPED, bundled_worlds
from bot.worldfiles.solver import solve
from bot.worldfiles.solver.playing import Play
from bot.worldfiles.solver.rules import Rulebook
from bot.worldfiles.solver.search import EndingSearch, SearchBudget
from tests.game.valley import hand, mark, move, new_quest, npc
from tests.harness import Game
from tests.privacy.searching import forget, holding, stored
from tests.worldfiles.authors import Author
from tests.worldfiles.plots import CHAMPION, Solo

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


def offers(game):
    return [card for card in game.cards if any(button.label == "Play on" for row in card.rows for button in row)]


async def finish(game):
    await game.store.worlds.put("1", "lamp", import_world(SHORT).world)
    await game.open("Rhen", "Mira", world="lamp")
    assert not offers(game)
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
        for name in ("Rhen", "Mira"):
            await game.press(name, "Jetty")
        [offer] = offers(game)
        await game.press("Rhen", "Play on")

        assert not offers(game)
        with pytest.raises(RefusalError, match="overtaken"):
            await game.press("Rhen", "Play on", offer)


async def pages(game):
    """The lines of /journal, /map and /party."""
    cards = [await game.do("Rhen", command) for command in (heroes.journal, mapping.legend, heroes.party)]
    return {line for card in cards for line in plain_text(card).splitlines()}


async def test_what_the_story_made_is_still_there_and_the_opening_tells_what_is_not(tmp_path):
    locked = SHORT + b'[[places]]\nname = "Crypt"\nlinks = ["Jetty"]\nwhen.friendly = "Pell"'
    async with Game(tmp_path / "db", model=Author(lasting=0)) as game:
        await game.store.worlds.put("1", "lamp", import_world(locked).world)
        await game.open("Rhen", "Zelphine", world="lamp")
        thing = (await game.hero("Rhen")).bag[-1].name
        for ops in (
            [move("Reed Hut"), mark("Reed Hut", "Zelphine broke the door."), mark("Moth", "Zelphine's friend.")],
            [hand(thing, "Rhen", "Reed Hut"), npc("Odo", location="Reed Hut"), new_quest("Mend the Door")],
            [move("Tower")],
        ):
            await game.act("Zelphine", "keep up")
            await game.act("Rhen", "carry on", state_ops=ops)
        before = await pages(game)
        await game.press("Rhen", "Play on")
        await game.restart()
        after, opening = await pages(game), plain_text(game.cards[-1])
        await forget(game, "Zelphine")

        assert not holding(stored(game), ["Zelphine"])
    kept = [line for line in before if line.startswith(("Reed Hut:", "Odo:", "Pell:", "Moth:", "Visited:"))]
    assert len(kept) == 6
    assert set(kept) <= after
    assert all(part in " ".join(kept) for part in ("broke the door", thing, "Odo: Reed Hut", "'s friend"))
    assert any("Mend the Door" in line for line in after)
    assert "Wick is no longer to be found at Jetty. The way to Crypt is no longer barred. A new way leads" in opening


def won(played, ending, dead=""):
    play = Play(Rulebook(played.world), dead)
    return played.follow(play, EndingSearch(play, ending, SearchBudget()).plan()) == ending.name


def ways(world, state):
    spots = chart_of(world, view_of(state).state, ()).spots
    names = {spot.number: spot.name for spot in spots}
    return {frozenset((spot.name, names[way])) for spot in spots for way in spot.ways}


def known(state):
    """All that players know of places, people and the companion, without the ids."""
    state = view_of(state).state

    def plain(each):
        where = [state.name_of(getattr(each, field, "")) for field in ("place", "near")]
        ids = {
            "id": True,
            "place": True,
            "near": True,
            "seen": True,
            "hp": True,
            "bag": {"__all__": {"id"}},
        }
        return where, each.model_dump(exclude=ids)

    return {(type(each), each.name): plain(each) for each in (*state.sites, *state.npcs, state.companion)}


def play_on(played, seed):
    """Go on to the sequel's first round, and check it against what went before."""
    old, ended = played.world, played.state
    played.world, played.state = sequel_to(old, ended, seed).world(), State()
    begin = carried_into(old, ended, played.world, "old")
    played.change(begin)
    assert not any(mark.until_seen for each in played.state.holders for mark in each.marks)
    world, before, after = played.world, known(ended), known(played.state)
    played.change(Story(phase="opening", present=("h1",)))
    report = solve(world)

    assert (problems(world, report), report.solvable, report.fragile, report.warnings) == ([], True, (), ())
    assert {name for (kind, name), was in before.items() if after[kind, name] != was} <= {world.enemies[-1].name}
    assert ways(old, ended) <= ways(world, played.state)
    assert all(name in begin.news for way in ways(world, played.state) - ways(old, ended) for name in way)


@pytest.mark.parametrize(
    ("name", "number"), [(name, n) for name in SHIPPED for n in range(len(bundled_worlds()[name].endings))]
)
def test_each_ending_of_a_bundled_world_has_sequels_that_keep_the_world_and_can_be_won(name, number):
    world = bundled_worlds()[name]
    ending, champion = world.endings[number], Calling(**CHAMPION | {"skills": dict.fromkeys(SKILLS, 20)})
    played = Solo(world.but(callings=(champion,)), dead := "".join(ending.when.dead))
    assert won(played, ending, dead)

    for seed in (number, number + 10):
        play_on(played, seed)
        assert played.press_at_random(seed, 200)


def test_a_place_from_a_world_with_no_map_joins_the_sequels():
    played = Solo(completed(World(name="Fog", premise="Fog.", companion=Companion(name="Moth"))))
    played.change(Story(present=("h1",), ops=(move("Reed Hut"),)))
    old, ended = played.world, played.state
    world = sequel_to(old, ended, 1).world()

    state = apply(world, State(), carried_into(old, ended, world, "old"), 1).state

    assert {"Reed Hut", state.place} in ways(world, state)
