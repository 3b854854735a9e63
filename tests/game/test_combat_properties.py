"""Whatever is pressed or typed, and whoever comes and goes."""

from collections import Counter
from typing import get_args

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.game.combat import begin, play_round, standing
from bot.game.dice import Dice
from bot.game.fight import MAX_DEEDS, MAX_ROUNDS, MAX_WORDS, Move, Trick
from bot.game.heroes import new_hero
from bot.game.ledger import Ledger
from bot.game.party import kit
from bot.game.party.roster import outfit
from bot.game.state import COMPANION, Ally, State
from bot.game.world import Ability, Calling, Companion, Effect, Enemy, Status, World

SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
HEROES = [f"h{n}" for n in range(1, 9)]
NAMES = ["Odd", "Strange", "Shield Bash", "Backstab", "Firebolt", "Frost Wave", "song", "tonic", "sword", "", "nothing"]


def odd_ability(name):
    return st.builds(
        Ability,
        name=st.just(name),
        effect=st.sampled_from(get_args(Effect)),
        power=st.floats(0, 5),
        cost=st.integers(0, 9),
        status=st.none() | st.sampled_from(get_args(Status)),
    )


enemies = st.builds(
    Enemy,
    name=st.sampled_from(["Wolf", "Wolf 1", "the wolf", ""]),
    threat=st.floats(0.01, 1.5),
    abilities=st.lists(st.sampled_from(NAMES), max_size=2).map(tuple),
    loot=st.sampled_from([(), ("Elixir",), ("nothing",)]),
)
moves = st.builds(
    Move,
    kind=st.sampled_from([*get_args(Move.model_fields["kind"].annotation), "ability", "ability", "attack", "stunt"]),
    what=st.sampled_from(NAMES),
    target=st.sampled_from(["", "e1", "e4", "h1", "h8", COMPANION, "nobody"]),
    words=st.sampled_from(["", "trip it", "win " * 200]),
    trick=st.sampled_from(get_args(Trick)),
    using=st.sampled_from(NAMES),
)
rounds = st.tuples(
    st.dictionaries(st.sampled_from(HEROES), moves, min_size=3), st.sets(st.sampled_from(HEROES), max_size=3)
)


@st.composite
def openings(draw):
    """A world with abilities of any shape, and a fight just begun in it."""
    style = draw(st.sampled_from([None, "fierce", "careful", "healer"]))
    world = World(
        name="Test",
        premise="A test.",
        abilities=(draw(odd_ability("Odd")), draw(odd_ability("Strange"))),
        callings=(Calling(name="Oddity", abilities=("Odd", "Strange")), *kit.CALLINGS),
        companion=style and Companion(name="Pip", style=style, abilities=("Odd",)),
    )
    world = kit.completed(world)
    party = draw(st.lists(st.tuples(st.sampled_from(world.callings), st.integers(1, 20)), min_size=1, max_size=8))
    heroes = tuple(new_hero(world, who, who, *made) for who, made in zip(HEROES, party, strict=False))
    book = Ledger(world, State(heroes=heroes, companion=style and Ally(name="Pip")))
    for hero in heroes:
        outfit(book, hero)
    seed = draw(st.integers(0, 9999))
    begin(book, draw(st.lists(enemies, min_size=1, max_size=5)), HEROES[: draw(st.integers(1, 8))], Dice(seed))
    return world, book.state, seed


def played(world, state, seed, script):
    """Each round's state before, those present, and outcome, with the script repeated until the fight ends."""
    for number in range(MAX_ROUNDS):
        chosen, away = script[number % len(script)]
        present = [who for who in HEROES if who not in away]
        book = Ledger(world, state)
        play_round(book, chosen, present, Dice(seed, number))
        yield state, present, book.close()
        state = book.state
        if not state.fighting:
            return


def held(state):
    return Counter(stack.name for hero in state.heroes for stack in hero.bag for _ in range(stack.qty))


@SEEDED
@given(openings(), st.lists(rounds, min_size=1, max_size=5))
def test_every_fight_ends_and_no_round_breaks_an_invariant(opening, script):
    for before, present, outcome in played(*opening, script):
        state, fight = outcome.state, outcome.state.fight
        assert State.model_validate_json(state.model_dump_json()) == state
        assert all(0 <= bar.hp <= bar.max_hp for bar in standing(state))
        assert all(0 <= hero.mp <= hero.max_mp and hero.gold >= 0 for hero in state.heroes)
        assert len({foe.name for foe in fight.foes}) == len(fight.foes)
        assert all(old.hp or not new.hp for old, new in zip(before.fight.foes, fight.foes, strict=True))
        assert len(fight.deeds) <= MAX_DEEDS
        assert all(len(words) <= MAX_WORDS for _, words, _ in fight.deeds)
        assert all(state.hero(hero.id).hp >= hero.hp for hero in before.heroes if hero.id not in present)
        dropped = Counter(name for foe in fight.foes for name in foe.loot if fight.result == "won")
        assert held(state) <= held(before) + dropped
        assert (state.turn, state.beat, state.quests, state.done) == (0, 0, (), ())
        assert fight.result or any(hero.hp for hero in state.heroes if hero.id in present)
    assert fight.result
    assert all(hero.hp for hero in state.heroes)
    assert (fight.result == "won") == all(not foe.hp for foe in fight.foes)


@settings(SEEDED, max_examples=30)
@given(openings(), st.lists(rounds, min_size=1, max_size=5))
def test_the_same_inputs_give_the_same_fight_even_from_a_snapshot(opening, script):
    world, state, seed = opening
    restored = State.model_validate_json(state.model_dump_json())
    reordered = [(dict(reversed(chosen.items())), away) for chosen, away in script]
    assert list(played(world, state, seed, script)) == list(played(world, restored, seed, reordered))
