"""The small talk that best fits what players typed, since a prompt has no room for all that people could say."""

from collections.abc import Iterator

from bot.asking.prompt import Section, in_turn, within
from bot.asking.prompts import phrase
from bot.game import people
from bot.game.names import is_named_in, words_of
from bot.game.world import Companion, Person, Topic
from bot.turn.brief import Brief
from bot.turn.single.journeys import typed

MOST = 2  # of one speaker


def best_replies(speaker: Person | Companion, text: str) -> Iterator[str]:
    """By the words that their sample questions share with the text. One that many of them have counts for less."""
    said = set(words_of(text))
    shared = [(said.intersection(words_of(" ".join(each.asks))), each) for each in speaker.topics if not each.refereed]

    def fit(scored: tuple[set[str], Topic]) -> float:
        return sum(1 / sum(word in words for words, _ in shared) for word in scored[0])

    for words, topic in sorted(shared, key=fit, reverse=True)[:MOST]:
        if words:
            yield topic.says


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
