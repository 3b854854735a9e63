"""A bundled quest's next step is shown as written, so it must not name a stranger."""

import pytest

from bot.game.names import words_of
from bot.worldfiles.library import bundled_worlds


@pytest.mark.parametrize("world", bundled_worlds().values(), ids=bundled_worlds())
def test_a_goal_names_only_people_whom_its_quest_or_the_opening_has_named(world):
    names = {word for person in world.people for word in words_of(person.name)}
    strangers = []
    for quest in world.quests:
        told = {*words_of(f"{world.opening} {quest.description} {quest.giver} {quest.offer}")}
        for step in quest.steps:
            strangers += [step.goal for word in words_of(step.goal) if word in names - told]
            told.update(words_of(step.text))
    assert strangers == []
