"""The fast model lists what a passage says happened, and code holds that against the rules."""

import asyncio

import pytest

from bot.game.names import named
from bot.llm.chat import ModelError
from bot.turn.single import SingleNarrator
from tests.harness import Game
from tests.table.shorthand import gold

START = 15  # each hero's gold
SAID = "Something comes to pass."
CUTHBERT_DIES = {"op": "update_npc", "npcName": "Cuthbert Loame", "patch": {"alive": False}}


def claim(kind, what="", amount=0, who="Rhen", quote=SAID):
    return {"kind": kind, "who": who, "what": what, "amount": amount, "quote": quote}


async def play(game, *claims, ops=(), again=None):
    """A turn whose passage makes these claims. `again` is the retelling, should one be asked for."""
    if not game.cards:
        await game.open()
    game.model.claims, game.model.requests = list(claims), []
    game.model.replies = [{"mark": SAID, "state_ops": list(ops)}, again or {}]
    await game.act("Rhen", "look about")
    game.model.replies = []
    return (await game.table()).story.record.scene


async def ban(game, topics):
    await game.store.tables.set_server("1", {"banned_topics": topics})
    await game.restart()


async def test_a_change_with_no_op_is_made_and_needs_no_retelling(game):
    claims = (claim("gains", "gold", 7), claim("gains", "Brass Key"), claim("loses", "the tonic"), claim("hurt", "", 3))
    scene = await play(game, *claims, claim("dies", who="Cuthbert"), claim("travels", "Crock Lane", who=""))
    hero, state = await game.hero("Rhen"), await game.state()
    assert (hero.gold, hero.max_hp - hero.hp, state.place) == (START + 7, 3, "Crock Lane")
    assert (bool(named("Brass Key", hero.bag)), named("Healing Tonic", hero.bag)) == (True, None)
    assert not named("Cuthbert Loame", state.npcs).alive
    assert (len(game.model.turns), SAID in scene.narration) == (1, True)


@pytest.mark.parametrize(
    ("claimed", "op"),
    [
        (claim("gains", "gold", 7), gold(7)),
        (claim("gains", "a little key of brass"), {"op": "add_item", "item": {"name": "Brass Key"}}),
        (claim("gains", "Goldmünzen", 7), gold(7)),
        (claim("gains", "7 gold"), gold(7)),
        (claim("loses", "a mug of ale"), {"op": "spend_gold", "amount": 3}),
        (claim("loses", "gold", 3), {"op": "spend_gold", "amount": 3}),
        (claim("hurt", "a nail"), {"op": "damage", "amount": 1}),
        (claim("travels", "the lane"), {"op": "move_to", "locationName": "Crock Lane"}),
        (claim("dies", who="Cuthbert"), CUTHBERT_DIES),
    ],
    ids=lambda value: value.get("kind", ""),
)
async def test_a_change_that_has_its_op_is_not_made_twice(game, tmp_path, claimed, op):
    await play(game, claimed, ops=[op])
    async with Game(tmp_path / "other.sqlite3") as unchecked:
        await play(unchecked, ops=[op])
        assert (await game.state(), len(game.model.turns)) == (await unchecked.state(), 1)


@pytest.mark.parametrize(
    "idle",
    [
        claim("gains", "gold", 9, quote="words that are not there"),
        claim("gains", "gold", 9, who="Cuthbert"),
        claim("gains", "Iron Sword"),
        claim("loses", "iron"),
        claim("loses", "Iron Sword scabbard"),
        claim("travels", "Crock Lane", who="Dimity"),
        claim("healed"),
        claim("acts", who="Cuthbert"),
        claim("travels", "Trestle Square"),
        claim("travels", "Crock Lane", who="Cuthbert"),
        claim("banned", "spiders"),
        claim("sings"),
    ],
    ids=lambda idle: f"{idle['kind']} {idle['what']}",
)
async def test_a_claim_about_nothing_that_changed_costs_nothing(game, idle):
    await game.open()
    before = await game.hero("Rhen")
    scene = await play(game, idle)
    after = await game.hero("Rhen")
    assert (after.gold, after.bag, after.hp, scene.rulings) == (before.gold, before.bag, before.hp, ())
    assert (len(game.model.turns), (await game.state()).place) == (1, "Trestle Square")


@pytest.mark.parametrize("who", ["Rhen", "Rhen and Dimity", "the party", "众人"])
async def test_a_journey_counts_whatever_the_party_is_called(game, who):
    await play(game, claim("travels", "Crock Lane", who=who))
    assert (await game.state()).place == "Crock Lane"


async def test_a_claim_is_held_to_the_same_limits_as_an_op(game):
    await play(game, claim("gains", "gold", 5000), again={"mark": SAID})
    assert (await game.hero("Rhen")).gold == START + (await game.table()).world.limits.gold


@pytest.mark.parametrize(
    ("impossible", "ruling"),
    [
        (claim("loses", "gold", 900), "Rhen has 15 gold"),
        (claim("acts", who="Cuthbert"), "Cuthbert Loame is dead."),
        (claim("loses", "a crown"), "Rhen carried no such thing"),
        (claim("dies"), "Rhen is alive."),
        (claim("decides"), "Only Rhen's player decides"),
    ],
    ids=["debt", "what is not held", "the dead", "a hero's death", "a hero's mind"],
)
@pytest.mark.parametrize("mended", [True, False])
async def test_what_cannot_be_is_told_again_once_and_then_ruled_on(game, impossible, ruling, mended):
    await play(game, ops=[CUTHBERT_DIES])
    scene = await play(game, impossible, again={"mark": "" if mended else SAID})
    assert (len(game.model.turns), (await game.hero("Rhen")).gold) == (2, START)
    assert (SAID in scene.narration, ruling in " ".join(scene.rulings)) == (not mended, not mended)


async def test_a_retelling_takes_the_place_of_the_first_replys_ops(game):
    await play(game, claim("dies"), ops=[gold(5)], again={"state_ops": [gold(2)]})
    assert (await game.hero("Rhen")).gold == START + 2


@pytest.mark.parametrize("again", [{"mark": SAID, "state_ops": [gold(5)]}, ModelError("auth")], ids=["again", "outage"])
async def test_a_banned_topic_is_never_left_on_show(game, again):
    await game.open()
    await ban(game, "spiders")
    await play(game, claim("banned", "spiders"), ops=[gold(5)], again=again)
    assert (SAID in game.text, "turns away from a topic" in game.text) == (False, True)
    assert (await game.hero("Rhen")).gold == START
    await game.act("Rhen", "walk on")
    assert SAID not in game.model.last_prompt


async def test_a_banned_topic_is_looked_for_in_what_the_ops_would_show(game):
    await game.open()
    await ban(game, "spiders")
    quest = {"op": "add_quest", "quest": {"title": "Burn the Spiders"}}
    await play(game, claim("banned", "spiders", quote="the Spiders"), ops=[quest], again={"state_ops": [quest]})
    assert "Spiders" not in game.text


async def test_a_retelling_of_a_banned_topic_is_withheld_unless_it_is_checked(game):
    await game.open()
    await ban(game, "spiders")
    answer = game.model.complete

    async def fail_the_second_check(request, on_text=None):
        if request.fast and "crawl" in request.messages[-1].content:
            raise ModelError("busy")
        return await answer(request, on_text)

    game.model.complete = fail_the_second_check
    await play(game, claim("banned", "spiders"), again={"mark": "Spiders crawl."})
    assert "crawl" not in game.text


async def between_heroes(game, typed, *claims):
    await game.open("Rhen", "Mira")
    game.model.claims, game.model.replies = list(claims), [{"mark": SAID}] * 2
    await game.act("Mira", "wait")
    await game.act("Rhen", typed)
    return await game.hero("Rhen"), await game.hero("Mira")


async def test_a_claim_does_not_let_one_hero_harm_another(game):
    _, mira = await between_heroes(game, "stab Mira", claim("hurt", "a sword", 3, who="Mira"))
    assert mira.hp == mira.max_hp


@pytest.mark.parametrize("loss", [[], [claim("loses", "Healing Tonic")]], ids=["one claim", "two"])
async def test_a_thing_that_is_handed_over_is_moved_and_not_copied(game, loss):
    heroes = await between_heroes(game, "hand Mira my tonic", *loss, claim("gains", "the tonic", who="Mira"))
    assert [sum(s.qty for s in hero.bag if s.name == "Healing Tonic") for hero in heroes] == [0, 2]


async def test_one_thing_claimed_twice_is_gained_once(game):
    await play(game, claim("gains", "Brass Key"), claim("gains", "the brass key"))
    assert named("Brass Key", (await game.hero("Rhen")).bag).qty == 1


async def test_a_loss_that_cannot_be_spoils_a_sale_but_no_journey(game):
    lane = {"mark": SAID, "state_ops": [{"op": "move_to", "locationName": "Crock Lane"}]}
    await play(game, claim("loses", "a torch"), ops=lane["state_ops"], again=lane)
    await play(game, claim("loses", "a crown"), ops=[gold(9)], again={"mark": SAID, "state_ops": [gold(9)]})
    assert ((await game.state()).place, (await game.hero("Rhen")).gold) == ("Crock Lane", START)


async def test_gaining_what_a_clue_holds_finds_the_clue(game):
    await play(game, claim("gains", "a square penny"))
    assert (len((await game.state()).clues), named("Square Penny", (await game.hero("Rhen")).bag).qty) == (1, 1)


@pytest.mark.parametrize("answer", [ModelError("busy"), "I see no claims.", '{"claims": 7}', ""], ids=str)
async def test_a_check_that_fails_leaves_the_turn_standing(game, answer):
    await game.open()
    game.model.claims, game.model.requests = answer, []
    await game.act("Rhen", "look about", SAID, state_ops=[gold(5)])
    assert (SAID in game.text, (await game.hero("Rhen")).gold, len(game.model.requests)) == (True, START + 5, 2)


async def test_a_check_that_hangs_is_given_up(tmp_path):
    async with Game(tmp_path / "game.sqlite3", narrator=SingleNarrator(check_seconds=0)) as game:
        answer = game.model.complete

        async def hang_when_fast(request, on_text=None):
            return await (asyncio.Event().wait() if request.fast else answer(request, on_text))

        game.model.complete = hang_when_fast
        assert SAID in (await play(game)).narration


async def test_the_check_is_one_recorded_call_and_can_be_turned_off(tmp_path):
    for checked, sources in ((True, ["check"]), (False, [])):
        async with Game(tmp_path / f"{checked}.sqlite3", narrator=SingleNarrator(check_prose=checked)) as game:
            await game.open()
            calls = [call async for call in game.store.logs.calls((await game.table()).campaign.id)]
            assert [call.heading.source for call in calls[1:]] == sources


@pytest.mark.parametrize("told", ["Rhen hums by the road.", "Rhen在路边哼着歌。"])
async def test_a_hero_who_acted_and_is_not_named_earns_a_retelling(game, told):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "whistle")
    await game.act("Rhen", "hum", narrative=told)
    assert "Mira acted, and is left out" in game.model.last_prompt
    assert told not in game.text


@pytest.mark.parametrize(
    "told",
    [
        "Rhen walks the length of the square and back again while the lanterns swing in the wind.",
        "Rhen沿着广场来回走了一遍，灯笼在风里晃个不停。",
    ],
)
async def test_a_repeated_passage_earns_a_retelling(game, told):
    await game.open()
    await game.act("Rhen", "walk", narrative=told)
    await game.act("Rhen", "walk again", narrative=told)
    assert game.text.count(told) == 1


@pytest.mark.parametrize(("quote", "lost"), [("A wire stings Rhen.", 2), ("Mira trips Rhen.", 0)])
async def test_the_price_of_a_heros_own_roll_is_not_blamed_on_a_friend_who_names_them(game, quote, lost):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "I go and find Rhen")
    game.model.claims = [claim("hurt", "a cut wire", quote=quote)]
    await game.act("Rhen", "I snatch it", quote, checks=[{"hero": "Rhen", "skill": "finesse"}])

    hero = await game.hero("Rhen")
    assert hero.max_hp - hero.hp == lost


async def test_one_of_two_like_things_may_go_by_another_name(game):
    bun = {"op": "add_item", "item": {"name": "Sinker"}}
    await play(game, claim("gains", "doughnut", 1), claim("gains", "sinker", 1), ops=[bun, bun])

    bag = (await game.hero("Rhen")).bag
    assert (named("Sinker", bag).qty, named("doughnut", bag)) == (2, None)


@pytest.mark.parametrize(("thing", "tellings"), [("crate", 1), ("crown", 2), ("Pit Key", 2)])
async def test_scenery_from_the_last_scene_can_be_handed_over_but_no_thing_that_the_hero_lacks(game, thing, tellings):
    await game.open()
    await game.act("Rhen", "look", "Rhen shoulders a crate, and dreams of the Pit Key.")
    await play(game, claim("loses", thing))

    assert len(game.model.turns) == tellings


@pytest.mark.parametrize(("ops", "tellings"), [([], 2), ([gold(2, "Rhen"), gold(2, "Mira")], 1)])
async def test_money_for_several_heroes_at_once_needs_an_op_too(game, ops, tellings):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "wait")
    await play(game, claim("gains", "gold", who="Rhen, Mira"), ops=ops)

    assert len(game.model.turns) == tellings
