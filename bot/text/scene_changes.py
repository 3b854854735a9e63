"""A scene's changes as a phone shows them best: the big news, then a line for each hero, then the rest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from bot.game.events import Event
from bot.game.state import State
from bot.game.view import CHANNEL, view_of
from bot.text.card import Line
from bot.text.catalogue import Words
from bot.text.events import describe, still_true

# Each is in order of importance.
NEWS = (
    "hero_died", "took_over",
    "story_won", "story_lost", "npc_died", "concluded", "mistaken", "denied", "unproven", "quest_completed",
    "quest_failed", "stage_reached", "secret_revealed", "quest_begun", "clue_learned", "way_opened", "slipped_past",
)  # fmt: skip
THINGS = ("item_gained", "item_taken", "item_given", "item_lost", "item_left", "item_used", "equipped")  # as they came
PERSONAL = (
    "level_gained", "ability_learned", "damaged", *THINGS, "healed", "gold_given", "gold_gained", "gold_spent",
    "gold_lost", "rested", "helped", "ability_used", "ability_aided", "mp_lost", "mp_restored", "edge_gained",
    "xp_gained",
)  # fmt: skip
LISTED = frozenset({"npc_met", "npc_warmed", "npc_cooled"})  # several people share a line
MOVES = ("npc_moved", "npc_sent")  # as do those who go to one place
FEWEST_ALIKE = 3  # heroes, for what they all get to be said once


def by_hero(words: Words, state: State, events: Iterable[Event], viewer: str = CHANNEL) -> list[Line]:
    seen = [*still_true(view_of(state, events, viewer).events)]
    if not seen:
        return []
    members = {member.id for member in state.members}
    personal = [event for event in seen if event.kind in PERSONAL and _subject(state, event) in members]
    news = sorted((event for event in seen if event.kind in NEWS), key=lambda event: NEWS.index(event.kind))
    begun = {event.what for event in news if event.kind == "quest_begun" and not event.whom}
    firsts = {event.who: event for event in seen if event.kind == "quest_stepped" and event.who in begun}
    rest = [event for event in seen if event not in (*personal, *news, *firsts.values())]
    return [*_lines(words, state, news, firsts), *_heroes(words, state, personal), *_lines(words, state, rest, {})]


def _subject(state: State, event: Event) -> str:
    """What passes to a hero is on their line, whether it was given or snatched, and so comes before its use."""
    passes = event.kind in ("item_taken", "gold_given") or (event.kind == "item_given" and state.has_hero(event.whom))
    return event.whom if passes else event.who


def _lines(words: Words, state: State, events: Sequence[Event], firsts: Mapping[str, Event]) -> list[Line]:
    """`firsts` are the first steps of quests that begin, by the quests' names."""

    def worded(event: Event) -> str:
        if event.kind == "quest_begun" and event.what in firsts:
            return words("change.quest_begun", name=event.what, goal=firsts[event.what].what)
        if event.kind in MOVES:
            fellows = [e.who for e in events if e.kind in MOVES and e.what == event.what and describe(words, state, e)]
            if event.who in fellows and len(company := dict.fromkeys(fellows)) > 1:
                return words("change.people_moved", names=words.listed(map(state.name_of, company)), place=event.what)
        names = dict.fromkeys(other.what for other in events if other.kind == event.kind)
        return describe(words, state, event.but(what=words.listed(names)) if event.kind in LISTED else event)

    return [Line(text=text) for text in dict.fromkeys(map(worded, events)) if text]


def _heroes(words: Words, state: State, events: Sequence[Event]) -> list[Line]:
    """Whoever had the most important change comes first. Those with the same changes share a line."""
    ranked = sorted(events, key=lambda event: PERSONAL.index(THINGS[0] if event.kind in THINGS else event.kind))
    subjects = dict.fromkeys(_subject(state, event) for event in ranked)
    own = {who: _phrases(words, state, [e for e in ranked if _subject(state, e) == who]) for who in subjects}
    counts = Counter(phrase for phrases in own.values() for phrase in phrases)
    sharing: dict[tuple[str, ...], list[str]] = {}
    for who, phrases in own.items():
        sharing.setdefault(tuple(phrase for phrase in phrases if counts[phrase] < FEWEST_ALIKE), []).append(who)
    common: dict[tuple[str, ...], list[str]] = {}
    for phrase in (phrase for phrase, count in counts.items() if count >= FEWEST_ALIKE):
        common.setdefault(tuple(who for who in own if phrase in own[who]), []).append(phrase)
    groups: list[tuple[Sequence[str], Sequence[str]]] = [
        (whom, phrases) for phrases, whom in sharing.items() if phrases
    ]
    return [_line(words, state, whom, phrases) for whom, phrases in (*groups, *common.items())]


def _line(words: Words, state: State, whom: Sequence[str], phrases: Sequence[str]) -> Line:
    everyone = len(whom) >= FEWEST_ALIKE and set(whom) == {hero.id for hero in state.heroes}
    names = words("change.everyone") if everyone else words.listed(map(state.name_of, whom))
    return Line(label=f"{names}:", text=words("list.comma").join(phrases))


def _phrases(words: Words, state: State, events: Sequence[Event]) -> list[str]:
    phrases = []
    for event in events:
        same = (event.kind, event.who, event.what, event.whom)
        amounts = [other.amount for other in events if (other.kind, other.who, other.what, other.whom) == same]
        amount = max(amounts) if event.kind in ("level_gained", "edge_gained") else sum(amounts)
        what = words.counted(event.what, amount) if event.kind.startswith("item_") else event.what
        kind: str = "item_received" if event.kind == "item_given" and state.has_hero(event.whom) else event.kind
        kind = "reward" if event.kind == "gold_gained" and event.what else kind
        kind = "item_sold" if event.kind == "item_lost" and any(npc.id == event.whom for npc in state.npcs) else kind
        who, whom = state.name_of(event.who), state.name_of(event.whom)
        phrases.append(words(f"change.{kind}", what=what, amount=amount, who=who, whom=whom))
    return [*dict.fromkeys(phrases)]
