"""What a player may know. All that leaves the store for a player passes through `view_of`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from bot.game.audience import GAME_MASTER, Known
from bot.game.events import Event
from bot.game.state import H, Hero, Npc, State

K = TypeVar("K", bound=Known)

CHANNEL = ""  # the viewer who knows only what everyone does


@dataclass(frozen=True)
class View:
    """Each part is worked out when it is first read, since most messages need only the events."""

    _state: State
    _events: tuple[Event, ...]
    _viewer: str

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return self._known(self._events)

    @cached_property
    def state(self) -> State:
        state = kept_from(self._state, self._viewer)
        npcs = tuple(self._person(npc) for npc in state.npcs if npc.met)
        hideouts = {npc.place for npc in state.npcs} - {state.at, *(npc.place for npc in npcs)}
        return state.but(
            heroes=tuple(map(self._seen, state.heroes)),
            companion=state.companion and self._seen(state.companion),
            npcs=npcs,
            sites=tuple(self._seen(site) for site in state.sites if site.visited or site.id not in hideouts),
            clues=self._known(state.clues),
            canon=self._known(state.canon),
        )

    def _person(self, npc: Npc) -> Npc:
        unseen = sum(amount for hero, amount in npc.secret_regard if hero != self._viewer)
        seen = self._seen(npc).but(relationship=npc.relationship - unseen, secret_regard=())
        return seen.but(mind="", aim="", facts=self._known(npc.facts), place="" if npc.hiding else npc.place)

    def _known(self, things: Iterable[K]) -> tuple[K, ...]:
        return tuple(thing for thing in things if thing.reaches(self._viewer))

    def _seen(self, holder: H) -> H:
        if not holder.marks and all(stack.audience is None and not stack.marks for stack in holder.bag):
            return holder
        bag = tuple(stack.but(marks=self._known(stack.marks)) for stack in self._known(holder.bag))
        return holder.but(marks=self._known(holder.marks), bag=bag)


def kept_from(state: State, viewer: str = CHANNEL) -> State:
    """The game master's state, less what other heroes know from their whispers."""

    def known(things: tuple[K, ...]) -> tuple[K, ...]:
        return tuple(each for each in things if each.audience == GAME_MASTER or each.reaches(viewer))

    def seen(holder: H) -> H:
        facts = holder.facts if isinstance(holder, Npc) else ()
        things = (*holder.marks, *holder.bag, *facts, *(mark for stack in holder.bag for mark in stack.marks))
        if not any(each.audience for each in things):
            return holder
        bag = tuple(stack.but(marks=known(stack.marks)) for stack in known(holder.bag))
        return holder.but(marks=known(holder.marks), bag=bag, **({"facts": known(facts)} if facts else {}))

    def outwardly(hero: Hero) -> Hero:
        if hero.id == viewer or not (hero.secrets or hero.secret_gold):
            return seen(hero)
        return seen(hero).but(secrets=(), secret_gold=0, gold=max(0, hero.gold - hero.secret_gold))

    return state.but(
        heroes=tuple(map(outwardly, state.heroes)),
        companion=state.companion and seen(state.companion),
        npcs=tuple(map(seen, state.npcs)),
        sites=tuple(map(seen, state.sites)),
        clues=known(state.clues),
    )


def view_of(state: State, events: Iterable[Event] = (), viewer: str = CHANNEL) -> View:
    """A state and its events, less all that is kept from a hero, or from the channel."""
    return View(state, tuple(events), viewer)
