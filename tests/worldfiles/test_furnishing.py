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


def test_a_title_marks_a_place_and_plain_entries_in_any_language_become_rumours():
    texts = {"Eel": "The Gilded Eel is a noisy tavern.", "渡口": "渡口夜里不开船。", "Brack": "[Brack: ferryman, old]"}
    entries = [{"key": [key], "content": text} for key, text in texts.items()]
    world = furnished(world_of(world_info(*entries, {"key": ["y"], "content": "Damp.", "comment": "Location: Crypt"})))

    assert world.places[0].name == "Crypt"
    assert [key for key, text in texts.items() if text in world.people[0].lines] == ["Eel", "渡口"]
    assert problems(world) == []


def test_a_world_with_one_place_keeps_it_and_gets_things_to_do_there():
    world = furnished(import_world(b'name="A"\npremise="B"\n[[places]]\nname="Raft"').world)

    [raft] = world.places
    assert all((raft.finds, raft.challenges, raft.encounter))
    assert problems(world) == []


def test_a_world_with_places_and_quests_is_left_alone():
    world = import_world(SMALL.encode()).world

    assert furnished(world) is world
