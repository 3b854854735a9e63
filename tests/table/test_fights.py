"""A fight at the table: one message, no model until it ends, and players who come and go."""

import pytest

from bot.llm.chat import ModelError
from bot.table.commands import heroes, history, options
from tests.table.shorthand import OGRE, RAT, everyone_acts, fight_it_out, gold, path, refused, showing, turn_number


async def start(game, *names, foe=OGRE):
    await game.open(*names)
    await everyone_acts(game, *names, state_ops=[foe])


async def fight_round(game):
    return (await game.state()).fight.round


async def test_a_fight_is_one_message_and_one_call_whose_rewards_are_refused(game):
    await start(game, "Rhen", foe=RAT)
    game.model.will_reply("Dust settles.", state_ops=[gold(30), RAT])
    await fight_it_out(game, "Rhen")
    *_, last_round, aftermath = await path(game)
    assert (len(game.model.turns), len(game.cards)) == (3, 4)
    assert aftermath.state.heroes[0].gold == last_round.state.heroes[0].gold > 15
    assert aftermath.state.fight is None


async def test_a_fight_survives_a_restart_with_its_buttons_and_its_waiting_moves(game):
    await start(game, "Rhen", "Mira")
    await game.press("Rhen", "Attack")
    await game.restart()
    await game.press("Mira", "Defend")
    assert (await fight_round(game), len(showing(game, "Fight, round"))) == (1, 1)


async def test_an_idle_hero_defends(game):
    await start(game, "Rhen", "Mira")
    await game.press("Rhen", "Attack")
    await game.wait(60)
    assert ("defended", "h2") in [(event.kind, event.who) for event in (await path(game))[-1].record.events]


async def test_a_newcomer_joins_a_fight_by_pressing_a_move(game):
    await start(game, "Rhen")
    await game.press("Mira", "Attack")
    assert await fight_round(game) == 0
    await game.press("Rhen", "Attack")
    assert (await game.state()).fight.stance("h2").present


@pytest.mark.parametrize("for_good", [False, True], ids=["away", "leave"])
async def test_going_takes_effect_after_the_enemies_next_moves(game, for_good):
    await start(game, "Rhen", "Mira")
    await game.do("Mira", heroes.away, for_good)
    exposed = []
    for _ in range(2):
        await game.press("Rhen", "Defend")
        exposed.append((await game.state()).fight.stance("h2").present)
    assert exposed == [True, False]


async def test_a_fight_that_everyone_has_left_waits_for_them(game):
    await start(game, "Rhen")
    await game.do("Rhen", heroes.away)
    await game.wait(9999)
    assert await fight_round(game) == 0
    await game.press("Rhen", "Attack")
    assert await fight_round(game) == 1


@pytest.mark.parametrize(("names", "reason"), [(["Rhen"], "round_played"), (["Rhen", "Mira"], "already_declared")])
async def test_a_double_click_is_one_move(game, names, reason):
    await start(game, *names)
    card = game.cards[-1]
    await game.press("Rhen", "Attack", card)
    before = await game.state()
    with refused(reason):
        await game.press("Rhen", "Attack", card)
    assert await game.state() == before


async def test_a_finished_fights_button_says_so(game):
    await start(game, "Rhen", foe=RAT)
    card = game.cards[-1]
    await fight_it_out(game, "Rhen")
    with refused("fight_over"):
        await game.press("Rhen", "Attack", card)


async def test_a_target_is_asked_for_only_when_there_are_several(game):
    await start(game, "Rhen", foe={"op": "start_combat", "enemies": [{"name": "Eel"}, {"name": "Crab"}]})
    question = await game.press("Rhen", "Attack")
    assert await fight_round(game) == 0
    await game.press("Rhen", "Crab", question)
    assert (await path(game))[-1].record.change.moves["h1"].target == "e2"


async def test_a_stunt_is_told_to_the_aftermath(game):
    await start(game, "Rhen")
    await game.act("Rhen", "I fling pepper in its eyes")
    await fight_it_out(game, "Rhen")
    assert "pepper" in game.model.last_prompt


async def test_the_result_stands_when_the_aftermath_cannot_be_written(game):
    await start(game, "Rhen", foe=RAT)
    game.model.replies += [ModelError("down")] * 4
    await fight_it_out(game, "Rhen")
    assert (await game.hero("Rhen")).xp > 0
    await game.do("Rhen", heroes.rest)
    await game.act("Rhen", "walk on")
    assert await turn_number(game) == 4


async def test_gifts_rests_and_retellings_wait_for_the_fight_to_end(game):
    await start(game, "Rhen", "Mira")
    for command, *args in ((heroes.rest,), (heroes.give, "gold", "Mira")):
        with refused("in_a_fight"):
            await game.do("Rhen", command, *args)
    for instruction in (None, "less ogre"):
        with refused("not_in_a_fight"):
            await game.do("Rhen", history.regenerate, instruction)


@pytest.mark.parametrize("finished", [False, True])
async def test_undo_takes_back_a_whole_fight(game, finished):
    await game.open("Rhen")
    before = await game.state()
    await game.act("Rhen", "whistle", state_ops=[OGRE])
    card = game.cards[-1]
    await (fight_it_out(game, "Rhen") if finished else game.press("Rhen", "Attack"))
    await game.confirm("Rhen", history.ask_to_undo)
    assert await game.state() == before
    with refused("fight_over"):
        await game.press("Rhen", "Attack", card)


async def test_in_play_by_post_each_round_is_reposted_and_only_the_newest_has_buttons(game):
    await start(game, "Rhen")
    await game.do("Rhen", options.settings, {"round_seconds": 7200})
    await game.press("Rhen", "Defend")
    assert [bool(card.rows) for card in showing(game, "Fight, round")] == [False, True]
