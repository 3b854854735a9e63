"""The plot's turning points as a table meets them: rival answers, a death, the ending, and the next game."""

import pytest

from bot.game.changes import Correct
from bot.game.names import named
from bot.game.plot import adventure
from bot.table.commands import heroes, history, lobby, play
from bot.text.card import plain_text
from bot.turn.guided import GuidedNarrator
from bot.worldfiles.library import bundled_worlds
from tests.game.valley import move
from tests.table.shorthand import everyone_acts
from tests.table.test_accusing import CONFESSION, game_for, opened
from tests.turn.listeners import say, scene
from tests.worldfiles.lighthouse import lighthouse

ERRAND = """
[[quests]]
name = "{name}"

[[quests.steps]]
goal = "Ask Odo about the {name}"
do = "talk"
target = "Odo"
text = '"It was the {name}," says Odo. {padding}'
"""
PLAN = """
[[conclusions]]
name = "Plan {n}"
text = "The party tries plan {n}."
when.not.concluded = {others}
"""
CAUGHT = ('when.done = "Light the Lamp"\nwhen.concluded', "when.concluded")


def plans(count):
    names = [f"Plan {n}" for n in range(count)]
    return "".join(PLAN.format(n=n, others=names[:n] + names[n + 1 :]) for n in range(count))


@pytest.fixture(params=["single", "guided"])
async def game(tmp_path, request):
    async with game_for(tmp_path, request.param) as running:
        yield running


@pytest.fixture
async def guided(tmp_path):
    async with game_for(tmp_path, "guided") as running:
        yield running


async def correct(game, subject, name, value):
    await game.do("Rhen", history.correct, Correct(subject=subject, name=name, value=value))


async def journal(game):
    return plain_text(await game.do("Rhen", heroes.journal))


async def catch_wick(game):
    await game.press("Rhen", "Did you see anything?")
    await game.do("Rhen", play.accuse, "Wick")


@pytest.mark.parametrize("world_id", bundled_worlds())
async def test_the_host_ends_the_story_by_completing_its_main_quest(game, world_id):
    await game.open(world=world_id)
    await correct(game, "quest", bundled_worlds()[world_id].arc.quest, "completed")

    assert ((await game.state()).ending, len((await scene(game)).choices) >= 3) == ("told", True)


async def test_any_correction_brings_the_ending_that_it_makes_due(game):
    await opened(game, world=lighthouse(('when.stage = "Midnight"', 'when.dead = "Odo"')))
    await correct(game, "relationship", "Odo", "20")
    assert (await game.state()).ending == "ahead"

    await correct(game, "alive", "Odo", "no")
    assert "The crew wade ashore" in game.text


@pytest.mark.parametrize("count", [2, 5, 6, 10, 13])
async def test_rival_conclusions_are_shown_together_beside_other_things_to_do(game, count):
    await opened(game, world=lighthouse(more=plans(count)))
    rows = game.cards[-1].rows
    labels = [button.label for row in rows for button in row if button.verb == "choose"]

    rivals = [label for label in labels if label.startswith("Plan")]
    assert [button.label for row in rows for button in row if button.style == "danger"] == rivals
    assert (len(set(rivals)), len(labels) - len(rivals)) == (min(count, 10), 3)
    assert (len(rows) <= 5, max(map(len, rows)) <= 5) == (True, True)
    await game.press("Rhen", rivals[-1])
    assert f"The party tries {rivals[-1].lower()}." in game.text


@pytest.mark.parametrize("count", [2, 7, 10])
async def test_a_split_party_has_buttons_for_a_decision_and_anyone_may_press_them(game, count):
    await opened(game, "Mira", world=lighthouse(more=plans(count)))
    await split_up(game)
    rows = game.cards[-1].rows

    assert len({button.label for row in rows for button in row if button.label.startswith("Plan")}) == count
    assert (len(rows) <= 5, max(map(len, rows)) <= 5) == (True, True)
    await game.press("Rhen", "Pass")
    await game.press("Mira", "Plan 1")
    assert "The party tries plan 1." in game.text


async def split_up(game):
    if isinstance(game.narrator, GuidedNarrator):
        await say(game, "wait")
        await say(game, "go Cottage", name="Mira")
    else:
        await everyone_acts(game, "Rhen", "Mira", state_ops=[move("Cottage") | {"target": "Mira"}])
    assert len((await scene(game)).groups) == 2


async def test_of_plans_that_rule_each_other_out_the_most_chosen_stands(game):
    await opened(game, "Mira", "Tam", world=lighthouse(more=plans(2)))
    for name, label in (("Rhen", "Plan 0"), ("Mira", "Plan 1"), ("Tam", "Plan 1")):
        await game.press(name, label)

    assert ("tries plan 1" in game.text, "tries plan 0" in game.text) == (True, False)
    assert "which rules this out: Plan 0" in game.text


async def test_what_a_dead_person_would_have_said_is_pieced_together(guided):
    await opened(guided, world=lighthouse(more=ERRAND.format(name="Tide", padding="")))
    await correct(guided, "alive", "Odo", "no")
    await say(guided, "search")

    lead_in, told = (passage.text for passage in (await scene(guided)).passages[:2])
    assert ("Odo is dead" in lead_in, "pieces together" in lead_in, "says Odo" in told) == (True, True, True)
    assert f"{lead_in} {told}".strip() in await journal(guided)


async def test_an_early_ending_leaves_no_quest_or_accusation_waiting(game):
    late = ERRAND.format(name="Tide", padding="").replace(
        "\n\n[[quests.steps", '\nwhen.visited = "Cottage"\n[[quests.steps'
    )
    await opened(game, world=lighthouse(CAUGHT, more=late))
    await catch_wick(game)
    assert "Light the Lamp (left unfinished)" in await journal(game)
    assert "Blame the gulls" not in [choice.text for choice in (await scene(game)).choices]

    await correct(game, "place", "", "Cottage")
    await game.act("Rhen", "wait")
    assert adventure.active(await game.state()) == []


async def test_the_same_world_again_starts_with_its_people_alive_and_nothing_settled(game):
    world = lighthouse(('when.stage = "Midnight"', 'when.any = [{ dead = "Wick" }, { hostile = "Odo" }]'))
    await opened(game, world=world)
    await catch_wick(game)
    await correct(game, "fact", "Odo", "Owes Rhen a herring.")
    await correct(game, "alive", "Wick", "no")
    await correct(game, "relationship", "Odo", "-90")

    await game.confirm("Rhen", lobby.ask_to_reset, "continue", "the-shy-lighthouse")
    state, known = await game.state(), await journal(game)
    assert (state.ending, named("Wick", state.npcs).alive) == ("ahead", True)
    assert ["herring" in known, "Wick is dead" in known, CONFESSION in known] == [True, False, False]


async def test_an_evasion_is_followed_by_the_step_that_the_question_touches(guided):
    topics = """name = "Odo"\nplace = "Jetty"
[[people.topics]]
asks = ["What about the tide?", "The tide, what about the tide?"]
says = "I would rather not say."
[[people.topics]]
asks = ["Is it true that you fish here?"]
says = "A fisherman."
"""
    errand = ERRAND.format(name="Tide", padding="").replace("Ask Odo about the Tide", "Ask what about the tide")
    await opened(guided, world=lighthouse(('name = "Odo"\nplace = "Jetty"', topics), more=errand))
    await say(guided, "Odo, is it true that you fish here?", "ask Odo")
    assert [passage.text for passage in (await scene(guided)).passages] == ["A fisherman."]

    await say(guided, "Odo, what about the tide?", "ask Odo")
    told = [passage.text.strip() for passage in (await scene(guided)).passages]
    assert told == ["I would rather not say.", '"It was the Tide," says Odo.']


async def test_the_game_master_is_told_a_pressed_step_however_many_quests_are_open(tmp_path):
    names = ["Tide", "Moon", "Nets", "Gulls", "Bell", "Oars", "Buoy", "Kelp"]
    errands = "".join(ERRAND.format(name=name, padding="He goes on about it. " * 12) for name in names)
    async with game_for(tmp_path, "single") as single:
        await opened(
            single, world=lighthouse(more=errands.replace('name = "', 'name = "Errand ').replace("Errand Kelp", "Last"))
        )
        await single.act("Rhen", "Ask Odo about the Kelp")

        assert '"It was the Kelp," says Odo.' in single.model.last_prompt
        assert "- - " not in single.model.last_prompt


FEAT = """
[[quests]]
name = "Witness"
steps = [{ goal = "Learn what Odo saw", do = "achieve", when.knows = "Oily Boots", text = "So that is that." }]

[[secrets]]
name = "The tern"
hint = "A bird."
text = "The tern was a gull."
chapter = 1
"""


async def test_the_worlds_own_words_say_what_they_are_about_and_stand_once(game):
    await opened(game, world=lighthouse(CAUGHT, more=FEAT))
    await catch_wick(game)
    told = "\n".join(map(plain_text, game.cards))

    assert [told.count(text) for text in ("✅ Learn what Odo saw: So that is that.", "So that is that.")] == [1, 1]
    assert [told.count(text) for text in ("🔓 The tern: The tern was a gull.", "The tern")] == [1, 2]


async def test_a_clocks_stage_stands_under_no_one_places_heading(guided):
    await opened(guided, "Mira", world=lighthouse(("at = 12", "at = 1")))
    await split_up(guided)

    assert "⏳ The Boat: Fog rolls in" in plain_text(guided.cards[-1]).partition("┈")[2]
