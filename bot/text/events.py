"""Events as short lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bot.game.events import Event
from bot.game.plot.adventure import Lead
from bot.game.state import State
from bot.game.view import CHANNEL, view_of
from bot.text.catalogue import Words

MERGED = frozenset({"xp_gained", "gold_gained", "level_gained"})  # often the same for the whole party
POINTERS = ("quest_stepped", "quest_rerouted")  # to the next step of the quest in `who`
QUEST_ENDS = ("quest_completed", "quest_failed")


def describe(words: Words, state: State, event: Event, who: str = "") -> str:
    """One event, or "" for a kind that the table is not told of."""
    if event.kind == "npc_sent" and not event.what:
        return ""
    what, whom = event.what, state.name_of(event.whom)
    if event.kind.startswith("status_"):
        what = words(f"status.{what}")
    elif event.kind == "corrected":
        whom = words(f"subject.{event.whom}")
    elif event.kind in ("item_gained", "item_lost", "item_given", "item_left", "item_taken"):
        what = words.counted(what, event.amount)
    line = words(f"event.{event.kind}", who=who or state.name_of(event.who), whom=whom, what=what, amount=event.amount)
    return " ".join(line.split())


def next_step(words: Words, lead: Lead) -> str:
    """What a quest asks for now."""
    return words("journal.instead", name=lead.dead, place=lead.step.target) if lead.dead else lead.step.goal


def still_true(events: Sequence[Event]) -> Iterator[Event]:
    """Without a next step that the same turn went past, or word of a clue that the journal does not gain."""
    kinds = [event.kind for event in events]
    named = "clue_learned" in kinds  # which has a line of its own
    listed = not named and kinds.count("clue_found") > kinds.count("clue_repeated")
    for n, event in enumerate(events):
        if event.kind == "clue_found" and not (listed and n == kinds.index("clue_found")):
            continue
        if event.kind not in POINTERS or not any(_overtakes(later, event.who) for later in events[n + 1 :]):
            yield event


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
