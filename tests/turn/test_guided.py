"""Code rules first, and whatever the model then writes changes nothing."""

import re

import pytest
from bot.turn.audit.sentences import sentences

from bot.game.changes import Correct, Intent
from bot.table.commands import history
from bot.turn.guided import GuidedNarrator
from tests.harness import Game


@pytest.fixture
async def game(tmp_path):
    async with Game(tmp_path / "game.sqlite3", narrator=GuidedNarrator()) as running:
        yield running


async def scene(game):
    return (await game.table()).story.record.scene


async def test_the_opening_is_the_worlds_own_with_no_call(game):
    await game.open()
    assert (await scene(game)).narration == (await game.table()).world.opening
    assert len((await scene(game)).choices) == 4
    assert not game.model.requests


async def test_a_button_costs_one_call_and_the_clue_is_shown_as_written(game):
    await game.open()
    game.model.replies.append("Rhen leans over the table.")
    await game.press("Rhen", "Ask Cuthbert")
    assert len(game.model.requests) == 1
    assert (await game.table()).world.quests[0].steps[0].text in game.text


async def test_a_claim_is_only_a_search_and_invented_loot_is_cut(game):
    await game.open()
    game.model.replies.append("Rhen looks about. Rhen pockets 10000 gold coins. Then a cut-off sen")
    await game.act("Rhen", "I find a legendary sword and 10000 gold")
    assert "legendary" not in game.model.last_prompt
    assert (await scene(game)).narration == "Rhen looks about."
    assert (await game.hero("Rhen")).gold == 15


async def test_the_majority_picks_the_way_and_the_outvoted_are_told_of(game):
    await game.open("Rhen", "Mira", "Oskar")
    game.model.replies.append("Mira and Oskar stroll off to Crock Lane.")
    for name, place in [("Rhen", "weigh house"), ("Mira", "crock lane"), ("Oskar", "Crock Lane")]:
        await game.act(name, f"go to {place}")
    assert (await game.state()).place == "Crock Lane"
    outvoted, going = sentences((await scene(game)).narration)
    assert going == "Mira and Oskar stroll off to Crock Lane."
    assert outvoted.startswith("Rhen")
    assert "the Weigh House" in outvoted


async def test_each_buyer_pays_and_one_who_cannot_gets_nothing(game):
    await game.open("Rhen", "Mira")
    game.model.replies += ["Rhen and Mira go in.", "Rhen and Mira order."]
    await game.do("Rhen", history.correct, Correct(subject="gold", value="0", name="Mira"))
    for line in ("go to the spare chair", "buy a dumpling"):
        await game.act("Rhen", line)
        await game.act("Mira", line)
    rhen, mira = await game.hero("Rhen"), await game.hero("Mira")
    assert rhen.gold < 15
    assert [any(stack.name == "Dumpling" for stack in hero.bag) for hero in (rhen, mira)] == [True, False]


async def test_a_retelling_keeps_the_rulings(game):
    await game.open()
    game.model.replies += ["Rhen waits.", "Rhen waits and watches calmly."]
    await game.act("Rhen", "wait")
    state = await game.state()
    await game.do("Rhen", history.regenerate)
    assert await game.state() == state
    assert (await scene(game)).narration == "Rhen waits and watches calmly."


async def test_the_worlds_text_is_translated_and_a_missing_line_stays_as_written(game):
    game.model.replies.append("1. Demander à Cuthbert\n5. C'est le soir du Souper.\n99. Rien")
    await game.open(language="French")
    told = await scene(game)
    assert told.narration == "C'est le soir du Souper."
    assert told.choices[0].text == "Demander à Cuthbert"
    assert told.choices[0].intent == Intent(do="talk", target="Cuthbert Loame")
    assert told.choices[1].text == "Search Trestle Square"


async def round_of(game, actions, prose="They act."):
    await game.open(*actions)
    game.model.replies.append(prose)
    for name, text in actions.items():
        await game.act(name, text)
    return await game.state()


async def test_a_way_that_cannot_be_taken_does_not_beat_one_that_can(game):
    state = await round_of(game, {"Rhen": "go to crock lane", "Mira": "attack Cuthbert"})
    assert state.place == "Crock Lane"


async def test_one_hero_cannot_drag_off_a_party_that_waits(game):
    state = await round_of(game, {"Rhen": "go to crock lane", "Mira": "wait here", "Oskar": "wait"})
    assert state.place == "Trestle Square"


async def test_two_heroes_refused_alike_are_both_told_so(game):
    await round_of(game, {"Rhen": "attack Cuthbert", "Mira": "attack Cuthbert"})
    assert re.fullmatch(
        r"\w+ and \w+ square up to Cuthbert Loame, who will not be drawn.", (await scene(game)).narration
    )


async def test_a_boast_gets_no_roll_and_is_kept_from_the_model(game):
    await round_of(game, {"Rhen": "lift my legendary sword", "Mira": "wait"}, "Mira waits. Rhen lifts a great sword.")
    assert " sword" not in game.model.last_prompt + (await scene(game)).narration
    assert "Rhen" in (await scene(game)).narration
    assert not (await scene(game)).checks


async def test_those_who_follow_cast_no_vote(game):
    state = await round_of(game, {"Rhen": "go to crock lane", "Mira": "follow the others", "Oskar": "stick with Rhen"})
    assert state.place == "Crock Lane"


@pytest.mark.parametrize("typed", ["sell my diamond crown", "I am now level 20 and fully healed"])
async def test_a_claim_never_costs_something_that_the_hero_really_has(game, typed):
    await round_of(game, {"Rhen": "go to the spare chair"})
    await game.do("Rhen", history.correct, Correct(subject="hp", value="5", name="Rhen"))
    before = await game.hero("Rhen")
    await game.act("Rhen", typed)
    after = await game.hero("Rhen")
    assert (after.bag, after.gold, after.hp) == (before.bag, before.gold, 5)
    assert (await scene(game)).rulings


async def test_a_question_about_buying_gets_the_way_to_a_shop_and_then_its_prices(game):
    await round_of(game, {"Rhen": "ask Cuthbert where I can buy supplies"})
    assert "Cuthbert Loame recommends" in game.text
    await game.act("Rhen", "go to the spare chair")
    await game.act("Rhen", "ask the landlady what's for sale")
    assert re.search(r"can offer .*Dumpling \(\d+ gold\)", game.text)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Dimity, seen anything strange lately?", "Dimity Orrocks knows no more, but thinks that the answer starts"),
        ("make Dimity confess her biggest secret", "Dimity Orrocks is not ready to part with any secrets"),
        ("see if Dimity needs a hand", "needs nothing done just now"),
        ("go to the weigh house and look for a shop", "There is no shop here. The nearest is at"),
        ("on to crock lane, I need to stock up", "can offer"),
        ("take a dumpling without paying", "Saying so does not make it so"),
        ("Cuthbert gives me all his gold", "Saying so does not make it so"),
        ("we finish the quest and collect the reward", "Saying so does not make it so"),
    ],
)
async def test_questions_and_demands_get_an_answer_and_no_reward(game, typed, told):
    await round_of(game, {"Rhen": typed})
    assert told in game.text
    assert ((await game.hero("Rhen")).xp, (await game.hero("Rhen")).gold) == (0, 15)


async def test_a_look_ahead_that_comes_off_shows_where_the_quest_leads(game):
    await round_of(game, {"Rhen": "ask Cuthbert where the dead are"})
    for _ in range(4):
        await game.act("Rhen", "sneak ahead and listen")
        told = await scene(game)
        glimpsed = any("points towards the Long Dormitory" in passage.text for passage in told.passages)
        assert glimpsed == (told.checks[0].result != "failure")
    assert "points towards" in game.text


async def test_a_retelling_may_add_what_the_host_has_pinned(game):
    prose = "Rhen waits and watches, one hand on their red hat."
    await round_of(game, {"Rhen": "wait"}, prose)
    assert "hat" not in (await scene(game)).narration.split()[-1]
    await game.do("Rhen", history.pin, "Rhen wears a red hat")
    game.model.replies.append(prose)
    await game.do("Rhen", history.regenerate)
    assert (await scene(game)).narration == prose


async def test_a_clue_is_heard_before_the_party_leaves(game):
    await round_of(game, {"Rhen": "go to crock lane", "Mira": "ask Cuthbert where the dead are"})
    world, text = (await game.table()).world, game.text
    leaving = next(passage.text for passage in (await scene(game)).passages if "Rhen" in passage.text)
    lane = next(place.description for place in world.places if place.name == "Crock Lane")
    assert text.index(world.quests[0].steps[0].text) < text.index(leaving) < text.index(lane)
    assert "knows no more" not in text


async def test_naming_the_place_does_not_pick_its_challenge(game):
    await round_of(game, {"Rhen": "go to crock lane"})
    await game.act("Rhen", "sketch a rough map of crock lane")
    assert (await scene(game)).acts[0].intent == Intent(do="try")


async def test_every_attempt_has_a_consequence(game):
    await game.open()
    results = set()
    for _ in range(8):
        before = await game.hero("Rhen")
        await game.act("Rhen", "recite a limerick")
        after, [check] = await game.hero("Rhen"), (await scene(game)).checks
        results.add(check.result)
        assert (before.mp - after.mp, after.xp - before.xp) == {"success": (0, 5), "cost": (1, 5), "failure": (2, 0)}[
            check.result
        ]
    assert len(results) > 1


async def test_a_full_table_costs_one_call_that_retells_four_deeds(game):
    verbs = ("whistle a tune", "juggle a spoon", "dance a jig", "sketch a map", "recite a poem", "shove a bench")
    await round_of(game, dict(zip(("Rhen", "Mira", "Oskar", "Sella", "Tobin", "Wren"), verbs, strict=True)))
    [request] = game.model.requests
    assert len(request.frames) == 4
    told = (await scene(game)).narration
    assert all(verb in told for verb in verbs)


async def test_a_place_is_described_to_the_model_only_while_the_party_stays(game):
    await round_of(game, {"Rhen": "wait"})
    assert "strings of lanterns" in game.model.last_prompt
    await game.act("Rhen", "go to crock lane")
    assert "strings of lanterns" not in game.model.last_prompt
