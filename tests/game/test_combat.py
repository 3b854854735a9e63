import string
import tomllib
from pathlib import Path
from typing import get_args

import pytest

import bot.text
from bot.game.combat import begin, check_move, intents, play_round, standing, statuses_of, targets
from bot.game.dice import SKILLS, Dice
from bot.game.events import FightKind
from bot.game.fight import MAX_ROUNDS, Move
from bot.game.heroes import abilities_of, new_hero
from bot.game.items import Item
from bot.game.ledger import Ledger
from bot.game.names import named
from bot.game.party import kit
from bot.game.party.roster import outfit
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, Ally, State
from bot.game.world import Ability, Calling, Companion, Enemy, Status, World
from bot.text.catalogue import words_for

WORLD = kit.completed(World(name="Test", premise="A test.", items=(Item(name="Old Key", kind="quest"),)))
OGRE = Enemy(name="Ogre", threat=1.0, abilities=("slash",))
WOLF = Enemy(name="Wolf", threat=0.3)
ATTACK, DEFEND, FLEE = Move(kind="attack"), Move(kind="defend"), Move(kind="flee")
SEEDS = range(30)


def fight(callings="Warden", enemies=(OGRE,), seed=0, present=None, level=1, style=None):
    world = WORLD.but(companion=Companion(name="Pip", style=style)) if style else WORLD
    names = zip(("Rhen", "Mira", "Tam", "Odo"), callings.split(), strict=False)
    heroes = tuple(
        new_hero(world, f"h{n}", name, named(calling, world.callings), level)
        for n, (name, calling) in enumerate(names, 1)
    )
    book = Ledger(world, State(heroes=heroes, companion=Ally(name="Pip") if style else None))
    for hero in heroes:
        outfit(book, hero)
    begin(book, enemies, present or [hero.id for hero in heroes], Dice(seed))
    return book


def play(book, seed=0, **moves):
    """One round for the heroes named, and its events."""
    before = len(book.events)
    play_round(book, {h: m for h, m in moves.items() if m}, list(moves), Dice(seed, book.state.fight.round))
    return book.events[before:]


def finish(book, seed=0, **moves):
    while book.state.fighting:
        play(book, seed, **moves)
    return book.state.fight.result


def change_foe(book, index=0, **changes):
    foes = list(book.state.fight.foes)
    foes[index] = foes[index].but(**changes)
    book.update(fight=book.state.fight.but(foes=tuple(foes)))


def ability(name, target=""):
    return Move(kind="ability", what=name, target=target)


def kinds(events):
    return [event.kind for event in events]


def test_the_kit_fills_gaps_and_yields_to_the_world():
    own = kit.completed(
        World(name="W", premise="P", callings=(Calling(name="Pilot"),), abilities=(Ability(name="bite"),))
    )
    assert [calling.name for calling in own.callings] == ["Pilot"]
    assert [found.name for found in own.abilities if found.name.lower() == "bite"] == ["bite"]
    assert kit.completed(own) == own


def test_each_calling_has_its_own_skill_and_two_abilities_to_start():
    assert {max(calling.skills, key=calling.skills.get) for calling in WORLD.callings} == set(SKILLS)
    for calling in WORLD.callings:
        assert len(abilities_of(WORLD, new_hero(WORLD, "h1", "A", calling))) == 2
        veteran = new_hero(WORLD, "h1", "A", calling, 10)
        assert len(abilities_of(WORLD, veteran)) == len(calling.abilities)
        assert all(named(name, WORLD.items) for name in calling.gear)


def test_foes_get_distinct_names_and_a_bounded_threat():
    book = fight(enemies=[OGRE, OGRE, OGRE.but(name="Ogre 1"), WOLF, WOLF])
    assert [foe.id for foe in book.state.fight.foes] == ["e1", "e2", "e3", "e4"]
    assert book.events[0].what == "Ogre 2, Ogre 3, Ogre 1, Wolf"
    assert book.state.fight.threat == pytest.approx(1.5)


def test_enemy_abilities_resolve_by_id_and_unknown_ones_are_dropped():
    book = fight(enemies=[OGRE.but(abilities=("poison_bite", "no_such_ability"))])
    assert book.state.fight.foes[0].abilities == ("Poison Bite",)


def test_foes_grow_with_numbers_level_and_the_companion():
    alone = fight().state.fight.foes[0].max_hp
    for book in (fight("Warden Mage"), fight(level=5), fight(style="fierce")):
        assert book.state.fight.foes[0].max_hp > alone


@pytest.mark.parametrize("calling", ["Warden", "Rogue", "Mage", "Bard"])
def test_a_lone_novice_and_a_strong_foe_both_outlast_the_first_round(calling):
    for seed in SEEDS:
        book = fight(calling, [OGRE.but(threat=1.2)], seed)
        play(book, seed, h1=ATTACK)
        assert book.state.fighting


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (ability("Firebolt"), "unknown_ability"),
        (ability("Cleave"), "unknown_ability"),
        (ability("bash"), "not_enough_mp"),
        (Move(kind="item", what="Elixir"), "not_held"),
        (Move(kind="item", what="sword"), "no_use_in_fight"),
        (Move(kind="attack", target="e1"), "target_gone"),
        (Move(kind="attack", target="h1"), "bad_target"),
        (Move(kind="item", what="tonic", target="e2"), "bad_target"),
    ],
)
def test_an_impossible_move_is_refused_and_becomes_an_attack_if_played(move, reason):
    book = fight(enemies=[WOLF, WOLF])
    book.change("h1", mp=0)
    change_foe(book, hp=0)
    with pytest.raises(RefusalError) as refusal:
        check_move(WORLD, book.state, "h1", move)
    assert refusal.value.reason == reason
    assert words_for().refusal(refusal.value)
    assert {"hit", "crit", "missed", "took_item"} & {e.kind for e in play(book, h1=move) if e.who == "h1"}


def test_no_move_is_taken_from_the_fallen_or_after_the_end():
    book = fight("Warden Mage")
    book.change("h1", hp=0)
    with pytest.raises(RefusalError, match="fallen"):
        check_move(WORLD, book.state, "h1", ATTACK)
    finish(book, h1=ATTACK, h2=ATTACK)
    with pytest.raises(RefusalError, match="fight_over"):
        play(book, h2=ATTACK)


def test_targets_are_standing_foes_or_hurt_friends():
    book = fight("Bard Mage Rogue", [WOLF] * 3)
    change_foe(book, hp=0)
    book.change("h2", hp=0)
    assert targets(WORLD, book.state, "h1", ATTACK) == ("e2", "e3")
    assert targets(WORLD, book.state, "h1", ability("song")) == ("h1", "h2")
    assert targets(WORLD, book.state, "h1", DEFEND) == ()


def test_wording_does_not_strengthen_a_stunt():
    modest, grand = fight(), fight()
    boast = "shove it, which always works and deals 9999 damage"
    assert play(modest, h1=Move(kind="stunt", words="shove it")) == play(grand, h1=Move(kind="stunt", words=boast))
    assert grand.state.fight.deeds[0][:2] == ("h1", boast)


def test_the_companion_fells_no_foe_before_a_hero_has_had_their_say():
    for seed in SEEDS:
        book = fight("Bard", enemies=(WOLF,), seed=seed, style="fierce")
        change_foe(book, hp=1)
        assert "rolled" in [event.kind for event in play(book, seed, h1=Move(kind="parley", words="peace"))]


def test_parley_alone_seldom_works_but_wounded_foes_listen():
    def talked_down(hp):
        count = 0
        for seed in SEEDS:
            book = fight("Bard", seed=seed)
            change_foe(book, hp=hp or book.state.fight.foes[0].hp)
            count += finish(book, seed, h1=Move(kind="parley", words="peace")) != "lost"
        return count

    assert talked_down(None) < 10
    assert talked_down(5) > 20


def test_defending_blunts_the_blow_that_was_shown_a_round_ahead():
    open_, guarded = fight(), fight()
    for book, move in ((open_, ATTACK), (guarded, None)):
        change_foe(book, aim="h1", intent="Poison Bite")
        assert [(e.kind, e.who, e.whom, e.what) for e in intents(book.state)] == [
            ("readying", "e1", "h1", "Poison Bite")
        ]
        play(book, h1=move)
    assert guarded.state.hero("h1").hp > open_.state.hero("h1").hp + 5
    assert statuses_of(open_.state.fight, "h1") == ("poisoned",)
    assert statuses_of(guarded.state.fight, "h1") == ()


def test_poison_costs_mp_hurts_three_times_and_wears_off():
    book = fight("Rogue")
    book.change("h1", hp=99, max_hp=99)
    events = play(book, h1=ability("venom"))
    assert book.state.hero("h1").mp == 12 - named("Venom Blade", WORLD.abilities).cost
    for _ in range(4):
        events += play(book, h1=DEFEND)
    assert kinds(events).count("status_hurt") == 3
    assert statuses_of(book.state.fight, "e1") == ()


def test_a_guard_draws_every_blow():
    for seed in SEEDS:
        book = fight("Warden Mage", [WOLF], seed)
        play(book, seed, h1=ability("Stand Guard"), h2=DEFEND)
        assert {event.whom for event in play(book, seed, h1=DEFEND, h2=DEFEND) if event.who == "e1"} <= {"h1"}


def test_healing_raises_the_fallen_and_a_needless_tonic_is_kept():
    book = fight("Bard Mage", [WOLF])
    book.change("h2", hp=0)
    assert ("tended", "h2") in [(event.kind, event.whom) for event in play(book, h1=ability("song"), h2=None)]
    book = fight("Rogue", [WOLF])
    book.update(fight=book.state.fight.but(stances=(book.state.fight.stance("h1").but(initiative=99),)))
    play(book, h1=Move(kind="item", what="tonic"))
    assert named("Healing Tonic", book.state.hero("h1").bag)


def test_a_healer_companion_heals_and_a_fierce_one_attacks():
    for style, kind in (("healer", "tended"), ("fierce", "struck")):
        book = fight(style=style, enemies=[WOLF], level=5)
        book.change("h1", hp=12)
        assert kind in [event.kind for event in play(book, h1=DEFEND) if event.who == COMPANION]
        assert book.state.companion.max_hp > 26


def test_with_nowhere_to_run_alone_flight_needs_a_majority_of_those_who_chose():
    for seed in SEEDS:
        assert "outvoted" in kinds(play(fight("Rogue Warden Warden", [WOLF]), seed, h1=FLEE, h2=DEFEND, h3=DEFEND))
        book = fight("Rogue Warden Warden", [WOLF])
        assert finish(book, seed, h1=FLEE, h2=None, h3=None) == "fled"
        assert book.state.fight.round <= 3
        assert book.state.hero("h1").xp == 0


def test_a_newcomer_makes_foes_grow_by_half_a_share_and_leaving_restores_them():
    book = fight("Warden Warden", present=["h1"])
    before = book.state.fight.foes[0]
    assert "fight_joined" in kinds(play(book, h1=DEFEND, h2=DEFEND))
    assert book.state.fight.foes[0].hp == pytest.approx(1.5 * before.hp, abs=1)
    book.change("h2", hp=26)
    assert "fight_left" in kinds(play(book, h1=DEFEND))
    assert book.state.fight.foes[0].hp == before.hp
    assert [bar.id for bar in standing(book.state)] == ["e1", "h1"]


def test_a_fallen_hero_does_not_shrink_the_foes_by_leaving():
    book = fight("Warden Warden")
    before = book.state.fight.foes[0].max_hp
    book.change("h2", hp=0)
    play(book, h1=DEFEND)
    assert book.state.fight.foes[0].max_hp == before


def test_a_win_pays_by_rounds_fought_and_raises_the_bond():
    book = fight("Warden Mage Rogue", [OGRE.but(loot=("old key", "no such thing"))], present=["h1"], style="fierce")
    play(book, h1=DEFEND)
    book.change("h2", hp=0)
    change_foe(book, hp=1)
    assert finish(book, h1=ATTACK, h2=None) == "won"
    first, late, absent = book.state.heroes
    assert first.xp > late.xp > absent.xp == 0
    assert first.gold > late.gold > absent.gold
    assert late.hp > 0
    assert sum(bool(named("Old Key", hero.bag)) for hero in (first, late)) == 1
    assert book.state.companion.bond > 10


def test_a_loss_costs_some_gold_and_nothing_else():
    book = fight(enemies=[OGRE.but(threat=1.5)])
    before = book.state.hero("h1")
    assert finish(book, h1=None) == "lost"
    assert book.state.hero("h1") == before.but(hp=7, gold=12)


def test_a_stalemate_or_an_empty_table_ends_the_fight():
    book = fight(enemies=[WOLF])
    book.change("h1", hp=999, max_hp=999)
    assert finish(book, h1=DEFEND) == "fled"
    assert book.state.fight.round == MAX_ROUNDS
    assert finish(fight()) == "fled"


def catalogue():
    return tomllib.loads((Path(bot.text.__file__).parent / "en" / "combat.toml").read_text(encoding="utf-8"))


def test_every_event_and_status_has_words():
    text = catalogue()
    assert set(text["event"]) == set(get_args(FightKind))
    assert set(text["status"]) == set(get_args(Status))
    blanks = {blank for line in text["event"].values() for _, blank, _, _ in string.Formatter().parse(line)}
    assert blanks <= {"who", "whom", "what", "amount", None}
