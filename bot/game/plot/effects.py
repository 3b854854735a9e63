"""Bringing about what a world wrote under `then`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bot.game import people, places
from bot.game.audience import GAME_MASTER, MAX_MARKS, Fact
from bot.game.conditions import Marking, Then
from bot.game.facts import FRIENDLY, HOSTILE
from bot.game.ledger import Ledger
from bot.game.names import key, named
from bot.game.plot import adventure, clocks, quest_log
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.refusal import RefusalError
from bot.game.state import Ally, FoundClue, Holder, Npc, State, flag

PLOT = "plot"  # to whom a thing is lost, when the world takes it
BEFRIENDED = 2 * FRIENDLY  # so that one cross word does not undo it


def once(book: Ledger, deed: str, name: str, then: Then | None, heroes: Sequence[str]) -> bool:
    """For effects whose cause can come about again, or in several ways. Returns whether they happened now."""
    if then is None or flag(f"after {deed}", name) in book.state.done:
        return False
    book.set_flag(f"after {deed}", name)
    bring_about(book, then, heroes)
    return True


def bring_about(book: Ledger, then: Then | None, heroes: Sequence[str], everywhere: bool = False) -> None:
    """Numbers go to each of these heroes, and things and credit to the first. Tolls and harm fall only on the spot."""
    if then is None:
        return
    learn(book, then.learn, heroes)
    for name in then.lose:
        take_away(book, name)
    for name in then.gain:
        award(book, name, heroes)
    for hero in heroes:
        book.pay(hero, max(0, then.gold))
        reached = everywhere or book.state.is_here(hero)
        if fine := min(max(0, -then.gold), book.state.hero(hero).gold) * reached:
            book.charge(hero, fine)
        book.award_xp(hero, then.xp)
        book.hurt(hero, then.harm * reached)
    _change_people(book, then, heroes)
    for marking in then.mark:
        _mark(book, marking)
    for names, by in ((then.hasten, then.ticks), (then.delay, -then.ticks)):
        for name in names:
            if timer := named(name, clocks.timers(book.world, book.state)):
                clocks.shift(book, timer, by)


def is_news(state: State, then: Then | None) -> bool:
    """Whether it teaches a clue that the party lacks."""
    return then is not None and any(flag("knows", name) not in state.done for name in then.learn)


def learn(book: Ledger, names: Sequence[str], heroes: Sequence[str]) -> None:
    finder = next(iter(heroes), "")
    for clue_id, clue in adventure.named_clues(book.world).items() if names else ():
        if key(clue.name) in map(key, names) and flag("knows", clue.name) not in book.state.done:
            book.set_flag("knows", clue.name)
            book.credit("knows", clue.name, finder)
            book.update(clues=(*book.state.clues, FoundClue(id=clue_id, finder=finder)), hooked=book.state.turn)
            book.note("clue_learned", finder, clue.text.replace(HERO_MARK, book.state.name_of(finder)), whom=clue.name)


def award(book: Ledger, name: str, heroes: Sequence[str]) -> None:
    """One of the world's items, to the first of these heroes who has room for it."""
    if item := named(name, book.world.items):
        book.set_flag("earned", item.name)
        for hero in heroes:
            with suppress(RefusalError):
                book.give(hero, item)
                book.credit("has", item.name, hero)
                return


def take_away(book: Ledger, name: str, first_from: Sequence[Holder] = ()) -> None:
    for holder in (*first_from, *book.state.heroes):
        if held := named(name, holder.bag):
            book.take(holder.id, held)
            if book.state.has_hero(holder.id):
                book.note("item_lost", holder.id, held.name, 1, PLOT)
            return


def _living(book: Ledger, *names: str) -> Iterator[Npc]:
    for name in names:
        if (npc := named(name, people.everyone(book.world, book.state))) and npc.alive:
            yield people.admit(book, npc)


def _change_people(book: Ledger, then: Then, heroes: Sequence[str]) -> None:
    for npc in _living(book, *then.befriend):
        people.warm(book, npc, max(0, BEFRIENDED - npc.relationship))
        book.credit("friendly", npc.name, next(iter(heroes), ""))
    for npc in _living(book, *then.anger):
        people.warm(book, npc, min(0, HOSTILE - npc.relationship))
        book.credit("hostile", npc.name, next(iter(heroes), ""))
    for move in then.move:
        if not named(move.who, filter(None, [book.state.companion])):
            _send(book, move.who, move.to)
    if then.join:
        _join(book, then.join)
    for npc in _living(book, *then.kill):
        quest_log.kill(book, people.meet(book, npc))


def _peopled(book: Ledger) -> set[str]:
    return {book.state.at, *(hero.place for hero in book.state.heroes if hero.place)}


def _send(book: Ledger, name: str, to: str) -> None:
    for npc in _living(book, name):
        site = named(to, places.every_site(book.world, book.state)) if to else None
        sent = people.amend(book, npc, place=places.learn_of(book, site).id if site else "", hiding=False)
        book.note("npc_sent", npc.id, site.name if site else "", audience=people.witnesses(sent))
        if site and site.id in _peopled(book):
            people.meet(book, sent)


def _join(book: Ledger, name: str) -> None:
    """What the last companion carried stays with the party."""
    world, old = book.world, book.state.companion
    new, person = named(name, world.every_companion), named(name, book.state.npcs)
    if new is None or (person and not person.alive) or (old and key(old.name) == key(name)):
        return
    book.update(companion=Ally(name=new.name, bag=old.bag if old else ()))
    if old:
        book.note("companion_left", what=old.name)
        if resident := named(old.name, world.people):
            _send(book, old.name, resident.place)
    _send(book, new.name, "")
    book.note("companion_joined", what=new.name)


def _mark(book: Ledger, marking: Marking) -> None:
    """Players learn of it only once they can see it."""
    site = named(marking.on, places.every_site(book.world, book.state))
    for subject in [places.learn_of(book, site)] if site else _living(book, marking.on):
        kept = (mark for mark in subject.marks if mark.text != marking.note)
        unseen = Fact(text=marking.note, audience=GAME_MASTER, until_seen=True)
        book.change(subject.id, marks=(*kept, unseen)[-MAX_MARKS:])
    notice_marks(book)


def notice_marks(book: Ledger) -> None:
    """Of those that the world left where no hero was."""
    for subject in (each for each in book.state.holders if any(mark.until_seen for mark in each.marks)):
        if (subject.place if isinstance(subject, Npc) else subject.id) in _peopled(book):
            book.change(subject.id, marks=tuple(Fact(text=m.text) if m.until_seen else m for m in subject.marks))
            for mark in (mark for mark in subject.marks if mark.until_seen):
                book.note("marked", subject.id, mark.text)
