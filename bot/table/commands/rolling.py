"""/roll: dice in the open, which change nothing in the story."""

from typing import get_args

from bot.game.dice import SKILLS, Dice
from bot.game.names import MAX_NAME, one_line
from bot.game.notation import Bonus, Edge, Rolled, Thrown, roll_notation
from bot.game.refusal import check_length
from bot.game.state import Hero
from bot.table import seats
from bot.table.commands.heroes import hero_of
from bot.table.editor import TableEditor
from bot.table.limits import PlayerLimits
from bot.table.seats import Visitor
from bot.text.card import Card, Line, notice
from bot.text.catalogue import Words, languages, words_for

MAX_PURPOSE = 100
SHOWN_AS = {"*": "×", "/": "÷", "-": "−"}


async def roll(editor: TableEditor, limits: PlayerLimits, visitor: Visitor, text: str = "") -> Card:
    """What follows a # says what the roll is for. The dice are not those of the story, and tell nothing of them."""
    notation, _, purpose = text.replace("＃", "#").partition("#")
    check_length(purpose, MAX_PURPOSE)
    async with editor.edit(visitor.channel_id) as table:
        seats.require_welcome(table, visitor)
        words, hero = table.words, hero_of(table, visitor)
        dice = Dice(table.campaign.seed, "open", visitor.request_id)
        rolled = roll_notation(
            notation.strip() or "d20", dice, _bonuses(words, None if table.classic else hero), _edges()
        )
        limits.chatter(visitor.user_id, table.server)
        name = hero.name if hero else one_line(visitor.name, MAX_NAME)
        about = words("roll.purpose", text=line) if (line := one_line(purpose, MAX_PURPOSE)) else ""
        result = Line(label=words("roll.total", name=name, total=rolled.total), text=about, by=hero.id if hero else "")
        table.posts.announce(notice(result, _working(words, rolled)))
    return notice(words("roll.done", total=rolled.total))


def _bonuses(words: Words, hero: Hero | None) -> dict[str, Bonus | None]:
    """A skill may be named in any of the bot's languages."""
    own = {skill: Bonus(words(f"skill.{skill}"), hero.bonus(skill)) for skill in SKILLS} if hero else {}
    return {words_for(each.code)(f"skill.{skill}").lower(): own.get(skill) for each in languages() for skill in SKILLS}


def _edges() -> dict[str, Edge]:
    return {
        name.strip().lower(): edge
        for language in languages()
        for edge in get_args(Edge)
        for name in words_for(language.code)(f"roll.{edge}_words").split(",")
    }


def _working(words: Words, rolled: Rolled) -> str:
    def shown(part: Thrown | Bonus | str) -> str:
        if isinstance(part, str):
            return SHOWN_AS.get(part, part)
        if isinstance(part, Bonus):
            return f"{part.name} [{part.amount}]"
        kept, dropped = (", ".join(map(str, faces)) for faces in (part.kept or (0,), part.dropped))
        return words("roll.dropping" if dropped else "roll.group", group=part.written, kept=kept, dropped=dropped)

    working = " ".join(map(shown, rolled.working)).replace("( ", "(").replace(" )", ")")
    return words(f"roll.with_{rolled.edge}", working=working) if rolled.edge else working
