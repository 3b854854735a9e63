"""Finding the turn that put a word into a prompt, or a fact into the state, even in an earlier campaign."""

import math
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, replace

from bot.asking.prompt import HISTORY
from bot.exports.facts import StateFact, facts_of
from bot.game.changes import Begin, Story
from bot.game.corrections import mentions
from bot.game.state import State
from bot.game.world import World
from bot.store import Store
from bot.store.logs import Call
from bot.store.pacing import WorkPacer
from bot.store.payloads import Span
from bot.store.records import Turn
from bot.store.table import Table

MAX_RESETS = 20  # followed back
# Sections that have one author, whatever they say.
AUTHORS = {
    "rules": "bot", "format": "bot", "example": "bot", "reminder": "bot", "safety": "bot",
    "world": "world", "companion": "world", "lore": "world", "adventure": "world", "clues": "world",
    "house rules": "settings", "pins": "pin", "instruction": "fix", "question": "question",
    "draft": "draft", "repair": "draft",
}  # fmt: skip


@dataclass(frozen=True)
class Provenance:
    """`author` is a key under `[origin]`. `campaign` is the archived one that `turn` is in, if it was carried over.

    The turn is an outline's, so its state is not whole.
    """

    author: str
    turn: Turn | None = None
    campaign: str = ""


def holds(text: str, word: str) -> bool:
    """As `/gm forget` matches. The text may be JSON, in which a line break ends in a letter."""
    return word.casefold() in text.casefold() and (mentions(text, word) or mentions(text.replace("\\n", " "), word))


def holds_anywhere(value: object, word: str) -> bool:
    """Whether any string in some JSON holds the word. Keys do not count."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(holds_anywhere(part, word) for part in value)
    return isinstance(value, str) and holds(value, word)


async def world_holds(world: World, word: str) -> bool:
    pace = WorkPacer()
    for entry in world.lore:
        if holds_anywhere(entry.model_dump(), word):
            return True
        await pace.breathe()
    return holds_anywhere(world.model_dump(exclude={"lore"}), word)


def spans_holding(call: Call, word: str) -> list[Span]:
    likely = {n for n, (_, content) in enumerate(call.messages) if word.casefold() in content.casefold()}
    return [span for span in call.spans if span.message in likely and holds(call.text_of(span), word)]


def facts_holding(state: State, word: str) -> list[StateFact]:
    """Those that say the word, or are about someone so named."""
    return [fact for fact in facts_of(state) if holds(f"{state.name_of(fact.owner)}\n{fact.value}", word)]


def _typed(turn: Turn) -> list[str]:
    scene, moves = turn.record.scene, getattr(turn.record.change, "moves", {})
    texts = [*(act.text for act in scene.acts), *(speech.text for speech in scene.said)] if scene else []
    return texts + [move.words for move in moves.values()]


def _author_in(turn: Turn, word: str, prose_first: bool) -> str:
    """Who brought a word into a turn, if anyone did."""
    change, scene = turn.record.change, turn.record.scene
    if turn.kind == "command":
        said = holds_anywhere(change.model_dump(exclude={"type", "origin"}), word)
        return ("carried" if isinstance(change, Begin) else "command") if said else ""
    if holds_anywhere(_typed(turn), word):
        return "action"
    if not isinstance(change, Story) or scene is None:
        return ""
    guided = turn.record.narrator == "guided"
    teller = "edit" if turn.source == "edit" else "world" if guided and change.phase == "opening" else "prose"
    written = [
        ("op", (change.ops, change.npcs)),
        (teller, (scene.narration, "" if guided else scene.companion_line)),
    ]
    return next((who for who, what in written[:: -1 if prose_first else 1] if holds_anywhere(what, word)), "")


def _setter(turn: Turn, fact: StateFact) -> str:
    """Who made a fact true in this turn."""
    change = turn.record.change
    if isinstance(change, Begin):
        return "world"
    if not isinstance(change, Story):
        return "command" if turn.kind == "command" else "rules"
    if turn.record.narrator == "guided":
        return "rules"
    proposed = change.model_dump_json(include={"ops", "npcs"}).casefold()
    # An op may name someone by a short form, and names a hero only when several could be meant.
    names = [*f"{fact.entry or fact.value} {fact.owner}".casefold().split(), fact.about]
    return "op" if any(len(name) > 1 and name in proposed for name in names) else "rules"


async def fact_origins(
    store: Store, table: Table, facts: Iterable[StateFact], until: float = math.inf, resets: int = 0
) -> dict[StateFact, Provenance]:
    """The turn since which each fact has held without a break, as things stood at the time `until`."""
    open_facts, since, begun = set(facts), dict[StateFact, Provenance](), False
    async for outline in store.logs.outlined_path(table.campaign.id, backwards=True):
        turn = outline.turn
        if not begun:
            if turn.created_at > until or turn.depth > table.head.depth:
                continue
            open_facts.intersection_update(facts_of((await store.turns.get(turn.id)).state))
            begun = True
        made = open_facts.intersection(facts_of(turn.state))
        if turn.parent_id is None:
            since |= {fact: Provenance(_setter(turn, fact), turn) for fact in made}
            return since | await _carried(store, table, turn, made, resets)
        since |= {fact: Provenance(_setter(turn, fact), turn) for fact in made and made - set(facts_of(outline.before))}
        open_facts.difference_update(since)
        if not open_facts:
            break
    return since


async def _carried(
    store: Store, table: Table, root: Turn, facts: Iterable[StateFact], resets: int
) -> dict[StateFact, Provenance]:
    """The origins of those facts that a campaign's root took from the campaign before."""
    begin = root.record.change
    if not isinstance(begin, Begin) or not begin.origin or resets >= MAX_RESETS:
        return {}
    old = await store.tables.by_id(begin.origin)
    if old is None or old.campaign.guild_id != table.campaign.guild_id:
        return {}
    copied = set(facts_of(State(**{name: value for name, value in begin if name in State.model_fields})))
    kept = [
        f for f in facts if (f in copied and f.about != "chapter") or (f.about == "bond" and begin.bond is not None)
    ]
    found = await fact_origins(store, old, kept, root.created_at, resets + 1)
    return {fact: replace(origin, campaign=origin.campaign or old.campaign.id) for fact, origin in found.items()}


async def _lead_up(store: Store, table: Table, call: Call | None) -> AsyncIterator[Turn]:
    """The turns that a call could have read, and its own."""
    async for outline in store.logs.outlined_tree(table.campaign.id):
        if outline.selected or (call and not call.selected):
            yield outline.turn
        if call and outline.turn.id == call.heading.variant_id:
            return


async def word_origin(store: Store, table: Table, word: str, call: Call | None = None) -> Provenance | None:
    """Who put a word into the first call that held it or, with no call, into the story."""
    span = spans_holding(call, word)[0] if call else None
    if span and span.name in AUTHORS:
        return Provenance(AUTHORS[span.name])
    remembered = span.turn if span and span.name == HISTORY else None
    async for turn in _lead_up(store, table, call):
        author = _author_in(turn, word, prose_first=span is None or span.turn is not None)
        if call and span and turn.id == call.heading.variant_id and span.name == "actions" and author == "action":
            return Provenance(author, turn)
        if not author or turn.state.turn < (remembered or 0) or _is_answer(turn, call):
            continue
        if author != "carried":
            return Provenance(author, turn)
        saying = [fact for fact in facts_holding(turn.state, word) if holds(fact.value, word)]
        origins = (await _carried(store, table, turn, saying, 0)).values()
        return min(origins, key=_age, default=Provenance("carried"))
    if span and span.name == "actions" and call and call.number is None:
        return Provenance("unplayed")
    if span and span.name == "summary":
        return Provenance("summary")
    if await world_holds(table.world, word):
        return Provenance("world")
    return Provenance("bot") if call else None


def _is_answer(turn: Turn, call: Call | None) -> bool:
    """Whether the turn was made from this call, and so cannot be in its prompt. Some calls come after theirs."""
    later = ("bard", "summary", "fight")
    return call is not None and turn.id == call.heading.variant_id and call.heading.source not in later


def _age(origin: Provenance) -> tuple[float, int]:
    return (origin.turn.created_at, origin.turn.depth) if origin.turn else (0, 0)
