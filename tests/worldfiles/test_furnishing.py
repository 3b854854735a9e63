import pytest

from bot.worldfiles.checks import problems
from bot.worldfiles.generating.stock_adventure import with_adventure
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.solver import solve
from tests.worldfiles.files import bare_card, story_cards, world_info, world_of
from tests.worldfiles.samples import SMALL

LOCKED = b"""
name = "A"
premise = "B"
places = [{ name = "The Lookout", links = ["Vault"], finds = [{ text = "A key.", item = "Route Map" }] },
          { name = "Vault", needs = "Route Map" }]
items = [{ name = "Route Map", kind = "quest" }]
people = [{ name = "Marlo", place = "Vault", topics = [{ asks = ["What happened?"], says = "Rain." }] }]
"""


def test_places_and_people_come_from_entries_that_say_what_they_are_and_reach_the_opening():
    world = with_adventure(world_of(story_cards()), 1)

    assert (world.places[0].name, world.places[0].description) == ("Mossford", "Moss grows on every roof.")
    assert (world.people[0].name, world.people[0].place) == ("Odo", "Mossford")
    assert "At Mossford, Odo" in world.opening
    assert any(person.sells for person in world.people)
    assert (problems(world), solve(world).fragile) == ([], ())


def test_a_title_marks_a_place_and_plain_entries_in_any_language_become_rumours():
    texts = {"Eel": "The Gilded Eel is a noisy tavern.", "渡口": "渡口夜里不开船。", "Brack": "[Brack: ferryman, old]"}
    entries = [{"key": [key], "content": text} for key, text in texts.items()]
    book = world_info(*entries, {"key": ["y"], "content": "Damp.", "comment": "Location: Crypt"})
    world = with_adventure(world_of(book), 1)

    assert world.places[0].name == "Crypt"
    lines = [line for person in world.people for line in person.lines]
    assert [key for key, text in texts.items() if text in lines] == ["Eel", "渡口"]
    assert problems(world) == []


def test_a_card_keeps_its_character_and_its_greeting():
    card = world_of(bare_card())
    world = with_adventure(card, 2)

    assert world.companion == card.companion
    assert world.opening.startswith(card.opening)


@pytest.mark.parametrize("seed", range(5))
def test_a_worlds_own_places_keep_their_locks_and_its_names_are_not_used_twice(seed):
    own = import_world(LOCKED).world
    world = with_adventure(own, seed)

    assert world.places[-1] == own.places[1]
    assert [place.name for place in world.places if "Vault" in place.links] == ["The Lookout"]
    assert problems(world) == []


def test_a_world_with_places_and_quests_is_left_alone():
    world = import_world(SMALL.encode()).world

    assert with_adventure(world, 1) is world
