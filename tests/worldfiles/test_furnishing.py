from bot.worldfiles.checks import problems
from bot.worldfiles.furnishing import furnished, stock
from bot.worldfiles.importing import import_world
from tests.worldfiles.files import story_cards, world_info, world_of
from tests.worldfiles.samples import SMALL


def test_the_stock_is_a_sound_world():
    assert problems(stock()) == []


def test_places_and_people_come_from_entries_that_say_what_they_are():
    world = furnished(world_of(story_cards()))

    assert (world.places[0].name, world.places[0].description) == ("Mossford", "Moss grows on every roof.")
    assert (world.people[0].name, world.people[0].place) == ("Odo", "Mossford")
    assert any(person.sells for person in world.people)
    assert problems(world) == []


def test_places_and_people_are_recognised_in_plain_entries():
    texts = ["The Gilded Eel is a noisy tavern on the quay.", "Old Brack is the harbour's ferryman.", "Magic is rare."]
    entries = [{"key": ["x"], "content": text} for text in texts]
    world = furnished(world_of(world_info(*entries, {"key": ["y"], "content": "Damp.", "comment": "Location: Crypt"})))

    assert [place.name for place in world.places[:2]] == ["Crypt", "The Gilded Eel"]
    assert (world.people[0].name, world.people[0].role) == ("Old Brack", "the harbour's ferryman")
    assert texts[0] in world.people[0].lines


def test_a_world_with_one_place_keeps_it_and_gets_things_to_do_there():
    world = furnished(import_world(b'name="A"\npremise="B"\n[[places]]\nname="Raft"').world)

    [raft] = world.places
    assert all((raft.finds, raft.challenges, raft.encounter))
    assert problems(world) == []


def test_a_world_with_places_and_quests_is_left_alone():
    world = import_world(SMALL.encode()).world

    assert furnished(world) is world
