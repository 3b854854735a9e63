"""What the rules let a hero do unseen, and who can tell."""

import pytest

from bot.game import whispers
from bot.game.changes import Act, Equip, Give, Story, Whisper
from bot.game.names import named
from bot.game.rules import apply
from bot.game.view import view_of
from tests.game.valley import SEED, WORLD, by, party, turn

PAIR = party("Rhen", "Mira")
RING = {"op": "add_item", "target": "Mira", "item": {"name": "Quillwort Ring", "stats": {"def": 1}}}


def whisper(*ops, state=PAIR, text="", **more):
    own = Whisper(hero="h2", act=Act(heroes=("h2",), text="sneak"), ops=ops, text=text)
    return apply(WORLD, state, Story(present=("h1", "h2"), whispers=(own,), **more), SEED)


def known(outcome, viewer):
    view = view_of(outcome.state, [*outcome.events, *whispers.events_of(outcome)], viewer)
    return f"{view.state.model_dump_json()} {view.events}"


@pytest.mark.parametrize(
    "ops",
    [
        [RING],
        [RING, {"op": "move_item", "itemName": "Quillwort Ring", "from": "Mira", "to": "Green"}],
        [RING, {"op": "move_item", "itemName": "Quillwort Ring", "from": "Mira", "to": "Oda Finch"}],
        [{"op": "mark", "on": "Green", "note": "A Quillwort sign."}],
        [{"op": "mark", "on": "Iron Sword", "note": "Smeared with Quillwort."}],
        [{"op": "update_npc", "npcName": "Oda", "patch": {"fact": "Smells of Quillwort.", "secret": False}}],
    ],
)
def test_all_that_a_whisper_adds_is_known_only_to_its_hero(ops):
    outcome = whisper(*ops)

    assert ["Quillwort" in known(outcome, viewer) for viewer in ("h2", "h1", "")] == [True, False, False]


def test_the_others_count_only_the_money_that_they_know_of():
    state, had = whisper({"op": "add_gold", "target": "Mira", "amount": 7}).state, PAIR.hero("h2").gold

    assert [view_of(state, viewer=viewer).state.hero("h2").gold for viewer in ("h2", "h1")] == [had + 7, had]


def test_a_whisper_is_bound_by_the_limits_and_by_the_rule_against_feuds():
    theft = {"op": "move_item", "itemName": "Iron Sword", "from": "Rhen", "to": "Mira", "by": "Mira"}
    outcome = whisper({"op": "add_gold", "target": "Mira", "amount": 9999}, theft)

    assert [verdict.reason for verdict in outcome.private["h2"].verdicts] == ["gold_limit", "no_feuds"]
    assert not outcome.verdicts


def test_a_friend_learns_of_a_gift_but_not_of_a_theft():
    gift = {"op": "move_item", "itemName": "gold", "qty": 2, "from": "Mira", "to": "Rhen"}
    theft = {"op": "move_item", "itemName": "Iron Sword", "from": "Rhen", "to": "Mira", "by": "Mira"}

    assert [event.audience for event in whispers.events_of(whisper(gift))] == [("h2", "h1")]
    assert {event.audience for event in whispers.events_of(whisper(theft, harm_between_heroes=True))} == {("h2",)}


def test_a_find_that_the_plot_can_spare_is_the_finders_alone():
    outcome = whisper({"op": "reveal_clue", "target": "Mira", "clue": "clue1"})

    assert named("Tin Whistle", outcome.state.hero("h2").bag)
    assert [len(view_of(outcome.state, viewer=viewer).state.clues) for viewer in ("h2", "h1")] == [1, 0]


def test_a_step_of_a_quest_is_heard_but_waits_to_be_taken_in_the_open():
    outcome = whisper({"op": "talk", "target": "Mira", "npcName": "Oda Finch"}, RING)

    assert [verdict.reason for verdict in outcome.private["h2"].verdicts] == ["known_unpaid", ""]
    assert [secret.text for secret in outcome.state.hero("h2").secrets] == ["Oda sighs."]
    assert outcome.state.quests == PAIR.quests
    assert not named("Brass Key", outcome.state.hero("h2").bag)
    assert "Oda sighs" not in known(outcome, "h1")


@pytest.mark.parametrize(
    "op",
    [
        {"op": "move_to", "target": "Mira", "locationName": "Old Mill"},
        {"op": "start_combat", "enemies": [{"name": "Rat"}]},
        {"op": "update_npc", "npcName": "Oda Finch", "patch": {"alive": False}},
        {"op": "attempt", "target": "Mira", "challenge": "Work the pump"},
        {"op": "add_quest", "quest": {"title": "Rob the mill"}},
    ],
)
def test_what_everyone_would_see_is_refused(op):
    outcome = whisper(op)

    assert [verdict.reason for verdict in outcome.private["h2"].verdicts] == ["not_unseen"]
    assert outcome.state == whisper().state


def test_a_hidden_thing_stays_hidden_when_it_is_put_on_and_comes_out_when_it_is_given():
    blade = {"op": "add_item", "target": "Mira", "item": {"name": "Quillwort Knife", "kind": "weapon"}}
    state = whisper(blade).state

    assert "Quillwort" not in known(apply(WORLD, state, Equip(hero="h2", item="Quillwort Knife"), SEED), "h1")
    given = apply(WORLD, state, Give(hero="h2", to="Rhen", item="Quillwort Knife"), SEED)
    assert named("Quillwort Knife", view_of(given.state).state.hero("h1").bag)


def test_money_that_was_gained_unseen_and_then_spent_openly_is_no_longer_held_back():
    state = whisper({"op": "add_gold", "target": "Mira", "amount": 7}).state
    state = turn(state, by("spend_gold", state.hero("h2").gold, "Mira")).state

    assert view_of(turn(state, by("add_gold", 3, "Mira")).state).state.hero("h2").gold == 3


def test_a_whisper_happens_where_its_hero_stands():
    apart = turn(PAIR, {"op": "move_to", "target": "Mira", "locationName": "Old Mill"}).state

    outcome = whisper({"op": "talk", "target": "Mira", "npcName": "Bram Finch"}, RING, state=apart)

    assert [verdict.verdict for verdict in outcome.private["h2"].verdicts] == ["applied", "applied"]
    assert outcome.state.at == apart.at


def test_better_gear_that_is_found_in_the_open_does_not_name_the_hidden_thing_that_it_replaces():
    charm = {"op": "add_item", "target": "Mira", "item": {"name": "Lucky Tooth", "stats": {"atk": 1, "def": 1}}}

    assert "Quillwort" not in known(turn(whisper(RING).state, charm), "h1")


def test_what_is_sold_unseen_does_not_show_among_the_wares():
    outcome = whisper({"op": "sell", "target": "Mira", "itemName": PAIR.hero("h2").bag[0].name})

    assert outcome.state.hero("h2").gold > PAIR.hero("h2").gold
    assert named("Oda Finch", outcome.state.npcs).bought == ()
