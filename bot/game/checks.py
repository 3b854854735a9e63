"""The roll behind each action."""

from collections.abc import Iterable

from bot.game.changes import Act
from bot.game.dice import Skill, action_roll, result_of
from bot.game.events import Check, Event
from bot.game.state import State

AID, MAX_AIDS = 3, 2  # what a friend's help or an ability adds to a roll, and how many of them count


def aids_in(events: Iterable[Event], act: Act) -> int:
    return sum(event.kind in ("helped", "ability_aided") and event.whom in act.heroes for event in events)


def check_for(state: State, seed: int, act: Act, skill: Skill, aids: int = 0) -> Check:
    """An act's roll in the turn after `state`. Heroes who share it use the first one's die and the best bonus."""
    roll = action_roll(seed, state.beat, act.heroes[0])
    bonus = max(hero.bonus(skill) + hero.edge for hero in map(state.hero, act.heroes)) + AID * min(aids, MAX_AIDS)
    return Check(hero=act.heroes[0], skill=skill, roll=roll, bonus=bonus, result=result_of(roll + bonus))
