"""Typed stunts, people who join in, and foes who give up."""

from typing import get_args

import pytest

from bot.game.audience import Fact
from bot.game.changes import Clash
from bot.game.combat import bystanders, check_move, props_for, statuses_of
from bot.game.fight import Move, Trick
from bot.game.items import Item
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.state import Npc, Site
from bot.game.world import Encounter, Place
from tests.game.test_combat import ATTACK, DEFEND, OGRE, SEEDS, WOLF, change_foe, fight, finish, kinds, play

OIL = "The floor is slick with oil."


def stunt(trick, **fields):
    return Move(kind="stunt", words="I try something", trick=trick, **fields)


def skilled(book, bonus):
    """With a first hero who acts first, and whose every roll comes out one way."""
    book.change("h1", skills=dict.fromkeys(("might", "finesse", "wits", "charm"), bonus))
    stances = tuple(s.but(initiative=99) if s.id == "h1" else s for s in book.state.fight.stances)
    book.update(fight=book.state.fight.but(stances=stances))
    return book


def in_the_cellar(book, *people):
    marks = (Fact(text=OIL), Fact(text="A knife is hidden here.", audience=("h1",)))
    book.update(sites=(Site(id="place1", name="Cellar", description="Casks.", visited=True, marks=marks),), at="place1")
    book.update(heroes=tuple(hero.but(place="place1") for hero in book.state.heroes), npcs=people)
    book.put("place1", Item(name="Lantern"))
    return book


def person(number, name, relationship=0, **fields):
    return Npc(id=f"person{number}", name=name, relationship=relationship, **{"place": "place1"} | fields)


def test_every_trick_leaves_the_fight_in_its_own_way():
    def after(trick):
        book = skilled(fight("Warden Mage", [OGRE.but(threat=0.5)] * 2), 20)
        book.change("h2", hp=10)
        play(book, h1=stunt(trick), h2=ATTACK)
        fight_now = book.state.fight
        hp = tuple(each.hp for each in (*fight_now.foes, *book.state.heroes))
        return hp, tuple(stance.conditions for stance in fight_now.stances)

    assert len(set(map(after, get_args(Trick)))) == len(get_args(Trick))


@pytest.mark.parametrize(("trick", "status"), [("blind", "blinded"), ("burn", "burning"), ("disarm", "weakened")])
def test_a_trick_that_works_marks_the_foe_and_one_that_fails_exposes_the_hero(trick, status):
    for bonus, statuses in ((20, ((status,), ())), (-20, ((), ("exposed",)))):
        book = skilled(fight(), bonus)
        play(book, h1=stunt(trick))
        assert (statuses_of(book.state.fight, "e1"), statuses_of(book.state.fight, "h1")) == statuses


def test_a_tripped_foe_loses_its_heavy_blow():
    book = skilled(fight(), 20)
    change_foe(book, aim="h1")
    play(book, h1=stunt("trip"))
    assert book.state.hero("h1").hp == book.state.hero("h1").max_hp


def test_a_stunned_foe_that_still_strikes_is_said_to_lose_only_its_first_move():
    events = play(skilled(fight("Warden Rogue Mage"), 20), h1=stunt("trip"), h2=DEFEND, h3=DEFEND)
    lost, *blows = (event for event in events if event.who == "e1" and event.kind != "status_gained")
    assert (lost.kind, lost.amount > 1, bool(blows)) == ("status_slowed", True, True)


def test_a_prop_helps_once_and_a_repeated_trick_is_harder():
    book = in_the_cellar(skilled(fight(), 0))
    book.change("h1", hp=99, max_hp=99)
    moves = (stunt("trip", using=OIL), stunt("trip", using=OIL), stunt("cover", using="Cannon"))
    assert [next(e.amount for e in play(book, h1=move) if e.kind == "rolled") for move in moves] == [3, -3, 0]


def test_props_are_the_place_its_open_marks_and_the_things_at_hand():
    book = in_the_cellar(fight())
    book.put("h1", Item(name="Pepper"))
    names = [prop.name for prop in props_for(book.world, book.state, "h1")]
    assert (names[:3], names[-1]) == (["Cellar", OIL, "Lantern"], "Pepper")
    assert "Healing Tonic" in names


def test_every_blow_shows_the_die_that_decided_it():
    events = [event for seed in SEEDS for event in play(fight(seed=seed), seed, h1=ATTACK) if event.who == "h1"]
    blows = sorted((event.roll, event.amount) for event in events if event.kind in ("missed", "hit", "crit"))
    assert len(blows) == len(SEEDS)
    assert all(1 <= roll <= 20 for roll, _ in blows)
    assert [amount for _, amount in blows] == sorted(amount for _, amount in blows)


def test_friends_join_in_unasked_but_not_strangers_the_absent_or_the_foe_itself():
    people = (person(1, "Ada", 30), person(2, "Bram"), person(3, "Ogre", 50), person(4, "Cy", 50, place="place2"))
    book = in_the_cellar(fight(), *people)
    events = play(book, h1=DEFEND)
    assert book.state.fight.helpers == ("person1",)
    assert [event.whom for event in events if event.who == "person1" and event.roll] == ["e1"]
    assert [npc.name for npc in bystanders(book.state, "h1")] == ["Bram"]


@pytest.mark.parametrize(("bonus", "helpers"), [(20, ("person1",)), (-20, ())])
def test_a_stranger_joins_in_on_a_good_roll(bonus, helpers):
    book = in_the_cellar(skilled(fight(), bonus), person(1, "Bram"))
    play(book, h1=Move(kind="call", target="person1", words="Bram, help!"))
    assert book.state.fight.helpers == helpers
    with pytest.raises(RefusalError, match="nobody_to_call"):
        check_move(book.world, book.state, "h1", Move(kind="call", target="person9"))


def test_a_hurt_foe_can_be_scared_off_and_the_last_one_yields_with_its_loot():
    book = skilled(fight(enemies=[WOLF.but(loot=("Old Key",)), WOLF]), 20)
    book.change("h1", hp=99, max_hp=99)
    assert "foe_fled" not in kinds(play(book, h1=stunt("scare", target="e1")))
    for index in (0, 1):
        change_foe(book, index, hp=2)
        play(book, h1=stunt("scare", target=f"e{index + 1}"))
    assert ([foe.gone for foe in book.state.fight.foes], book.state.fight.result) == (["fled", "yielded"], "won")
    assert "Old Key" in [stack.name for stack in book.state.hero("h1").bag]


@pytest.mark.parametrize(("forceable", "results"), [(True, {"won"}), (False, {"fled"})])
def test_a_beaten_foe_gives_up_unless_the_world_allows_no_way_round_it(forceable, results):
    def result(seed):
        book = fight(seed=seed)
        lair = Place(name="Lair", encounter=Encounter(name="Boss", text=".", enemies=("Ogre",), forceable=forceable))
        book.world = book.world.but(places=(lair,))
        book.update(fight=book.state.fight.but(encounter="Boss"))
        book.change("h1", hp=999, max_hp=999)
        change_foe(book, hp=1)
        return finish(book, seed, h1=DEFEND)

    assert set(map(result, range(5))) == results


@pytest.mark.parametrize(("bonus", "left"), [(20, [OIL, "Scorched."]), (-20, [OIL])])
def test_a_fire_that_catches_stays_on_the_place_once_for_anyone_to_use(bonus, left):
    book = in_the_cellar(skilled(fight(), bonus))
    clash = Clash(present=("h1",), moves={"h1": stunt("burn")}, marks={"burn": "Scorched."})

    state = apply(book.world, apply(book.world, book.state, clash, 1).state, clash, 1).state

    assert [mark.text for mark in state.here.marks if mark.audience is None] == left
    assert set(left) <= {prop.name for prop in props_for(book.world, state, "h1")}
