"""What no reply and no command can break."""

import json
from collections import Counter
from contextlib import suppress
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.changes import Act, Clash, Correct, Enlist, Equip, Forget, Give, Rest, Story, Subject, Use
from bot.game.fight import Move
from bot.game.names import key
from bot.game.ops import read_op
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import State
from bot.store.records import Record
from bot.text.catalogue import words_for
from bot.turn.single.proposal import read_proposal
from tests.game.valley import (
    SEED,
    WORLD,
    by,
    check_told,
    fight,
    gain,
    hand,
    lose,
    mark,
    move,
    new_quest,
    npc,
    party,
    quest,
    turn,
    wealth,
)

START = party("Rhen", "Mira")
BOTH = ("h1", "h2")


def mostly(*likely):
    """Usually one of these, and now and then any JSON at all."""
    return st.integers(0, 9).flatmap(lambda n: st.sampled_from(likely) if n < 9 else junk)


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["op", "name", "x"]), inner),
    max_leaves=5,
)
THINGS = ("Iron Sword", "sword", "Healing Tonic", "Pie", "Pies x2", "thing1", "Brass Key", "gold")
NAMES = ("Rhen", "Mira", "Pip", "Oda", "Finch", "Still Wheel", "")
amounts, things = mostly(1, 2, 8, 15, 31, 10**30, 0, -4, 2.5), mostly(*THINGS)
targets, titles = mostly("Rhen", "Mira", "Rhen", "Mira", "companion", "all", None), mostly("Still Wheel", "Goat")
HOLDERS = ("Rhen", "Mira", "player", "Pip", "Oda", "Green", "here", "Old Mill", "Ford")
holders = mostly(*HOLDERS)
world_ops = st.fixed_dictionaries(
    {
        "op": st.sampled_from(["reveal_clue", "attempt", "search", "talk", "rest", "buy", "sell", "use_item"]),
        "target": targets,
        "clue": mostly("clue1", "clue2", "clue3"),
        "challenge": mostly("challenge1", None),
        "npcName": mostly(*NAMES),
        "itemName": mostly("Elixir", *THINGS),
    }
)
ops = st.one_of(
    st.builds(by, st.sampled_from(["damage", "heal", "restore_mp"]), amounts, targets),
    st.builds(by, st.sampled_from(["add_gold", "spend_gold", "gain_xp"]), amounts, targets),
    st.builds(gain, things, targets, qty=amounts, kind=mostly("weapon", "consumable"), stats=mostly({"atk": 9}, {})),
    st.builds(lose, things, targets, amounts),
    st.builds(new_quest, titles),
    st.builds(quest, titles, status=mostly("active", "completed", "failed"), note=mostly("A note.")),
    st.builds(npc, mostly(*NAMES), relationship=amounts, alive=mostly(None, True, False), fact=mostly("A fact.")),
    st.builds(move, mostly("Green", "Old Mill", "Vault", "Ford", "Fen", "place9")),
    st.builds(hand, things, holders, holders, amounts),
    st.builds(mark, holders | things, mostly("Scorched.", ""), remove=mostly(False, True)),
    st.builds(npc, mostly("Wick", *NAMES), location=holders),
    st.builds(fight, mostly("Eel", "Oda Finch"), threat=amounts, abilityIds=mostly(["slash"])),
    st.fixed_dictionaries({"op": st.just("companion_mood"), "mood": mostly("wary")}),
    junk,
)


def story_of(raw_ops, npcs, present):
    """Through the reader, as every reply comes."""
    proposal = read_proposal(json.dumps({"narrative": "x", "state_ops": raw_ops, "new_entities": {"npcs": npcs}}))
    acts = tuple(Act(heroes=(hero,), text="dig") for hero in present)
    return Story(present=present, acts=acts, ops=proposal.ops, npcs=proposal.npcs)


heroes, names, goods = st.sampled_from(BOTH), st.sampled_from(NAMES), st.sampled_from(THINGS)
declared = st.lists(st.fixed_dictionaries({"name": mostly("Wick", *NAMES), "importance": amounts}), max_size=2)
stories = st.builds(story_of, st.lists(ops | world_ops, max_size=8), declared, st.sampled_from([BOTH, ("h1",), ()]))
gifts = st.builds(Give, hero=heroes, to=names, item=goods, amount=st.integers(-1, 16))
values = st.sampled_from(["0", "5", "-3", "999999999", "yes", "no", "completed", "active", "Pie x0", "Vault"])
commands = st.one_of(
    gifts,
    st.builds(Use, hero=heroes, item=goods, on=names),
    st.builds(Equip, hero=heroes, item=goods),
    st.builds(Rest, hero=heroes),
    st.builds(
        Enlist, hero=st.sampled_from(["h1", "h3"]), name=st.text(max_size=5), calling=st.sampled_from(["", "Mage"])
    ),
    st.builds(Correct, subject=st.sampled_from(get_args(Subject)), value=values, name=names),
    st.builds(Forget, phrase=names),
)


def play(game):
    """Each change that applied, with its outcome. A fight is fought out before the next story turn."""
    state = START
    for change in game:
        while state.fighting and isinstance(change, Story):
            clash = Clash(present=BOTH, moves=dict.fromkeys(BOTH, Move(kind="attack")))
            outcome = apply(WORLD, state, clash, SEED)
            state = outcome.state
            yield clash, outcome
        try:
            outcome = apply(WORLD, state, change, SEED)
        except RefusalError as refusal:
            words_for().refusal(refusal)  # it can be put into words
            if isinstance(change, Story):
                raise
            continue
        state = outcome.state
        yield change, outcome


def check_bounds(state):
    assert len({key(hero.name) for hero in state.heroes}) == len(state.heroes)
    assert 0 <= state.companion.hp <= state.companion.max_hp
    assert 0 <= state.companion.bond <= 100
    assert all(person.name and abs(person.relationship) <= 100 for person in state.npcs)
    for hero in state.heroes:
        assert 0 <= hero.hp <= hero.max_hp
        assert 0 <= hero.mp <= hero.max_mp
        assert hero.gold >= 0
        assert all(stack.name and stack.qty > 0 for stack in hero.bag)
        assert len({key(stack.name) for stack in hero.bag}) == len(hero.bag)
        slots = [stack.item.slot for stack in hero.bag if stack.equipped]
        assert len(slots) == len(set(slots))


def check_references(state):
    stacks = [stack for holder in state.holders for stack in holder.bag]
    ids = [each.id for each in (*state.holders, *state.quests, *state.clues, *stacks)]
    assert len(set(ids)) == len(ids)
    assert state.here
    assert all(hero.place == state.at for hero in state.heroes)
    assert all(state.site(place) for place in [*(n.place for n in state.npcs), *(s.near for s in state.sites)] if place)
    assert all(stack.qty > 0 for stack in stacks)


@settings(max_examples=120)
@given(st.lists(stories | commands, min_size=2, max_size=8))
def test_any_game_stays_in_bounds_can_be_told_and_replays_from_its_stored_records(game):
    replayed = START
    for change, outcome in play(game):
        check_bounds(outcome.state)
        check_references(outcome.state)
        check_told(outcome)

        stored = Record(change=change, events=outcome.events, verdicts=outcome.verdicts).model_dump_json()
        again = apply(WORLD, replayed, Record.model_validate_json(stored).change, SEED)
        replayed = State.model_validate_json(again.state.model_dump_json())
        assert (replayed, again.events) == (outcome.state, outcome.events)


@settings(max_examples=100)
@given(st.lists(ops.filter(lambda op: not isinstance(op, dict) or op.get("op") != "update_quest"), max_size=14))
def test_no_reply_lifts_a_limit(raw_ops):
    outcome = apply(WORLD, START, story_of(raw_ops, [], BOTH), SEED)
    totals = Counter()
    for event in outcome.events:
        totals[event.kind, event.who] += event.amount
    limits = {"damaged": 8, "gold_gained": 30, "xp_gained": 50}
    assert all(total <= limits[kind] for (kind, _), total in totals.items() if kind in limits)
    assert abs(outcome.state.companion.bond - START.companion.bond) <= 3
    assert all(stack.item.attack + stack.item.defence <= 4 for hero in outcome.state.heroes for stack in hero.bag)
    assert len(outcome.verdicts) == len(raw_ops)


@settings(max_examples=60)
@given(st.lists(ops, max_size=6), junk, st.integers(0, 6))
def test_junk_among_the_ops_changes_nothing(raw_ops, bad, at):
    clean = story_of(raw_ops, [], BOTH)
    spoilt = story_of([*raw_ops[:at], bad, *raw_ops[at:]], [], BOTH)
    assert apply(WORLD, START, spoilt, SEED).state == apply(WORLD, START, clean, SEED).state


@settings(max_examples=50)
@given(st.lists(gifts, max_size=10))
def test_giving_neither_makes_nor_loses_anything(game):
    assert all(wealth(outcome.state) == wealth(START) for _, outcome in play(game))


@settings(max_examples=50)
@given(
    st.sampled_from(["Iron Sword", "Healing Tonic", "Chain Shirt"]), st.integers(1, 3), st.integers(1, 3), st.booleans()
)
def test_a_handover_by_the_model_duplicates_nothing(item, given_up, received, feud):
    acts = {"Mira": "rob Rhen" if feud else "hold out a hand", "Rhen": "nod"}
    outcome = turn(START, lose(item, "Rhen", given_up), gain(item, "Mira", qty=received), acts=acts)
    assert wealth(outcome.state) == wealth(START)


ends = st.sampled_from([name for name in HOLDERS if name != "Oda"])  # a person owns more than is listed
moved_things = st.builds(hand, st.sampled_from(THINGS[:-1]), ends, ends, st.integers(0, 2))
moved_gold = st.builds(hand, st.just("gold"), *[st.sampled_from(["Rhen", "Sir Rhen", "Mira"])] * 2, st.integers(0, 20))


@settings(max_examples=60)
@given(st.lists(st.lists(moved_things | moved_gold | st.builds(move, ends), max_size=6), max_size=4))
def test_moving_things_about_neither_makes_nor_loses_any(turns):
    state = START
    for raw_ops in turns:
        state = turn(state, *raw_ops).state
        check_references(state)
        assert wealth(state) == wealth(START)


@settings(max_examples=60)
@given(st.lists(ops | world_ops, max_size=6))
def test_ops_that_code_made_replay_from_their_stored_json(raw_ops):
    made = []
    for raw in raw_ops:
        with suppress(RefusalError):
            made.append(read_op(raw))
    story = story_of([], [], BOTH).but(ops=tuple(made))
    stored = Record.model_validate_json(Record(change=story).model_dump_json()).change
    assert apply(WORLD, START, stored, SEED).state == apply(WORLD, START, story, SEED).state
