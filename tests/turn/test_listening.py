"""A typed line is read as it is declared: a question is free, and a doubt is put to its player."""

import asyncio

import pytest

from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError, Token
from bot.table.commands import hosting, typed
from bot.text.card import plain_text
from tests.turn.listeners import guided_game, say, scene, torn


@pytest.fixture
async def game(tmp_path):
    async with guided_game(tmp_path) as running:
        yield running


def labels(card):
    return [button.label for row in card.rows for button in row]


async def bag(game):
    return {stack.name: stack.qty for stack in (await game.hero("Rhen")).bag}


async def test_the_receipt_shows_the_reading_before_the_round_closes(game):
    await game.open("Rhen", "Mira")
    receipt = await say(game, "dos empanadas en la posada", "go The Spare Chair; buy 2 dumplings")
    assert "Read as: go to The Spare Chair, then buy dumplings ×2." in plain_text(receipt)
    assert (await game.state()).turn == 1
    await say(game, "follow", name="Mira")
    assert ((await game.state()).place, (await bag(game))["Dumpling"]) == ("The Spare Chair", 2)
    assert (await game.hero("Rhen")).gold == 7
    assert sum(request.odds for request in game.model.requests) == 2


async def test_what_was_to_be_done_on_arrival_is_done_though_the_others_go_elsewhere(game):
    await game.open("Rhen", "Mira", "Oskar")
    await say(game, "go The Spare Chair; drop 1 Healing Tonic")
    for name in ("Mira", "Oskar"):
        await say(game, "go Crock Lane", name=name)
    seen = (await game.state()).seen_by("h1")
    assert (seen.place, [stack.name for stack in seen.here.bag]) == ("The Spare Chair", ["Healing Tonic"])


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is in my bag?", "Healing Tonic"),
        ("what are we supposed to be doing", "Ask Cuthbert where the dead are"),
        ("Where can we go from here?", "Crock Lane"),
        ("Who is Cuthbert Loame?", "the reeve"),
    ],
)
async def test_a_question_to_the_game_is_answered_in_private_and_takes_no_turn(game, question, answer):
    await game.open()
    before, shown = await game.state(), game.text
    assert answer in plain_text(await say(game, question, "question"))
    assert (await game.state(), game.text, (await game.table()).actions) == (before, shown, [])


async def test_a_question_that_the_world_cannot_answer_gets_the_narrators_reply(game):
    reply = await say(game, "will it snow on zebras", "question", told="Rhen sees no sign of snow.")
    assert ("no sign of snow" in plain_text(reply), (await game.state()).turn) == (True, 1)


@pytest.mark.parametrize(("line", "reading"), [("What is in my bag?", "question"), ("brb", "ooc")])
async def test_a_question_or_table_talk_leaves_the_chosen_action_standing(game, line, reading):
    await game.open("Rhen", "Mira")
    await say(game, "go Crock Lane")
    await say(game, line, reading)
    await say(game, "follow", name="Mira")
    assert (await game.state()).place == "Crock Lane"


async def test_a_doubt_is_asked_about_and_nothing_happens_until_it_is_answered(game):
    asked = await say(game, "enough of this tonic", torn("drop", " 1 Healing Tonic", "use"), "use 1 Healing Tonic")
    assert labels(asked) == ["Put down Healing Tonic", "Use Healing Tonic", "Just do it, with no roll and no cost"]
    await game.wait(3600)
    await game.restart()
    assert ((await game.state()).turn, "Healing Tonic" in await bag(game)) == (1, True)
    await game.press("Rhen", "Put down", asked)
    assert [stack.name for stack in (await game.state()).here.bag] == ["Healing Tonic"]
    with pytest.raises(RefusalError, match="not_asked"):
        await game.press("Rhen", "Use", asked)


@pytest.mark.parametrize(
    "reading",
    [
        torn("drop", " 1 Healing Tonic", "look"),
        torn("try", " might", "act", share=0.6),
        [Token("drop", 1.0), Token(" 1 ", 1.0), Token("Healing Tonic", 0.001)],
        "drop 1 Healing Tonic\nlook",
    ],
    ids=["by its odds", "a risk", "a name that was forced on it", "in words"],
)
async def test_a_doubt_that_is_never_answered_costs_nothing(game, reading):
    await game.open("Rhen", "Mira")
    before = await game.hero("Rhen")
    asked = await say(game, "hm", reading)
    with pytest.raises(RefusalError, match="not_asked"):
        await game.press("Mira", labels(asked)[0], asked)
    await say(game, "wait", name="Mira")
    assert (await game.state()).turn == 1
    await game.wait(3600)
    assert ((await game.state()).turn, (await scene(game)).checks, await game.hero("Rhen")) == (2, (), before)


async def test_a_slight_doubt_or_one_between_harmless_readings_is_not_worth_a_question(game):
    assert (await say(game, "hm", torn("act", "", "look"))).receipt
    assert (await say(game, "hm", torn("drop", " 1 Healing Tonic", "use", share=0.1))).receipt
    assert "Healing Tonic" not in await bag(game)


async def held_reading(game, text, reading):
    """Type a line whose reading hangs until the returned event is set."""
    begun, release = asyncio.Event(), asyncio.Event()

    async def slowly():
        begun.set()
        await release.wait()
        return reading

    game.model.readings = [slowly]
    typing = asyncio.create_task(game.call(typed.act, game.visitor("Rhen"), text))
    await begun.wait()
    return typing, release


async def test_a_round_does_not_time_out_on_a_line_that_is_being_read(game):
    await game.open("Rhen", "Mira")
    await say(game, "follow", name="Mira")
    typing, release = await held_reading(game, "to the lane", "go Crock Lane")
    await game.wait(3600)
    assert (await game.state()).turn == 1
    release.set()
    await typing
    await game.settle()
    assert (await game.state()).place == "Crock Lane"


async def test_a_line_that_was_being_read_when_the_bot_stopped_is_played(game):
    await game.open()
    typing, _ = await held_reading(game, "go Crock Lane", "")
    typing.cancel()
    await asyncio.wait([typing])
    await game.restart()
    assert (await game.state()).place == "Crock Lane"


async def test_the_host_can_close_a_round_on_a_line_that_is_being_read(game):
    await game.open("Rhen", "Mira")
    await say(game, "follow", name="Mira")
    typing, release = await held_reading(game, "go Crock Lane", "go Weigh House")
    await game.do("Rhen", hosting.go)
    release.set()
    await typing
    await game.settle()
    assert ((await game.state()).place, (await game.table()).actions) == ("Crock Lane", [])


async def test_a_reading_that_fails_is_left_to_the_turn(game):
    await say(game, "go Crock Lane", ModelError("auth"))
    assert (await game.state()).place == "Crock Lane"


async def test_the_model_is_told_what_the_last_line_was_about(game):
    await say(game, "drop 1 Healing Tonic")
    await say(game, "no, I want it back", "take 1 Healing Tonic")
    asked = [request for request in game.model.requests if request.odds][-1].messages[-1].content
    assert "Last mentioned: Healing Tonic" in asked


async def test_two_questions_in_quick_succession_are_both_answered_and_take_no_turn(game):
    await game.open()
    first, release_first = await held_reading(game, "What is in my bag?", "question")
    second, release_second = await held_reading(game, "Where can we go from here?", "question")
    release_first.set()
    assert "Healing Tonic" in plain_text(await first)
    release_second.set()
    assert "Crock Lane" in plain_text(await second)
    await game.settle()
    assert ((await game.state()).turn, (await game.table()).actions) == (1, [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(("second", "place"), [("ooc", "Crock Lane"), ("go The Spare Chair", "The Spare Chair")])
async def test_of_two_lines_that_are_read_at_once_the_last_action_stands(game, order, second, place):
    await game.open()
    lines = [await held_reading(game, "to the lane", "go Crock Lane"), await held_reading(game, "or rather", second)]
    for typing, release in (lines[n] for n in order):
        release.set()
        await typing
    await game.settle()
    assert ((await game.state()).place, (await game.state()).turn, (await game.table()).actions) == (place, 2, [])


async def test_a_line_that_the_host_cuts_short_replaces_the_earlier_action(game):
    await game.open("Rhen", "Mira")
    await say(game, "go The Spare Chair")
    typing, release = await held_reading(game, "go Crock Lane", "wait")
    await game.do("Rhen", hosting.go)
    release.set()
    await typing
    assert ([act.text for act in (await scene(game)).acts], (await game.table()).actions) == (["go Crock Lane"], [])


async def test_a_line_typed_on_the_way_is_read_where_the_party_arrives(game):
    await game.open()
    game.model.hold()
    await say(game, "go The Spare Chair")
    await say(game, "talk cook")
    await game.release()
    [act] = (await scene(game)).acts
    assert (act.intent.target, (await scene(game)).rulings) == ("Ottoline Budge", ())


async def test_a_question_with_table_talk_takes_no_turn(game):
    reply = await say(game, "What is in my bag?", "ooc; question")
    assert ("Healing Tonic" in plain_text(reply), (await game.state()).turn) == (True, 1)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("go to Crock Lane", "go to Crock Lane."),
        ("```\n1. Go to the Spare Chair；buy 2x Dumpling.\n```", "go to The Spare Chair, then buy Dumpling ×2."),
        ("give Healing Tonic", "give Healing Tonic to Cuthbert Loame."),
        ("praise", "be kind to Cuthbert Loame."),
        ("take 1 lucky charm", "pick up lucky charm."),
        ("try with Might", "try it, with a Might roll."),
    ],
)
async def test_a_reading_that_no_grammar_held_to_its_form_is_understood(game, written, meant):
    receipt = await say(game, "hm", written)
    assert f"read as: {meant}".lower() in plain_text(receipt).lower()
    assert (await scene(game)).rulings == ()


async def test_a_receipt_does_not_name_someone_who_is_yet_to_be_met(game):
    await game.open("Rhen", "Mira")
    receipt = plain_text(await say(game, "ask at the inn", "go The Spare Chair; ask innkeeper"))
    assert ("someone there" in receipt, "Ottoline" in receipt) == (True, False)


async def test_chatter_cannot_hold_a_round_open_past_its_time(game):
    await game.open("Rhen", "Mira")
    await say(game, "go Crock Lane", name="Mira")
    typing, release = await held_reading(game, "lol", "ooc")
    await game.wait(3600)
    with pytest.raises(RefusalError, match="round_closing"):
        await say(game, "haha", "ooc")
    release.set()
    await typing
    await game.settle()
    assert (await game.state()).place == "Crock Lane"
