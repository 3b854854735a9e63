"""The plots that code builds, in plain words."""

import re
from collections import Counter
from itertools import permutations

import pytest

from bot.game.party.kit import completed
from bot.game.plot import outline
from bot.worldfiles.checks import problems
from bot.worldfiles.generating.skeleton import KINDS, LOCALS, PLACES, SIGNS, WAYS, skeleton_of
from bot.worldfiles.generating.vetting import shaped, without_echoes
from bot.worldfiles.generating.wording import with_stock, worded
from bot.worldfiles.solver import solve
from tests.worldfiles.plots import Solo


def plain(seed, kind):
    skeleton = skeleton_of(seed, kind)
    words = with_stock(skeleton, {})
    return worded(skeleton, words), words


def clue(world, name):
    return next(each.text for each in world.clues if each.name == name)


def right(world):
    return next(each for each in world.conclusions if each.evidence and not each.wrong)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_skeleton_is_a_whole_adventure_that_hangs_on_nothing(kind, seed):
    world, _ = plain(seed, kind)
    report = solve(world)

    assert (report.solvable, report.fragile, problems(world, report)) == (True, (), [])
    assert all(ending.reachable for ending in report.endings)
    assert min(len(world.places), sum(bool(person.topics) for person in world.people)) >= 8
    assert len(world.endings) >= 3
    assert any(ending.loss for ending in world.endings)
    learnt = [name for part, _ in outline.parts(world) for then in outline.effects_of(part) for name in then.learn]
    assert sorted(learnt) == sorted(2 * [each.name for each in world.clues])
    assert "{" not in world.model_dump_json().replace("{hero}", "").replace('{"', "")


@pytest.mark.parametrize("kind", KINDS)
def test_pressing_buttons_at_random_can_win_it(kind):
    world = completed(plain(4, kind)[0])
    endings = (Solo(world).press_at_random(seed, 100) for seed in range(30))

    assert any(ending in [each.name for each in world.endings if not each.loss] for ending in endings)


def test_the_clues_words_single_out_the_truth_and_it_changes_with_the_seed():
    culprits, buttons, maps = set(), set(), set()
    for seed in range(20):
        world, words = plain(seed, "mystery")
        lists = [clue(world, "Who Wears It"), clue(world, "Who Smells of It")]
        assert [words[slot] for slot in LOCALS if all(words[slot] in text for text in lists)] == [right(world).accuses]
        assert [sum(words[slot] in text for slot in LOCALS) for text in lists] == [2, 2]
        assert words["garb"] in clue(world, "What the Culprit Wears")
        assert words["smell"] in clue(world, "What the Culprit Smells Of")
        culprits.add([person.name for person in world.people].index(right(world).accuses))
        buttons.add(world.conclusions.index(right(world)))
        maps.add(str([place["links"] for place in skeleton_of(seed, "mystery").fields["places"]]))

        world, words = plain(seed, "heist")
        unsafe = clue(world, "The Watched Way") + clue(world, "The Trapped Way")
        [safe] = [words[way] for way in ("way1", "way2", "way3") if words[way] not in unsafe]
        assert right(world).name == f"Go in by {safe}"

        world, words = plain(seed, "expedition")
        first, second, third = right(world).name.removeprefix("Press ").split(", ")
        assert f"{first} must be pressed before the {second}" in clue(world, "The Earlier Sign")
        assert f"{third} must be pressed after the {second}" in clue(world, "The Later Sign")

    assert (len(culprits), len(buttons), len(maps)) == (4, 4, 20)


@pytest.mark.parametrize("kind", KINDS)
def test_no_sentence_needs_a_slot_that_may_be_plural_to_be_singular(kind):
    slots = "|".join(
        (*PLACES, *WAYS, *SIGNS, "deadline", "minion", "tool", "keepsake", *["prize"] * (kind != "rescue"))
    )
    subject = re.compile(rf"""(?:['"“]|[.?!] |, and )(?:[Tt]he )?\{{(?:{slots})\}} (?:is|was|has|[a-z]+s)\b""")

    assert [found for seed in range(8) for found in subject.findall(repr(skeleton_of(seed, kind).fields))] == []


def test_suspects_have_alibis_of_their_own_and_side_quests_vary():
    errands = Counter()
    for seed in range(24):
        world, words = plain(seed, "mystery")
        assert len({t.says for person in world.people for t in person.topics if "Where were you?" in t.asks}) == 4
        assert words["victim"] in world.opening
        assert world.quests[1].giver != world.quests[2].giver
        errands.update(
            re.sub(r"\{.*?\}", "", each["name"]) for each in skeleton_of(seed, "mystery").fields["quests"][1:]
        )

    assert len(errands) == 8
    assert max(errands.values()) <= 12


@pytest.mark.parametrize(("kind", "slot"), [("mystery", "excuse"), ("heist", "lull"), ("expedition", "pact")])
def test_a_reason_is_given_alike_by_its_teller_its_find_and_the_journal(kind, slot):
    world, words = plain(1, kind)
    told = [topic.says for person in world.people for topic in person.topics]
    found = [each.text for place in world.places for each in place.finds]
    found += [each.success for place in world.places for each in place.challenges if each.then]

    for texts in (told, found, [each.text for each in world.clues]):
        assert sum(words[slot] in text for text in texts) == 1


def test_every_order_of_the_signs_can_be_tried():
    world, words = plain(1, "expedition")
    orders = {f"Press {', '.join(order)}" for order in permutations(words[sign] for sign in SIGNS)}

    assert {each.name for each in world.conclusions if each.evidence} == orders


def test_a_prisoner_is_a_person_who_speaks_and_comes_home():
    world, words = plain(1, "rescue")
    [prisoner] = [person for person in world.people if person.name == words["prize"]]

    assert (prisoner.place, prisoner.lines) == (words["lair"], (words["prize.line"],))
    assert [(move.who, move.to) for move in world.quests[0].then.move] == [(prisoner.name, words["start"])]


@pytest.mark.parametrize(
    ("text", "shape", "kept"),
    [
        (" The theft of the bell.", "thing", "the theft of the bell"),
        ("the the Amber Crown", "thing", "the Amber Crown"),
        ("Coal chute (unguarded)", "thing", "the coal chute"),
        ("A green scarf, frayed", "phrase", "a green scarf"),
        ("Dr. Ansa Roe, the vet", "person", "Dr. Ansa Roe"),
        ("a rope", "item", "Rope"),
        ("Heated crampons", "item", "Heated Crampons"),
        ("Sunken Scriptorium", "proper", "The Sunken Scriptorium"),
        ("the garden of the monastery", "proper", "The Garden of the Monastery"),
        ("Pugh's Stores", "proper", "Pugh's Stores"),
        ("The King's Head", "proper", "The King's Head"),
        ("The", "proper", ""),
        ("It drips. It drips. And then the", "passage", "It drips."),
        ("N/A", "name", ""),
        ("the", "thing", ""),
        ("A name that goes on and on and on and on", "name", ""),
    ],
)
def test_an_answer_is_shaped_for_its_slot(text, shape, kept):
    assert shaped(text, shape) == kept


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("A dim cave. Write in the present tense.", "A dim cave."),
        ("A dim cave. Present tense.", "A dim cave."),
        ("A dim cave. Hiding spot: a gourd.", "A dim cave."),
        ("A dim cave. A sign reads: keep out.", "A dim cave. A sign reads: keep out."),
        ("", ""),
    ],
)
def test_an_answer_loses_what_it_copies_from_the_request(text, kept):
    request = ["Looks: Describe it.", "Hiding spot: What spot?", "", "The place is a cave. Write in the present tense."]
    assert without_echoes(text, request) == kept
