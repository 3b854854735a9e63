"""A few lines for players who have been away. Nothing here calls a model."""

from bot.asking.prompt import clipped
from bot.game.plot import adventure
from bot.memory.history import Past
from bot.store.table import Table
from bot.text.events import next_step
from bot.text.sentences import sentences
from bot.text.tokens import estimate_tokens

QUESTS_NAMED = 3
LAST_TOKENS = 120
QUOTES = (("“", "”"), ("「", "」"), ("«", "»"))
LONG_PAUSE = 8 * 3600  # so that the next evening counts, and a break for dinner does not


def _parts(past: Past) -> list[str]:
    return [*past.scene.paragraphs, *(passage.text for passage in past.scene.passages)]


def gist(past: Past, tokens: int) -> str:
    """How a scene began, on one line."""
    return clipped(" ".join(_parts(past)), tokens)


def ending(past: Past, tokens: int) -> str:
    """How a scene ended, on one line: as many of its last paragraphs as fit, or else the end of the last."""
    parts = _parts(past)
    endings = (" ".join(parts[start:]) for start in range(len(parts)))
    whole = next((text for text in endings if estimate_tokens(text) <= tokens), "")
    return whole or _reopened(clipped("".join(parts[-1:]), tokens, keep_end=True), "".join(parts[-1:]))


def _reopened(end: str, paragraph: str) -> str:
    """With its opening quotation mark, if the cut fell inside a speech."""
    cut = paragraph[: len(paragraph) - len(end)]
    unclosed = (start for start, stop in QUOTES if cut.count(start) > cut.count(stop))
    return ('"' if cut.count('"') % 2 else next(unclosed, "")) + end


def is_long_pause(seconds: float, round_seconds: float) -> bool:
    """Where rounds take hours anyway, it is more than two of them."""
    return seconds >= max(LONG_PAUSE, 2 * round_seconds)


def previously_lines(table: Table, history: tuple[Past, ...]) -> tuple[str, ...]:
    """What happened last, and what is still open, as the whole channel knows it."""
    words, state = table.words, table.known_to()
    last = next((text for past in history[::-1] if (text := ending(past, LAST_TOKENS))), "")
    lines = [last] if last else []
    for quest in adventure.active(state)[:QUESTS_NAMED]:
        lead = adventure.lead_of(table.world, state, quest)
        goal = lead and next_step(words, lead)
        step = words("journal.next", goal=goal) if goal else "".join(sentences(quest.note or quest.description)[:1])
        lines.append(words("recap.open", name=quest.name, step=step).strip())
    return tuple(lines)
