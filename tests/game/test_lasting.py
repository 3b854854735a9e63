"""What lasts from turn to turn: things left behind, marks, clues, deaths and secrets."""

import pytest

from bot.game.audience import MAX_MARKS, Fact, texts
from bot.game.changes import Correct
from bot.game.events import Event
from bot.game.names import named
from bot.game.plot import adventure
from bot.game.rules import apply
from bot.game.view import view_of
from bot.game.world import Person
from bot.text.catalogue import words_for
from bot.text.events import changes
from tests.game.valley import (
    SEED,
    WORLD,
    among,
    by,
    fight,
    gain,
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
    turn,
    verdicts,
    wealth,
)

ALONE, PAIR = party(), party("Rhen", "Mira")
KEY_STEP = {"op": "reveal_clue", "clue": "clue2"}


def after(state, *turns):
    for ops in turns:
        state = turn(state, *ops).state
    return state


@pytest.mark.parametrize("keeper", ["Green", "here", "place1", "Oda"])
@pytest.mark.parametrize("by_add_item", [False, True])
def test_a_thing_is_found_again_where_it_was_left_and_as_it_was(keeper, by_add_item):
    marked = after(ALONE, [mark("Iron Sword", "Notched.")])
    back = after(marked, [hand("sword", "Rhen", keeper), move("Old Mill")], [], [move("Green")])
    assert not held(back, "Iron Sword")

    state = after(back, [gain("Iron Sword") if by_add_item else hand("Iron Swords", keeper, "Rhen")])

    assert named("Iron Sword", hero(state).bag) == named("Iron Sword", hero(marked).bag)
    assert wealth(state) == wealth(ALONE)


def test_a_thing_cannot_be_fetched_from_afar_or_from_where_it_is_not():
    away = after(ALONE, [hand("Iron Sword", "Rhen", "Green")], [move("Old Mill")])
    ops = hand("Iron Sword", "Green", "Rhen"), hand("Iron Sword", "Old Mill", "Rhen"), hand("Lute", "Oda", "Rhen")
    assert verdicts(turn(away, *ops)) == ["not_here", "not_there", "not_here"]
    assert held(turn(away, ops[0], move("Green")), "Iron Sword") == 1


def test_part_of_a_stack_can_be_left_and_more_gained_than_lies_there():
    state = after(ALONE, [gain("Pie", qty=5)], [hand("Pies", "Rhen", "Green", 2)])
    assert (held(state, "Pie"), state.here.bag[0].qty) == (3, 2)
    outcome = turn(state, gain("Pie", qty=3))
    assert (held(outcome, "Pie"), outcome.state.here.bag) == (6, ())


def test_a_quests_prize_can_be_picked_up_again_but_not_begged_from_a_person():
    assert verdicts(turn(ALONE, hand("Brass Key", "Oda", "Rhen"))) == ["comes_with_quest"]
    state = after(ALONE, [KEY_STEP], [hand("Brass Key", "Rhen", "Green")], [gain("Brass Key")])
    assert (held(state, "Brass Key"), wealth(state)["Brass Key"]) == (1, 1)


def test_a_better_namesake_keeps_its_bonus_and_is_wielded():
    outcome = turn(
        ALONE, gain("Iron Axe", kind="weapon", stats={"atk": 1}), gain("Iron Axe", kind="weapon", stats={"atk": 4})
    )
    assert [stack.item.attack for stack in hero(outcome).bag[-2:]] == [1, 4]
    assert hero(outcome).bag[-1].equipped


@pytest.mark.parametrize(
    ("on", "subject"), [("the green", "place1"), ("Oda", "person1"), ("Rhen", "h1"), ("Pip", "companion")]
)
def test_a_subject_keeps_its_newest_marks_until_one_is_removed(on, subject):
    notes = [f"Scratch {n}." for n in range(MAX_MARKS + 2)]
    state = after(ALONE, *([mark(on, note), mark(on, note)] for note in notes))
    assert texts(state.holder(subject).marks) == notes[2:]
    assert texts(after(state, [mark(on, "scratch 2", remove=True)]).holder(subject).marks) == notes[3:]


def test_a_mark_needs_a_subject_that_is_known_and_sure():
    ops = mark("The Moon", "Cracked."), mark("Finch", "Wet."), mark("Iron Sword's Twin", "Lost.")
    assert verdicts(turn(ALONE, *ops)) == ["no_such_holder", "ambiguous", "no_such_holder"]


def test_a_mark_goes_to_the_thing_whose_name_it_is_and_survives_stacking():
    state = after(PAIR, [gain("Finch", "Rhen"), gain("Finch", "Mira")])
    for name, note in (("Rhen", "Ringed."), ("Mira", "Tame.")):
        state = turn(state, mark("Finch", note), acts={name: "pet it"}).state
    state = after(state, [hand("Finch", "Rhen", "Mira")])
    assert texts(named("Finch", hero(state, "Mira").bag).marks) == ["Tame.", "Ringed."]


def test_an_invented_place_has_a_description_of_its_own():
    state = after(ALONE, [move("Heron Ford") | {"description": "Grey stones."}], [move("Green")], [move("Heron Ford")])
    assert (state.here.description, state.here.near) == ("Grey stones.", "place1")


def test_a_clue_is_found_once_and_only_where_it_is():
    find = {"op": "reveal_clue", "clue": "clue1"}
    assert verdicts(turn(after(ALONE, [move("Old Mill")]), find, KEY_STEP)) == ["no_such_clue", "step_elsewhere"]
    state = after(ALONE, [find, find], [find])
    assert ([clue.id for clue in state.clues], hero(state).gold) == (["clue1"], 21)


def test_a_challenge_is_rolled_once_a_turn_and_pays_once():
    state, results, attempt = ALONE, [], {"op": "attempt", "challenge": "challenge1"}
    for _ in range(8):
        outcome = turn(state, attempt, attempt)
        state = outcome.state
        results += [check.result for check in outcome.checks]
    assert [result != "failure" for result in results] == [False] * (len(results) - 1) + [True]
    again = turn(state, attempt, by("gain_xp", 9))
    assert (verdicts(again), hero(again).xp) == (["passed_already", "paid_before"], 9)


def test_what_a_dead_person_knew_is_found_where_they_lived():
    outcome = turn(ALONE, npc("Oda", alive=False))
    assert "search Green instead" in " ".join(changes(words_for(), outcome.state, outcome.events))
    state = after(outcome.state, [{"op": "search"}])
    assert (held(state, "Brass Key"), state.quests[0].step) == (1, 1)


def test_the_main_quest_begins_if_the_one_who_was_to_give_it_dies():
    world = WORLD.but(quests=(WORLD.quests[0].but(giver="Oda Finch"),))
    state = party(world=world)
    assert not state.quests
    assert adventure.active(turn(state, npc("Oda", alive=False), world=world).state)


def test_the_table_is_told_when_the_giver_of_an_invented_quest_dies():
    state = after(among("Jory Vale"), [new_quest("The Lost Goat", giverNpcName="Jory")])
    outcome = turn(state, npc("Jory", alive=False))
    assert any("The Lost Goat" in line for line in changes(words_for(), outcome.state, outcome.events))


@pytest.mark.parametrize("ops", [[move("Fen")], [fight("Eel", "Eel", "Eel"), move("the fen")]], ids=["alone", "asked"])
def test_an_ambush_springs_on_arrival_as_the_world_wrote_it(ops):
    fought = turn(ALONE, *ops).state.fight
    assert (fought.encounter, [foe.name for foe in fought.foes]) == ("Eels", ["Eel"])


def test_no_ambush_springs_on_a_journey_that_was_refused_or_on_nobody():
    assert not turn(ALONE, move("Fen"), by("spend_gold", 99)).state.fight
    assert not turn(ALONE.with_(hero(ALONE).but(hp=0)), move("Fen")).state.fight


def shown(outcome):
    view = view_of(outcome.state, outcome.events)
    return view.state.model_dump_json() + "".join(event.model_dump_json() for event in view.events)


@pytest.mark.parametrize(
    ("who", "patch", "public"),
    [
        ("Oda", {}, False), ("Oda", {"secret": True}, False), ("Oda", {"secret": False}, True),
        ("Sly", {}, False), ("Walk-on", {}, True), ("Walk-on", {"secret": True}, False),
        ("Walk-on", {"fact": "Lied to Rhen about the dovecote."}, False),
    ],
)  # fmt: skip
def test_a_fact_is_shown_only_if_it_is_said_to_be_open_or_concerns_a_walk_on(who, patch, public):
    npcs = {"name": "Sly", "mind": "Shifty."}, {"name": "Walk-on"}
    outcome = turn(ALONE, npc(who, **{"fact": "Keeps a dovecote."} | patch), npcs=npcs)
    assert "dovecote" in outcome.state.model_dump_json()
    assert ("dovecote" in shown(outcome)) == public


def test_a_secret_can_come_out_but_not_go_back_in():
    state = after(ALONE, *([npc("Oda", fact="Keeps doves.", secret=secret)] for secret in (True, False, True)))
    assert texts(view_of(state).state.npcs[0].facts) == ["Keeps doves."]


def test_minds_aims_and_the_worlds_secrets_are_never_shown():
    world = WORLD.but(people=(Person(name="Oda Finch", place="Green", mind="Guilty.", aim="To flee."),))
    outcome = turn(party(world=world), npcs=({"name": "Sly", "mind": "Shifty.", "aim": "To rob."},), world=world)
    assert [text for text in ("Guilty", "flee", "Shifty", "To rob", "jammed") if text in shown(outcome)] == []


@pytest.mark.parametrize(("viewer", "seen"), [("h2", 4), ("h1", 0), ("", 0)])
def test_what_is_for_one_hero_reaches_that_hero_alone(viewer, seen):
    private = (Fact(text="quillwort", audience=("h2",)),)
    state = PAIR.with_(PAIR.here.but(marks=private)).but(canon=private)
    state = state.with_(hero(state).but(bag=(hero(state).bag[0].but(marks=private),)))
    view = view_of(state, [Event(kind="told", what="quillwort", audience=("h2",))], viewer)
    assert f"{view.state}{view.events}".count("quillwort") == seen


@pytest.mark.parametrize("secret", [True, False])
def test_someone_unmet_stays_out_of_sight_until_the_party_finds_them(secret):
    outcome = turn(ALONE, npc("Bram Finch", fact="Stole it.", secret=secret, location="Hidden Cave", relationship=-5))
    assert [text for text in ("Bram", "Stole", "Hidden Cave") if text in shown(outcome)] == []
    found = turn(outcome.state, move("Hidden Cave"))
    assert "npc_met" in kinds(found)
    assert named("Bram Finch", view_of(found.state).state.npcs).place == found.state.at


def test_a_secret_move_is_hidden_until_it_is_told_openly():
    outcome = turn(ALONE, npc("Oda", location="Hidden Cave", secret=True))
    assert ("Oda" in shown(outcome), "Hidden Cave" in shown(outcome)) == (True, False)
    assert "Hidden Cave" in shown(turn(outcome.state, npc("Oda", location="Hidden Cave")))


@pytest.mark.parametrize("name", ["Oda Finch", "Bram Finch"])
def test_the_hosts_fact_about_a_person_stays_visible(name):
    state = after(ALONE, [npc(name, fact="Limps.", secret=True)])
    state = apply(WORLD, state, Correct(subject="fact", name=name, value="Limps."), SEED).state
    state = after(state, [npc(name, fact=f"Lie {n}.", secret=True) for n in range(6)])
    assert texts(named(name, view_of(state).state.npcs).facts) == ["Limps."]


@pytest.mark.parametrize("exact", [False, True])
def test_gear_that_is_picked_up_and_put_on_earns_no_ruling(exact):
    left = turn(party(), hand("Iron Sword", "Rhen", "Green")).state
    outcome = turn(left, hand("Iron Sword", "Green", "Rhen"), {"op": "use_item", "itemName": "Iron Sword"}, exact=exact)

    assert (verdicts(outcome), outcome.state.heroes[0].attack) == (["applied"] * 2, party().heroes[0].attack)


def test_gear_that_is_better_only_on_the_whole_is_offered():
    axe, guard = gain("Axe", kind="weapon", stats={"atk": 3}), gain("Guard", kind="weapon", stats={"atk": 2, "def": 2})
    outcome = turn(ALONE, axe, guard)
    assert [stack.equipped for stack in hero(outcome).bag[-2:]] == [True, False]
    assert "better_gear" in kinds(outcome)


@pytest.mark.parametrize(("note", "left"), [("pump choked", ["The barn is on fire."]), ("a flood", None)])
def test_a_mark_can_be_removed_in_other_words(note, left):
    notes = ["The pump is choked with sand.", "The barn is on fire."]
    state = turn(party(), *(mark("Green", each) for each in notes)).state
    assert texts(turn(state, mark("Green", note, remove=True)).state.here.marks) == (left or notes)


def test_a_mark_on_someone_whom_the_party_has_not_met_is_not_announced():
    outcome = turn(party(), mark("Bram Finch", "Has soot on his hands."))
    assert changes(words_for(), outcome.state, outcome.events) == []


@pytest.mark.parametrize(
    "op", [mark("Jory", "Hid the dovecote.", secret=True), npc("Jory", fact="Hid the dovecote.") | {"secret": True}]
)
def test_what_an_op_calls_a_secret_is_kept_from_the_players(op):
    outcome = turn(among("Jory"), op)
    seen = view_of(outcome.state, outcome.events)
    assert ("dovecote" in str(outcome.state), "dovecote" in str((seen.state, seen.events))) == (True, False)


def test_what_a_person_remembers_can_be_taken_away_when_it_is_out_of_date():
    facts = ("Kept a receipt for the fee", "Saw Rhen pocket a ladle")
    state = turn(party("Rhen"), *(npc("Oda", fact=fact, secret=False) for fact in facts), mark("Oda", "Muddy.")).state
    after = turn(state, mark("Oda", "kept a receipt") | {"remove": True}).state.npcs[0]

    assert [each.text for each in (*after.facts, *after.marks)] == ["Saw Rhen pocket a ladle", "Muddy."]


def test_what_was_sold_can_be_bought_back_once_at_its_price():
    buy, sell = ({"op": op, "itemName": "Iron Sword"} for op in ("buy", "sell"))
    rich = ALONE.but(heroes=(hero(ALONE).but(gold=200),))
    price, sold = hero(rich).bag[0].item.price, turn(rich, sell).state
    back = turn(sold, buy).state

    assert (hero(back).gold, hero(back).attack) == (200 + price // 2 - price, hero(rich).attack)
    assert (verdicts(turn(back, buy)), verdicts(turn(sold, buy | {"qty": 2}))) == (["on_sale"], ["too_few"])


@pytest.mark.parametrize("op", [lose("Axe"), hand("Axe", "Rhen", "Green")])
def test_a_hero_who_parts_with_their_weapon_takes_up_their_old_one(op):
    armed = turn(ALONE, gain("Axe", kind="weapon", stats={"atk": 3})).state
    assert hero(armed).attack > hero(turn(armed, op)).attack == hero(ALONE).attack
