"""Events as short lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bot.game.events import Event
from bot.game.plot.adventure import Lead
from bot.game.scene import Speech
from bot.game.state import State
from bot.game.view import CHANNEL, view_of
from bot.text.catalogue import Words

MERGED = frozenset({"xp_gained", "gold_gained", "level_gained"})  # often the same for the whole party
POINTERS = ("quest_stepped", "quest_rerouted")  # to the next step of the quest in `who`
BOND = {"bond_raised": 1, "bond_lowered": -1}
QUEST_ENDS = ("quest_completed", "quest_failed")
GAIN_OR_LOSS = {"item_gained": 1, "item_lost": -1}
TITLED = ("step_announced", "stage_announced", "secret_revealed", "ambushed")  # by their `who`


def describe(words: Words, state: State, event: Event, who: str = "") -> str:
    """One event, or "" for a kind that the table is not told of."""
    if event.kind in ("npc_sent", "npc_moved") and not _is_known_to_be_there(state, event):
        return ""
    what, whom = event.what, state.name_of(event.whom)
    kind: str = "item_received" if event.kind == "item_given" and not state.has_hero(event.who) else event.kind
    if event.kind == "quest_begun" and event.whom:
        kind = "quest_explained"
    elif event.kind.startswith("status_"):
        what = words(f"status.{what}")
    elif event.kind == "corrected":
        whom = words(f"subject.{event.whom}")
    elif event.kind in ("item_gained", "item_lost", "item_given", "item_left", "item_taken", "item_gone"):
        what = words.counted(what, event.amount)
    line = words(f"event.{kind}", who=who or state.name_of(event.who), whom=whom, what=what, amount=event.amount)
    return " ".join(line.split())


def _is_known_to_be_there(state: State, move: Event) -> bool:
    seen = view_of(state).state.npcs
    return any(npc.id == move.who and npc.place and state.name_of(npc.place) == move.what for npc in seen)


def passage_of(words: Words, event: Event) -> Speech:
    """An event's text, as the world wrote it."""
    titled = event.kind in TITLED and event.who
    return Speech(text=event.what, title=words(f"title.{event.kind}", name=event.who) if titled else "")


def next_step(words: Words, lead: Lead) -> str:
    """What a quest asks for now."""
    return words("journal.instead", name=lead.dead, place=lead.step.target) if lead.dead else lead.step.goal


def still_true(events: Sequence[Event]) -> Iterator[Event]:
    """Without what another line says or overtakes, or word of a clue that the journal does not gain."""
    kinds = [event.kind for event in events]
    named = "clue_learned" in kinds  # which has a line of its own
    listed = not named and kinds.count("clue_found") > kinds.count("clue_repeated")
    for n, event in enumerate(events):
        if event.kind == "clue_found" and not (listed and n == kinds.index("clue_found")):
            continue
        if event.kind in BOND:  # its shifts come to one
            net = sum(BOND.get(each.kind, 0) * each.amount for each in events)
            if net and BOND.keys().isdisjoint(kinds[:n]):
                yield event.but(kind="bond_raised" if net > 0 else "bond_lowered", amount=abs(net))
        elif not _is_needless(event, events, n):
            yield event


def _is_needless(event: Event, events: Sequence[Event], n: int) -> bool:
    if event.kind == "thing_shown":
        return any((other.kind, other.what) == ("item_given", event.what) for other in events)
    if event.kind == "mark_removed":
        return any((other.kind, other.who) == ("marked", event.who) for other in events)
    if event.kind == "quest_begun":
        return any(other.kind in QUEST_ENDS and other.what == event.what for other in events)
    if event.kind in GAIN_OR_LOSS:  # as of a meal that is bought for a friend
        same = (other for other in events if (other.who, other.what) == (event.who, event.what))
        return not sum(GAIN_OR_LOSS.get(other.kind, 0) * other.amount for other in same)
    if event.kind == "npc_moved":
        return any((other.kind, other.who) == ("npc_met", event.who) for other in events)
    return event.kind in POINTERS and any(_overtakes(later, event.who) for later in events[n + 1 :])


def _overtakes(event: Event, quest: str) -> bool:
    return (event.kind in POINTERS and event.who == quest) or (event.kind in QUEST_ENDS and event.what == quest)


def changes(words: Words, state: State, events: Iterable[Event], viewer: str = CHANNEL) -> list[str]:
    """The lines of a list of changes, for the channel or one hero. What several heroes get alike is said once."""
    totals: dict[tuple[str, str], int] = defaultdict(int)
    kept: list[Event] = []
    for event in still_true(view_of(state, events, viewer).events):
        if event.kind not in MERGED or (event.kind, event.who) not in totals:
            kept.append(event)
        if event.kind in MERGED:
            before = 0 if event.kind == "level_gained" else totals[event.kind, event.who]
            totals[event.kind, event.who] = before + event.amount
    lines = []
    for event in kept:
        if event.kind not in MERGED:
            lines.append(describe(words, state, event))
        elif (total := totals.get((event.kind, event.who))) is not None:
            alike = [who for (kind, who), amount in totals.items() if (kind, amount) == (event.kind, total)]
            for who in alike:
                del totals[event.kind, who]
            lines.append(describe(words, state, event.but(amount=total), words.listed(map(state.name_of, alike))))
    return [line for line in lines if line]
