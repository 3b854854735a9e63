"""{hero} in a world's text stands for whoever acts, or else for the first hero present."""

from collections.abc import Iterator, Sequence

from bot.game.changes import Story
from bot.game.events import Event
from bot.game.state import State

HERO_MARK = "{hero}"


def leading(state: State, story: Story) -> str:
    """The name that a turn's text gets when it is about no hero in particular."""
    return next((hero.name for hero in state.heroes if hero.id in (story.acting or story.present)), "")


def with_names(events: Sequence[Event], state: State, story: Story) -> Iterator[Event]:
    """Each event's text is about the hero of the latest event that had one."""
    name = leading(state, story)
    for event in events:
        name = state.name_of(event.who) if state.has_hero(event.who) else name
        yield event.but(what=event.what.replace(HERO_MARK, name)) if HERO_MARK in event.what else event
