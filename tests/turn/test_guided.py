"""The model reads each typed action, code rules, and whatever the model then writes changes nothing."""

import pytest

from bot.game.changes import Correct, Intent
from bot.table.commands import history
from bot.text.card import plain_text
from tests.turn.listeners import guided_game, say, scene


@pytest.fixture
async def game(tmp_path):
    async with guided_game(tmp_path) as running:
        yield running


async def round_of(game, actions, prose="They act."):
    if not game.cards:
        await game.open(*actions)
    game.model.replies = [prose]
    for name, text in actions.items():
        await game.act(name, text)
    return await game.state()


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


@pytest.mark.parametrize(
    ("typed", "reading", "intent"),
    [
        ("climb to the next level", "try might", Intent(do="try", skill="might")),
        ("我们去酒馆吧", "go The Spare Chair", Intent(do="go", target="The Spare Chair")),
        ("go to Crock Lane? not me", "Wait.", Intent(do="wait")),
        ("go to Crock Lane", "I cannot tell", Intent(do="deed")),
    ],
)
async def test_only_the_model_says_what_an_action_means(game, typed, reading, intent):
    game.model.readings.append(reading)
    await round_of(game, {"Rhen": typed})
    assert (await scene(game)).acts[0].intent == intent
    assert typed in game.model.requests[0].messages[-1].content


async def test_the_prose_changes_nothing_and_a_cut_off_sentence_is_dropped(game):
    await round_of(game, {"Rhen": "wait"}, "Rhen pockets the gold.<br>Then a cut-off sen")
    assert ((await scene(game)).narration, (await game.hero("Rhen")).gold) == ("Rhen pockets the gold.", 15)


async def test_each_buyer_pays_and_one_who_cannot_gets_nothing(game):
    await round_of(game, dict.fromkeys(("Rhen", "Mira"), "go The Spare Chair"))
    await game.do("Rhen", history.correct, Correct(subject="gold", value="0", name="Mira"))
    await round_of(game, dict.fromkeys(("Rhen", "Mira"), "buy Dumpling"))
    rhen, mira = await game.hero("Rhen"), await game.hero("Mira")
    assert rhen.gold < 15
    assert [any(stack.name == "Dumpling" for stack in hero.bag) for hero in (rhen, mira)] == [True, False]


async def test_a_retelling_keeps_the_rulings_and_reads_nothing_again(game):
    game.model.readings.append("search")
    state = await round_of(game, {"Rhen": "poke about"})
    game.model.replies.append("Rhen looks calmly.")
    await game.do("Rhen", history.regenerate)
    assert await game.state() == state
    assert (await scene(game)).narration == "Rhen looks calmly."


async def test_the_worlds_text_is_translated_and_a_missing_line_stays_as_written(game):
    game.model.replies.append("1. Demander à Cuthbert\n5. C'est le soir du Souper.\n99. Rien")
    await game.open(language="French")
    told = await scene(game)
    assert told.narration == "C'est le soir du Souper."
    assert told.choices[0].text == "Demander à Cuthbert"
    assert told.choices[0].intent == Intent(do="talk", target="Cuthbert Loame")
    assert "Search Trestle Square" in [choice.text for choice in told.choices]


async def test_a_boast_gets_a_ruling_and_no_roll_and_is_kept_from_the_telling(game):
    await round_of(game, {"Rhen": "boast of my legendary sword", "Mira": "wait"})
    assert "legendary" not in game.model.last_prompt
    assert ("Saying so does not make it so" in game.text, (await scene(game)).checks) == (True, ())


async def test_a_clue_is_heard_before_the_party_leaves(game):
    await round_of(game, {"Rhen": "go Crock Lane", "Mira": "talk Cuthbert Loame"})
    world, text = (await game.table()).world, game.text
    lane = next(place.description for place in world.places if place.name == "Crock Lane")
    assert text.index(world.quests[0].steps[0].text) < text.index(lane)


async def test_every_attempt_has_a_consequence(game):
    await game.open()
    results = set()
    for _ in range(8):
        before = await game.hero("Rhen")
        await round_of(game, {"Rhen": "try wits"})
        after, [check] = await game.hero("Rhen"), (await scene(game)).checks
        results.add(check.result)
        assert after.mp < before.mp or after.edge
    assert len(results) > 1


async def test_a_deed_is_told_at_the_place_where_it_is_done(game):
    await round_of(game, {"Rhen": "go Crock Lane; act", "Mira": "act"})
    here, there = (request.messages[-1].content for request in game.model.turns)
    assert ("strings of lanterns" in here, "strings of lanterns" in there) == (True, False)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Rhen nods. Beside him Brannoch laughs.", "Rhen nods."),
        ("Rhen nods. It takes 40 minutes.", "Rhen nods."),
        ("Rhen nods. Rhen nods.", "Rhen nods."),
        ("Rhen nods at Cuthbert and Dimity.", "Rhen nods at Cuthbert and Dimity."),
        ('Rhen nods. "Quite. Ask old Ethel."', 'Rhen nods. "Quite."'),
    ],
)
async def test_a_telling_brings_in_no_name_or_number_and_no_repeat(game, written, kept):
    await say(game, "act", told=written)
    assert (await scene(game)).narration == kept


async def test_a_sentence_of_the_last_scene_is_not_told_again(game):
    await say(game, "wait", told="Rhen waits.")
    game.model.replies = ["Rhen waits.", "Rhen counts the chairs."]
    await game.act("Rhen", "look")
    assert (await scene(game)).narration == "Rhen counts the chairs."


async def test_a_free_answer_on_a_banned_topic_is_withheld(game):
    await game.store.tables.set_server("1", {"banned_topics": "spiders"})
    game.model.claims = [{"kind": "banned", "what": "spiders", "quote": "eight legs"}]
    answer = plain_text(await say(game, "will it snow on zebras", "question", told="Rhen sees eight legs."))
    assert ("eight legs" in answer, "Rhen" in answer) == (False, True)


async def test_prose_on_a_banned_topic_is_withheld(game):
    await game.store.tables.set_server("1", {"banned_topics": "spiders"})
    game.model.claims = [{"kind": "banned", "what": "spiders", "quote": "eight legs"}]
    await round_of(game, {"Rhen": "wait"}, "Rhen sees eight legs.")
    await round_of(game, {"Rhen": "act"}, "Rhen draws.\nTrace: A chalk thing with eight legs.")
    assert ((await game.state()).turn, "eight legs" in game.text, (await game.state()).here.marks) == (3, False, ())
