"""Helping a friend's roll, and abilities outside fights, under both narrators."""

from itertools import count

import pytest

from bot.game.changes import Correct
from bot.game.checks import AID
from bot.game.dice import action_roll
from bot.game.heroes import abilities_of
from bot.table.commands import heroes, history
from bot.text.card import plain_text
from tests.table.shorthand import asked, refused
from tests.turn.listeners import guided_game, say, scene

MIDDLING = next(seed for seed in count() if action_roll(seed, 1, "h1") == 6)


@pytest.fixture
async def guided(tmp_path):
    async with guided_game(tmp_path) as running:
        yield running


async def ability(game, name, *effects):
    table = await game.table()
    return next(own for own in abilities_of(table.world, await game.hero(name)) if own.effect in effects)


async def with_a_healer(game):
    """Rhen is hurt, and Mira can heal."""
    await game.open()
    world = (await game.table()).world
    cures = {own.name for own in world.abilities if own.effect == "heal" and own.level == 1}
    await game.join("Mira", calling=next(each.name for each in world.callings if cures & {*each.abilities}))
    await game.do("Rhen", history.correct, Correct(subject="hp", name="Rhen", value="3"))
    return await ability(game, "Mira", "heal")


async def added(game):
    """To the scene's one roll, beyond the hero's skill."""
    [check] = (await scene(game)).checks
    return check.bonus - (await game.state()).hero(check.hero).bonus(check.skill)


@pytest.mark.parametrize("reading", ["help Rhen", "help Mira"])
async def test_typed_help_adds_to_a_friends_roll(guided, reading):
    await guided.open("Rhen", "Mira")
    await say(guided, "try might")
    receipt = await say(guided, "I give him a leg up", reading, name="Mira")
    assert "help Rhen" in plain_text(receipt)
    assert await added(guided) == AID
    assert "Mira: helps Rhen" in guided.text


async def test_help_for_a_friend_who_made_no_roll_waits_for_their_next_and_does_not_pile_up(guided):
    await guided.open("Rhen", "Mira")
    for _ in range(2):
        await say(guided, "wait")
        await say(guided, "help Rhen", name="Mira")
    await say(guided, "try might")
    await say(guided, "wait", name="Mira")
    assert await added(guided) == AID


async def test_a_typed_ability_costs_its_price_and_adds_to_a_roll(guided):
    await guided.open()
    before, own = await guided.hero("Rhen"), await ability(guided, "Rhen", "strike")
    await say(guided, f"cast {own.name}")
    assert await added(guided) == AID
    assert before.mp - (await guided.hero("Rhen")).mp in range(own.cost, own.cost + 3)  # a bad roll may tire too


async def test_an_ability_can_be_used_on_a_challenge(guided):
    await guided.open()
    await guided.do("Rhen", history.correct, Correct(subject="place", value="Trestle Square"))
    await say(guided, f"cast {(await ability(guided, 'Rhen', 'strike')).name} on Give the Supper toast")
    assert await added(guided) == AID
    assert {"passed", "stumbled"} & {event.kind for event in (await guided.table()).story.record.events}


async def test_an_ability_that_cannot_be_paid_for_adds_nothing(guided):
    await guided.open()
    await guided.do("Rhen", history.correct, Correct(subject="mp", name="Rhen", value="0"))
    await say(guided, f"cast {(await ability(guided, 'Rhen', 'strike')).name}")
    assert "/rest" in " ".join((await scene(guided)).rulings)
    assert await added(guided) == 0


async def test_a_typed_cure_heals_with_no_roll(guided):
    cure = await with_a_healer(guided)
    await say(guided, "wait")
    await say(guided, f"cast {cure.name} on Rhen", name="Mira")
    mira = await guided.hero("Mira")
    assert (await guided.hero("Rhen")).hp > 3
    assert (mira.mp, (await scene(guided)).checks) == (mira.max_mp - cure.cost, ())


async def test_the_game_master_is_told_what_help_would_change_and_its_op_brings_that_about(game):
    await game.open("Rhen", "Mira", seed=MIDDLING)
    await game.act("Rhen", "climb the wall")
    ops = [
        {"op": "attempt", "target": "Rhen", "skill": "finesse"},
        *[{"op": "help", "target": "Mira", "whom": "Rhen"}] * 2,
    ]
    await game.act("Mira", "I boost Rhen", state_ops=ops)
    assert "if aided, " in asked(game)
    assert await added(game) == AID


async def test_a_hero_who_did_nothing_helps_nobody(game):
    await game.open("Rhen", "Mira")
    await game.press("Mira", "Pass")
    reply = {
        "state_ops": [{"op": "help", "target": "Mira", "whom": "Rhen"}],
        "checks": [{"hero": "Rhen", "skill": "might"}],
    }
    game.model.will_reply(**reply)
    await game.act("Rhen", "climb, and Mira helps me", **reply)
    assert await added(game) == 0


async def test_the_game_masters_cure_heals_once(game):
    cure = await with_a_healer(game)
    await game.act("Rhen", "sit still")
    ops = [
        {"op": "heal", "target": "Rhen", "amount": 20},
        {"op": "use_ability", "target": "Mira", "ability": cure.name, "on": "Rhen"},
    ]
    await game.act("Mira", "I heal Rhen", state_ops=ops)
    assert cure.name in game.model.last_prompt
    assert (await game.hero("Rhen")).hp == 3 + round((await game.hero("Mira")).attack * cure.power)


async def test_use_takes_a_healing_ability_between_turns_and_no_other(game):
    cure = await with_a_healer(game)
    with refused("no_need"):
        await game.do("Mira", heroes.use, cure.name, "Mira")
    await game.do("Mira", heroes.use, cure.name)
    assert (await game.hero("Rhen")).hp > 3
    with refused("ability_needs_an_action"):
        await game.do("Rhen", heroes.use, (await ability(game, "Rhen", "strike")).name)
