"""Who may run a table, and how it is paused, ended and reset."""

from dataclasses import replace

import pytest

from bot.game.changes import Correct, Forget
from bot.table.commands import heroes, history, hosting, lobby, options
from tests.table.shorthand import deeds, everyone_acts, gold, mention, refused, turn_number

BEFRIEND = {"op": "update_npc", "npcName": "Cuthbert", "patch": {"relationship": 20}}
LIVED = [
    gold(9),
    BEFRIEND,
    {"op": "move_to", "locationName": "Heron Ford"},
    {"op": "add_quest", "quest": {"title": "The Lost Goat"}},
    {"op": "update_npc", "npcName": "Zillah Capers", "patch": {"alive": False}},
]


async def test_a_guest_cannot_use_the_hosts_commands_or_buttons(game):
    await game.open("Rhen", "Mira")
    await everyone_acts(game, "Rhen", "Mira")
    await game.do("Rhen", history.regenerate)
    questions = [await game.do("Rhen", ask) for ask in (history.ask_to_undo, lobby.ask_to_end)]
    for command, *args in (
        *((command,) for command in (hosting.go, hosting.pause, hosting.resume, hosting.lock, lobby.ask_to_end)),
        *((command, "Mira") for command in (hosting.kick, hosting.unban, hosting.hand_over, history.pin)),
        (history.regenerate,),
        (history.ask_to_undo,),
        (history.edit_narration, "Mine."),
        (history.correct, Forget(phrase="cloud")),
    ):
        with refused("host_only"):
            await game.do("Mira", command, *args)
    for label, card in (("◀", None), ("Undo", questions[0]), ("End", questions[1])):
        with refused("host_only"):
            await game.press("Mira", label, card)


async def test_authority_is_checked_when_the_button_is_pressed(game):
    await game.open("Mira", "Tam", seed=None)
    question = await game.do("Mira", lobby.ask_to_end)
    await game.do("Mira", hosting.hand_over, "Tam")
    with refused("host_only"):
        await game.press("Mira", "End", question)
    with refused("admins_only"):
        await game.do("Tam", lobby.ask_to_reset, "fresh")


async def test_an_admin_decides_who_may_start_and_where(game):
    with refused("seed_for_admins"):
        await game.open("Mira")
    await game.do("Rhen", options.settings, {"start_role": "7", "admin_role": "8", "start_here": True})
    with refused("start_role"):
        await game.open("Mira", seed=None)
    with refused("start_channel"):
        await game.call(lobby.start, replace(game.visitor("Mira"), roles=("7",), channel_id="200"))
    await game.call(lobby.start, replace(game.visitor("Mira"), roles=("8",)), seed=5)
    assert (await game.table()).campaign.seed == 5


async def test_a_host_who_leaves_hands_the_table_on(game):
    await game.open("Mira", "Tam", seed=None)
    await game.do("Mira", heroes.away, for_good=True)
    assert (await game.table()).campaign.host == "h2"


async def test_go_closes_the_round_now(game):
    await game.open("Rhen", "Mira")
    with refused("nobody_acted"):
        await game.do("Rhen", hosting.go)
    await game.act("Mira", "knock")
    await game.do("Rhen", hosting.go)
    assert await deeds(game) == ["knock"]


async def test_a_pause_keeps_the_actions_until_play_resumes(game):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "knock")
    await game.do("Rhen", hosting.pause)
    await game.act("Rhen", "shout")
    await game.restart()
    await game.wait(7200)
    assert await deeds(game) == []
    await game.do("Rhen", hosting.resume)
    assert len(await deeds(game)) == 2


async def test_a_kicked_player_loses_their_action_and_may_return_unless_the_table_is_locked(game):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "burn the inn")
    await game.do("Rhen", hosting.kick, "Mira")
    await game.do("Rhen", hosting.lock)
    for name in ("Mira", "Stranger"):
        with refused("locked"):
            await game.act(name, "wave")
    await game.act("Rhen", "knock")
    assert await deeds(game) == ["knock"]

    await game.do("Rhen", hosting.lock, False)
    await game.act("Mira", "wave")
    assert (await game.table()).present == ("h1", "h2")


async def test_a_ban_outlasts_a_reset_until_it_is_lifted(game):
    await game.open("Rhen", "Mira")
    await game.do("Rhen", hosting.kick, "Mira", ban=True)
    await game.confirm("Rhen", lobby.ask_to_reset, "fresh")
    with refused("banned"):
        await game.act("Mira", "wave")
    await game.do("Rhen", hosting.unban, mention(game, "Mira"))
    await game.act("Mira", "wave")
    assert (await game.table()).present == ("h1", "h2")


async def test_ending_cancels_the_turn_being_written_and_resume_brings_the_story_back(game):
    await game.open("Rhen")
    before = await game.state()
    game.model.hold()
    await game.act("Rhen", "knock", "A hatch opens.", state_ops=[gold(9)])
    await game.confirm("Rhen", lobby.ask_to_end)
    await game.release()
    with refused("no_campaign"):
        await game.act("Rhen", "shout")

    await game.do("Rhen", hosting.resume)
    assert (await game.state(), "hatch" in game.text) == (before, False)
    await game.press("Rhen", "Ring the bell")
    assert await deeds(game) == ["Ring the bell"]


async def test_a_fresh_reset_sends_the_prompt_of_a_new_channel_and_archives_the_old_story(game):
    await game.open("Rhen")
    first, old = game.model.last_prompt, (await game.table()).campaign.id
    await game.act("Rhen", "wander", state_ops=LIVED)
    await game.do("Rhen", history.pin, "Rhen wears yellow")
    await game.do("Rhen", options.settings, {"style": "all in rhyme"})
    scene = game.cards[1]
    await game.confirm("Rhen", lobby.ask_to_reset, "fresh")
    assert game.model.last_prompt == first
    assert (await game.store.tables.by_id(old)).state.turn == 2
    with refused("stale"):
        await game.press("Rhen", "Ring the bell", scene)


async def test_continue_keeps_heroes_bond_relationships_and_canon_and_nothing_else(game):
    await game.open("Rhen")
    await game.act("Rhen", "wander", "Otters squabble.", state_ops=LIVED)
    await game.do("Rhen", history.correct, Correct(subject="bond", value="20"))
    await game.do("Rhen", history.pin, "Rhen wears yellow")
    await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    state = await game.state()
    assert (state.turn, state.heroes[0].gold, state.companion.bond) == (1, 24, 20)
    assert (state.npcs[0].relationship, [fact.text for fact in state.canon]) == (20, ["Zillah Capers is dead."])
    assert not any(text in game.model.last_prompt for text in ("Heron Ford", "Lost Goat", "Otters", "wears yellow"))


@pytest.mark.parametrize("mode", ["fresh", "continue"])
async def test_a_reset_cancels_the_turn_being_written_and_works_once(game, mode):
    await game.open("Rhen")
    game.model.hold()
    await game.act("Rhen", "knock", "A hatch opens.", state_ops=[gold(9)])
    question = await game.do("Rhen", lobby.ask_to_reset, mode)
    await game.press("Rhen", "Reset", question)
    await game.release()
    with refused("overtaken"):
        await game.press("Rhen", "Reset", question)
    assert (await turn_number(game), (await game.hero("Rhen")).gold, "hatch" in game.text) == (1, 15, False)


async def test_after_the_ending_and_its_epilogue_the_table_plays_on(game):
    await game.open("Rhen")
    await game.do("Rhen", history.correct, Correct(subject="quest", name="Empty Chairs", value="completed"))
    assert "epilogue" in game.model.last_prompt
    await game.press("Rhen", "Ring the bell")
    assert ((await game.state()).ending, await deeds(game)) == ("told", ["Ring the bell"])
