"""All that can be said to a question here, in the world's words or the catalogue's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.audience import texts
from bot.game.items import Bag
from bot.game.names import key, named
from bot.game.plot import adventure, clocks, topics
from bot.game.state import Hero, Npc, State
from bot.game.world import Companion, Lore, Person, World
from bot.text.catalogue import Words
from bot.text.events import next_step
from bot.worldfiles.lore.passages import head
from bot.worldfiles.lore.patterns import is_pattern
from bot.worldfiles.lore.triggers import PASSAGE_TOKENS, triggered

MAX_LORE = 60  # entries that are always tried. Of a longer book, the rest must be called up by their keys
MAX_KEYS = 3
MAX_KNOWN = 24  # people, places, things and clues, of each


@dataclass(frozen=True)
class Answer:
    """`by` is who gives it. With nobody, it is `common` lore, or else something that the hero knows."""

    text: str
    asks: tuple[str, ...] = ()
    by: str = ""
    common: bool = False
    quoted: bool = False
    business: bool = False  # it stands for a quest's step or offer, or small talk, which the referee gives out
    topic: str = ""  # its id, if the referee gives it out
    worded: bool = True  # whether the text itself is worth matching, as a list is not


def _asks(kind: str, **blanks: str) -> tuple[str, ...]:
    return tuple(phrase(f"questions.{kind}", **blanks).split(" | "))


def lore_answers(world: World, question: str) -> list[Answer]:
    listed = {head(entry.text[: 8 * PASSAGE_TOKENS], PASSAGE_TOKENS): entry for entry in _open_lore(world)}
    answers = [Answer(text, _lore_asks(entry), common=True) for text, entry in listed.items() if text]
    return answers + [Answer(text, common=True) for text in triggered(world, question) if text not in listed]


def _open_lore(world: World) -> Iterator[Lore]:
    """An entry with conditions is told only when they are met."""
    return (entry for entry in world.lore[:MAX_LORE] if not entry.conditional)


def _lore_asks(entry: Lore) -> tuple[str, ...]:
    names = dict.fromkeys(name for name in (entry.name, *entry.keys) if name and not is_pattern(name))
    return tuple(ask for name in islice(names, MAX_KEYS) for ask in _asks("about", name=name))


def spoken_answers(words: Words, world: World, state: State) -> Iterator[Answer]:
    """Those of the people here, and of the companion."""
    for npc in people.nearby(state):
        yield from _business(world, state, npc)
        yield from _prices(words, world, npc)
        yield from _own(words, world, people.written(world, npc) or Person(name=npc.name, role=npc.role))
    if ally := people.companion(world, state):
        yield from _own(words, world, ally)
        if person := named(ally.name, world.people):
            yield from _topics(person)
    for each in topics.on_offer(world, state):
        yield Answer(each.topic.says, each.topic.asks or (each.name,), each.speaker, quoted=True, topic=each.id)


def _topics(speaker: Person | Companion) -> Iterator[Answer]:
    return (Answer(each.says, each.asks, speaker.name, quoted=True) for each in speaker.topics if not each.refereed)


def _own(words: Words, world: World, speaker: Person | Companion) -> Iterator[Answer]:
    name = speaker.name
    yield from _topics(speaker)
    yield Answer("", _asks("greeting"), name, business=True, worded=False)
    yield from (Answer(line, by=name, quoted=True) for line in speaker.lines)
    if any(not topic.refereed for topic in speaker.topics):
        return
    if entry := next((each for each in _open_lore(world) if key(name) in map(key, (each.name, *each.keys))), None):
        yield Answer(head(entry.text[: 8 * PASSAGE_TOKENS], PASSAGE_TOKENS), _asks("self"), name, worded=False)
    elif speaker.role:
        yield Answer(words("answer.self", name=name, role=speaker.role), _asks("self"), name, quoted=True)


def _business(world: World, state: State, npc: Npc) -> Iterator[Answer]:
    if lead := adventure.waiting_on(world, state, "talk", npc.name):
        yield Answer(lead.step.text, (lead.step.goal,), npc.name, business=True)
    elif quest := adventure.offered_by(world, state, npc.name):
        yield Answer(quest.offer or quest.description, _asks("work"), npc.name, business=True)


def _prices(words: Words, world: World, npc: Npc) -> Iterator[Answer]:
    if stock := adventure.stock_of(world, npc):
        listed = words.listed(words("answer.ware", name=item.name, price=item.price) for item in stock)
        yield Answer(words("answer.stock", wares=listed), _asks("stock"), npc.name, worded=False)
        for item in stock:
            text = words("answer.price", name=item.name, price=item.price, about=item.description).strip()
            yield Answer(text, _asks("price", name=item.name), npc.name, worded=False)


def known_answers(words: Words, world: World, state: State, hero: Hero) -> list[Answer]:
    """`state` is the hero's own view of it, so these give nothing away."""
    carried = words("answer.bag", name=hero.name, things=_things(words, hero.bag) or words("answer.nothing"))
    held = [ask for stack in hero.bag[-MAX_KNOWN:] for ask in _asks("held", name=stack.name)]
    company = [_who(words, npc.name, npc.role) for npc in people.nearby(state)]
    ally = people.companion(world, state)
    company += [_who(words, ally.name, ally.role)] if ally else []
    ways = words.listed(way.name for way in places.ways(world, state))
    found = adventure.known_clues(world, state, pieced=lambda name: words("scene.pieced", name=name))
    clues = [
        f"{words('journal.said_by', name=origin.speaker)} {text}" if isinstance(origin, topics.NumberedTopic) else text
        for origin, text in found[-MAX_KNOWN:]
    ]
    foes = state.fight.foes if state.fight else ()
    listed = [
        (carried, (*_asks("bag"), *held)),
        (f"{hero.name}: {words('sheet.vitals', **dict(hero))}", _asks("vitals", money=words.money)),
        ("\n".join(words("answer.foe", **dict(foe)) for foe in foes), _asks("foes")),
        (_goals(words, world, state), _asks("goal")),
        (" ".join(clues[-MAX_KEYS:]) or _goals(words, world, state), _asks("clues")),
        (words("answer.company", people="; ".join(company) or words("answer.nobody")), _asks("company")),
        (words("journal.ways", places=ways) if ways else "", _asks("ways")),
        (f"{words('journal.here', place=state.place)} {as_it_is(words, world, state, state.at)}", _asks("here")),
    ]
    for npc in state.npcs[-MAX_KNOWN:]:
        where = words("answer.at", place=state.name_of(npc.place)) if npc.alive and npc.place else ""
        about = [f"{_who(words, npc.name, npc.role)}.", where, *texts(npc.facts), *texts(npc.marks)]
        about += [] if npc.alive else [words("refusal.dead", name=npc.name)]
        listed.append((" ".join(filter(None, about)), _asks("who", name=npc.name)))
    if ally:
        listed.append((f"{_who(words, ally.name, ally.role)}.", _asks("who", name=ally.name)))
    for stack in (stack for stack in hero.bag[-MAX_KNOWN:] if stack.item.description):
        listed.append((f"{stack.name}: {stack.item.description}", _asks("about", name=stack.name)))
    for site in [site for site in state.sites if site.visited][-MAX_KNOWN:]:
        listed.append((f"{site.name}: {as_it_is(words, world, state, site.id)}", _asks("about", name=site.name)))
    facts = [*clues, *texts(state.canon[-MAX_KNOWN:]), *(text for each in state.holders for text in texts(each.marks))]
    return [
        *(Answer(text.strip(), asks, worded=False) for text, asks in listed if text),
        *(Answer(text) for text in facts[-4 * MAX_KNOWN :]),
    ]


def as_it_is(words: Words, world: World, state: State, site_id: str) -> str:
    site = state.site(site_id)
    return f"{places.description_of(world, site)} {traces(words, state, site_id)}".strip() if site else ""


def traces(words: Words, state: State, site_id: str) -> str:
    """What the party has left behind at a place: marks, and things."""
    site = state.holder(site_id)
    lying = [words("answer.lying", things=_things(words, site.bag))] if site.bag else []
    return " ".join([*texts(site.marks), *lying])


def _who(words: Words, name: str, role: str) -> str:
    return words("answer.who", name=name, role=role) if role else name


def _things(words: Words, bag: Bag) -> str:
    return words.listed(words.counted(stack.name, stack.qty) for stack in bag)


def _goals(words: Words, world: World, state: State) -> str:
    lines = []
    for quest in adventure.active(state):
        lines.append(f"{quest.name}: {quest.description}")
        if lead := adventure.lead_of(world, state, quest):
            lines.append(words("journal.next", goal=next_step(words, lead)))
    timers = (words("scene.clock", name=t.name, ticks=t.ticks, length=t.length) for t in clocks.shown(world, state))
    return "\n".join([*(lines or [world.premise]), *timers])
