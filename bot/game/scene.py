"""What the players saw of one story or combat turn."""

from bot.game.changes import Act, Intent
from bot.game.events import Check
from bot.game.frozen import Frozen
from bot.game.party.groups import Group


class Choice(Frozen):
    """A button. One that code made knows its intent, so pressing it needs no question to the model."""

    text: str
    intent: Intent | None = None
    at: str = ""  # the id of the place whose heroes it is for, if they stand apart


class Speech(Frozen):
    """Words in someone's mouth or, with no speaker, a passage of the world's own text."""

    speaker: str = ""  # a name, or a hero's id
    text: str
    title: str = ""  # what a passage is about, where the story does not lead up to it
    post: str = ""  # the key of the message that showed a hero's words as they were said
    at: str = ""  # the id of the place where a passage belongs, if the heroes stand apart


class Scene(Frozen):
    acts: tuple[Act, ...] = ()
    said: tuple[Speech, ...] = ()  # by heroes, before the turn
    checks: tuple[Check, ...] = ()
    narration: str = ""
    passages: tuple[Speech, ...] = ()  # shown after the narration, as the world wrote them
    companion_line: str = ""
    companion_first: bool = False  # the line was written before the rules, so it precedes the passages and has no place
    rulings: tuple[str, ...] = ()  # what was refused, in words
    choices: tuple[Choice, ...] = ()
    image_prompt: str = ""
    previously: tuple[str, ...] = ()  # shown first, after a long pause
    private: dict[str, "Scene"] = {}  # noqa: RUF012  what one player alone saw, by their hero's id
    groups: tuple[Group, ...] = ()  # if the heroes end it in several places
    told_at: tuple[str, ...] = ()  # and then the place of each paragraph, or "" for one that is everyone's

    @property
    def paragraphs(self) -> list[str]:
        return [text.strip() for text in self.narration.split("\n") if text.strip()]
