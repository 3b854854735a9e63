"""The story so far, as it may be retold: less what a safety card hid, and what the host struck out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bot.game.changes import Story
from bot.game.corrections import mentions
from bot.game.party.renaming import hero_at, renamer
from bot.game.scene import Scene, Speech
from bot.game.state import State
from bot.store import Store
from bot.store.database import View
from bot.store.memory.summaries import Chapter, Summary, read_summaries
from bot.store.records import NarratorName, Record
from bot.store.table import Table
from bot.text.catalogue import Words
from bot.text.sentences import sentences

BLOCK = 6  # earlier turns leave the prompt this many at a time, or half as many where room is short
SUMMARIES_READ = 10


@dataclass(frozen=True)
class Past:
    """An earlier story turn, less anything that was hidden or struck out."""

    number: int
    story: Story
    scene: Scene
    narrator: NarratorName = "single"
    kinds: frozenset[str] = frozenset()  # of its events


def summed_up_to(turn: int) -> int:
    """The last turn that a summary should cover by now: that of each half block, once the first block is whole."""
    return turn - turn % (BLOCK // 2) if turn >= BLOCK else 0


def recallable(text: str, number: int, state: State) -> str:
    """Text from story turn `number`, with heroes' new names, less each sentence that the host has since struck out."""
    phrases = [struck.phrase for struck in state.forgotten if struck.turn >= number and mentions(text, struck.phrase)]
    if phrases:
        text = " ".join(sentence for sentence in sentences(text) if not any(mentions(sentence, p) for p in phrases))
    return renamer(state, number)(text)


def remembered(scene: Scene, number: int, state: State) -> Scene:
    """A hero who has since retired or died is given by name, as their id is now their successor's."""
    if not state.forgotten and not any(old.until >= number for hero in state.heroes for old in hero.earlier):
        return scene
    gone = {hero.id: name for hero in state.heroes if (name := hero_at(hero, number).name) != hero.name}

    def speeches(said: tuple[Speech, ...]) -> tuple[Speech, ...]:
        kept = (speech.but(text=text) for speech in said if (text := recallable(speech.text, number, state)))
        return tuple(speech.but(speaker=gone.get(speech.speaker, speech.speaker)) for speech in kept)

    acts = (act.but(heroes=tuple(gone.get(hero, hero) for hero in act.heroes)) for act in scene.acts)
    return scene.but(
        acts=tuple(act.but(text=text) for act in acts if (text := recallable(act.text, number, state))),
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


def scenes_in(records: Iterable[tuple[str, int, Record]], table: Table, state: State) -> Iterator[Past]:
    hidden = table.hidden
    for turn_id, number, record in records:
        if isinstance(record.change, Story) and record.scene and turn_id not in hidden:
            kinds = frozenset(event.kind for event in record.events)
            yield Past(number, record.change, remembered(record.scene, number, state), record.narrator, kinds)


async def scenes(store: Store, table: Table, first: int, last: int) -> tuple[Past, ...]:
    """Story turns `first` to `last`, as they may be retold now."""
    records = await store.turns.records(table.campaign.id, first - 1, table.head.depth, last)
    return tuple(scenes_in(records, table, table.state))


async def summaries(store: Store, table: Table) -> tuple[Summary, ...]:
    """The latest few that may be used, newest first."""
    return await store.memory.fetch(lambda db: usable_summaries(db, table))


def usable_summaries(db: View, table: Table, before: State | None = None) -> tuple[Summary, ...]:
    """With `before`, those that the turn after that state may use."""
    state = before or table.state
    if state.turn < BLOCK:
        return ()
    stored = read_summaries(db, table.campaign.id, SUMMARIES_READ, before.turn if before else None)
    sound = (each for each in stored if each.last <= state.turn and not hidden_since(table, each.cards, 0, each.last))
    return tuple(replace(each, text=recallable(each.text, each.last, state)) for each in sound)


def heading_of(words: Words, chapter: Chapter) -> str:
    return words("book.titled" if chapter.title else "book.chapter", number=chapter.number, title=chapter.title)


def as_told(table: Table, chapter: Chapter) -> Chapter:
    """Less what the host has struck out. One that tells of a scene hidden since is as good as unwritten."""
    if hidden_since(table, chapter.cards, chapter.first, chapter.last):
        return replace(chapter, title="", text="")
    paragraphs = (recallable(paragraph, chapter.last, table.state) for paragraph in chapter.text.split("\n\n"))
    title = recallable(chapter.title, chapter.last, table.state)
    return replace(chapter, title=title, text="\n\n".join(filter(None, paragraphs)))
