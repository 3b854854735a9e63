"""Heroes who stand apart, as the rules see them."""

import pytest

from bot.game.changes import Give, Rejoin
from bot.game.conditions import Then
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import flag
from bot.game.world import Clock, Stage
from bot.text.catalogue import words_for
from bot.text.events import changes
from tests.game.valley import SEED, WORLD, by, fight, golds, hand, held, kinds, move, npc, party, turn, verdicts

THREE = party("Rhen", "Mira", "Tam")
ALL = ("h1", "h2", "h3")


def send(who, place):
    return move(place) | {"target": who}


def where(outcome):
    state = getattr(outcome, "state", outcome)
    return [state.seen_by(hero.id).place for hero in state.heroes]


APART = turn(THREE, send("Mira", "Old Mill")).state


@pytest.mark.parametrize("target", ["Rhen and Tam", "Rhen, Tam", "h1, h3", ["Rhen", "Tam"]])
def test_a_move_takes_those_whom_it_names_and_the_companion_goes_with_most(target):
    outcome = turn(THREE, send(target, "Old Mill"))
    assert (where(outcome), outcome.state.place) == (["Old Mill", "Green", "Old Mill"], "Old Mill")


def test_three_heroes_go_three_ways_and_each_moves_once():
    outcome = turn(THREE, send("Rhen", "Old Mill"), send("Mira", "Heron Ford"), send("Rhen", "Heron Ford"))
    assert (where(outcome), verdicts(outcome)) == (
        ["Old Mill", "Heron Ford", "Green"],
        ["applied", "applied", "one_way"],
    )


def test_a_target_who_is_no_hero_moves_nobody():
    outcome = turn(THREE, send("Oda Finch", "Old Mill"))
    assert (where(outcome), verdicts(outcome)) == (["Green"] * 3, ["no_such_hero"])


@pytest.mark.parametrize(
    ("acts", "place"),
    [({"Rhen": "go"}, "Old Mill"), ({"Rhen": "go", "Mira": "stay"}, "Green")],
    ids=["all go", "a tie"],
)
def test_an_idle_hero_goes_with_most(acts, place):
    assert where(turn(THREE, send("Rhen", "Old Mill"), acts=acts))[2] == place


def test_a_hero_whose_player_is_away_keeps_with_the_party():
    outcome = turn(APART, send("Rhen", "Heron Ford"), present=("h1", "h2"), acts={"Rhen": "go", "Mira": "stay"})
    assert where(outcome) == ["Heron Ford", "Old Mill", "Heron Ford"]


def test_with_no_target_only_the_group_that_asked_moves():
    outcome = turn(APART, move("Heron Ford"), acts={"Rhen": "whistle", "Mira": "on to the ford"})
    assert where(outcome) == ["Green", "Heron Ford", "Green"]
    assert verdicts(turn(APART, move("Heron Ford"))) == ["no_target"]


def test_a_hero_deals_only_with_what_is_where_they_stand():
    buy = {"op": "buy", "itemName": "Elixir"}
    rich = APART.but(heroes=tuple(hero.but(gold=500) for hero in APART.heroes))
    outcome = turn(rich, buy | {"target": "Mira"}, buy | {"target": "Tam"}, hand("Iron Sword", "Rhen", "Mira"))
    assert verdicts(outcome) == ["no_trade", "applied", "stands_elsewhere"]
    with pytest.raises(RefusalError, match="stands_elsewhere"):
        apply(WORLD, APART, Give(hero="h1", to="Mira", item="gold"), SEED)


def test_a_quests_step_is_done_where_its_hero_is_and_pays_everyone():
    asked = turn(APART, {"op": "talk", "target": "Rhen", "npcName": "Oda Finch"})
    outcome = turn(asked.state, {"op": "search", "target": "Mira"})
    assert held(asked, "Brass Key") == 1
    assert min(golds(outcome)) >= 100
    assert where(turn(outcome.state, phase="epilogue")) == ["Green"] * 3


def test_a_key_opens_a_door_only_where_it_is():
    key = WORLD.items[0]
    stack = APART.hero("h1").bag[0].but(item=key, equipped=False)
    keyed = APART.with_(APART.hero("h1").but(bag=(stack,)))
    keyed = keyed.but(done=(*keyed.done, flag("earned", key.name)))
    assert verdicts(turn(keyed, send("Mira", "Vault"))) == ["barred"]
    assert verdicts(turn(keyed, send("Rhen", "Vault"))) == ["applied"]


def test_a_toll_falls_on_those_who_arrive_and_a_clock_counts_travel_once():
    mill = WORLD.places[1].but(then=Then(gold=-4))
    clock = Clock(name="Dusk", turn=0, travel=1, stages=(Stage(name="Dark", at=9),))
    world = WORLD.but(places=(WORLD.places[0], mill, *WORLD.places[2:]), clocks=(clock,))
    outcome = turn(THREE, send("Rhen", "Old Mill"), send("Tam", "Old Mill"), world=world)
    assert [old.gold - now for old, now in zip(THREE.heroes, golds(outcome), strict=True)] == [4, 0, 4]
    assert outcome.state.ticks == {"clock1": 1}


def test_a_fare_that_one_hero_cannot_pay_stops_only_them():
    fares = by("spend_gold", 900, "Rhen"), by("spend_gold", 2, "Mira")
    outcome = turn(THREE, *fares, send("Rhen", "Old Mill"), send("Mira", "Old Mill"))
    assert where(outcome) == ["Green", "Old Mill", "Green"]


def test_an_ambush_takes_only_those_who_walk_into_it_and_the_companion_runs_to_them():
    outcome = turn(THREE, send("Mira", "Fen"))
    assert [outcome.state.seen_by(hero).fighting for hero in ALL] == [False, True, False]
    assert "ran_to_fight" in kinds(outcome)


def test_there_is_one_fight_at_a_time_and_an_ambush_lies_in_wait():
    fighting = turn(APART, fight("Rat") | {"target": "Mira"}).state
    beside = {"present": ("h1", "h3"), "elsewhere": ("h2",), "acts": {"Rhen": "go", "Tam": "hit"}}
    outcome = turn(fighting, send("Rhen", "Fen"), fight("Goose") | {"target": "Tam"}, **beside)
    assert (verdicts(outcome), outcome.state.fight) == (["applied", "fight_elsewhere"], fighting.fight)
    later = turn(outcome.state.but(fight=None)).state
    assert (later.place, later.fight.encounter) == ("Fen", "Eels")


def test_rejoining_is_refused_from_a_fight_and_among_friends():
    fighting = turn(THREE, send("Mira", "Fen")).state
    for state, reason in ((fighting, "in_a_fight"), (THREE, "together")):
        with pytest.raises(RefusalError, match=reason):
            apply(WORLD, state, Rejoin(hero="h2", playing=ALL), SEED)


@pytest.mark.parametrize("location", ["the Old Mill", "with Mira"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_companion_can_be_sent_with_the_fewer(location, order):
    outcome = turn(THREE, *[npc("Pip", location=location), send("Mira", "Old Mill")][::order])
    assert (where(outcome), outcome.state.place) == (["Green", "Old Mill", "Green"], "Old Mill")
    assert "🧭 Pip Tansy goes to Old Mill" in changes(words_for(), outcome.state, outcome.events)


def test_the_companion_can_stay_with_the_fewer():
    outcome = turn(THREE, npc("Pip", location="Green"), send("Rhen, Tam", "Old Mill"))
    assert (outcome.state.place, "companion_went" in kinds(outcome)) == ("Green", False)


@pytest.mark.parametrize(("location", "verdict"), [("Green", "companion_stays"), ("by the fire", "applied")])
def test_the_companion_is_never_left_alone(location, verdict):
    outcome = turn(THREE, npc("Pip", location=location), move("Old Mill"))
    assert (outcome.state.place, verdicts(outcome)) == ("Old Mill", [verdict, "applied"])


def test_a_hero_who_travels_may_fetch_a_thing_by_a_detour_and_one_who_stays_may_not():
    left = turn(turn(party(), move("Laundry")).state, hand("Iron Sword", "Rhen", "Laundry"), move("Green")).state
    fetch = hand("Iron Sword", "Laundry", "Rhen")

    assert held(turn(left, fetch, move("Old Mill")), "Iron Sword") == 1
    assert verdicts(turn(left, fetch)) == ["not_here"]


def test_help_that_arrives_in_the_same_turn_counts_for_the_roll():
    pump, aid = (
        {"op": "attempt", "target": "Rhen", "challenge": "challenge1"},
        {"op": "help", "target": "Mira", "whom": "Rhen"},
    )
    alone, helped = turn(APART, pump, aid), turn(APART, send("Mira", "Green"), aid, pump, send("Rhen", "Heron Ford"))

    assert (verdicts(alone), verdicts(helped)) == (["applied", "not_here"], ["applied"] * 4)
    assert helped.checks[0].bonus > alone.checks[0].bonus
