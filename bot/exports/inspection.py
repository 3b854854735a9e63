"""The two answers of /inspect: why a turn went as it did, and where a word came from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.exports.facts import difference, label_of
from bot.exports.fix_hints import hint_for_fact, hints_for_prompt
from bot.exports.origins import Provenance, fact_origins, facts_holding, holds, spans_holding, word_origin
from bot.exports.turn_details import audit_lines, call_line, gap_lines, shortened, telling, verdict_lines
from bot.game.changes import Story
from bot.store import Store
from bot.store.logs import Call
from bot.store.payloads import Span
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words
from bot.text.events import changes
from bot.text.tokens import estimate_tokens

MAX_LINES = 15  # under one heading
MAX_LINE = 200
MAX_OP = 120
MAX_FACTS = 6
AROUND = 50  # characters quoted on each side of a word
# What most often makes a scene go wrong comes first.
SUSPECTS = ("relationship", "bond", "place", "memory", "canon", "whereabouts", "item", "quest", "dead", "person")


def _listed(words: Words, heading: str, lines: Sequence[str]) -> Block:
    shown = [shortened(line, MAX_LINE) for line in lines[:MAX_LINES]] or [words("inspect.none")]
    more = [words("inspect.more", count=len(lines) - MAX_LINES)] if len(lines) > MAX_LINES else []
    return block(*shown, *more, heading=words(heading))


def _runs(numbers: Iterable[int]) -> str:
    """As in "1–6, 9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _by_section(words: Words, spans: Iterable[Span]) -> dict[str, tuple[str, list[Span]]]:
    """Each section's name, with the turns that it came from in words, and its spans."""
    grouped: dict[str, list[Span]] = defaultdict(list)
    for span in spans:
        grouped[span.name].append(span)
    described = {}
    for name, parts in grouped.items():
        turns = {span.turn for span in parts if span.turn is not None}
        key = "inspect.from_turns" if len(turns) > 1 else "inspect.from_turn"
        described[name] = (words(key, turns=_runs(turns)) if turns else "", parts)
    return described


def _had_prompt(turn: Turn) -> bool:
    """All but an opening that is the world's own text."""
    change = turn.record.change
    return not (isinstance(change, Story) and turn.record.narrator == "guided" and change.phase == "opening")


async def explain_turn(store: Store, table: Table, turn: Turn) -> Card:
    words, calls = table.words, await store.logs.calls_for(table.campaign.id, turn.id)
    assert turn.parent_id is not None
    before, sections = await store.turns.get(turn.parent_id), list[Line | str]()
    gaps: list[str] = []
    if call := telling(calls):
        for name, (turns, spans) in _by_section(words, call.spans).items():
            tokens = sum(estimate_tokens(call.text_of(span)) for span in spans)
            sections.append(Line(label=name, text=f"{tokens:,} {turns}".strip()))
    elif turn.source == "edit":
        sections.append(words("inspect.edited"))
    else:
        gaps = await gap_lines(store, table) if _had_prompt(turn) else []
        sections.append(words("inspect.deleted" if gaps else "inspect.no_prompt"))
    blocks = (
        _listed(words, "logs.calls", [*(call_line(words, call) for call in calls), *gaps]),
        block(*sections, heading=words("inspect.prompt")),
        _listed(words, "logs.verdicts", verdict_lines(words, turn.record.verdicts, MAX_OP)),
        _listed(words, "logs.audit", audit_lines(words, turn)),
        _listed(words, "logs.state", difference(words, before.state, turn.state)),
    )
    return Card(title=words("inspect.turn", turn=turn.state.turn), blocks=blocks, footer=words("inspect.footer"))


def _origin_text(table: Table, origin: Provenance) -> str:
    words, turn = table.words, origin.turn
    number = turn.state.turn if turn else 0
    done = changes(words, turn.state, turn.record.events) if turn and origin.author == "command" else []
    when = words("inspect.for_turn", turn=number) if number else words("origin.start")
    what = words(f"origin.{origin.author}", turn=number, when=when, command=next(iter(done), ""))
    if origin.campaign and origin.author != "world":
        return words("origin.continued", when=when, mark=origin.campaign[:6], what=what)
    return what


def _excerpt(text: str, word: str) -> str:
    found = re.search(rf"(?<![a-z0-9]){re.escape(word)}", text, re.IGNORECASE)
    at = found.start() if found else max(0, text.casefold().find(word.casefold()))
    start, end = max(0, at - AROUND), at + len(word) + AROUND
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))


async def _first_calls(store: Store, table: Table, word: str) -> list[tuple[int, Call]]:
    """The first call that held the word and, if that was discarded, the first that was not, each with its line."""
    found: list[tuple[int, Call]] = []
    line = 0
    async for call in store.logs.calls(table.campaign.id):
        line += 1
        # The check only reads a passage back, so it is never where a word came from.
        if call.heading.source != "check" and (call.selected or not found) and spans_holding(call, word):
            found.append((line, call))
            if call.selected:
                break
    return found


async def _first_block(store: Store, table: Table, word: str, line: int, call: Call, heading: str) -> Block:
    words, span = table.words, spans_holding(call, word)[0]
    turn = words("inspect.for_turn", turn=call.number) if call.number else words("inspect.for_no_turn")
    where = words("inspect.payload", n=line, source=call.heading.source, turn=turn, section=span.name)
    lines: list[Line | str] = [where if call.selected else f"{where} {words('inspect.discarded')}"]
    lines.append(Line(text=_excerpt(call.text_of(span), word), style="quote"))
    origin = await word_origin(store, table, word, call)
    assert origin is not None
    text = _origin_text(table, origin)
    if origin.author == "pin" and (pin := next((pin for pin in table.pins if holds(pin.text, word)), None)):
        text = words("origin.pinned", turn=pin.number)
    return block(*lines, Line(label=words("inspect.put_there"), text=text), heading=words(heading))


async def _state_blocks(store: Store, table: Table, word: str) -> list[Block]:
    """Each fact that holds the word now, with where it came from and what would remove it."""
    words, state = table.words, table.state
    facts = [fact for fact in facts_holding(state, word) if fact.about != "forgotten"]
    facts = [fact for fact in facts if fact.about in SUSPECTS or holds(fact.value, word)]
    facts.sort(key=lambda fact: (*SUSPECTS, fact.about).index(fact.about))
    origins, blocks = await fact_origins(store, table, facts[:MAX_FACTS]), list[Block]()
    for fact in facts[:MAX_FACTS]:
        lines = [Line(label=f"{label_of(words, state, fact)}:", text=shortened(fact.value, MAX_LINE))]
        if fact in origins:  # an undo meanwhile may have taken it away
            lines.append(Line(text=words("inspect.set_by", origin=_origin_text(table, origins[fact]))))
        if cure := hint_for_fact(table, fact, word):
            lines.append(Line(text=words("inspect.cure", command=cure)))
        blocks.append(block(*lines, heading="" if blocks else words("inspect.in_state")))
    if len(facts) > MAX_FACTS:
        blocks.append(block(words("inspect.more", count=len(facts) - MAX_FACTS)))
    return blocks


async def explain_word(store: Store, table: Table, turn: Turn, word: str) -> Card:
    """`turn` is the story turn whose prompt is checked for the word."""
    words, headings = table.words, ("inspect.first", "inspect.first_selected")
    firsts = zip(await _first_calls(store, table, word), headings, strict=False)
    blocks = [await _first_block(store, table, word, *first, heading) for first, heading in firsts]
    gaps = await gap_lines(store, table)
    if not blocks:
        blocks.append(block(words("inspect.not_in_kept" if gaps else "inspect.never_sent")))
        if origin := await word_origin(store, table, word):
            blocks.append(block(Line(label=words("inspect.found_in"), text=_origin_text(table, origin))))
    call = await _prompt_of(store, table, turn)
    spans = spans_holding(call, word) if call else []
    sections = [f"{name} {turns}".strip() for name, (turns, _) in _by_section(words, spans).items()]
    verdict = words("inspect.holds", sections="; ".join(sections)) if spans else words("inspect.does_not_hold")
    heading = words("inspect.latest" if turn.id == table.campaign.story_id else "inspect.named", turn=turn.state.turn)
    missing = words("inspect.deleted" if gaps and _had_prompt(turn) else "inspect.no_prompt")
    blocks.append(block(verdict if call else missing, heading=heading))
    blocks += await _state_blocks(store, table, word)
    blocks.append(block(*await hints_for_prompt(table, spans, word), heading=words("inspect.elsewhere")))
    return Card(title=words("inspect.word", word=word), blocks=(*blocks, block(*gaps)))


async def _prompt_of(store: Store, table: Table, turn: Turn) -> Call | None:
    """The host's own telling had no call, so the first telling's stands in."""
    turn_id = turn.original_id if turn.source == "edit" else turn.id
    return telling(await store.logs.calls_for(table.campaign.id, turn_id))
