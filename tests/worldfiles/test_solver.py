"""The solver says true things about a world: the real rules bear it out."""

import json

import pytest

from bot.cli.world import main
from bot.worldfiles.checks import problems
from bot.worldfiles.library import bundled_worlds
from bot.worldfiles.reader import WorldError, read_world
from bot.worldfiles.solver import solve
from bot.worldfiles.solver.playing import Play
from bot.worldfiles.solver.rules import Rulebook
from bot.worldfiles.solver.search import EndingSearch, SearchBudget
from bot.worldfiles.writer import write_world
from tests.worldfiles.lighthouse import lighthouse, source
from tests.worldfiles.plots import PEOPLE, Solo, plot

LOCKED_IN = b"""
name = "Locked In"
premise = "The key is in the cellar."
arc = { quest = "Get Down", ending = "Down at last." }
items = [{ name = "Cellar Key", kind = "quest" }]
places = [
    { name = "Hall", links = ["Cellar"] },
    { name = "Cellar", needs = "Cellar Key", finds = [{ text = "A key.", item = "Cellar Key" }] },
]
quests = [{ name = "Get Down", steps = [{ goal = "Go down", do = "visit", target = "Cellar", text = "Damp." }] }]
"""
NO_OIL = ('item = "Oil Can"\n', "")
ODO_GIVES_OIL = ('then.learn = "Oily Boots"', 'then.learn = "Oily Boots"\nthen.gain = "Oil Can"')
ODO_SELLS_OIL = ('name = "Odo"', 'name = "Odo"\nsells = ["Oil Can"]')
OIL = 'name = "Oil Can"\nkind = "quest"'


def checked(capsys, tmp_path, data, *options):
    (tmp_path / "world.toml").write_bytes(data)
    return main(["world", "check", str(tmp_path / "world.toml"), *options]), capsys.readouterr().out


def test_check_reports_every_ending_in_json_and_in_words(capsys, tmp_path):
    status, printed = checked(capsys, tmp_path, source(), "--json")
    found = json.loads(printed)

    assert (status, found["ok"], found["solvable"], found["fragile"]) == (0, True, True, [])
    assert [(e["name"], e["reachable"], e["loss"]) for e in found["endings"]] == [
        ("Light and Justice", True, False),
        ("Light", True, False),
        ("Wreck", True, True),
    ]
    assert "- Wreck (a loss): reached by turn 30." in checked(capsys, tmp_path, source())[1]


def test_a_key_behind_its_own_lock_cannot_be_solved(capsys, tmp_path):
    status, printed = checked(capsys, tmp_path, LOCKED_IN, "--json")
    found = json.loads(printed)

    assert (status, found["solvable"], found["endings"][0]["reachable"]) == (1, False, False)
    assert 'needs "Cellar Key", which cannot be had before entering' in found["warnings"][0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([NO_OIL], 'because of step 1: it waits for "Oil Can", which cannot be had first. Give it as a find'),
        ([("at = 12", "at = 2"), ("at = 30", "at = 4")], '"Light" cannot be reached in time: the stage "Midnight"'),
        ([('when.concluded = "Accuse Wick"\n', "")], '"Light" cannot be reached: "Light and Justice" is always told'),
        ([('when.knows = "Oily Boots"', 'when.knows = "Oily Boot"')], 'Topic 1 of "Wick" names the clue "Oily Boot"'),
        ([('join = "Moth"', 'join = "Odo"')], 'Step 1 of "Light the Lamp" names the companion "Odo"'),
        ([('who = "Wick"', 'who = "Wock"')], 'The stage "Fog" names the person "Wock"'),
        ([("at = 12", "at = 31")], 'The clock "The Boat" has its stages out of order'),
        ([('name = "Midnight"', 'name = "Fog"')], 'More than one stage is called "Fog"'),
        ([("button_at = 2", "button_at = 3")], '"Accuse Wick" needs 3 of its clues, and 2 can be learnt'),
        ([('thing = "Oil Can"\n', "")], "does not say what to bring"),
        ([('target = "Lamp Room"\n', "")], "has no target"),
        ([('when.stage = "Midnight"', "when = {}")], 'The ending "Wreck" would come at once'),
        (
            [('name = "Sea Cave"', 'name = "Sea Cave"\nwhen.has = "Oil Can"')],
            '"Sea Cave" never opens: it waits for "Oil Can"',
        ),
        (
            [('then.learn = "Salvage Deal"\n', ""), ('learn = ["Oily Boots", "Salvage Deal"]', 'learn = "Oily Boots"')],
            'The clue "Salvage Deal" can never be learnt. Add `then.learn',
        ),
        (
            [('name = "Light"\n', 'name = "Light"\nwhen.has = "Oil Can"\n')],
            '"Light" cannot be reached: what it needs cannot all be so at once',
        ),
    ],
)
def test_a_fault_names_the_thing_and_the_cure(changes, expected):
    assert expected in "\n".join(problems(lighthouse(*changes)))


@pytest.mark.parametrize(
    ("changes", "fragile"),
    [
        ([NO_OIL, ODO_GIVES_OIL], ("Odo",)),
        ([ODO_GIVES_OIL], ()),
        ([(OIL, 'name = "Oil Can"')], ("Oil Can",)),
        ([(OIL, 'name = "Oil Can"\nprice = 5'), ODO_SELLS_OIL], ()),
    ],
)
def test_what_a_world_hangs_on_is_a_warning_and_no_fault(changes, fragile):
    report = solve(lighthouse(*changes))

    assert (report.solvable, report.fragile, report.faults, len(report.warnings)) == (True, fragile, (), len(fragile))


@pytest.mark.parametrize(("price", "solvable"), [(15, True), (16, False)])
def test_a_needed_ware_must_be_affordable(price, solvable):
    assert solve(lighthouse(NO_OIL, ODO_SELLS_OIL, (OIL, f"{OIL}\nprice = {price}"))).solvable is solvable


def test_an_ending_that_only_a_death_brings_is_reachable_but_solves_nothing():
    report = solve(lighthouse(NO_OIL, more='[[endings]]\nname = "Quiet"\nwhen.dead = "Wick"\ntext = "Hush."'))

    assert (report.endings[-1].reachable, report.solvable) == (True, False)


def test_a_world_past_the_stated_size_is_refused_and_still_checked():
    finds = "[[places.finds]]\ntext = 'Sand.'\n" * 170
    report = solve(lighthouse(more="".join(f"[[places]]\nname = 'Dune {n}'\n{finds}" for n in range(3))))

    assert (report.solvable, report.endings, len(report.faults)) == (None, (), 3)
    assert "up to 500 places" in report.warnings[0]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('when.not.ded = "Odo"', 'when > not > ded is not a field here. Did you mean "dead"?'),
        ('then.move = { to = "Jetty" }', "then > move #1 > who is missing"),
        ("when.any = [{ has = 3 }]", "has must be a list"),
    ],
)
def test_a_slip_in_a_condition_or_an_effect_is_named(line, expected):
    with pytest.raises(WorldError) as refused:
        lighthouse(('name = "Cottage"', f'name = "Cottage"\n{line}'))

    assert expected in str(refused.value)


def test_conditions_and_effects_survive_an_export():
    world = plot(3, harsh=True)

    assert read_world(write_world(world)) == world


@pytest.mark.parametrize("seed", range(20))
def test_the_real_rules_follow_each_of_the_solvers_ways_to_its_ending(seed):
    world = plot(seed, harsh=True)
    for dead in ("", PEOPLE[seed % len(PEOPLE)]):
        play = Play(Rulebook(world), dead)
        ways = {ending.name: EndingSearch(play, ending, SearchBudget()).plan() for ending in world.endings}
        found = [name for name, way in ways.items() if way is not None]

        assert found
        assert [Solo(world, dead).follow(play, ways[name]) for name in found] == found


@pytest.mark.parametrize("seed", range(12))
def test_random_buttons_finish_just_the_worlds_that_are_called_solvable_whoever_has_died(seed):
    world = plot(seed, harsh=False)
    report = solve(world)
    survivable = [name for name in PEOPLE if name not in report.fragile] if report.solvable else []

    assert bool(Solo(world).press_at_random(seed, 150)) == report.solvable
    assert all(Solo(world, dead).press_at_random(seed, 150) for dead in survivable)


@pytest.mark.parametrize("world_id", bundled_worlds())
def test_a_bundled_world_can_be_won_whoever_has_died(world_id):
    report = solve(bundled_worlds()[world_id])

    assert (report.solvable, report.fragile, report.warnings) == (True, (), ())
