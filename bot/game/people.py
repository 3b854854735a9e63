"""The people of a story: meeting them, and what they come to think."""

from bot.game import places
from bot.game.audience import EVERYONE, GAME_MASTER, Audience, Fact
from bot.game.ledger import Ledger
from bot.game.memo import once_each
from bot.game.names import ARTICLES, EPITHET, Fit, best_fits, ends_alike, named, resolve, same_name, tokens, words_of
from bot.game.ops import NpcSpec
from bot.game.state import MAX_ALIASES, MAX_NPC_FACTS, MAX_NPCS, Npc, Site, State
from bot.game.world import Companion, Person, World

MAX_RELATIONSHIP = 100
COLD = -15  # the relationship at and below which a person is so


def written(world: World, npc: Npc) -> Person | None:
    """None for someone whom the story invented."""
    number = int(npc.id.removeprefix("person"))
    return world.people[number - 1] if number <= len(world.people) else None


def companion(world: World, state: State) -> Companion | None:
    """What the world wrote of whoever travels with the party now."""
    return (named(state.companion.name, world.every_companion) or world.companion) if state.companion else None


@once_each
def as_written(world: World) -> tuple[Npc, ...]:
    """The world's people, before the story has touched them."""
    nature = {"name", "role", "mind", "aim", "importance"}
    return tuple(
        Npc(id=f"person{n}", place=places.id_of(world, person.place), **person.model_dump(include=nature))
        for n, person in enumerate(world.people, 1)
    )


def everyone(world: World, state: State) -> list[Npc]:
    """With those of the world whom the party has yet to meet."""
    met = {npc.id for npc in state.npcs}
    return [*state.npcs, *[npc for npc in as_written(world) if npc.id not in met]]


def nearby(state: State) -> list[Npc]:
    """The living people who are where the party is."""
    return [npc for npc in state.npcs if npc.alive and npc.place == state.at]


def meet(book: Ledger, npc: Npc) -> Npc:
    """Make a person known to the party, unless they are already."""
    if (npc := admit(book, npc)).met:
        return npc
    book.note("npc_met", npc.id, npc.name)
    return amend(book, npc, met=True)


def admit(book: Ledger, npc: Npc) -> Npc:
    """Bring a person into the story, still unmet, unless they are in it already."""
    cast = list(book.state.npcs)
    if any(other.id == npc.id for other in cast):
        return npc
    if len(cast) >= MAX_NPCS:  # the dead are kept longest, so that they stay dead
        cast.remove(min(cast, key=lambda other: (not other.alive, other.importance, other.seen)))
    npc = npc.but(seen=book.state.turn, met=False)
    book.update(npcs=(*cast, npc))
    if not book.state.site(npc.place) and (home := places.written(book.world, npc.place)):
        places.learn_of(book, Site(id=npc.place, name=home.name))
    return npc


def arrive(book: Ledger, site: Site) -> None:
    """Put every hero at a place."""
    book.update(at=site.id, heroes=tuple(hero.but(place=site.id) for hero in book.state.heroes))
    visit(book, site)


def visit(book: Ledger, site: Site) -> None:
    """Someone has come to a place, and meets whoever lives there."""
    places.learn_of(book, site.but(visited=True))
    for npc in everyone(book.world, book.state):
        if npc.place == site.id:
            book.change(meet(book, npc).id, hiding=False)


def put_off_meeting(book: Ledger) -> None:
    """An ambush leaves no time for the people whom this arrival would have met."""
    there = {npc.id for npc in nearby(book.state)}
    for event in [event for event in book.events if event.kind == "npc_met" and event.who in there]:
        book.events.remove(event)
        book.change(event.who, met=False)


def meet_bystanders(book: Ledger) -> None:
    for npc in nearby(book.state):
        if not npc.hiding:
            meet(book, npc)


def introduce(book: Ledger, spec: NpcSpec) -> Npc | None:
    """Returns the person whom a model declared, if they are new. A name that may be someone's makes nobody new."""
    best, found = best_fits(spec.name, everyone(book.world, book.state))
    if best_fits(spec.name, book.state.members)[0] >= max(best, Fit.MAYBE):
        return None
    if best < Fit.MAYBE:
        nature = spec.model_dump(include={"name", "role", "mind", "aim"})
        return meet(book, Npc(id=book.new_id("person"), importance=max(1, min(3, spec.importance)), **nature))
    if len(found) == 1:
        npc = meet(book, found[0])
        # A short form is no alias, or the next Fallow would pass for Odo Fallow with a title.
        if best == Fit.SURE and set(tokens(spec.name)) > set(tokens(npc.name)) and spec.name not in npc.aliases:
            book.change(npc.id, aliases=(*npc.aliases, spec.name)[-MAX_ALIASES:])
    return None


def find_npc(book: Ledger, name: str, least: Fit = Fit.MAYBE) -> Npc:
    """Someone in the story or in the world. Of several who fit alike, it is the only one who is here."""
    found = best_fits(name, cast := everyone(book.world, book.state))[1]
    present = [npc for npc in found if npc.place == book.state.at] if least < Fit.SURE else []
    return resolve(name, present if len(present) == 1 else cast, "no_such_person", least)


def is_beyond_doubt(name: str, npc: Npc, here: bool) -> bool:
    """Whether a name that fits a person is enough to kill them by. "Young Odo Fallow" may be Odo's son.

    A part of the name will do for someone who is here, but for its last word alone, which their kin may share. With
    an article it must end as the name or the role does: "the goblin" is not the Goblin King.
    """
    if best_fits(name, [npc])[0] == Fit.SAME or any(same_name(name, own) for own in (npc.name, *npc.aliases)):
        return True
    words, short = tokens(name), EPITHET.split(npc.name)[0]
    surname = " " in short and len(tokens(short)) > 1 and words == tokens(short)[-1:]
    whole = set(tokens(npc.name)) <= set(words)
    if ARTICLES.intersection(words_of(name)[:1]) and not any(ends_alike(name, own) for own in (npc.name, npc.role)):
        return False
    return set(words) <= set(tokens(f"{npc.name} {npc.role}")) and (whole or (here and not surname))


def amend(book: Ledger, npc: Npc, **changes: object) -> Npc:
    changed = npc.but(seen=book.state.turn, **changes)
    book.state = book.state.with_(changed)
    return changed


def witnesses(npc: Npc) -> Audience:
    """Who hears of a change in a person."""
    return EVERYONE if npc.met else GAME_MASTER


def warm(book: Ledger, npc: Npc, amount: int) -> Npc:
    """Move a relationship, up or down."""
    relationship = max(-MAX_RELATIONSHIP, min(MAX_RELATIONSHIP, npc.relationship + amount))
    if moved := relationship - npc.relationship:
        book.note("npc_warmed" if moved > 0 else "npc_cooled", npc.id, npc.name, abs(moved), audience=witnesses(npc))
    return amend(book, npc, relationship=relationship)


def remember(book: Ledger, npc: Npc, text: str, audience: Audience) -> Npc:
    fact = Fact(text=text, audience=audience)
    if fact in npc.facts or Fact(text=text) in npc.facts:  # what the table knows cannot become a secret
        return npc
    book.note("npc_noted", npc.id, text, audience=audience if npc.met else GAME_MASTER)
    facts = (*(old for old in npc.facts if old.text != text), fact)
    stale = [old for old in facts if old.audience == audience][:-MAX_NPC_FACTS]  # no secret pushes out an open fact
    return amend(book, npc, facts=tuple(old for old in facts if old not in stale))


def death_of(npc: Npc) -> str:
    """The line of canon that says so."""
    return f"{npc.name} is dead."
