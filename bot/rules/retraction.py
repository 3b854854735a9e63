"""Taking a hidden scene's inventions out of the state.

Wounds, money, XP and progress in the world's own quests stay, or a safety card would be anyone's way to undo a bad
roll or to be paid twice.
"""

from collections.abc import Sequence

from bot.rules.changes import Retract
from bot.rules.events import Event
from bot.rules.ledger import Ledger
from bot.rules.names import named
from bot.rules.state import COMPANION, Errand, Npc, State
from bot.rules.world import World


def retraction(world: World, before: State, after: State, events: Sequence[Event]) -> Retract:
    """What undoes the words that a story turn added between these two states."""
    known = [*world.items, *(stack.item for hero in before.heroes for stack in hero.bag)]
    gains = [event for event in events if event.kind == "item_gained" and not named(event.what, known)]
    buyers = {event.who for event in gains}
    revealed = {secret.text for secret in world.secrets}
    invented = after.place != before.place and not named(after.place, world.places)
    return Retract(
        people=tuple((named(npc.name, before.npcs), npc) for npc in after.npcs if npc not in before.npcs),
        quests=tuple((named(quest.name, before.quests), quest) for quest in after.quests if quest not in before.quests),
        canon=tuple(line for line in after.canon if line not in before.canon and line not in revealed),
        items=tuple(event.what for event in gains),
        refunds=tuple((e.who, e.amount) for e in events if e.kind == "gold_spent" and e.who in buyers),
        place=(before.place, after.place) if invented else ("", ""),
        mood=(before.companion.mood, after.companion.mood) if before.companion and after.companion else ("", ""),
    )


def retract(book: Ledger, change: Retract) -> None:
    """Whatever the host has corrected since the scene stays as corrected. The table is told nothing."""
    world, state = book.world, book.state
    people = {after.name: (before, after) for before, after in change.people}
    quests = {after.name: (before, after) for before, after in change.quests}
    npcs = (_person(world, npc, *people[npc.name]) if npc.name in people else npc for npc in state.npcs)
    errands = (_quest(world, quest, *quests[quest.name]) if quest.name in quests else quest for quest in state.quests)
    book.update(
        npcs=tuple(filter(None, npcs)),
        quests=tuple(filter(None, errands)),
        canon=tuple(line for line in state.canon if line not in change.canon),
        place=change.place[0] if state.place == change.place[1] else state.place,
    )
    for hero in state.heroes:
        refund = sum(amount for payer, amount in change.refunds if payer == hero.id)
        book.change(hero.id, gold=hero.gold + refund, bag=tuple(s for s in hero.bag if s.name not in change.items))
    if state.companion and state.companion.mood == change.mood[1]:
        book.change(COMPANION, mood=change.mood[0])


def _person(world: World, now: Npc, before: Npc | None, after: Npc) -> Npc | None:
    if before is None and (written := named(now.name, world.people)):
        before = Npc(name=now.name, place=written.place)
    if before is None:
        return None
    untouched = (field for field in ("place", "relationship", "alive") if getattr(now, field) == getattr(after, field))
    facts = (*before.facts, *(fact for fact in now.facts if fact not in (*before.facts, *after.facts)))
    return now.but(facts=facts, **{field: getattr(before, field) for field in untouched})


def _quest(world: World, now: Errand, before: Errand | None, after: Errand) -> Errand | None:
    if before is None and not named(now.name, world.quests):
        return None
    return now.but(note=before.note if before else "") if now.note == after.note else now
