"""A player's own idea changes the world, whichever way its roll goes."""

from itertools import count

import pytest

from bot.game import places
from bot.game.changes import Correct
from bot.game.dice import action_roll
from bot.game.names import named
from bot.table.commands import history
from tests.turn.listeners import guided_game, say, scene

LUCKY = next(seed for seed in count() if action_roll(seed, 1, "h1") >= 17)
UNLUCKY = next(seed for seed in count() if action_roll(seed, 1, "h1") <= 2)


@pytest.fixture
async def game(tmp_path):
    async with guided_game(tmp_path) as running:
        yield running


async def start(game, seed=LUCKY, place="Trestle Square"):
    await game.open(seed=seed)
    await game.do("Rhen", history.correct, Correct(subject="place", value=place))
    return await game.hero("Rhen")


async def test_a_harmless_deed_just_happens_and_its_trace_is_there_on_coming_back(game):
    before = await start(game, UNLUCKY)
    await say(game, "I carve my initials", "act", told="Rhen whittles.\nTrace: Initials are cut in a table.")
    assert ((await scene(game)).narration, (await scene(game)).checks) == ("Rhen whittles.", ())
    assert await game.hero("Rhen") == before
    await say(game, "go Crock Lane")
    await say(game, "go Trestle Square")
    assert "Initials are cut in a table." in [passage.text for passage in (await scene(game)).passages]


async def test_a_gesture_leaves_no_mark(game):
    await say(game, "I hum", "act", told="Rhen hums.\nTrace: none")
    assert (await game.state()).here.marks == ()


async def test_a_success_gives_an_edge_on_one_roll(game):
    hero = await start(game)
    bonuses = []
    for line in ("try might", "wait", "search", "challenge Give the Supper toast"):
        await say(game, line)
        bonuses += [check.bonus - hero.bonus(check.skill) for check in (await scene(game)).checks]
    assert bonuses == [0, 2, 0]


@pytest.mark.parametrize(("seed", "opened"), [(LUCKY, True), (UNLUCKY, False)])
async def test_an_idea_can_open_a_barred_way(game, seed, opened):
    before = await start(game, seed, "Pithead")
    await say(game, "I pick the gate's lock", "bypass Dry Sea by finesse")
    table = await game.table()
    assert places.is_open(table.state, named("Dry Sea", table.world.places)) == opened
    assert ((await game.hero("Rhen")).hp < before.hp) != opened


@pytest.mark.parametrize(
    ("place", "obstacle", "ruling"),
    [("Patience Hall", "Undershore", "every flame drowns"), ("Undershore", "Last Wave", "no way round")],
)
async def test_what_the_world_says_cannot_be_forced_is_not_rolled(game, place, obstacle, ruling):
    before = await start(game, place=place)
    await say(game, f"bypass {obstacle} by wits")
    assert (ruling in game.text, (await scene(game)).checks, await game.hero("Rhen")) == (True, (), before)


async def test_getting_past_foes_counts_for_the_quest_that_asked_for_a_fight(game):
    await start(game, next(seed for seed in count() if action_roll(seed, 2, "h1") >= 17), "Crock Lane")
    await say(game, "Hello", "talk Zillah Capers")
    await say(game, "I lure it back with sugar", "bypass Vinegar Mother by wits")
    state = await game.state()
    assert (state.fight, named("Mother Has Got Out", state.quests).step) == (None, 1)


@pytest.mark.parametrize(("seed", "worked"), [(LUCKY, True), (UNLUCKY, False)])
async def test_a_lie_moves_an_attitude_and_is_remembered_if_it_is_seen_through(game, seed, worked):
    await start(game, seed)
    await say(game, "deceive Cuthbert Loame")
    reeve = named("Cuthbert Loame", (await game.state()).npcs)
    assert (reeve.relationship > 0, reeve.relationship < 0, not reeve.facts) == (worked, not worked, worked)


@pytest.mark.parametrize(("seed", "worked"), [(LUCKY, True), (UNLUCKY, False)])
async def test_a_seller_can_be_robbed_only_once(game, seed, worked):
    await start(game, seed, "The Spare Chair")
    for _ in range(2):
        await say(game, "steal 9 Pear Cordial")
    loot, cook = (
        named("Pear Cordial", (await game.hero("Rhen")).bag),
        named("Ottoline Budge", (await game.state()).npcs),
    )
    assert (loot.qty if loot else 0, cook.relationship < 0, "too closely" in game.text) == (worked, not worked, True)


async def test_a_thing_can_be_dropped_found_again_and_sold(game):
    await start(game, place="The Spare Chair")
    await say(game, "buy 2 Dumpling; drop 1 Dumpling")
    await say(game, "go Trestle Square")
    await say(game, "go The Spare Chair")
    assert "Lying here: Dumpling." in game.text
    await say(game, "take 5 Dumpling; sell 2 Dumpling")
    hero = await game.hero("Rhen")
    assert (hero.gold, named("Dumpling", hero.bag), (await game.state()).here.bag) == (15 - 8 + 4, None, ())


@pytest.mark.parametrize(
    ("thing", "taken"), [("spoon", True), ("Dumpling", False), ("pit key", False), ("gold coins", False)]
)
async def test_only_a_worthless_thing_is_there_for_the_taking(game, thing, taken):
    before = await start(game, place="The Spare Chair")
    await say(game, f"take 3 {thing}")
    after = await game.hero("Rhen")
    new = [(stack.qty, stack.item.price) for stack in after.bag if stack not in before.bag]
    assert (new, after.gold) == ([(1, 0)] * taken, before.gold)


async def test_a_hero_who_is_well_can_still_eat(game):
    await start(game, place="The Spare Chair")
    await say(game, "buy 1 Dumpling; use Dumpling")
    assert (named("Dumpling", (await game.hero("Rhen")).bag), (await scene(game)).rulings) == (None, ())


async def test_ideas_earn_experience_once_at_each_place(game):
    seed = next(seed for seed in count() if all(action_roll(seed, beat, "h1") >= 14 for beat in (1, 2, 3)))
    await start(game, seed)
    for line in ("try might", "try wits", "persuade Cuthbert Loame"):
        await say(game, line)
    assert (await game.hero("Rhen")).xp == 5


async def regard(game):
    state = await game.state()
    return named("Cuthbert Loame", state.npcs).relationship, state.companion.bond


async def test_a_gift_can_be_taken_back_by_a_short_name_and_its_thanks_go_with_it(game):
    await start(game)
    before, ally = await regard(game), (await game.state()).companion.name
    for who in ("Cuthbert Loame", ally, ally):
        await say(game, f"give 1 Healing Tonic to {who}")
        assert sum(await regard(game)) > sum(before)
        await say(game, "take tonic")
        assert (await regard(game), bool(named("Healing Tonic", (await game.hero("Rhen")).bag))) == (before, True)


async def test_what_was_given_to_its_seller_is_taken_back_for_nothing(game):
    await start(game, place="The Spare Chair")
    await say(game, "buy 1 Dumpling; give 1 Dumpling to Ottoline Budge")
    assert named("Ottoline Budge", (await game.state()).npcs).relationship == 5
    await say(game, "take 1 Dumpling")
    hero = await game.hero("Rhen")
    assert (hero.gold, named("Dumpling", hero.bag).qty) == (11, 1)


async def test_trifles_count_as_one_kindness(game):
    await start(game)
    (was, bond), ally = await regard(game), (await game.state()).companion.name
    await say(game, "take pebble; take twig; take leaf")
    await say(game, "give pebble to Cuthbert Loame")
    await say(game, f"give twig to Cuthbert Loame; give leaf to {ally}")
    assert await regard(game) == (was + 5, bond)


async def test_a_gift_that_is_refused_earns_no_thanks(game):
    await start(game)
    before = await regard(game)
    await say(game, "go The Spare Chair; sell 1 Healing Tonic; give 1 Healing Tonic to Ottoline Budge")
    cook = named("Ottoline Budge", (await game.state()).npcs)
    assert (cook.bag, cook.relationship, cook.facts, await regard(game)) == ((), 0, (), before)


@pytest.mark.parametrize("who", ["the king", "Ottoline Budge"])
async def test_money_is_not_given_to_someone_who_is_not_here(game, who):
    before = await start(game)
    await say(game, f"give 5 money to {who}")
    assert ((await game.hero("Rhen")).gold, len((await scene(game)).rulings)) == (before.gold, 1)


@pytest.mark.parametrize("name", ["Cuthbert Loame", "cuthbert", "Rhen", "Crock Lane"])
async def test_a_person_or_a_place_cannot_be_pocketed(game, name):
    before = await start(game)
    await say(game, f"take {name}")
    assert (await game.hero("Rhen")).bag == before.bag


async def test_one_heros_failed_gift_does_not_stop_anothers_journey(game):
    await game.open("Rhen", "Mira")
    await say(game, "onward", "go Crock Lane")
    await say(game, "give 99 money to Cuthbert Loame", name="Mira")
    assert (await game.state()).seen_by("h1").place == "Crock Lane"


async def test_a_tip_is_not_taken_for_the_price_of_what_was_bought(game):
    before = await start(game, place="The Spare Chair")
    await say(game, "buy 1 Dumpling; give 2 money to Ottoline Budge")
    assert ((await game.hero("Rhen")).gold, (await scene(game)).rulings) == (before.gold - 4 - 2, ())
