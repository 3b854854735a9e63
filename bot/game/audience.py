"""Who may know a thing."""

from bot.game.frozen import Frozen

MAX_MARKS = 4  # on one subject

Audience = tuple[str, ...] | None  # heroes' ids
EVERYONE: Audience = None
GAME_MASTER: Audience = ()


class Known(Frozen):
    """Something that not everyone need know. The game master knows it all."""

    audience: Audience = EVERYONE

    def reaches(self, viewer: str) -> bool:
        """`viewer` is a hero's id, or "" for the whole channel."""
        return self.audience is None or viewer in self.audience


class Fact(Known):
    text: str
    until_seen: bool = False  # a mark that is no secret, and is unknown only until a hero comes by
    clues: tuple[str, ...] = ()  # the ids of those that a hero's secret holds
    gold: int = 0  # what they gained unseen along with it, or spent


def texts(facts: tuple[Fact, ...]) -> list[str]:
    return [fact.text for fact in facts]
