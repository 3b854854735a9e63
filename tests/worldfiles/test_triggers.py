import random
from typing import get_args

from benchmarks.lore import key_by_key
from bot.asking.prompt import within
from bot.game.world import Lore, Match, World
from bot.text.tokens import estimate_tokens
from bot.worldfiles.lore import passages
from bot.worldfiles.lore.index import KeyIndex
from bot.worldfiles.lore.triggers import CONSTANT_TOKENS, constant, triggered

SMALLEST_ROOM = 140
FILLER = " ".join(f"The river bends at milestone {n}." for n in range(200))


def world_with(*lore):
    return World(name="A", premise="B", lore=lore)


def test_a_plain_key_matches_the_start_of_a_word():
    world = world_with(Lore(keys=("cat", "/x/"), text="Lore."))

    assert [bool(triggered(world, text)) for text in ("Cats", "scatter", "x", "/x/")] == [True, False, False, True]


def test_the_index_finds_what_testing_each_key_does():
    chance = random.Random(1)

    def scrawl(longest):
        return "".join(chance.choices("aab -渡", k=chance.randint(1, longest)))

    lore = [Lore(keys=(scrawl(7), scrawl(7)), text=str(n), match=chance.choice(get_args(Match))) for n in range(200)]
    index, slowly = KeyIndex(lore), key_by_key(lore)
    for text in (scrawl(30) for _ in range(100)):
        assert [*index.matching(text)] == slowly(text)


def test_a_long_entry_gives_the_passage_that_the_text_is_about():
    world = world_with(Lore(keys=("ferry",), text=f"The ferry is old. {FILLER} Its lantern is haunted."))

    [opening] = within(triggered(world, "board the ferry"), SMALLEST_ROOM)[:1]
    [lantern] = within(triggered(world, "light the ferry's lantern"), SMALLEST_ROOM)[:1]

    assert opening.startswith("The ferry is old.")
    assert lantern.startswith("(ferry) ")
    assert lantern.endswith("Its lantern is haunted.")


def test_words_that_are_all_over_an_entry_count_for_less_than_a_rare_one():
    world = world_with(Lore(keys=("ferry",), text=f"{FILLER}\n{'Nobody minds. ' * 40}Its lantern is haunted."))

    assert "lantern" in triggered(world, "ferry a lantern past the river bends, to a milestone")[0]


def test_a_long_entry_does_not_crowd_out_the_next():
    world = world_with(Lore(keys=("ferry",), text=FILLER, order=9), Lore(keys=("ferry",), text="It leaks."))

    assert "It leaks." in within(triggered(world, "ferry"), SMALLEST_ROOM)


def test_very_long_entries_do_not_shut_out_one_that_is_named_after_them():
    world = world_with(*(Lore(keys=("ferry",), text=f"Ferry {n} leaks. {FILLER * 3}") for n in range(30)))

    assert [passage.split(".")[0] for passage in triggered(world, "ferry")[:30]] == [
        f"Ferry {n} leaks" for n in range(30)
    ]


def test_always_on_lore_with_no_room_comes_when_it_is_spoken_of():
    world = world_with(Lore(text=f"{FILLER} She fears herons.", order=9), Lore(text="Magic is rare."))

    assert within(constant(world), CONSTANT_TOKENS) == constant(world)
    assert "Magic is rare." in constant(world)
    assert "herons" not in " ".join(constant(world))
    assert "She fears herons." in triggered(world, "point at the herons")[0]
    assert triggered(world, "wait") == []


def test_text_without_spaces_is_split_and_none_is_lost():
    text = "渡船" * 500
    pieces = list(passages.split(text, 110))

    assert "".join(pieces) == text
    assert max(map(estimate_tokens, pieces)) <= 110


def test_a_pattern_that_runs_too_long_in_play_is_dropped_and_the_rest_still_match():
    world = world_with(Lore(keys=("/^(a|aa)+$/",), regex=True, text="Slow."), Lore(keys=("b",), text="Quick."))

    assert triggered(world, "aa") == ["Slow."]
    assert triggered(world, "a" * 80 + " b") == ["Quick."]
    assert triggered(world, "aa") == []
