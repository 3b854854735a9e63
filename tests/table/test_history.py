"""Retelling, flipping, undoing, correcting and pinning."""

import asyncio

import pytest

from bot.game.changes import Correct, Forget
from bot.game.refusal import RefusalError
from bot.table.commands import buttons, heroes, history
from bot.text.card import plain_text
from tests.table.shorthand import asked, break_model, deeds, everyone_acts, gold, refused, showing, turn_number

ROLLED = [{"hero": "Rhen", "skill": "wits"}]


async def purse(game, name="Rhen"):
    return (await game.hero(name)).gold


async def test_regenerate_sends_the_same_prompt_and_dice_and_the_old_telling_is_gone(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig", "Moles scatter.", state_ops=[gold(9)], checks=ROLLED)
    prompt, roll, old = game.model.last_prompt, (await game.table()).story.record.scene.checks, game.cards[-1]
    game.model.will_reply("Worms wriggle.", state_ops=[gold(2)], checks=ROLLED)
    await game.do("Rhen", history.regenerate)
    assert (game.model.last_prompt, (await game.table()).story.record.scene.checks) == (prompt, roll)
    assert await purse(game) == 17
    with refused("stale"):
        await game.press("Rhen", "Ring the bell", old)

    await game.act("Rhen", "walk")
    assert ("Worms" in game.model.last_prompt, "Moles" in game.model.last_prompt) == (True, False)


async def test_a_fix_is_for_that_call_alone_and_a_pin_stays_until_removed(game):
    await game.open("Rhen")
    await game.do("Rhen", history.pin, "Rhen wears yellow")
    await game.do("Rhen", history.regenerate, "make it snow")
    assert ("make it snow" in asked(game), "wears yellow" in asked(game)) == (True, True)
    await game.do("Rhen", history.regenerate)
    assert ("make it snow" in game.model.last_prompt, "wears yellow" in asked(game)) == (False, True)
    await game.do("Rhen", history.pin, remove=1)
    await game.act("Rhen", "walk")
    assert "wears yellow" not in game.model.last_prompt


async def test_a_failed_regenerate_keeps_the_old_turn_its_buttons_and_the_waiting_actions(game):
    await game.open("Rhen", "Mira")
    head = (await game.table()).head
    await game.act("Mira", "knock")
    break_model(game)
    await game.do("Rhen", history.regenerate)
    assert (await game.table()).head == head
    await game.press("Rhen", "Ring the bell")
    assert sorted(await deeds(game)) == ["Ring the bell", "knock"]


async def test_a_retelling_replays_later_commands_names_the_rest_and_returns_waiting_actions(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig", state_ops=[gold(20)])
    await game.join("Mira")
    await game.do("Rhen", heroes.give, "gold", "Mira", 5)
    await game.do("Rhen", heroes.give, "gold", "Mira", 30)
    await game.act("Mira", "pocket it")
    await game.do("Rhen", history.regenerate)
    assert (await purse(game), await purse(game, "Mira"), (await game.table()).actions) == (10, 20, [])
    [notice] = showing(game, "no longer apply")
    assert all(text in plain_text(notice) for text in ("gives 30", "pocket it"))


async def test_flipping_brings_back_a_tellings_state_and_story(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig", "Moles scatter.", state_ops=[gold(9)])
    game.model.will_reply("Worms wriggle.")
    await game.do("Rhen", history.regenerate)
    await game.restart()
    for label, expected in (("◀", 24), ("▶", 15), ("◀", 24)):
        await game.press("Rhen", label)
        assert await purse(game) == expected
    await game.press("Rhen", "Ring the bell")
    assert ("Worms" in game.model.last_prompt, "Moles" in game.model.last_prompt) == (False, True)


async def test_undo_works_twenty_times_over_and_stops_at_the_opening(game):
    await game.open("Rhen")
    states = []
    for n in range(21):
        states.append(await game.state())
        await game.act("Rhen", f"dig hole {n}", state_ops=[gold(1)])
    for state in reversed(states):
        await game.confirm("Rhen", history.ask_to_undo)
        assert await game.state() == state
    with refused("nothing_to_undo"):
        await game.do("Rhen", history.ask_to_undo)
    await game.press("Rhen", "Ring the bell")
    assert "dig hole" not in game.model.last_prompt


async def test_whoever_joined_stays_after_an_undo_and_the_dice_fall_the_same(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig", checks=ROLLED)
    roll = (await game.table()).story.record.scene.checks
    await game.join("Mira", calling="Mage")
    await game.confirm("Rhen", history.ask_to_undo)
    assert (await game.hero("Mira")).calling == "Mage"
    await everyone_acts(game, "Rhen", "Mira", checks=ROLLED)
    assert (await game.table()).story.record.scene.checks == roll


async def test_undo_cancels_the_turn_being_written_and_other_changes_wait(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig")
    game.model.hold()
    await game.act("Rhen", "knock", "A hatch opens.")
    for command, *args in ((history.regenerate,), (history.correct, Correct(subject="gold", value="1"))):
        with refused("being_written"):
            await game.do("Rhen", command, *args)
    await game.confirm("Rhen", history.ask_to_undo)
    await game.release()
    await game.wait(10)
    assert (await deeds(game), "hatch" in game.text) == ([], False)


async def test_the_first_round_can_be_stopped_though_there_is_nothing_to_undo(game):
    await game.open("Rhen")
    game.model.hold()
    await game.act("Rhen", "knock")
    await game.confirm("Rhen", history.ask_to_undo)
    await game.release()
    await game.act("Rhen", "shout")
    assert await deeds(game) == ["shout"]


@pytest.mark.parametrize("what", ["undo", "flip", "regenerate"])
async def test_of_two_hosts_at_once_one_succeeds_and_the_other_is_told(game, what):
    game.admins = ("Rhen", "Ada")
    await game.open("Rhen")
    for text in ("dig", "knock"):
        await game.act("Rhen", text)
    await game.do("Rhen", history.regenerate)
    button = (await game.do("Rhen", history.ask_to_undo) if what == "undo" else game.cards[-1]).rows[-1][-1]
    command, *args = (history.regenerate,) if what == "regenerate" else (buttons.press, what, button.ref, button.arg)

    game.model.hold()
    answers = await asyncio.gather(
        *(game.call(command, game.visitor(n), *args) for n in game.admins), return_exceptions=True
    )
    await game.release()
    assert [isinstance(answer, RefusalError) for answer in answers] == [False, True]
    assert await turn_number(game) == (2 if what == "undo" else 3)


@pytest.mark.parametrize(
    ("subject", "name", "value", "told"),
    [
        ("hp", "Rhen", "3", "HP 3/"),
        ("gold", "", "500", "gold 500"),
        ("item", "Rhen", "Tin Whistle x2", "Tin Whistle"),
        ("place", "", "Weigh House", "Place: Weigh House"),
        ("relationship", "Cuthbert", "-40", "-40"),
        ("alive", "Cuthbert", "no", "Cuthbert Loame is dead"),
        ("fact", "", "The bridge is down", "The bridge is down"),
    ],
)
async def test_a_correction_is_seen_by_the_table_and_by_the_next_prompt(game, subject, name, value, told):
    await game.open("Rhen")
    await game.do("Rhen", history.correct, Correct(subject=subject, name=name, value=value))
    assert (len(showing(game, "Correction")), len(game.model.turns)) == (1, 1)
    await game.act("Rhen", "walk")
    assert told in asked(game)


async def test_a_correction_cannot_break_a_bound(game):
    await game.open("Rhen")
    for subject, value in (("hp", "999"), ("gold", "-1"), ("bond", "lots")):
        with refused("out_of_range"):
            await game.do("Rhen", history.correct, Correct(subject=subject, value=value))


async def test_forget_takes_a_phrase_out_of_everything_that_the_model_is_told(game):
    await game.open("Rhen")
    ops = [
        {"op": "update_npc", "npcName": "Cuthbert", "patch": {"fact": "Loves the zeppelin"}},
        {"op": "move_to", "locationName": "Zeppelin Deck"},
        {"op": "add_quest", "quest": {"title": "Mend the Zeppelin"}},
    ]
    await game.act("Rhen", "board the zeppelin", "A zeppelin looms. Otters squabble.", state_ops=ops)
    await game.do("Rhen", history.correct, Forget(phrase="zeppelin"))
    await game.act("Rhen", "walk")
    assert ("zeppelin" in game.model.last_prompt.lower(), "Otters" in game.model.last_prompt) == (False, True)


async def test_an_edit_replaces_the_narration_and_keeps_the_state(game):
    await game.open("Rhen")
    await game.act("Rhen", "dig", "Moles scatter.", state_ops=[gold(9)])
    await game.do("Rhen", heroes.rest)
    before = await game.state()
    await game.do("Rhen", history.edit_narration, "Worms wriggle.")
    assert await game.state() == before
    await game.press("Rhen", "Ring the bell")
    assert all("Worms" in text and "Moles" not in text for text in (game.text, game.model.last_prompt))
