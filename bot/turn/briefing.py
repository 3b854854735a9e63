"""Gathering what a narrator may know. Only the selected path is read, so discarded turns never come back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.game.changes import Retract, Story
from bot.game.corrections import mentions
from bot.game.events import Event, Verdict
from bot.game.scene import Scene, Speech
from bot.game.state import State
from bot.memory.recall import Recalled, Search
from bot.store import Store
from bot.store.database import View
from bot.store.memory import Summary, read_summaries
from bot.store.recall import Found, Shelf, shelf_at
from bot.store.records import Record, Turn
from bot.store.table import Table
from bot.store.turns import read_records
from bot.text.sentences import sentences
from bot.turn.brief import Brief, Past
from bot.turn.single.prompting import BLOCK

RECENT_BLOCKS = 3  # whole blocks of earlier turns that are offered to a prompt, besides the one being filled
STEERED_TURNS = 3  # after a safety card
SUMMARIES_READ = 10
MAX_CUES = 12


def recallable(text: str, number: int, state: State) -> str:
    """Text from story turn `number`, less each sentence with a phrase that the host has since struck out."""
    phrases = [struck.phrase for struck in state.forgotten if struck.turn >= number and mentions(text, struck.phrase)]
    if not phrases:
        return text
    return " ".join(sentence for sentence in sentences(text) if not any(mentions(sentence, p) for p in phrases))


def remembered(scene: Scene, number: int, state: State) -> Scene:
    if not state.forgotten:
        return scene

    def speeches(said: tuple[Speech, ...]) -> tuple[Speech, ...]:
        return tuple(speech.but(text=text) for speech in said if (text := recallable(speech.text, number, state)))

    return scene.but(
        acts=tuple(act.but(text=text) for act in scene.acts if (text := recallable(act.text, number, state))),
        said=speeches(scene.said),
        passages=speeches(scene.passages),
        narration=recallable(scene.narration, number, state),
        companion_line=recallable(scene.companion_line, number, state),
    )


def cards_played(table: Table) -> int:
    return sum(note.kind == "card" for note in table.notes)


def hidden_since(table: Table, cards: int, first: int, last: int) -> bool:
    """Whether a scene from `first` to `last` has been hidden since `cards` safety cards had been played."""
    return any(first <= note.number <= last for note in [n for n in table.notes if n.kind == "card"][cards:])


def _scenes(records: Iterable[tuple[str, int, Record]], table: Table, state: State) -> Iterator[Past]:
    hidden = table.hidden
    for turn_id, number, record in records:
        if isinstance(record.change, Story) and record.scene and turn_id not in hidden:
            moved = any(event.kind == "moved" for event in record.events)
            yield Past(number, record.change, remembered(record.scene, number, state), record.narrator, moved)


async def scenes(store: Store, table: Table, first: int, last: int) -> tuple[Past, ...]:
    """Story turns `first` to `last`, as they may be retold now."""
    records = await store.turns.records(table.campaign.id, first - 1, table.head.depth, last)
    return tuple(_scenes(records, table, table.state))


async def summaries(store: Store, table: Table, before: State | None = None) -> tuple[Summary, ...]:
    """The latest few that may be used, newest first. With `before`, those that the turn after that state may use."""
    return await store.memory.fetch(lambda db: _summaries(db, table, before))


def _summaries(db: View, table: Table, before: State | None) -> tuple[Summary, ...]:
    state = before or table.state
    if state.turn < BLOCK:
        return ()
    stored = read_summaries(db, table.campaign.id, SUMMARIES_READ, before.turn if before else None)
    sound = (each for each in stored if each.last <= state.turn and not hidden_since(table, each.cards, 0, each.last))
    return tuple(replace(each, text=recallable(each.text, each.last, state)) for each in sound)


def _recall(db: View, table: Table, after: Turn, cues: list[str]) -> tuple[Recalled, ...]:
    hidden, state, campaign = table.hidden, after.state, table.campaign

    def allowed(found: Found) -> str:
        return "" if found.turn_id in hidden else recallable(found.text, found.number or 0, state)

    if not cues or campaign.mode == "classic":
        return ()
    told = Search(db, shelf_at(db, campaign.id, after.id), state, allowed).recall(cues)
    if not table.world.lore:
        return told
    return told + Search(db, Shelf(campaign.world_hash), state, allowed).lore(cues)


def bare_brief(table: Table, state: State, story: Story, history: tuple[Past, ...]) -> Brief:
    campaign = table.campaign
    return Brief(
        table.world, state, campaign.seed, story, campaign.options, table.server, campaign.language, history=history
    )


async def brief_for(
    store: Store, table: Table, after: Turn, story: Story, said: tuple[Speech, ...] = (), question: str = ""
) -> Brief:
    """The brief for a story turn that follows `after`, which is on the selected path, or for a `question`."""
    return await store.memory.fetch(lambda db: _gather(db, table, after, story, said, question))


def _gather(db: View, table: Table, after: Turn, story: Story, said: tuple[Speech, ...], question: str) -> Brief:
    state, hidden = after.state, table.hidden
    since: list[Event] = []
    refused: tuple[Verdict, ...] = ()
    first = max(0, state.turn // BLOCK - RECENT_BLOCKS) * BLOCK
    records = read_records(db, table.campaign.id, first, after.depth)
    for turn_id, _, record in records:
        if isinstance(record.change, Retract):  # what was done before it may name what it took away
            since = []
        elif not isinstance(record.change, Story) or record.scene is None:
            since += record.events
        else:
            since, refused = (
                [],
                tuple(
                    v
                    for v in record.verdicts
                    if v.verdict == "refused" and v.reason != "nothing_to_do" and turn_id not in hidden
                ),
            )
    cues = [*filter(None, (question, *(act.text for act in story.acts), *(speech.text for speech in said)))]
    cards = (note for note in table.notes if note.kind == "card")
    return replace(
        bare_brief(table, state, story, tuple(_scenes(records, table, state))),
        said=said,
        since=tuple(event for event in since if recallable(event.what, state.turn, state) == event.what),
        refused=tuple(v for v in refused if recallable(str(v.details), state.turn, state) == str(v.details)),
        away=tuple(s.hero for s in table.seated if s.hero not in story.present and state.has_hero(s.hero)),
        pins=tuple(pin.text for pin in table.pins),
        steer=any(abs(state.turn - note.number) < STEERED_TURNS for note in cards),
        instruction=table.round.instruction,
        summaries=_summaries(db, table, state),
        recalled=_recall(db, table, after, cues[:MAX_CUES]),
    )
