"""A turn of heroes who stand apart, cut into parts that can each be told as if the party were together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.game.events import ANNOUNCED, Event, Outcome
from bot.turn.brief import Brief
from bot.turn.guided.planning import PlannedStep

FOR_ALL = (*ANNOUNCED, "told", "secret_revealed")  # unless they are a hero's or a person's
AT_THE_FIGHT = ("ambushed", "fight_begun")


class Part(NamedTuple):
    """The heroes who began the turn in one place and ended it in one place, with their share of it."""

    brief: Brief
    deeds: list[PlannedStep]
    outcome: Outcome


def parts_of(brief: Brief, deeds: list[PlannedStep], outcome: Outcome) -> list[Part]:
    before, after = brief.state, outcome.state
    ways = {hero: (before.place_of(hero), after.place_of(hero)) for hero in brief.story.playing}
    if len({*ways.values()}) < 2 or brief.story.phase != "round":
        return [Part(brief, deeds, outcome)]
    bands = [
        tuple(hero for hero in brief.story.present if ways[hero] == way)
        for way in dict.fromkeys(ways[hero] for hero in brief.story.present)
    ]
    bands.sort(key=lambda band: not after.is_here(band[0]))
    owned = [*_owners(outcome, brief.story.present)]
    verdicts = iter(outcome.verdicts)
    ruled = [(deed, [next(verdicts) for _ in deed.ops]) for deed in deeds]
    parts = []
    for band in bands:
        own = [(deed, went) for deed, went in ruled if deed.act.heroes[0] in band]
        acts = tuple(act for act in brief.story.acts if act.heroes[0] in band)
        events = [event for hero, event in owned if hero in band or (not hero and band is bands[0])]
        share = outcome.but(
            state=after.seen_by(band[0]),
            events=tuple(_as_one_party(events)),
            verdicts=tuple(verdict for _, went in own for verdict in went),
            checks=tuple(check for check in outcome.checks if check.hero in band),
        )
        seen = replace(brief, state=before.seen_by(band[0]), story=brief.story.but(present=band, acts=acts))
        parts.append(Part(seen, [deed for deed, _ in own], share))
    return parts


def _owners(outcome: Outcome, present: tuple[str, ...]) -> Iterator[tuple[str, Event]]:
    """An event that names no hero follows from the last journey or talk."""
    state, latest = outcome.state, ""
    for event in outcome.events:
        latest = event.who if event.kind in ("went", "talked") else latest
        if event.who in present:
            yield event.who, event
        elif event.kind in AT_THE_FIGHT:
            yield next(filter(state.is_here, present), ""), event
        else:
            yield "" if event.kind in FOR_ALL and not event.who else latest, event


def _as_one_party(events: list[Event]) -> Iterator[Event]:
    journeys = [event for event in events if event.kind == "went"]
    for event in events:
        if event not in journeys[1:]:
            yield event.but(kind="moved", who="") if event in journeys else event
