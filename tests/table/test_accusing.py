"""A mystery at the table: by command, by button and in a player's own words, under both narrators."""

import pytest

from bot.game.refusal import RefusalError
from bot.table.commands import heroes, history, play, safety_card, suggestions
from bot.text.card import plain_text
from bot.turn.guided import GuidedNarrator
from tests.harness import Game
from tests.privacy.searching import forget
from tests.table.shorthand import everyone_acts
from tests.turn.listeners import Listener, say, scene
from tests.worldfiles.lighthouse import lighthouse

CONFESSION, FOOTPRINTS = "Wick looks at his boots, and confesses.", "Footprints, shining like slugs."


async def opened(game, *guests, world=None):
    await game.store.worlds.put("1", "the-shy-lighthouse", world or lighthouse())
    await game.open("Rhen", *guests, world="the-shy-lighthouse")
    return game


def game_for(tmp_path, narrator):
    guided = {"narrator": GuidedNarrator(), "model": Listener()}
    return Game(tmp_path / "game.sqlite3", **guided if narrator == "guided" else {})


@pytest.fixture(params=["single", "guided"])
async def game(tmp_path, request):
    async with game_for(tmp_path, request.param) as running:
        yield await opened(running)


@pytest.fixture
async def single(tmp_path):
    async with game_for(tmp_path, "single") as running:
        yield running


@pytest.fixture
async def guided(tmp_path):
    async with game_for(tmp_path, "guided") as running:
        yield await opened(running)


async def is_solved(game):
    return "concluded:accuse-wick" in (await game.state()).done


async def test_a_topics_button_teaches_its_clue_and_accuse_settles_it(game):
    await game.press("Rhen", "Did you see anything?")
    await game.restart()
    await game.do("Rhen", play.accuse, "wick")

    journal = plain_text(await game.do("Rhen", heroes.journal))
    assert all(text in game.text for text in (CONFESSION, "🔎 Oily Boots: Somebody walked", "⏳ The Boat: 2/30"))
    assert all(text in journal for text in (CONFESSION, "Oily Boots", "The Boat: 2/30"))


async def test_undo_takes_back_a_wrong_accusation_and_its_price(game):
    before = await game.state()
    await game.do("Rhen", play.accuse, "Odo")
    assert "Odo denies it" in game.text
    assert "⏳ The Boat: 4/30" in game.text

    await game.confirm("Rhen", history.ask_to_undo)
    assert await game.state() == before


async def test_the_safety_card_hides_a_confession_and_the_case_stays_closed(game):
    await game.press("Rhen", "Did you see anything?")
    await game.do("Rhen", play.accuse, "Wick")
    await game.do("Rhen", safety_card.safety_card)

    assert CONFESSION not in game.text + plain_text(await game.do("Rhen", heroes.journal))
    assert await is_solved(game)


async def test_a_name_that_means_nobody_gets_the_options_and_costs_nothing(game):
    with pytest.raises(RefusalError) as refused:
        await game.do("Rhen", play.accuse, "the butler")

    assert (refused.value.reason, refused.value.details["options"]) == ("no_such_suspect", "Odo")
    assert await game.do("Rhen", suggestions.suggest, "suspect", "") == {"Odo": "Odo"}
    assert (await game.state()).turn == 1


async def test_a_world_with_no_mystery_says_so(single):
    await opened(single, world=lighthouse().but(conclusions=()))
    with pytest.raises(RefusalError) as refused:
        await single.do("Rhen", play.accuse, "Odo")

    assert refused.value.reason == "nothing_to_accuse"
    assert '"op":"accuse"' not in single.model.last_prompt


async def test_a_forgotten_player_leaves_the_case_solved_and_their_name_out_of_it(single):
    await opened(single, "Zelphine", world=lighthouse(("Wick looks at his boots", "Wick looks at {hero}")))
    await single.press("Zelphine", "Did you see anything?")
    await single.press("Rhen", "Pass")
    await single.do("Zelphine", play.accuse, "Wick")
    await single.press("Rhen", "Pass")
    assert "Wick looks at Zelphine" in single.text

    await forget(single, "Zelphine")
    state = await single.state()
    assert "elphine" not in state.model_dump_json() + (await scene(single)).model_dump_json()
    assert (await is_solved(single), state.ticks) == (True, {"clock1": 2})


async def test_typed_words_reach_a_topic_an_accusation_and_a_clock(guided):
    await say(guided, "Odo, did you see anything?", "ask Odo")
    assert [passage.text[:31] for passage in (await scene(guided)).passages] == [FOOTPRINTS]

    await say(guided, "it was wick!", "accuse Wick")
    await say(guided, "I light a warning fire", "bypass The Boat by wits")
    assert (await is_solved(guided), (await guided.state()).ticks) == (True, {"clock1": 1})


async def test_a_topic_is_no_answer_before_its_time_and_questions_take_none(guided):
    await say(guided, "go Cottage")
    await say(guided, "Why are your boots oily?", "ask Wick")
    await say(guided, "what is in my bag?", "question")
    await say(guided, "brb", "ooc")

    assert "A man may walk" not in guided.text
    assert (await guided.state()).ticks == {"clock1": 2}


async def test_buttons_alone_bring_the_best_ending_with_its_epilogue(guided):
    for label in ("Search Jetty", "Go to Sea Cave", "Search Sea Cave"):
        while not any(label in choice.text for choice in (await scene(guided)).choices):
            await say(guided, "wait")
        await guided.press("Rhen", label)
    while not any(choice.text == "Accuse Wick" for choice in (await scene(guided)).choices):
        await say(guided, "wait")
    for label in ("Accuse Wick", "Go to Lamp Room", "Coax the lamp"):
        await guided.press("Rhen", label)

    assert all(
        text in guided.text for text in ("takes Wick away", "whenever Rhen sails by", "🏁 Ending: Light and Justice")
    )


async def test_the_game_master_sees_only_what_is_due_and_the_start_of_its_prompt_stays(single):
    await opened(single)
    await single.act("Rhen", "look about")
    first, fixed = single.model.last_prompt, single.model.turns[-1].messages[0]
    assert "send reveal_clue topic1: Footprints" in first
    assert not any(text in first for text in ("would now prove", "A man may walk", CONFESSION))

    await single.act("Rhen", "ask Odo", state_ops=[{"op": "reveal_clue", "clue": "topic1"}])
    await single.act("Rhen", "brb", flags={"idle": True})
    await single.act("Rhen", "Wick did it", state_ops=[{"op": "accuse", "who": "Wick"}])
    assert "(never hint at it): Wick" in single.model.last_prompt
    assert single.model.turns[-1].messages[0] == fixed
    assert (CONFESSION in single.text, (await single.state()).ticks) == (True, {"clock1": 3})


async def test_a_loss_is_told_as_written_by_the_single_narrator(single):
    await opened(single, world=lighthouse(("at = 12", "at = 1"), ("at = 30", "at = 2")))
    await single.act("Rhen", "wait")
    await single.act("Rhen", "wait on")

    assert all(text in single.text for text in ("A long scrape", "The crew wade ashore", "🏴 Ending: Wreck"))


async def test_a_lone_conclusion_has_one_button_however_many_places_the_heroes_are_in(single):
    game = await opened(single, "Mira")
    for name in ("Rhen", "Mira"):
        await game.press(name, "Did you see anything?")

    await everyone_acts(game, "Rhen", "Mira", state_ops=[{"op": "move_to", "target": "Mira", "locationName": "Shed"}])

    offered = [button.label for row in game.cards[-1].rows for button in row]
    assert ("Rejoin the others" in offered, sum("Blame the gulls" in label for label in offered)) == (True, 1)


async def test_a_lone_conclusion_is_the_last_choice(single):
    game = await opened(single)
    await game.press("Rhen", "Did you see anything?")

    assert (await game.table()).scene.record.scene.choices[-1].text == "Blame the gulls"
