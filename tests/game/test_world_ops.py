"""The ops that change the world: quests, people, places, fights and the companion."""

import pytest

from bot.game.audience import texts
from bot.game.changes import Correct, Enlist
from bot.game.names import named
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from tests.game.valley import (
    SEED,
    WORLD,
    by,
    fight,
    gain,
    held,
    hero,
    move,
    new_quest,
    npc,
    party,
    quest,
    turn,
    verdicts,
)

ALONE = party()
MAIN = "The Still Wheel"
BEREAVED = turn(ALONE, npc("Oda", alive=False)).state


def test_a_quest_is_begun_noted_and_finished_into_canon():
    state = turn(ALONE, new_quest("The Lost Goat", giverNpcName="none"), quest("lost goat", note="Hoofprints.")).state
    goat = named("Lost Goat", state.quests)
    assert (goat.giver, goat.note, goat.status) == ("", "Hoofprints.", "active")

    outcome = turn(state, quest("Goat", status="Completed"), quest("Goat", status="failed"), new_quest("Lost Goat"))
    assert verdicts(outcome) == ["applied", "quest_over", "quest_known"]
    assert "The Lost Goat" in outcome.state.canon[-1].text
    assert outcome.state.companion.bond > state.companion.bond


def test_a_heap_of_invented_quests_cannot_buy_the_companions_secret():
    ops = [op for n in range(10) for op in (new_quest(f"Chore {n}"), quest(f"Chore {n}", status="completed"))]
    state = turn(ALONE, *ops).state
    assert state.companion.bond <= ALONE.companion.bond + 4
    assert "Pip jammed the wheel." not in texts(state.canon)


def test_the_worlds_quest_goes_one_step_a_turn_and_only_on_the_spot():
    state = turn(ALONE, *[quest(MAIN, status="completed")] * 3).state
    assert (state.quests[0].step, state.ending, held(state, "Brass Key")) == (1, "ahead", 1)
    assert verdicts(turn(state, quest(MAIN, stepDone=True), quest(MAIN, status="failed"))) == [
        "step_elsewhere",
        "main_quest",
    ]

    ended = turn(state, quest(MAIN, stepDone=True), move("Old Mill")).state
    assert (ended.ending, hero(ended).gold) == ("due", 115)  # no limit binds what the world wrote


def test_a_person_declared_in_a_turn_can_be_used_in_it():
    declared = ({"name": "Wick the Tinker", "mind": "Sly.", "importance": 9},)
    outcome = turn(ALONE, npc("wick", relationship=5, fact="Owes Rhen a pot."), move("Old Mill"), npcs=declared)
    wick = named("Wick the Tinker", outcome.state.npcs)
    assert (wick.relationship, texts(wick.facts), wick.importance) == (5, ["Owes Rhen a pot."], 3)
    assert outcome.state.name_of(wick.place) == "Old Mill"


@pytest.mark.parametrize("name", ["Rhen", "Pip Tansy", "Pip", "Oda", "none", "Sir Rhen", "Pip Tansy the Brave"])
def test_declaring_someone_known_or_nobody_makes_no_new_person(name):
    assert turn(ALONE, npcs=({"name": name},)).state.npcs == ALONE.npcs


def test_an_unknown_or_ambiguous_person_is_refused():
    outcome = turn(ALONE, move("Heron Ford"), npc("Finch", fact="x"), npc("Zed", fact="x"))
    assert verdicts(outcome)[1:] == ["ambiguous", "no_such_person"]


def test_a_surname_means_the_one_who_is_here_but_kills_nobody():
    outcome = turn(ALONE, npc("Finch", relationship=5), npc("Finch", alive=False))
    assert verdicts(outcome) == ["applied", "ambiguous"]
    assert [(each.name, each.relationship, each.alive) for each in outcome.state.npcs] == [("Oda Finch", 5, True)]


def test_the_dead_neither_act_nor_return():
    ops = (
        npc("Oda", alive=True),
        npc("Oda", relationship=5),
        npc("Oda", location="Vault"),
        fight("Oda Finch"),
        fight("Old Oda Finch"),
    )
    outcome = turn(BEREAVED, *ops, npcs=({"name": "Oda Finch"},))
    assert set(verdicts(outcome)) == {"dead"}
    assert (outcome.state.npcs, texts(outcome.state.canon)) == (BEREAVED.npcs, ["Oda Finch is dead."])


def test_the_host_can_bring_back_the_dead():
    state = apply(WORLD, BEREAVED, Correct(subject="alive", name="Oda", value="yes"), SEED).state
    assert (state.npcs[0].alive, state.canon) == (True, ())


def test_the_bond_moves_by_three_a_turn_however_the_companion_is_named():
    outcome = turn(
        ALONE, *(npc(name, relationship=2) for name in ("Pip", "companion", "pip tansy")), npc("Pip", alive=False)
    )
    assert outcome.state.companion.bond == ALONE.companion.bond + 3
    assert verdicts(outcome)[-1] == "not_for_companion"


def test_a_secret_comes_out_once_when_its_bond_is_reached():
    state, told = ALONE, []
    for _ in range(7):
        outcome = turn(state, npc("Pip", relationship=50))
        state = outcome.state
        told += [state.companion.bond for event in outcome.events if event.kind == "secret_revealed"]
    assert told == [25]
    assert "Pip jammed the wheel." in texts(state.canon)


def test_the_companion_has_moods():
    assert turn(ALONE, {"op": "companion_mood", "mood": "wary"}).state.companion.mood == "wary"


def test_the_party_moves_once_a_turn_and_meets_whoever_lives_there():
    outcome = turn(ALONE, move("mill"), move("Green"))
    assert (outcome.state.place, verdicts(outcome)) == ("Old Mill", ["applied", "one_way"])
    assert named("Bram Finch", outcome.state.npcs)


def test_a_barred_way_stays_barred_and_a_new_place_can_be_invented():
    outcome = turn(ALONE, move("Vault"), move("Heron Ford"))
    assert (outcome.state.place, verdicts(outcome)) == ("Heron Ford", ["barred", "applied"])


def test_a_fight_has_at_most_four_foes_and_a_bounded_threat():
    outcome = turn(ALONE, fight(*["Eel"] * 9, threat=50, abilityIds=["moonbeam", "slash"]), fight("Rat"))
    foes = outcome.state.fight.foes
    assert (len(foes), foes[0].abilities, verdicts(outcome)) == (4, ("Slash",), ["clamped", "not_now"])
    assert outcome.state.fight.threat == pytest.approx(1.5)


def test_nulls_in_an_enemy_are_read_as_absent():
    assert turn(ALONE, fight("Eel", threat=None, abilityIds=None, desc=None)).state.fighting


@pytest.mark.parametrize("name", ["Rhen", "Pip Tansy"])
def test_one_of_the_party_cannot_be_the_enemy(name):
    assert verdicts(turn(ALONE, fight(name))) == ["not_an_enemy"]


def test_a_hero_named_after_a_monster_does_not_keep_it_out_of_the_story():
    assert turn(party("Ogre"), fight("Ogre")).state.fighting


@pytest.mark.parametrize(
    "bad",
    [None, 7, "heal", [], {}, {"op": "bless"}, {"op": ["heal"]}, by("add_gold", True), by("add_gold", "NaN"), fight(),
     gain("none"), gain("\a"), move("\0"), {"op": "add_item", "item": "Rope"}, npc("Oda", alive="no")],
    ids=repr,
)  # fmt: skip
def test_a_bad_op_costs_that_op_alone(bad):
    outcome = turn(ALONE, by("add_gold", 3), bad, gain("Rope"))
    assert [v.verdict for v in outcome.verdicts] == ["applied", "refused", "applied"]
    assert outcome.state == turn(ALONE, by("add_gold", 3), gain("Rope")).state


@pytest.mark.parametrize("name", ["rhen", "Rhén", "Rh\u200ben", "\u200b", "Oda Finch", "Pip Tansy", "player", "x" * 33])
def test_a_hero_cannot_pass_for_someone_else_or_for_nobody(name):
    with pytest.raises(RefusalError, match=r"name_taken|bad_name"):
        apply(WORLD, ALONE, Enlist(hero="h2", name=name), SEED)


def test_the_table_is_told_when_a_turn_has_too_many_new_people():
    outcome = turn(ALONE, npcs=({"name": "Oda Finch"}, *({"name": f"Guard {n}"} for n in range(10))))
    assert (len(outcome.state.npcs), verdicts(outcome)) == (9, ["too_many_people"])


@pytest.mark.parametrize(("giver", "title"), [("Bram", "Oil the Still Wheel"), ("Oda", "Free the Still Wheel")])
def test_a_title_that_ends_like_a_written_quests_is_another_quest_if_another_gives_it(giver, title):
    world = WORLD.but(quests=(WORLD.quests[0].but(name="Free the Still Wheel", giver="Oda Finch"),))
    outcome = turn(party(world=world), new_quest("Oil the Still Wheel", giverNpcName=giver), world=world)
    assert [each.name for each in outcome.state.quests] == [title]
