"""The host's corrections. No limit on the model binds them, but every bound on the state does."""

import re
from typing import assert_never

from bot.game import people, places
from bot.game.audience import EVERYONE, Fact
from bot.game.changes import Correct, Forget
from bot.game.heroes import xp_needed
from bot.game.items import MAX_STACK, Item
from bot.game.ledger import MAX_GOLD, Ledger
from bot.game.names import MAX_NAME, Fit, key, matching, named, one_line, resolve
from bot.game.ops import MAX_NOTE
from bot.game.party.roster import find_member
from bot.game.plot import adventure, quest_log, quests
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, MAX_BOND, Forgotten, H, Site, State, flag

MAX_FORGOTTEN = 50
SHORTEST_PHRASE = 2


def mentions(text: str, phrase: str) -> bool:
    """Whether a phrase is in a text, in any letter case, and not as the tail of a longer word."""
    return re.search(rf"(?<![a-z0-9]){re.escape(phrase.casefold())}", text.casefold()) is not None


def correct(book: Ledger, change: Correct) -> None:
    value = one_line(change.value, MAX_NOTE)
    if not value:
        raise RefusalError("blank")
    match change.subject:
        case "hp" | "mp" | "gold" | "xp":
            about = _set_number(book, change, value)
        case "item":
            about = _set_item(book, _member(book.state, change.name), value)
        case "place":
            about, value = "", _set_place(book, value)
        case "quest":
            about = _set_quest(book, change.name, value)
        case "relationship" | "alive" | "whereabouts" | "fact":
            about = _set_person(book, change, value)
        case "bond" | "mood":
            if not book.state.companion:
                raise RefusalError("no_companion")
            new = _number(value, 0, MAX_BOND) if change.subject == "bond" else one_line(value, MAX_NAME)
            book.change(COMPANION, **{change.subject: new})
            about = COMPANION
        case _:
            assert_never(change.subject)
    book.note("corrected", who=about, whom=change.subject, what=value)


def forget(book: Ledger, change: Forget) -> None:
    """Strike a phrase from all that the model is told of the story so far. Bags and the world's own text stay."""
    phrase, state = one_line(change.phrase, MAX_NAME), book.state
    if len(phrase) < SHORTEST_PHRASE:
        raise RefusalError("blank")
    if len(state.forgotten) >= MAX_FORGOTTEN:
        raise RefusalError("too_much_forgotten", limit=MAX_FORGOTTEN)

    def clean(text: str) -> str:
        return "" if mentions(text, phrase) else text

    def kept(facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(fact for fact in facts if clean(fact.text))

    def unmarked(holder: H) -> H:
        bag = tuple(stack.but(marks=kept(stack.marks)) for stack in holder.bag)
        return holder.but(marks=kept(holder.marks), aliases=tuple(filter(clean, holder.aliases)), bag=bag)

    world = book.world
    book.update(
        heroes=tuple(unmarked(hero).but(secrets=kept(hero.secrets)) for hero in state.heroes),
        companion=state.companion and unmarked(state.companion),
        npcs=tuple(
            unmarked(npc).but(facts=kept(npc.facts), mind=clean(npc.mind), aim=clean(npc.aim), role=clean(npc.role))
            for npc in state.npcs
            if clean(npc.name) or people.written(world, npc)
        ),
        sites=tuple(unmarked(site).but(description=clean(site.description)) for site in state.sites),
        quests=tuple(
            quest.but(description=clean(quest.description), note=clean(quest.note), giver=clean(quest.giver))
            for quest in state.quests
            if clean(quest.name) or adventure.written(world, quest)
        ),
        canon=kept(state.canon),
        forgotten=(*state.forgotten, Forgotten(phrase=phrase, turn=state.turn)),
    )
    struck = [site.id for site in state.sites if not clean(site.name) and not places.written(world, site.id)]
    places.forget(book, struck, state.here.near if state.here else "")
    book.note("forgotten", what=phrase)


def _number(value: str, lowest: int, highest: int) -> int:
    digits = value.replace("−", "-")
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", digits) or not lowest <= int(digits) <= highest:
        raise RefusalError("out_of_range", lowest=lowest, highest=highest)
    return int(digits)


def _member(state: State, name: str, companion: bool = False) -> str:
    if not name and len(state.heroes) != 1:
        raise RefusalError("name_needed")
    who = find_member(state, name) if name else state.heroes[0].id
    if who == COMPANION and not companion:
        raise RefusalError("not_for_companion")
    return who


def _set_number(book: Ledger, change: Correct, value: str) -> str:
    who = _member(book.state, change.name, companion=change.subject == "hp")
    if change.subject == "hp":
        book.change(who, hp=_number(value, 1, book.body(who).max_hp))
    else:
        hero = book.state.hero(who)
        highest = {"mp": hero.max_mp, "gold": MAX_GOLD, "xp": xp_needed(hero.level) - 1}[change.subject]
        book.change(who, **{change.subject: _number(value, 0, highest)})
        if change.subject == "gold":  # or /party would show another sum, and so give away what was gained unseen
            book.change(who, secret_gold=0)
    return who


def _set_item(book: Ledger, who: str, value: str) -> str:
    """`value` is a name and a count, such as "Rope x2". A count of 0 takes the item away."""
    counted = re.fullmatch(r"(.+?)\s+(?:×|x(?![^\W\d]))\s*(\S+)", value)  # an x may also begin a word
    name, qty = (counted[1], _number(counted[2], 0, MAX_STACK)) if counted else (value, 1)
    bag = [stack for stack in book.state.hero(who).bag if stack.audience is None]  # a host is a player too
    held = resolve(name, bag, "not_held") if qty == 0 else named(name, bag)
    more = qty - (held.qty if held else 0)
    if held and more < 0:
        book.take(who, held, -more)
    elif more:
        book.give(who, held.item if held else named(name, book.world.items) or Item(name=name[:MAX_NAME]), more)
    return who


def _site(book: Ledger, name: str) -> Site:
    """The host's word is good for a new place, even where its name holds an old one's."""
    known = places.every_site(book.world, book.state)
    if matching(name, known, Fit.SURE):
        return places.learn_of(book, resolve(name, known, "no_such_place"))
    return places.invent(book, one_line(name, MAX_NAME))


def _set_place(book: Ledger, value: str) -> str:
    people.arrive(book, _site(book, value))
    return book.state.place


def _set_quest(book: Ledger, name: str, value: str) -> str:
    if not name:
        raise RefusalError("name_needed")
    quest, status = resolve(name, book.state.quests, "no_such_quest"), key(value)
    if status not in ("active", "completed", "failed"):
        raise RefusalError("one_of", options="active, completed, failed")
    stale = {flag("quest", quest.name), flag("completed", quest.name)}
    book.update(
        canon=tuple(fact for fact in book.state.canon if f'"{quest.name}"' not in fact.text),
        done=tuple(done for done in book.state.done if done not in stale),
    )
    if status == "active":
        written = adventure.written(book.world, quest)
        quests.revise(book, quest, status=status, step=min(quest.step, len(written.steps) - 1) if written else 0)
    else:
        quests.finish(book, quest, "completed" if status == "completed" else "failed", heroes=())
    return quest.name


def _set_person(book: Ledger, change: Correct, value: str) -> str:
    if not change.name:
        if change.subject != "fact":
            raise RefusalError("name_needed")
        book.canonise(value)
        return ""
    npc = people.meet(book, people.find_npc(book, change.name, Fit.SURE if change.subject == "alive" else Fit.MENTION))
    if change.subject == "relationship":
        regard = _number(value, -people.MAX_RELATIONSHIP, people.MAX_RELATIONSHIP)
        people.amend(book, npc, relationship=regard, secret_regard=())
    elif change.subject == "whereabouts":
        people.amend(book, npc, place=_site(book, value).id, hiding=False)
    elif change.subject == "fact":
        people.remember(book, npc, value, EVERYONE)
    elif key(value) in ("yes", "true", "alive"):
        people.amend(book, npc, alive=True)
        book.update(canon=tuple(fact for fact in book.state.canon if fact.text != people.death_of(npc)))
    elif key(value) in ("no", "false", "dead"):
        quest_log.kill(book, npc)
    else:
        raise RefusalError("one_of", options="yes, no")
    return npc.name
