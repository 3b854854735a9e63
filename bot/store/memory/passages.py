"""What a turn leaves to be recalled: its prose in short passages, and the facts in its events."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.game.changes import Begin, Story
from bot.game.events import Event
from bot.game.names import key, named
from bot.game.scene import Scene
from bot.game.state import State
from bot.store.records import Turn
from bot.text.sentences import sentence_spans

Kind = Literal["told", "said", "tried", "fact", "lore"]

JOINED_LENGTH = 260  # characters, up to which a sentence is kept with the one before
MAX_LENGTH = 480
FRAGMENT = 24  # bytes, under which a sentence says too little alone
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+")
WORD = re.compile(r"[^\W_]+")


class Passage(NamedTuple):
    """A later passage with the same `topic` takes this one's place."""

    kind: Kind
    text: str
    topic: str = ""


def pairs(run: str) -> list[str]:
    """Overlapping pairs of characters, since no built-in tokenizer finds a two-character Chinese word."""
    return [run[at : at + 2] for at in range(len(run) - 1)]


def words_in(text: str) -> list[str]:
    """In lower case, with Chinese as pairs and then as single characters. All punctuation is gone."""
    runs = UNSPACED.findall(text)
    return [
        *WORD.findall(UNSPACED.sub(" ", text.lower())),
        *(pair for run in runs for pair in pairs(run)),
        *"".join(runs),
    ]


def split(prose: str) -> list[str]:
    """Sentences, of which very short ones, and those of one speech, stay together."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(prose):
        if spans and end - spans[-1][0] <= JOINED_LENGTH and _joins(prose[start:end], prose[slice(*spans[-1])]):
            start = spans.pop()[0]
        spans.append((start, end))
    return [piece for start, end in spans for piece in _pieces(" ".join(prose[start:end].split()))]


def _joins(sentence: str, before: str) -> bool:
    in_speech = before.count('"') % 2 == 1 or before.count("“") > before.count("”")
    return in_speech or any(len(each.encode(errors="replace")) < FRAGMENT for each in (sentence, before))


def _pieces(text: str) -> Iterator[str]:
    while len(text) > MAX_LENGTH:
        cut = text.rfind(" ", MAX_LENGTH // 2, MAX_LENGTH) + 1 or MAX_LENGTH
        yield text[:cut].rstrip()
        text = text[cut:]
    yield text


def passages_of(turn: Turn) -> list[Passage]:
    """Only the record is read. What some heroes alone know is left out, and the game master's secrets are marked."""
    record, state = turn.record, turn.state
    found = [*_prose(record.scene, state)] if record.scene and isinstance(record.change, Story) else []
    found += [fact for event in record.events if not event.audience and (fact := _fact(event, state))]
    if isinstance(record.change, Begin):
        found += [_about(state, npc.name, "alive") for npc in record.change.npcs if not npc.alive]
        deaths = {passage.text for passage in found}
        found += [Passage("fact", fact.text) for fact in record.change.canon if fact.text not in deaths]
    return found


def _prose(scene: Scene, state: State) -> Iterator[Passage]:
    yield from (Passage("told", text) for text in split(scene.narration))
    for passage in scene.passages:
        lead = passage.speaker and f"{passage.speaker}: "
        yield from (Passage("told", lead + text) for text in split(passage.text))
    if scene.companion_line and state.companion:
        yield from (Passage("told", f"{state.companion.name}: {text}") for text in _pieces(scene.companion_line))
    for speech in scene.said:
        yield from (Passage("said", f"{state.name_of(speech.speaker)}: {text}") for text in _pieces(speech.text))
    for act in scene.acts:
        heroes = ", ".join(map(state.name_of, act.heroes))
        yield from (Passage("tried", f"{heroes}: {text}") for text in _pieces(act.text))


def _fact(event: Event, state: State) -> Passage | None:
    match event.kind, event.whom:
        case ("npc_noted", _):
            secret = "" if event.audience is None else " (secret)"  # as the state marks it in a prompt
            return Passage("fact", f"{state.name_of(event.who)}: {event.what}{secret}")
        case ("corrected", "fact") if not event.who:
            return Passage("fact", event.what)
        case ("secret_revealed" | "clue_found" | "clue_learned", _):
            return Passage("fact", event.what)
        case ("npc_died", _):
            return _about(state, event.what, "alive")
        case ("corrected", "alive" | "whereabouts"):
            return _about(state, event.who, event.whom)
        case ("npc_moved" | "npc_sent", _):
            return _about(state, state.name_of(event.who), "whereabouts")
        case ("quest_completed" | "quest_failed", _):
            return _quest(state, event.what)
        case ("corrected", "quest"):
            return _quest(state, event.who)
    return None


def _about(state: State, name: str, subject: str) -> Passage:
    """Where someone is, or that they are dead. These share a topic, so the dead are never also somewhere."""
    npc = named(name, state.npcs)
    if npc and npc.alive:
        text = (
            f"{name} is at {state.name_of(npc.place)}."
            if npc.place and subject == "whereabouts"
            else f"{name} is alive."
        )
    else:
        text = f"{name} is dead."
    return Passage("fact", text, f"person:{key(name)}")


def _quest(state: State, name: str) -> Passage | None:
    if quest := named(name, state.quests):
        text = " ".join(filter(None, (f'The quest "{quest.name}" is {quest.status}.', quest.description, quest.note)))
        return Passage("fact", next(_pieces(text)), f"quest:{key(name)}")
    return None
