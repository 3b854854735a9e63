"""The ops that land on a hero: limits, targets, purchases, gifts and feuds."""

import pytest

from bot.game.changes import Act, Story
from bot.game.heroes import grown
from bot.game.names import named
from bot.game.referee.allowance import MAX_OPS
from bot.game.rules import apply
from bot.game.world import Limits
from tests.game.valley import SEED, WORLD, by, fight, gain, held, hero, lose, party, turn, verdicts

ALONE, PAIR, TRIO = party(), party("Rhen", "Mira"), party("Rhen", "Mira", "Tam")
RICH = ALONE.with_(hero(ALONE).but(gold=100))


@pytest.mark.parametrize(
    ("op", "field", "after"),
    [
        (by("damage", 3), "hp", 7),
        (by("heal", 4), "hp", 14),
        (by("heal", 400), "hp", 26),
        (by("restore_mp", 5), "mp", 7),
        (by("restore_mp", 500), "mp", 14),
        (by("add_gold", 7), "gold", 22),
        (by("add_gold", "7"), "gold", 22),
        (by("spend_gold", 15), "gold", 0),
        (by("gain_xp", 20), "xp", 20),
    ],
)
def test_an_amount_lands_on_the_lone_hero(op, field, after):
    worn = ALONE.with_(hero(ALONE).but(hp=10, mp=2))
    assert getattr(hero(turn(worn, op)), field) == after


@pytest.mark.parametrize("pieces", [[500], [7] * 20, [1] * 55])
@pytest.mark.parametrize(
    ("op", "field", "after"), [("damage", "hp", 18), ("add_gold", "gold", 45), ("gain_xp", "xp", 50)]
)
def test_a_limit_holds_however_the_ops_are_split_or_aimed(op, field, after, pieces):
    aims = ["Rhen", "rhen", "player", None]
    outcome = turn(ALONE, *(by(op, amount, aims[n % 4]) for n, amount in enumerate(pieces)))
    assert getattr(hero(outcome), field) == after
    assert verdicts(outcome)[-1] == "clamped"


def test_each_hero_has_a_limit_of_their_own():
    outcome = turn(PAIR, by("add_gold", 99, "Rhen"), by("add_gold", 99, "Mira"))
    assert [h.gold for h in outcome.state.heroes] == [45, 45]


def test_limits_grow_with_level_and_a_world_can_set_its_own():
    veteran = ALONE.with_(grown(grown(hero(ALONE))))
    assert hero(turn(veteran, by("add_gold", 999))).gold > 45
    assert hero(turn(ALONE, by("add_gold", 999), world=WORLD.but(limits=Limits(gold=5)))).gold == 20


def test_a_level_gained_in_a_turn_lifts_no_limit_in_it():
    outcome = turn(ALONE.with_(hero(ALONE).but(xp=99)), by("gain_xp", 1), by("add_gold", 999))
    assert (hero(outcome).level, hero(outcome).gold) == (2, 45)


@pytest.mark.parametrize("op", ["damage", "heal", "restore_mp", "spend_gold", "gain_xp"])
def test_a_negative_amount_never_reverses_an_op(op):
    worn = ALONE.with_(hero(ALONE).but(hp=10, mp=5, xp=20))
    outcome = turn(worn, by(op, -5))
    assert (hero(outcome), verdicts(outcome)) == (hero(worn), ["negative"])


def test_harm_in_the_story_never_fells_a_hero():
    assert hero(turn(ALONE.with_(hero(ALONE).but(hp=3)), by("damage", 8))).hp == 1


def test_with_several_acting_xp_goes_to_all_present_and_other_unaimed_ops_are_refused():
    ops = by("gain_xp", 10), by("add_gold", 5), by("damage", 2, "player"), gain("Rope")
    outcome = turn(TRIO, *ops, acts={"Rhen": "dig", "Mira": "sing"})
    assert [h.xp for h in outcome.state.heroes] == [10, 10, 10]
    assert verdicts(outcome) == ["applied", "no_target", "no_target", "no_target"]


def test_an_unaimed_op_means_the_only_hero_who_acted():
    outcome = turn(PAIR, by("add_gold", 5, "player"), acts={"Mira": "dig"})
    assert [h.gold for h in outcome.state.heroes] == [15, 20]


def test_a_target_may_be_a_short_form_unless_it_is_ambiguous():
    outcome = turn(
        party("Ada Stone", "Bo Stone"), *(by("add_gold", 5, name) for name in ("ADA", "Stone", "Zed", "none"))
    )
    assert verdicts(outcome) == ["applied", "ambiguous", "no_such_hero", "no_such_hero"]
    assert [h.gold for h in outcome.state.heroes] == [20, 15]


def test_the_companion_can_be_hurt_and_healed_but_has_no_purse():
    outcome = turn(ALONE, by("damage", 6, "companion"), by("heal", 2, "Pip"), by("add_gold", 5, "companion"))
    assert (outcome.state.companion.hp, hero(outcome)) == (22, hero(ALONE))
    assert verdicts(outcome)[-1] == "not_for_companion"


def test_nothing_harms_an_away_hero():
    ops = by("damage", 3, "Mira"), by("spend_gold", 3, "Mira"), lose("Long Dagger", "Mira"), by("gain_xp", 9, "all")
    outcome = turn(PAIR, *ops, acts={"Rhen": "dig"}, present=("h1",))
    assert hero(outcome, "Mira") == hero(PAIR, "Mira")


def test_an_item_is_read_whole_and_an_unknown_icon_or_kind_becomes_a_plain_one():
    axe = gain("Peat Axe", desc="Blunt.", iconTag="axe", kind="weapon", stats={"atk": 2})
    outcome = turn(ALONE, axe, gain("Odd Cog", iconTag="gear", kind="gadget", qty=3))
    axe, cog = hero(outcome).bag[-2:]
    assert (axe.item.icon, axe.item.attack, axe.equipped) == ("axe", 2, False)
    assert (cog.item.icon, cog.item.kind, cog.qty) == ("misc", "misc", 3)


def test_an_items_bonuses_are_clamped_together():
    outcome = turn(ALONE, gain("Star Ring", stats={"atk": 3, "def": 99}))
    assert hero(outcome).attack + hero(outcome).defence == hero(ALONE).attack + hero(ALONE).defence + 4


def test_nobody_parts_with_more_than_they_hold():
    outcome = turn(ALONE, lose("Harp"), lose("Healing Tonic", qty=2))
    assert (verdicts(outcome), held(outcome, "Healing Tonic")) == (["not_held", "too_few"], 1)
    assert held(turn(ALONE, lose("tonic")), "Healing Tonic") == 0


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("price", [80, "lots", -3, None])
def test_a_purchase_that_is_not_paid_for_brings_nothing_in_either_order(price, step):
    outcome = turn(ALONE, *[by("spend_gold", price), gain("Yew Bow"), gain("Quiver")][::step])
    assert hero(outcome) == hero(ALONE)


@pytest.mark.parametrize("step", [1, -1])
def test_selling_what_one_does_not_have_earns_nothing(step):
    assert hero(turn(ALONE, *[lose("Diamond Crown"), by("add_gold", 20)][::step])) == hero(ALONE)


def test_one_heros_empty_sale_does_not_spoil_anothers_pay():
    outcome = turn(PAIR, lose("Diamond Crown", "Rhen"), by("add_gold", 20, "Rhen"), by("add_gold", 5, "Mira"))
    assert (hero(outcome).gold, hero(outcome, "Mira").gold) == (15, 20)


def test_a_payment_lost_among_too_many_ops_voids_its_purchase():
    outcome = turn(ALONE, gain("Yew Bow"), *[by("heal", 1)] * MAX_OPS, by("spend_gold", 80))
    assert not held(outcome, "Yew Bow")


def test_one_heros_empty_purse_does_not_spoil_anothers_purchase():
    ops = by("spend_gold", 80, "Rhen"), gain("Bow", "Rhen"), by("spend_gold", 5, "Mira"), gain("Rope", "Mira")
    outcome = turn(PAIR, *ops)
    assert (held(outcome, "Bow"), held(outcome, "Rope", "Mira"), hero(outcome, "Mira").gold) == (0, 1, 10)


def test_the_worlds_own_wares_are_whole_when_paid_for_and_limited_when_given_away():
    def potency(outcome):
        return named("Elixir", hero(outcome).bag).item.heal

    assert potency(turn(RICH, {"op": "buy", "itemName": "Elixir"})) == 30
    assert potency(turn(RICH, gain("Elixir"), by("spend_gold", 35))) == 30
    assert potency(turn(RICH, by("spend_gold", 35), gain("Elixir"))) == 30
    assert potency(turn(RICH, by("spend_gold", 1), gain("Elixir"))) == 20


def test_a_quests_prize_cannot_be_conjured():
    assert verdicts(turn(ALONE, gain("Brass Key"))) == ["comes_with_quest"]


def test_heroes_who_share_a_choice_share_one_reward():
    ops = by("add_gold", 30, "Rhen"), by("add_gold", 30, "Mira"), gain("Pearl", "Rhen"), gain("Pearl", "Mira")
    story = Story(present=("h1", "h2"), acts=(Act(heroes=("h1", "h2"), text="Open the chest"),), ops=ops)
    outcome = apply(WORLD, PAIR, story, SEED)
    assert sum(h.gold for h in outcome.state.heroes) == 60
    assert held(outcome, "Pearl") + held(outcome, "Pearl", "Mira") == 1


@pytest.mark.parametrize("called", ["Iron Sword", "sword"])
def test_an_item_handed_to_a_friend_stays_what_it_was(called):
    outcome = turn(PAIR, gain(called, "Mira", stats={"atk": 4}), lose(called, "Rhen"))
    assert not held(outcome, "Iron Sword")
    assert named("Iron Sword", hero(outcome, "Mira").bag).item == named("Iron Sword", WORLD.items)


def test_things_handed_round_are_neither_lost_nor_multiplied():
    stocked = turn(TRIO, gain("Pie", "Rhen", kind="consumable", effect={"heal": 3}, qty=2)).state
    outcome = turn(stocked, lose("Pie", "Rhen", 2), gain("Pie", "Mira"), gain("Pie", "Tam"), gain("Pie", "Tam"))
    assert [held(outcome, "Pie", name) for name in ("Rhen", "Mira", "Tam")] == [0, 1, 1]
    assert named("Pie", hero(outcome, "Tam").bag).item.heal == 3


def test_nobody_gives_what_they_lack():
    ops = lose("Harp", "Rhen"), gain("Harp", "Mira"), by("add_gold", 25, "Mira"), by("spend_gold", 25, "Rhen")
    assert turn(PAIR, *ops).state.heroes == PAIR.heroes


def test_gold_found_in_a_turn_can_be_spent_in_it():
    outcome = turn(ALONE, by("add_gold", 20), by("spend_gold", 20), by("spend_gold", 15), gain("Rope"))
    assert (hero(outcome).gold, held(outcome, "Rope")) == (0, 1)


def test_a_hero_cannot_stab_another_unless_the_table_allows_it():
    acts = {"Rhen": "I stab Mira", "Mira": "whistle"}
    assert verdicts(turn(PAIR, by("damage", 4, "Mira"), acts=acts)) == ["no_feuds"]
    assert verdicts(turn(PAIR, by("damage", 4, "Mira"), acts=acts, harm_between_heroes=True)) == ["applied"]


@pytest.mark.parametrize("present", [("h1", "h2"), ("h1",)], ids=["present", "away"])
def test_a_thief_gains_nothing_that_the_victim_did_not_lose(present):
    ops = (
        lose("Long Dagger", "Mira"),
        gain("Long Dagger", "Rhen"),
        by("spend_gold", 9, "Mira"),
        by("add_gold", 9, "Rhen"),
    )
    outcome = turn(PAIR, *ops, acts={"Rhen": "I rob Mira"}, present=present)
    assert outcome.state.heroes == PAIR.heroes


def test_being_picked_on_does_not_stop_a_hero_from_shopping():
    acts = {"Rhen": "I punch Mira", "Mira": "buy a rope"}
    outcome = turn(PAIR, by("spend_gold", 5, "Mira"), gain("Rope", "Mira"), acts=acts)
    assert (hero(outcome, "Mira").gold, held(outcome, "Rope", "Mira")) == (10, 1)


def test_an_aftermath_cannot_pay_or_wound_twice():
    outcome = turn(
        ALONE, by("add_gold", 5), gain("Pelt"), by("gain_xp", 5), by("damage", 2), fight("Rat"), phase="aftermath"
    )
    assert set(verdicts(outcome)) == {"settled_by_the_fight"}


def test_using_a_thing_that_restores_nothing_is_no_fault_and_keeps_it():
    outcome = turn(turn(party("Rhen"), gain("Hood")).state, {"op": "use_item", "itemName": "Hood"})
    assert (verdicts(outcome), held(outcome, "Hood")) == (["nothing_to_do"], 1)
