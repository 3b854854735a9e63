"""A few lines for players who have been away. Nothing here calls a model."""

from bot.asking.prompt import clipped
from bot.game import adventure
from bot.memory.history import Past
from bot.store.table import Table
from bot.text.sentences import sentences

QUESTS_NAMED = 3
LAST_TOKENS = 80
LONG_PAUSE = 8 * 3600  # so that the next evening counts, and a break for dinner does not


def gist(past: Past, tokens: int) -> str:
    return clipped(" ".join([past.scene.narration, *(passage.text for passage in past.scene.passages)]).strip(), tokens)


def is_long_pause(seconds: float, round_seconds: float) -> bool:
    """Where rounds take hours anyway, it is more than two of them."""
    return seconds >= max(LONG_PAUSE, 2 * round_seconds)


def catching_up(table: Table, history: tuple[Past, ...]) -> tuple[str, ...]:
    """What happened last, and what is still open, as the whole channel knows it."""
    words, state = table.words, table.known_to()
    last = next((text for past in history[::-1] if (text := gist(past, LAST_TOKENS))), "")
    lines = [last] if last else []
    for quest in adventure.active(state)[:QUESTS_NAMED]:
        lead = adventure.lead_of(table.world, state, quest)
        goal = lead and (
            words("journal.instead", name=lead.dead, place=lead.step.target) if lead.dead else lead.step.goal
        )
        step = words("journal.next", goal=goal) if goal else "".join(sentences(quest.note or quest.description)[:1])
        lines.append(words("recap.open", name=quest.name, step=step).strip())
    return tuple(lines)
