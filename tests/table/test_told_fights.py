"""What a fight's message shows: dice, earlier rounds, and tellings that never get in the way."""

import asyncio
import re
from dataclasses import replace

import pytest

from bot.game.changes import Story
from bot.game.events import Event
from bot.llm.chat import ModelError
from bot.table.commands import buttons, history, options, privacy, safety_card, typed
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from bot.turn.briefing import brief_for
from bot.turn.round_telling import tell_round
from tests.table.shorthand import OGRE, RAT, deeds, everyone_acts, fight_it_out, path, refused, showing
from tests.table.test_fights import fight_round, start

TOLD = "Mud flies as the ogre slips."


def shown(game):
    return plain_text(showing(game, "Fight, round")[-1])


async def press_without_waiting(game, label):
    """Returns once the round is in the channel, whatever its telling is doing."""
    button = next(b for row in showing(game, "Fight, round")[-1].rows for b in row if b.label == label)
    await game.call(buttons.press, game.visitor("Rhen"), button.verb, button.ref, button.arg)
    await game.parts.tasks.idle()


def slow_telling(game):
    game.model.tellings.append(future := asyncio.get_running_loop().create_future())
    return future


def finish(future):
    if not future.cancelled():
        future.set_result(TOLD)


async def test_a_round_shows_its_dice_and_its_telling_which_outlasts_a_restart(game):
    await start(game, "Rhen")
    game.model.tellings = [TOLD]
    await game.press("Rhen", "Attack")
    [roll] = [event.roll for event in (await path(game))[-1].record.events if event.who == "h1" and event.roll]
    assert f"{TOLD}\n" in shown(game)
    assert f"🎲 {roll} · Rhen" in shown(game)
    await game.restart()
    await game.press("Rhen", "Defend")
    assert re.search(rf"Round 1: {TOLD} Dealt \d+, took \d+\.", shown(game))


async def test_a_stunt_shows_its_words_and_its_sum(game):
    await start(game, "Rhen")
    game.model.readings = ["blind", "nothing"]
    await game.act("Rhen", "fling sand at it")
    roll, bonus, total = re.search(r"fling sand at it\n🎲 (\d+) \+ (\d+) \w+ = (\d+): ", shown(game)).groups()
    assert int(roll) + int(bonus) == int(total)
    assert "fling sand at it" in game.model.requests[-1].messages[-1].content


async def test_every_round_can_be_read_in_full_until_the_fight_is_undone(game):
    await start(game, "Rhen")
    await game.act("Rhen", "fling sand at it")
    await fight_it_out(game, "Rhen")
    [card] = [card for card in game.cards if card.tone == "fight"]
    log = await game.press("Rhen", "All rounds", card)
    assert len(log.blocks) == sum(turn.kind == "combat" for turn in await path(game)) > 1
    assert "fling sand at it" in plain_text(log)
    await game.confirm("Rhen", history.ask_to_undo)
    with refused("stale"):
        await game.press("Rhen", "All rounds", card)


async def test_a_slow_telling_holds_up_no_button_and_lands_on_its_own_round(game):
    await start(game, "Rhen")
    telling = slow_telling(game)
    for _ in range(3):
        await press_without_waiting(game, "Defend")
    assert await fight_round(game) == 3
    finish(telling)
    await game.settle()
    assert f"Round 1: {TOLD}" in shown(game)
    assert [bool(turn.record.scene.narration) for turn in (await path(game))[-3:]] == [True, False, True]


@pytest.mark.parametrize("reply", [ModelError("down"), "", "The ogre takes 999 damage.", "It calls to Zorgath."])
async def test_a_telling_that_fails_or_invents_is_left_out(game, reply):
    await start(game, "Rhen")
    game.model.tellings = [reply]
    await game.press("Rhen", "Defend")
    assert ((await path(game))[-1].record.scene.narration, await fight_round(game)) == ("", 1)


@pytest.mark.parametrize("claims", [[{"kind": "banned", "what": "mud", "quote": "Mud flies"}], ModelError("down")])
async def test_a_telling_is_shown_only_if_it_is_known_to_be_free_of_banned_topics(game, claims):
    await start(game, "Rhen")
    await game.store.tables.set_server("1", {"banned_topics": "mud"})
    game.model.tellings, game.model.claims = [TOLD], claims
    await game.press("Rhen", "Defend")
    assert TOLD not in game.text
    game.model.tellings, game.model.claims = ["Sparks fly."], []
    await game.press("Rhen", "Defend")
    assert "Sparks fly." in game.text


@pytest.mark.parametrize("how", ["undo", "x", "forget"])
async def test_a_telling_that_has_been_overtaken_is_dropped(game, how):
    await start(game, "Rhen")
    telling = slow_telling(game)
    await press_without_waiting(game, "Defend")
    if how == "undo":
        [[button, *_]] = (await game.call(history.ask_to_undo, game.visitor("Rhen"))).rows
        await game.call(buttons.press, game.visitor("Rhen"), button.verb, button.ref, button.arg)
    elif how == "x":
        await game.call(safety_card.safety_card, game.visitor("Rhen"))
    else:
        await game.call(privacy.forget, game.visitor("Rhen"), words_for())
    await game.parts.tasks.idle()
    finish(telling)
    await game.settle()
    assert TOLD not in game.text
    assert not any(TOLD in turn.model_dump_json() for turn in await path(game))


@pytest.mark.parametrize("seconds", [60, 7200])
async def test_a_safety_card_hides_the_tellings_so_far_and_stops_more(game, seconds):
    await start(game, "Rhen")
    await game.do("Rhen", options.settings, {"round_seconds": seconds})
    game.model.tellings = [TOLD] * 3
    for _ in range(2):
        await game.press("Rhen", "Defend")
    await game.do("Rhen", safety_card.safety_card)
    await game.press("Rhen", "Defend")
    assert TOLD not in game.text + plain_text(await game.press("Rhen", "All rounds"))
    assert game.model.tellings == [TOLD]


async def test_a_line_that_arrives_while_the_aftermath_is_written_is_answered_and_not_played(game):
    await start(game, "Rhen", foe=RAT)
    game.model.hold()
    await fight_it_out(game, "Rhen")
    answer = await game.act("Rhen", "stamp on its tail")
    await game.release()
    assert "not played: “stamp on its tail”" in plain_text(answer)
    assert "not played" in plain_text(await game.do("Rhen", typed.act, "stamp on its tail", True))
    assert "stamp on its tail" not in await deeds(game)


async def test_a_player_who_missed_the_last_round_is_told_once_that_the_fight_is_over(game):
    await start(game, "Rhen", "Mira", foe=RAT)
    while (await game.state()).fight.foes[0].hp > 10:
        await game.press("Mira", "Defend")
        await game.press("Rhen", "Attack")
    await game.press("Rhen", "Attack")
    await game.wait(60)
    assert (await game.state()).fight is None
    assert "not played" in plain_text(await game.act("Mira", "kick it"))
    assert (await game.act("Mira", "kick it")).receipt


async def test_a_hidden_fight_stays_hidden_when_a_hero_elsewhere_plays_on(game):
    await game.open("Rhen", "Mira")
    leaving = {"op": "move_to", "target": "Mira", "locationName": "The Spare Chair"}
    await everyone_acts(game, "Rhen", "Mira", state_ops=[leaving])
    await game.act("Mira", "sit down")
    await game.act("Rhen", "pick a fight", state_ops=[OGRE | {"target": "Rhen"}])
    game.model.tellings = [TOLD]
    await game.press("Rhen", "Defend")
    await game.do("Rhen", safety_card.safety_card)
    turn = (await game.state()).turn
    await game.act("Mira", "order a drink")
    assert (await game.state()).turn == turn + 1
    assert TOLD not in game.text


async def test_a_forgotten_players_name_leaves_the_tellings(game):
    await start(game, "Rhen", "Mira")
    game.model.tellings = ["The ogre swipes at Mira."]
    for name in ("Rhen", "Mira"):
        await game.press(name, "Defend")
    assert "swipes at Mira" in shown(game)
    await game.do("Mira", privacy.forget, words_for())
    assert not any("Mira" in turn.model_dump_json() for turn in await path(game))


async def test_a_typed_stunt_leaves_its_mark_for_the_story_after_the_fight(game):
    await start(game, "Rhen")
    while not (await game.state()).here.marks:
        game.model.readings = ["cover", "nothing"]
        await game.act("Rhen", "flip the table")
    assert "📌 Trestle Square: A makeshift barricade" in game.text

    await fight_it_out(game, "Rhen")

    assert "A makeshift barricade" in game.model.last_prompt


async def test_the_notes_tell_two_foes_of_one_name_apart(game):
    await game.open()
    await game.act("Rhen", "whistle", state_ops=[OGRE | {"enemies": [{"name": "Stone Crab", "threat": 0.5}] * 2}])
    await game.press("Rhen", "Defend")
    notes = game.model.requests[-1].messages[-1].content
    assert all(f"the {nth} Stone Crab" in notes for nth in ("first", "second"))


@pytest.mark.parametrize(("hp", "falls", "stays"), [(5, 1, [False]), (0, 1, [True]), (0, 2, [False, True])])
async def test_the_notes_say_stays_down_only_of_a_fall_that_lasts(game, hp, falls, stays):
    await start(game, "Rhen")
    table = await game.table()
    brief = await brief_for(game.store, table, table.head, Story(present=("h1",)))
    brief = replace(brief, state=brief.state.with_(brief.state.hero("h1").but(hp=hp)))

    await tell_round(
        brief,
        {},
        [Event(kind="ally_fell", who="h1")] * falls,
        game.parts.models.for_table(table, "fight", table.head.id),
    )

    notes = game.model.requests[-1].messages[-1].content.splitlines()
    assert ["stays down" in note for note in notes if "knocked down" in note] == stays


async def test_the_notes_of_a_busy_round_keep_the_blow_that_fells_a_foe(game):
    await start(game, "Rhen")
    table = await game.table()
    brief = await brief_for(game.store, table, table.head, Story(present=table.present))
    misses = [Event(kind="missed", who="e1", whom="h1")] * 8
    felling = [Event(kind="hit", who="companion", whom="e1"), Event(kind="foe_fell", who="e1")]
    await tell_round(brief, {}, [*misses, *felling], game.parts.models.for_table(table, "fight"))

    assert re.search(r"Dimity Orrocks hits .*\n.* falls", game.model.requests[-1].messages[-1].content)
