"""A scene's list of changes."""

import pytest

from bot.game.events import Event
from bot.text.catalogue import words_for
from bot.text.scene_changes import PERSONAL, by_hero
from tests.game.valley import party

STATE = party("Rhen", "Mira", "Tam")


def listed(*events, viewer="", language="en"):
    return [f"{line.label} {line.text}".strip() for line in by_hero(words_for(language), STATE, events, viewer)]


def event(kind, who="", amount=0, **more):
    return Event(kind=kind, who=who, amount=amount, **more)


def test_big_news_comes_first_then_a_line_for_each_hero_and_then_the_rest():
    assert listed(
        event("npc_met", what="Oda"),
        event("npc_met", what="Bram"),
        *(event("xp_gained", hero, 5) for hero in ("h1", "h2", "h3")),
        event("gold_gained", "h1", 4),
        event("item_gained", "h1", 2, what="Rope"),
        event("gold_gained", "h1", 6),
        event("damaged", "h2", 3),
        event("quest_completed", what="The Still Wheel"),
    ) == [
        "🏆 Quest completed: The Still Wheel",
        "Mira: −3 HP",
        "Rhen: gets Rope ×2, +10 gold",
        "Everyone: +5 XP",
        "👤 Met: Oda and Bram",
    ]


def test_heroes_with_the_same_changes_share_a_line():
    assert listed(event("damaged", "h1", 2), event("damaged", "h3", 2)) == ["Rhen and Tam: −2 HP"]


def test_a_private_change_is_listed_only_for_its_audience():
    theft = event("gold_gained", "h2", 9, audience=("h2",))

    assert [listed(theft, viewer=viewer) for viewer in ("", "h1", "h2")] == [[], [], ["Mira: +9 gold"]]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_personal_change_has_words(language):
    for kind in PERSONAL:
        [line] = listed(event(kind, "h1", 1, whom="h1", what="Rope"), language=language)
        assert line.removeprefix("Rhen:").strip()
