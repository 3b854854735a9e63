"""Harm between heroes is refused by names alone, whatever the language."""

import pytest

from tests.game.valley import by, fight, gain, hand, held, hero, lose, move, party, turn, verdicts

PAIR = party("Rhen", "Mira")
HARMS = [
    [by("damage", 4, "h2")], [by("spend_gold", 5, "h2"), by("add_gold", 5, "h1")], [by("add_gold", -5, "h2")],
    [lose("Long Dagger", "h2")], [hand("Long Dagger", "h2", "h1")], [hand("gold", "h2", "h1", 5)],
    [hand("Long Dagger", "h2", "Green")],
]  # fmt: skip


@pytest.mark.parametrize("ops", HARMS, ids=repr)
@pytest.mark.parametrize(
    ("name", "text"),
    [("Mira", "I go for Mira's throat"), ("Mira Vale", "apuñalo a Mira"), ("Mira", "Ich nehme Miras Dolch"),
     ("Мира", "граблю Миру"), ("米拉", "我抢劫米拉"), ("Mira", "我攻击Mira")],
)  # fmt: skip
def test_a_loss_with_no_cause_is_put_down_to_the_hero_who_named_its_victim(name, text, ops):
    state, acts = party("Rhen", name), {"Rhen": text, "Mira": "whistle"}
    assert set(verdicts(turn(state, *ops, acts=acts))) == {"no_feuds"}
    assert set(verdicts(turn(state, *ops, acts=acts, harm_between_heroes=True))) == {"applied"}


@pytest.mark.parametrize("field", ["by", "reason"])
@pytest.mark.parametrize("cause", ["Rhen", "h1", "Rhen (h1)", "Rhen's dagger", "la daga de Rhen", "Rhen的匕首"])
def test_a_cause_that_names_another_hero_is_refused_whatever_they_typed(field, cause):
    outcome = turn(PAIR, by("damage", 4, "Mira") | {field: cause}, acts={"Rhen": "stab her", "Mira": "whistle"})
    assert verdicts(outcome) == ["no_feuds"]


@pytest.mark.parametrize("cause", ["a falling slate", "una teja", "落石", "Mira"])
@pytest.mark.parametrize("text", ["push Mira out of harm's way", "attack without mercy beside Mira"])
def test_another_cause_may_hurt_a_hero_whom_a_friend_names(text, cause):
    outcome = turn(PAIR, by("damage", 2, "Mira") | {"by": cause}, acts={"Rhen": text})
    assert hero(outcome, "Mira").hp == hero(PAIR, "Mira").hp - 2


@pytest.mark.parametrize(
    ("acts", "given"),
    [
        ({"Rhen": "take her dagger"}, 0),
        ({"Rhen": "take Mira's dagger", "Mira": "pick a flower"}, 0),
        ({"Rhen": "hold out a hand", "Mira": "give him my dagger"}, 1),
        ({"Rhen": "ask Mira for it", "Mira": "give Rhen my dagger"}, 1),
    ],
)
def test_a_thing_goes_to_another_hero_only_as_its_owners_doing(acts, given):
    outcome = turn(PAIR, hand("Long Dagger", "Mira", "Rhen"), gain("Flower", "Mira"), acts=acts)
    assert held(outcome, "Long Dagger") == given


@pytest.mark.parametrize("cause", [{"by": "Iron Sword"}, {"by": "a sword"}, {"by": "player"}, {"source": "Rhen"}])
def test_a_heros_weapon_is_the_hero(cause):
    outcome = turn(PAIR, by("damage", 4, "Mira") | cause, acts={"Rhen": "stab Mira", "Mira": "whistle"})
    assert verdicts(outcome) == ["no_feuds"]


@pytest.mark.parametrize(("op", "thing"), [("sell", "Long Dagger"), ("buy", "Elixir"), ("use_item", "Healing Tonic")])
def test_a_hero_cannot_trade_or_use_up_what_is_a_friends(op, thing):
    outcome = turn(PAIR, {"op": op, "target": "Mira", "itemName": thing}, acts={"Rhen": "help myself to Mira's bag"})
    assert verdicts(outcome) == ["no_feuds"]


@pytest.mark.parametrize("name", ["Mira", "h2", "Mira (h2)"])
def test_a_hero_is_no_enemy(name):
    assert verdicts(turn(PAIR, fight(name))) == ["not_an_enemy"]


@pytest.mark.parametrize(
    ("text", "ops"),
    [
        ("pay the fare", [by("spend_gold", 5, "Mira"), move("Toll Island")]),
        ("get stitched up", [by("spend_gold", 5, "Mira"), by("heal", 3, "Mira")]),
        ("tip Oda", [by("spend_gold", 5, "Mira")]),
        ("pour out my tonic", [lose("Healing Tonic", "Mira")]),
        ("leave it with Oda", [hand("Long Dagger", "Mira", "Oda")]),
    ],
)
def test_following_a_friend_does_not_make_their_own_spending_a_theft(text, ops):
    assert set(verdicts(turn(PAIR, *ops, acts={"Rhen": "follow Mira", "Mira": text}))) == {"applied"}


def test_a_friend_may_apply_the_remedy_that_they_hand_over():
    hurt = turn(PAIR, by("damage", 4, "Mira") | {"by": "a slate"}).state
    use = {"op": "use_item", "target": "Mira", "itemName": "Healing Tonic", "by": "Rhen"}
    acts = {"Rhen": "I patch Mira up", "Mira": "whistle"}
    assert verdicts(turn(hurt, use, acts=acts)) == ["no_feuds"]
    assert verdicts(turn(hurt, hand("Healing Tonic", "h1", "h2"), use, acts=acts)) == ["applied", "applied"]
