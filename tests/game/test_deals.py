"""A deal is whole, a transfer makes nothing new, and nothing is paid twice."""

from itertools import permutations

import pytest

from bot.game.changes import Act, Story
from bot.game.rules import apply, carried_over
from bot.game.state import State
from bot.game.world import Quest, Step, Terms
from tests.game.valley import (
    SEED,
    WORLD,
    among,
    by,
    gain,
    golds,
    hand,
    held,
    hero,
    kinds,
    lose,
    mark,
    move,
    new_quest,
    npc,
    party,
    quest,
    turn,
    verdicts,
    wealth,
)

ALONE, PAIR, TRIO = party(), party("Rhen", "Mira"), party("Rhen", "Mira", "Tam")
RICH = TRIO.but(heroes=tuple(each.but(gold=100) for each in TRIO.heroes))
BOTH = ("h1", "h2")
BELL = "Find the Lost Bell"


def hurt(state):
    return state.with_(hero(state).but(hp=10, mp=2))


def prices(gold, item):
    return [
        by("spend_gold", gold, "Rhen"), by("add_gold", -gold, "Rhen"), lose("Gold Coins", "Rhen", gold),
        lose(f"{gold} gold", "Rhen"), hand("gold", "Rhen", "Oda", gold), lose(item, "Rhen"), hand(item, "Rhen", "Oda"),
        gain(item, "Rhen", qty=-1),
    ]  # fmt: skip


GOODS = gain("Lute", "Rhen"), by("heal", 6, "Rhen"), move("Toll Island")


@pytest.mark.parametrize("state", [hurt(ALONE), hurt(PAIR)], ids=["alone", "pair"])
@pytest.mark.parametrize("price", prices(200, "Ruby Ring"), ids=repr)
def test_a_price_that_cannot_be_paid_buys_nothing_in_any_order(state, price):
    for ops in (*permutations((price, *GOODS)), *((price, one) for one in GOODS)):
        outcome = turn(state, *ops)
        assert (hero(outcome), outcome.state.sites) == (hero(state).but(spotlight=hero(outcome).spotlight), state.sites)


@pytest.mark.parametrize("state", [hurt(ALONE), hurt(PAIR)], ids=["alone", "pair"])
@pytest.mark.parametrize("price", prices(10, "Iron Sword"), ids=repr)
def test_a_price_that_is_paid_buys_it_all_in_any_order(state, price):
    for ops in permutations((price, *GOODS)):
        outcome = turn(state, *ops)
        assert (held(outcome, "Lute"), hero(outcome).hp, outcome.state.place) == (1, 16, "Toll Island")
        assert (hero(outcome).gold, held(outcome, "Iron Sword")) in ((5, 1), (15, 0))


@pytest.mark.parametrize("price", prices(10, "Iron Sword"), ids=repr)
@pytest.mark.parametrize(
    "goods",
    [move("Vault"), gain("Brass Key"), gain("Lute", "Zed"), {"op": "add_item", "item": "Lute"},
     hand("Crown", "Green", "Rhen"), by("heal", "lots")],
    ids=repr,
)  # fmt: skip
def test_nothing_is_paid_for_goods_that_are_refused(price, goods):
    for ops in permutations((price, goods)):
        assert hero(turn(ALONE, *ops)) == hero(ALONE)


def test_one_heros_empty_purse_does_not_stop_the_way_that_another_chose():
    ops = by("spend_gold", 80, "Rhen"), gain("Bow", "Rhen"), move("Old Mill")
    outcome = turn(PAIR, *ops, acts={"Rhen": "buy a bow", "Mira": "walk to the mill"})
    assert (held(outcome, "Bow"), outcome.state.place) == (0, "Old Mill")


def test_healing_for_a_friend_falls_with_its_payer():
    ops = by("spend_gold", 80, "Mira"), by("heal", 6, "Rhen")
    assert hero(turn(hurt(PAIR), *ops, acts={"Mira": "pay for Rhen's stitches", "Rhen": "wait"})).hp == 10


def test_what_a_person_parts_with_is_no_failed_payment():
    assert held(turn(ALONE, lose("Lute", "Oda Finch"), gain("Lute", "Rhen")), "Lute") == 1


@pytest.mark.parametrize(
    "ops",
    [
        ({"op": "buy", "itemName": "Elixir"}, gain("Elixir")),
        ({"op": "sell", "itemName": "Crown"}, by("add_gold", 20)),
        ({"op": "use_item", "itemName": "Elixir"}, by("heal", 9)),
    ],
    ids=repr,
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_trade_that_fails_brings_nothing_by_a_second_op(ops, step):
    assert hero(turn(hurt(ALONE), *ops[::step])) == hero(hurt(ALONE))


def test_a_purchase_that_is_also_spelt_out_happens_once():
    for ops in permutations(({"op": "buy", "itemName": "Elixir"}, gain("Elixir"), by("spend_gold", 35))):
        outcome = turn(RICH, *ops, acts={"Rhen": "buy it"})
        assert (hero(outcome).gold, held(outcome, "Elixir")) == (65, 1)


@pytest.mark.parametrize(
    ("ops", "after"),
    [
        ([by("spend_gold", 50, "Rhen"), by("add_gold", 50, "Mira")], [50, 150, 100]),
        ([by("add_gold", -50, "Rhen"), gain("Gold Coins", "Mira", qty=50)], [50, 150, 100]),
        ([hand("gold", "Rhen", "Mira", 50)], [50, 150, 100]),
        ([hand("50 Gold Coins", "h1", "h2")], [50, 150, 100]),
        ([hand("gold", "Rhen", "Mira", 50), by("spend_gold", 50, "Rhen"), by("add_gold", 50, "Mira")], [50, 150, 100]),
        ([by("spend_gold", 90, "Rhen"), by("add_gold", 45, "Mira"), by("add_gold", 45, "Tam")], [10, 145, 145]),
        ([by("spend_gold", 40, "Rhen"), by("spend_gold", 40, "Tam"), by("add_gold", 80, "Mira")], [60, 180, 60]),
        ([by("spend_gold", 60, "Rhen"), by("add_gold", 50, "Mira"), gain("Rope", "Rhen")], [40, 150, 100]),
        ([by("spend_gold", 500, "Rhen"), by("add_gold", 500, "Mira")], [100, 100, 100]),
        ([by("spend_gold", 110, "Rhen"), by("add_gold", 95, "Mira")], [100, 100, 100]),
        ([by("spend_gold", 120, "Rhen"), by("add_gold", 60, "Mira"), by("add_gold", 60, "Tam")], [100, 100, 100]),
        ([hand("gold", "Rhen", "Lady Mira", 50)], [100, 100, 100]),
    ],
    ids=repr,
)
def test_gold_between_heroes_arrives_whole_or_not_at_all(ops, after):
    acts = {"Rhen": "pay Mira", "Mira": "nod", "Tam": "chip in"}
    assert [golds(turn(RICH, *each, acts=acts)) for each in permutations(ops)] == [after] * len([*permutations(ops)])


def test_gold_from_the_unnamed_player_comes_out_of_their_purse():
    assert golds(turn(PAIR, hand("gold", "player", "Mira", 5), acts={"Rhen": "be kind"})) == [10, 20]


@pytest.mark.parametrize(("price", "swords", "after"), [(10, 0, [25, 5]), (99, 1, [15, 15])])
def test_a_sale_between_heroes_is_whole(price, swords, after):
    ops = (
        lose("Iron Sword", "Rhen"),
        gain("Iron Sword", "Mira"),
        by("spend_gold", price, "Mira"),
        by("add_gold", price, "Rhen"),
    )
    for each in permutations(ops):
        outcome = turn(PAIR, *each)
        assert (held(outcome, "Iron Sword"), golds(outcome), wealth(outcome.state)) == (swords, after, wealth(PAIR))


@pytest.mark.parametrize(
    "ops",
    [
        [lose("thing1", "Rhen"), gain("Iron Sword", "Mira")],
        [lose("Iron Sword (thing1, in use)", "Rhen"), gain("Sword", "Mira")],
        [hand("Iron Sword", "Rhen", "Mira"), gain("Iron Sword", "Mira")],
        [hand("thing1", "Rhen", "Mira"), lose("sword", "Rhen"), gain("Iron Sword", "Mira")],
    ],
    ids=repr,
)
def test_a_thing_handed_over_is_one_thing_however_it_is_put(ops):
    for each in permutations(ops):
        outcome = turn(PAIR, *each)
        assert (held(outcome, "Iron Sword", "Mira"), wealth(outcome.state)) == (1, wealth(PAIR))
        assert set(verdicts(outcome)) == {"applied"}


def test_the_table_is_told_when_less_is_handed_over_than_was_gained():
    outcome = turn(PAIR, lose("Iron Sword", "Rhen"), gain("Iron Sword", "Mira", qty=3))
    assert [verdict.reason for verdict in outcome.verdicts] == ["", "fewer_given"]


def test_no_limit_on_gains_binds_a_transfer():
    state = turn(turn(PAIR, gain("Arrow", "Rhen", qty=20)).state, gain("Arrow", "Rhen", qty=20)).state
    assert held(turn(state, lose("Arrows", "Rhen", 40), gain("Arrow", "Mira", qty=40)), "Arrow", "Mira") == 40


def test_a_plural_lifts_no_limit():
    assert held(turn(ALONE, gain("Arrow", qty=20), gain("Arrows", qty=20)), "Arrow") == 20


@pytest.mark.parametrize(
    "coins",
    [gain("Gold Coins", qty=12), gain("12 gold"), gain("Gold Pieces (12)"), gain("Shells", qty=12),
     *(gain(name, qty=12, iconTag="coin") for name in ("Monedas de oro", "Goldmünzen", "Золотые монеты", "金币"))],
    ids=repr,
)  # fmt: skip
def test_coins_go_into_the_purse(coins):
    outcome = turn(ALONE, coins, world=WORLD.but(terms=Terms(money="shells")))
    assert (hero(outcome).gold, hero(outcome).bag) == (27, hero(ALONE).bag)


@pytest.mark.parametrize(
    "thing",
    [gain("Gold Locket"), gain("Lucky Coin", iconTag="coin"), gain("Toll Token", iconTag="coin", qty=2, kind="quest")],
)
def test_a_keepsake_is_not_money(thing):
    outcome = turn(ALONE, thing)
    assert (hero(outcome).gold, hero(outcome).bag[-1].name) == (15, thing["item"]["name"])


@pytest.mark.parametrize(
    ("title", "reworded"),
    [
        *((BELL, each) for each in ("The Lost Bell", "Recover the Lost Bell", "find lost bells")),
        (BELL, "Find the Lost Bell Again"),
        ("Encontrar la campana perdida", "Recuperar la campana perdida"),
        ("Finde die verlorene Glocke", "Die verlorene Glocke"),
        ("Найти пропавший колокол", "Вернуть пропавший колокол"),
        ("寻找丢失的钟", "找回丢失的钟"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("phase", ["round", "aftermath"])
def test_a_quest_pays_once_however_it_is_reworded(title, reworded, phase):
    rewards = by("add_gold", 20), by("gain_xp", 20), gain("Medal")
    begun = turn(ALONE, new_quest(title)).state
    done = turn(begun, *rewards, quest(reworded, status="completed"), phase=phase).state
    assert (hero(done).gold, hero(done).xp, held(done, "Medal")) == (35, 20, 1)

    again = turn(done, *rewards, new_quest(reworded), quest(reworded, status="completed"), phase=phase)
    assert (hero(again), again.state.companion) == (hero(done), done.companion)
    later = turn(turn(done, new_quest(reworded)).state, *rewards, quest(reworded, status="completed"), phase=phase)
    assert hero(later) == hero(done)


@pytest.mark.parametrize(
    ("ended", "giver", "gold"), [("failed", "Oda", 35), ("completed", "Jory", 35), ("completed", "Oda", 15)]
)
def test_a_quest_may_follow_one_that_ends_alike_and_pays_unless_it_may_be_the_same(ended, giver, gold):
    first, second = "Kill the Miller's Daughter", "Rescue the Miller's Daughter"
    state = turn(among("Jory"), new_quest(first, giverNpcName="Oda"), quest(first, status=ended)).state
    begun = turn(state, new_quest(second, giverNpcName=giver))
    assert verdicts(begun) == ["applied"]
    assert hero(turn(begun.state, quest(second, status="completed"), by("add_gold", 20))).gold == gold


@pytest.mark.parametrize(
    ("title", "other"),
    [(BELL, "Find the Lost Goat"), ("Ring the Bell", "Steal the Bell"), ("寻找丢失的钟", "寻找丢失的羊"),
     ("Encontrar la campana perdida", "Encontrar la cabra perdida")],
)  # fmt: skip
def test_another_errand_is_another_quest(title, other):
    assert verdicts(turn(ALONE, new_quest(title), new_quest(other))) == ["applied", "applied"]


def test_a_new_title_for_the_same_description_is_the_same_quest():
    ops = new_quest(BELL, desc="It fell off a barge."), new_quest("Dredge for the Bell", desc="It fell off a barge")
    assert verdicts(turn(ALONE, *ops)) == ["applied", "quest_known"]


def test_a_quest_completed_twice_in_one_turn_pays_once():
    state = turn(ALONE, new_quest(BELL)).state
    assert hero(turn(state, *[quest(BELL, status="completed"), by("add_gold", 10)] * 2)).gold == 25


def test_a_quest_with_steps_left_does_not_pay_yet():
    outcome = turn(ALONE, quest("The Still Wheel", status="completed"), by("add_gold", 20))
    assert (verdicts(outcome), hero(outcome).gold) == (["clamped", "paid_once"], 15)


@pytest.mark.parametrize("amount", [6, 20])
def test_what_a_clue_pays_is_not_paid_again_by_the_models_own_ops(amount):
    for ops in permutations(({"op": "reveal_clue", "clue": "clue1"}, by("add_gold", amount), gain("tin whistles"))):
        outcome = turn(ALONE, *ops)
        assert (hero(outcome).gold, held(outcome, "Tin Whistle")) == (21, 1)


def test_a_clue_that_is_named_again_does_not_pay_again():
    find = {"op": "reveal_clue", "clue": "clue1"}
    outcome = turn(turn(ALONE, find).state, find, by("add_gold", 6), gain("Tin Whistle"), gain("Apple"))
    assert verdicts(outcome)[1:] == ["paid_before", "paid_before", "applied"]


def test_a_bed_that_is_not_paid_for_gives_no_rest():
    assert hero(turn(hurt(ALONE), {"op": "rest"}, by("spend_gold", 99))).hp == 10


def test_a_theft_that_is_refused_does_not_stop_the_journey():
    outcome = turn(PAIR, lose("Long Dagger", "Mira"), move("Old Mill"), acts={"Rhen": "rob Mira", "Mira": "walk on"})
    assert verdicts(outcome) == ["no_feuds", "applied"]


def test_what_a_journey_pays_is_not_paid_again():
    step = Step(goal="Go", do="visit", target="Old Mill", text="There.", gold=7)
    world = WORLD.but(quests=(Quest(name="A Walk", steps=(step,)),))
    outcome = turn(party(world=world), by("add_gold", 7), move("Old Mill"), world=world)
    assert (hero(outcome).gold, "quest_completed" in kinds(outcome)) == (22, True)


@pytest.mark.parametrize(
    ("rhen", "mira", "place"),
    [
        ("cross the river", "burn a torch", "Old Mill"), ("walk to the mill", "light the way", "Old Mill"),
        ("wait", "trade my torch for a ride to the mill", "Green"), ("wait", "pay Oda with my torch", "Green"),
    ],
)  # fmt: skip
def test_a_thing_that_one_hero_lacks_stops_the_party_only_if_it_was_the_fare(rhen, mira, place):
    assert turn(PAIR, lose("Torch", "Mira"), move("Old Mill"), acts={"Rhen": rhen, "Mira": mira}).state.place == place


def trade(op, name):
    return {"op": op, "itemName": name, "target": "Rhen"}


@pytest.mark.parametrize(
    "ops",
    [
        (trade("buy", "Rope"), gain("Hemp Rope")), (trade("buy", "Rope"), hand("Rope", "Oda", "Rhen")),
        (trade("buy", "Rope"), by("spend_gold", 5)), (trade("sell", "Lute"), by("add_gold", 9)),
    ],
    ids=repr,
)  # fmt: skip
def test_half_of_a_trade_that_no_shop_offers_does_not_happen(ops):
    state = turn(ALONE, gain("Lute")).state
    for each in permutations(ops):
        assert (hero(turn(state, *each)).bag, hero(turn(state, *each)).gold) == (hero(state).bag, 15)


def test_what_no_shop_stocks_can_still_be_paid_for():
    outcome = turn(ALONE, trade("buy", "Rope"), gain("Rope"), by("spend_gold", 5))
    assert (hero(outcome).gold, held(outcome, "Rope")) == (10, 1)


@pytest.mark.parametrize("purse", [40, 100])
@pytest.mark.parametrize("echo", [(), (gain("Elixir"),), (hand("Elixir", "Oda", "Rhen"),)], ids=repr)
def test_a_purchase_costs_the_shops_price_whatever_else_is_quoted(purse, echo):
    for ops in permutations((trade("buy", "Elixir"), by("spend_gold", 10), *echo)):
        outcome = turn(ALONE.with_(hero(ALONE).but(gold=purse)), *ops)
        assert (hero(outcome).gold, held(outcome, "Elixir")) == (purse - 35, 1)


def test_a_second_purchase_has_its_own_price():
    outcome = turn(RICH, trade("buy", "Elixir"), by("spend_gold", 2), gain("Ale"), acts={"Rhen": "shop"})
    assert (hero(outcome).gold, held(outcome, "Ale")) == (63, 1)


@pytest.mark.parametrize(
    ("action", "amount", "stock", "after"),
    [("dose Mira", 8, 1, [5, 13]), ("dose Mira", 50, 1, [5, 13]), ("drink", 8, 1, [13, 5]), ("drink", 3, 1, [13, 8]),
     ("dose Mira", 8, 0, [5, 5])],
)  # fmt: skip
def test_one_remedy_cures_one_hero(action, amount, stock, after):
    state = turn(PAIR, gain("Draught", "Rhen", kind="consumable", effect={"heal": 8}, qty=stock)).state
    state = state.but(heroes=tuple(each.but(hp=5) for each in state.heroes))
    for ops in permutations((trade("use_item", "Draught"), by("heal", amount, "Mira"))):
        outcome = turn(state, *ops, acts={"Rhen": action, "Mira": "pray"})
        assert ([each.hp for each in outcome.state.heroes], held(outcome, "Draught")) == (after, 0)


@pytest.mark.parametrize(
    "reward",
    [(by("add_gold", 20), lose("Bell")), (gain("Ruby"), hand("Bell", "Rhen", "Oda")), (hand("Ruby", "Oda", "Rhen"),),
     (by("add_gold", 20), by("spend_gold", 1), gain("Brass Key"))],
    ids=repr,
)  # fmt: skip
def test_a_finished_quest_pays_nothing_as_a_sale_or_a_gift(reward):
    done = turn(ALONE, new_quest(BELL), gain("Bell"), quest(BELL, status="completed")).state
    again = hero(turn(done, quest(BELL, status="completed"), *reward))
    assert (again.gold, again.bag) == (15, hero(done).bag)


FAVOURS = [
    {"op": "reveal_clue", "clue": "clue2"}, npc("Oda", relationship=10),
    mark("Iron Sword", "Sharpened."), quest(BELL, status="completed"),
]  # fmt: skip


@pytest.mark.parametrize("favour", FAVOURS, ids=repr)
@pytest.mark.parametrize(("price", "verdict"), [(200, "unpaid"), (5, "applied")])
def test_a_bribe_or_a_service_stands_only_if_it_is_paid_for(favour, price, verdict):
    state = turn(ALONE, new_quest(BELL)).state
    assert verdicts(turn(state, favour, by("spend_gold", price)))[0] == verdict


@pytest.mark.parametrize("favour", FAVOURS, ids=repr)
def test_goods_that_are_too_dear_cost_the_turn_nothing_else(favour):
    state = turn(ALONE, new_quest(BELL)).state
    assert verdicts(turn(state, favour, by("spend_gold", 200), gain("Lute")))[0] == "applied"


@pytest.mark.parametrize("delivery", [lose("Bell"), hand("Bell", "Rhen", "Oda")], ids=repr)
def test_an_errand_stays_open_and_can_still_pay_if_its_hero_lacks_the_thing(delivery):
    ops = delivery, quest(BELL, status="completed"), by("add_gold", 10)
    state = turn(turn(ALONE, new_quest(BELL)).state, *ops).state
    assert (hero(state).gold, hero(turn(turn(state, gain("Bell")).state, *ops)).gold) == (15, 25)


@pytest.mark.parametrize("patient", ["Rhen", "party", "Rhen and Mira"])
def test_a_cure_falls_with_a_payer_who_names_nobody(patient):
    ops = by("spend_gold", 80, "Mira"), by("heal", 6, patient)
    assert hero(turn(hurt(PAIR), *ops, acts={"Mira": "pay the healer", "Rhen": "lie still"})).hp == 10


def test_a_shared_purchase_falls_if_one_share_is_short():
    ops = by("spend_gold", 10, "Rhen"), by("spend_gold", 100, "Mira"), gain("Horse", "Rhen")
    outcome = apply(WORLD, PAIR, Story(present=BOTH, acts=(Act(heroes=BOTH, text="Buy the horse"),), ops=ops), SEED)
    assert (golds(outcome), held(outcome, "Horse")) == ([15, 15], 0)


@pytest.mark.parametrize("name", ["remove_gold", "pay_gold", "Spend_Gold"])
def test_a_payment_by_a_name_that_is_no_op_buys_nothing(name):
    assert verdicts(turn(ALONE, by(name, 5), gain("Lute"))) == ["unknown_op", "unpaid"]


def test_money_may_be_named_as_the_chinese_sheet_shows_it():
    outcome = turn(PAIR, hand("金币", "Rhen", "Mira", 5), gain("金币", "Mira", qty=12))
    assert (golds(outcome), wealth(outcome.state)["金币"]) == ([10, 32], 0)


@pytest.mark.parametrize("anew", [(), (new_quest(BELL),)], ids=["completed", "begun and completed"])
def test_an_invented_quest_does_not_pay_again_after_continue(anew):
    done = turn(ALONE, new_quest(BELL), quest(BELL, status="completed")).state
    state = apply(WORLD, State(), carried_over(WORLD, done, WORLD, "earlier"), SEED).state
    assert golds(turn(state, *anew, quest("find the lost bell", status="completed"), by("add_gold", 20))) == [15]


@pytest.mark.parametrize(
    "payment",
    [hand("gold", "Rhen", "Ann", 10), hand("gold", "Ann", "Rhen", 10), hand("gold", "Rhen", "h2 and h3", 10),
     hand("gold", "h1 and h2", "Oda", 10), hand("gold", "party", "Oda", 10), hand("gold", "Rhen", "Oda", "all")],
    ids=repr,
)  # fmt: skip
def test_money_neither_comes_nor_goes_nor_buys_by_a_doubtful_transfer(payment):
    outcome = turn(party("Rhen", "Ann Vale", "Ann Reed"), payment, gain("Lute", "Rhen"))
    assert (golds(outcome), held(outcome, "Lute")) == ([15, 15, 15], 0)


@pytest.mark.parametrize(("gained", "verdict"), [(400, "unpaid"), (7, "applied")])
def test_winnings_fall_with_a_stake_that_is_beyond_the_hero_but_a_smaller_find_stands(gained, verdict):
    assert verdicts(turn(ALONE, by("add_gold", gained), by("spend_gold", 200)))[0] == verdict


def test_a_remedy_for_oneself_is_not_taken_for_a_friends_cure_that_has_its_own():
    hurt = turn(party("Rhen", "Mira"), by("damage", 5, "Rhen"), by("damage", 5, "Mira"), gain("Bun", "Rhen")).state
    ops = {"op": "use_item", "target": "Rhen", "itemName": "Healing Tonic"}, lose("Bun", "Rhen"), by("heal", 3, "Mira")
    outcome = turn(hurt, *ops, acts={"Rhen": "I drink my tonic and feed Mira the bun", "Mira": "sit"})

    assert [each.max_hp - each.hp for each in outcome.state.heroes] == [0, 2]


@pytest.mark.parametrize("echo", [[], [by("heal", 12, "Mira")]])
def test_a_remedy_goes_to_the_friend_whom_its_op_names_though_they_take_their_own_too(echo):
    state = party("Rhen", "Mira")
    state = state.but(heroes=tuple(each.but(hp=1, max_hp=40) for each in state.heroes))
    tonic = {"op": "use_item", "itemName": "Healing Tonic"}
    outcome = turn(state, tonic | {"target": "Rhen", "on": "Mira"}, tonic | {"target": "Mira", "on": ""}, *echo)

    assert [each.hp for each in outcome.state.heroes] == [1, 25]


def test_a_gift_to_a_friend_who_is_elsewhere_fails_alone():
    state = turn(party("Rhen", "Mira", "Tam"), move("Old Mill") | {"target": "Tam"}).state
    ops = [hand("gold", "Mira", "Rhen", 4), hand("gold", "Tam", "Rhen", 5), move("Attic") | {"target": "Rhen, Mira"}]
    outcome = turn(state, *ops, acts={"Rhen": "go up", "Mira": "pay Rhen, and go up", "Tam": "give Rhen my money"})

    assert (verdicts(outcome), golds(outcome)) == (["applied", "stands_elsewhere", "applied"], [19, 11, 15])
