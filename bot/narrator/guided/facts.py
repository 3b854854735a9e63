"""What was ruled, as one plain sentence for each deed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.narrator.brief import Brief
from bot.narrator.guided.deeds import MAX_ATTEMPT, deed_of, the
from bot.narrator.prompts import phrase
from bot.rules.changes import Act, Intent
from bot.rules.claims import is_wishful
from bot.rules.dice import SKILLS
from bot.rules.events import Event, Outcome, Verdict
from bot.rules.names import named, one_line, words_of
from bot.rules.rulings import ONE_BY_ONE
from bot.rules.state import Hero
from bot.text.catalogue import words_for

MAX_WHAT = 200
FIGHT_DEEDS = 2  # the last stunts and parleys, which an aftermath tells of
WAYS = ("overruled", "overruled_fight", "followed", "moved", "fight")  # told last, in this order
WRITTEN = frozenset({"passed", "stumbled", "searched"})  # `what` may hold the world's own sentence
LOOKING = re.compile(r"search|look|check|examine|inspect|investigate|study|read|rummage|peer|listen|explore|poke")
SINGULAR, PLURAL = {"s": "s", "es": "es", "ies": "ies", "ve": "s"}, {"s": "", "es": "", "ies": "y", "ve": "ve"}
OWN = {
    ("buy", "item_gained"): "bought",
    ("sell", "item_lost"): "sold",
    ("use", "item_used"): "item_used",
    ("use", "equipped"): "equipped",
    ("rest", "rested"): "rested",
}
REFUSALS = frozenset(
    "barred no_buyer no_feuds no_need no_trade no_way not_enough_gold not_held not_here nothing_to_fight on_sale "
    "peaceable rested_lately".split()
)


@dataclass(frozen=True)
class Fact:
    """`kind` names its wordings in guided.toml, where `what` is the thing or the person, and `deed` follows "to"."""

    heroes: tuple[str, ...]
    kind: str
    what: str = ""
    deed: str = ""

    def fill(self, brief: Brief, key: str) -> list[str]:
        """The lines under a key of guided.toml, said of these heroes."""
        who, endings = brief.names(self.heroes), SINGULAR if len(self.heroes) == 1 else PLURAL
        return phrase(f"guided.{key}", who=who, what=one_line(self.what, MAX_WHAT), deed=self.deed, **endings).split(
            "\n"
        )

    def plain(self, brief: Brief, turn: int = 0) -> str:
        """The wordings take turns."""
        wordings = self.fill(brief, f"fact.{self.kind}")
        return wordings[turn % len(wordings)]


def facts_of(brief: Brief, outcome: Outcome) -> list[Fact]:
    """In the order of the round, but with the party's leaving last. Heroes who did alike share a fact."""
    state, story = brief.state, brief.story
    if story.phase == "epilogue":
        return [_epilogue(state.hero(hero)) for hero in story.present]
    if fight := state.fight:
        deeds = [Fact((hero,), "deed", deed=deed_of(words, ())) for hero, words, _ in brief.deeds[-FIGHT_DEEDS:]]
        kinds = Counter(foe.name.rstrip(" 0123456789") or foe.name for foe in fight.foes)
        foes = words_for().listed(
            name if n == 1 else f"{name} {'pair' if n == 2 else 'pack'}" for name, n in kinds.items()
        )
        return [*(fact for fact in deeds if fact.deed), Fact(story.present, str(fight.result), foes)]
    doers: dict[Fact, tuple[str, ...]] = {}
    for fact in (fact for act in story.acts for fact in _of_act(brief, act, outcome)):
        alike = replace(fact, heroes=())
        doers[alike] = tuple(dict.fromkeys((*doers.get(alike, ()), *fact.heroes)))
    facts = [replace(fact, heroes=heroes) for fact, heroes in doers.items()]
    return sorted(facts, key=lambda fact: WAYS.index(fact.kind) if fact.kind in WAYS else -1)


def _epilogue(hero: Hero) -> Fact:
    keepsake = next((stack.name for stack in reversed(hero.bag) if stack.item.kind in ("quest", "misc")), "")
    kept = phrase("guided.keepsake", what=keepsake) if keepsake else ""
    return Fact((hero.id,), f"later_{max(SKILLS, key=hero.bonus)}", hero.calling, kept)


def _of_act(brief: Brief, act: Act, outcome: Outcome) -> Iterator[Fact]:
    intent, state = act.intent or Intent(do="wait"), outcome.state
    people = [npc.name for npc in state.npcs] + ([state.companion.name] if state.companion else [])
    names = [*(hero.name for hero in state.heroes), *(place.name for place in brief.world.places), *people]
    names += [word for name in people for word in name.split() if len(word) > 3]
    deed = deed_of(act.text, names)
    refused = {
        hero: verdict
        for verdict in reversed(outcome.verdicts)
        for hero in act.heroes
        if verdict.verdict == "refused" and verdict.op.get("target") == state.name_of(hero)
    }
    if refused and intent.do not in ONE_BY_ONE:
        yield _refusal(brief, act, act.heroes, next(iter(refused.values())))
        return
    yield from (_refusal(brief, act, (hero,), verdict) for hero, verdict in refused.items())
    events = [event for event in outcome.events if event.who in act.heroes]
    facts = [fact for event in events if (fact := _of_event(brief, act, deed, event, outcome))]
    yield from facts
    if not facts and not refused:  # they chose the party's way
        place = next((event.what for event in outcome.events if event.kind == "moved"), "")
        yield Fact(act.heroes, "moved", the(brief.world, place)) if place else Fact(act.heroes, "fight")


def _refusal(brief: Brief, act: Act, heroes: tuple[str, ...], verdict: Verdict) -> Fact:
    what = str(verdict.details.get("item") or verdict.details.get("name", ""))
    if verdict.reason in REFUSALS:
        return Fact(heroes, verdict.reason, the(brief.world, what) if verdict.reason == "barred" else what)
    return Fact(heroes, "wishful" if is_wishful(act.text) or verdict.reason == "wishful" else "refused")


def _of_event(brief: Brief, act: Act, deed: str, event: Event, outcome: Outcome) -> Fact | None:
    intent, heroes = act.intent or Intent(do="wait"), act.heroes
    hurt = any(other.kind == "damaged" and other.who in heroes for other in outcome.events)
    if event.kind in (*WRITTEN, "found_nothing") and intent.do == "search":
        honest = LOOKING.match(deed) and not is_wishful(deed)  # "I find a sword" is only a search
        kind = "found_nothing" if event.kind == "found_nothing" else "begun"
        return Fact(heroes, kind, deed=deed if honest else phrase("guided.search"))
    if event.kind in WRITTEN:  # how it ends is in the world's own words, which follow
        kind = "stumbled" if event.kind == "stumbled" else "scraped" if hurt else "dared"
        return Fact(heroes, kind, deed=deed_of(intent.target, ()) or deed or phrase("guided.dare"))
    if event.kind == "tried" and not deed:
        return Fact(heroes, f"odd_{event.what}", one_line(act.text, MAX_ATTEMPT).rstrip(". "))
    if event.kind == "tried":
        return Fact(heroes, f"{event.what}_hurt" if hurt and event.what != "success" else event.what, deed=deed)
    if event.kind == "talked":
        return _talk(brief, heroes, event.what, deed)
    if event.kind == "overruled":
        going = intent.do == "go" and not any(other.what == intent.target for other in outcome.events)
        return Fact(heroes, "overruled", the(brief.world, intent.target)) if going else Fact(heroes, "overruled_fight")
    if event.kind == "waited":
        return Fact(heroes, "followed" if intent.target else "waited")
    own = OWN.get((intent.do, event.kind))
    return Fact((event.who,), own, event.what, "rest" if own == "rested" else "") if own else None


def _talk(brief: Brief, heroes: tuple[str, ...], name: str, deed: str) -> Fact:
    npc = named(name, brief.state.npcs)
    whom = f"{name}, {npc.role}" if npc and npc.role else name
    said = words_of(deed)
    if is_wishful(deed) or not deed or len([word for word in said if word not in words_of(whom)]) < 3:
        return Fact(heroes, "talked", whom)
    return Fact(heroes, "asked", name, deed) if set(said) & set(words_of(whom)) else Fact(heroes, "turned", name, deed)
