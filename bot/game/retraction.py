"""Taking a hidden scene's inventions out of the state.

Wounds, money, XP and progress in the world's own quests stay, or a safety card would be anyone's way to undo a bad
roll or to be paid twice.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.game import people, places
from bot.game.audience import Fact
from bot.game.changes import Retract
from bot.game.events import Event
from bot.game.ledger import Ledger
from bot.game.names import named
from bot.game.plot import adventure
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, H, Hero, Npc, QuestEntry, State
from bot.game.world import World


def retraction(world: World, before: State, after: State, events: Sequence[Event], foe: str) -> Retract:
    """What undoes the words that a story turn added between these two states. `foe` is a word for any foe."""
    known = [*world.items, *(stack.item for holder in before.holders for stack in holder.bag)]
    known += (item for npc in before.npcs for item in npc.bought)
    items = {stack.name for holder in after.holders for stack in holder.bag if not named(stack.name, known)}
    buyers = {event.who for event in events if event.kind == "item_gained" and event.what in items}
    parted = (e for e in events if e.kind == "item_lost" and e.who in buyers and not e.whom)  # to no shop or plot
    returns = [(e.who, held.but(qty=e.amount)) for e in parted if (held := named(e.what, before.hero(e.who).bag))]
    revealed = {secret.text for secret in world.secrets}
    sent = {event.who for event in events if event.kind == "npc_sent"}  # by the world, whose plot may hang on it
    changed = [(named(npc.name, before.npcs), npc) for npc in after.npcs if npc not in before.npcs]
    kept = {secret for hero in before.heroes for secret in hero.secrets}
    whispered = ((hero.id, secret.text) for hero in after.heroes for secret in hero.secrets if secret not in kept)
    paid = [event for event in events if event.kind == "gold_spent" and event.who in buyers]
    return Retract(
        people=tuple(((old or npc).but(place=npc.place) if npc.id in sent else old, npc) for old, npc in changed),
        quests=tuple((named(quest.name, before.quests), quest) for quest in after.quests if quest not in before.quests),
        canon=tuple(fact.text for fact in after.canon if fact not in before.canon and fact.text not in revealed),
        items=tuple(sorted(items)),
        refunds=tuple((event.who, event.amount) for event in paid),
        unseen_refunds=tuple((event.who, event.amount) for event in paid if event.audience is not None),
        returns=tuple(returns),
        foes=foe if after.fighting and after.fight and not after.fight.encounter else "",
        marks=tuple(event.what for event in events if event.kind == "marked"),
        secrets=tuple(whispered),
        sites=tuple(s.id for s in after.sites if not before.site(s.id) and not places.written(world, s.id)),
        set_out_from=before.at,
        mood=(before.companion.mood, after.companion.mood) if before.companion and after.companion else ("", ""),
    )


def retract(book: Ledger, change: Retract) -> None:
    """Whatever the host has corrected since the scene stays as corrected. The table is told nothing."""

    def kept(marks: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(mark for mark in marks if mark.text not in change.marks)

    def untold(hero: Hero) -> tuple[Fact, ...]:
        return tuple(secret for secret in hero.secrets if (hero.id, secret.text) not in change.secrets)

    def cleared(holder: H) -> H:
        bag = tuple(stack.but(marks=kept(stack.marks)) for stack in holder.bag if stack.name not in change.items)
        return holder.but(bag=bag, marks=kept(holder.marks))

    world, state = book.world, book.state
    changed = {after.id: (before, after) for before, after in change.people}
    revised = {after.id: (before, after) for before, after in change.quests}
    npcs = (_person(world, npc, *changed[npc.id]) if npc.id in changed else npc for npc in state.npcs)
    quests = (_quest(world, quest, *revised[quest.id]) if quest.id in revised else quest for quest in state.quests)
    book.update(
        heroes=tuple(cleared(hero).but(secrets=untold(hero)) for hero in state.heroes),
        companion=state.companion and cleared(state.companion),
        npcs=tuple(map(cleared, filter(None, npcs))),
        sites=tuple(map(cleared, state.sites)),
        quests=tuple(filter(None, quests)),
        canon=tuple(fact for fact in state.canon if fact.text not in change.canon),
    )
    places.forget(book, change.sites, change.set_out_from)
    for payer, amount in change.refunds:
        book.change(payer, gold=book.state.hero(payer).gold + amount)
    for payer, amount in change.unseen_refunds:
        book.change(payer, secret_gold=book.state.hero(payer).secret_gold + amount)
    for payer, stack in change.returns:
        with suppress(RefusalError):  # a full bag
            book.put(payer, stack.item, stack.qty)
    if change.foes and (fight := state.fight):
        foes = tuple(foe.but(name=f"{change.foes} {n}") for n, foe in enumerate(fight.foes, 1))
        book.update(fight=fight.but(foes=foes))
    if state.companion and state.companion.mood == change.mood[1]:
        book.change(COMPANION, mood=change.mood[0])


def _person(world: World, now: Npc, before: Npc | None, after: Npc) -> Npc | None:
    if before is None and (written := people.written(world, now)):
        before = people.as_written(world)[world.people.index(written)]
    if before is None:
        return None
    fields = ("place", "hiding", "relationship", "secret_regard", "alive", "aliases")
    facts = (*before.facts, *(fact for fact in now.facts if fact not in (*before.facts, *after.facts)))
    return now.but(facts=facts, **{f: getattr(before, f) for f in fields if getattr(now, f) == getattr(after, f)})


def _quest(world: World, now: QuestEntry, before: QuestEntry | None, after: QuestEntry) -> QuestEntry | None:
    if before is None and not adventure.written(world, now):
        return None
    if now.status == after.status == "failed":
        now = now.but(status="active")
    return now.but(note=before.note if before else "") if now.note == after.note else now
