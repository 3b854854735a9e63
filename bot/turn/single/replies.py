"""The small talk that best fits what players typed, since a prompt has no room for all that people could say."""

from collections.abc import Iterator

from bot.asking.prompt import Section, in_turn, within
from bot.asking.prompts import phrase
from bot.game import people
from bot.game.names import is_named_in
from bot.game.world import Companion, Person
from bot.turn.brief import Brief
from bot.turn.single.journeys import typed
from bot.turn.single.relevance import fits

MOST = 2  # of one speaker


def best_replies(speaker: Person | Companion, text: str) -> Iterator[str]:
    """By their sample questions."""
    plain = [topic for topic in speaker.topics if not topic.refereed]
    scored = zip(fits((" ".join(topic.asks) for topic in plain), text), plain, strict=True)
    return (topic.says for fit, topic in sorted(scored, key=lambda each: -each[0])[:MOST] if fit)


def line_of(speaker: Person | Companion, reply: str) -> str:
    return f"{phrase('adventure.topics', name=speaker.name)} {reply}"


def replies_to(brief: Brief, told: str, tokens: int) -> Section:
    """Of those at hand whom an action names, less what the prompt has `told` already."""
    asked = (
        [line_of(speaker, reply) for reply in best_replies(speaker, text) if reply not in told]
        for part in (brief.parts if tokens else ())
        for text in typed(part)
        for speaker in _speakers(part)
        if is_named_in(text, speaker.name)
    )
    return Section("adventure", "\n".join(within(dict.fromkeys(in_turn(asked)), tokens)), optional=True)


def _speakers(brief: Brief) -> list[Person | Companion]:
    world, state = brief.world, brief.state
    there = [people.written(world, npc) for npc in people.nearby(state)]
    return [each for each in (*there, state.ally and people.companion(world, state)) if each]
