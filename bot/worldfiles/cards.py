"""A character card as a world: the character is the companion, the scenario the premise, the greeting the opening."""

import re

from bot.game.world import Companion, Lore, World
from bot.text.catalogue import words_for
from bot.worldfiles import books
from bot.worldfiles.fields import MAX_NUMBER, Fields
from bot.worldfiles.intake import MAX_TEXT, Intake
from bot.worldfiles.passages import head

MIND_TOKENS = 100
LINE_TOKENS = 60
MAX_LINES = 6
SPOKEN = re.compile(r"^[ \t]*(?:\{\{char\}\}|<bot>):(.+)", re.IGNORECASE | re.MULTILINE)
# Pictures, HTML and the asterisks round an action, none of which a scene can show.
MARKUP = re.compile(
    r"!\[[^\[\]]*\]\([^()]*\)|<!--[^<>]*-->|</?(?:img|p|div|span|br|hr|b|i|em|center)\b[^<>]*>|\*+", re.IGNORECASE
)
UNUSED = {
    "system prompt": ("system_prompt",),
    "post-history instructions": ("post_history_instructions",),
    "other greetings": ("alternate_greetings", "group_only_greetings"),
    "pictures and sounds": ("assets",),
}


def is_card(fields: Fields) -> bool:
    named = fields.has("name", "char_name")
    return named and fields.has("description", "personality", "scenario", "first_mes", "char_persona", "char_greeting")


def world_of_card(card: Fields, intake: Intake, fallback_name: str) -> World:
    """`card` is the whole of a V1 card, or the `data` of a later one."""
    words = words_for()
    name = intake.name(card.text("name") or card.text("char_name")) or fallback_name
    intake.macros.character = intake.name(card.text("nickname")) or name
    description = intake.text(card.text("description") or card.text("char_persona"), "description")
    personality = intake.text(card.text("personality"), "personality")
    scenario = intake.text(card.text("scenario") or card.text("world_scenario"), "scenario")
    greeting = _shown(intake, card.text("first_mes") or card.text("char_greeting"))
    examples = SPOKEN.findall(card.text("mes_example", "example_dialogue")[:MAX_TEXT])
    lines = [line for example in examples[:MAX_LINES] if (line := _speech(intake, example))]

    mind = head(personality or description, MIND_TOKENS)
    for text in (description, personality):
        if text and text != mind:
            intake.lore.append(Lore(name=name, kind="other", text=text, order=MAX_NUMBER))
    books.tavern(card.section("character_book"), intake)
    for part, names in UNUSED.items():
        if card.filled(*names):
            intake.note("card", part)
    companion = Companion(
        name=name,
        role=words("imported.role"),
        mind=mind,
        voice=words("imported.voice", line=lines[0]) if lines else "",
        lines=tuple(lines),
    )
    premise = scenario or words("imported.card_premise", name=name)
    return World(name=name, premise=premise, opening=greeting, companion=companion, lore=tuple(intake.lore))


def _shown(intake: Intake, text: str) -> str:
    return intake.text(MARKUP.sub("", text), "greeting")


def _speech(intake: Intake, example: str) -> str:
    """What is said in a line of example dialogue, without the actions round it."""
    quoted = re.findall(r'["“]([^"“”]+)["”]', example)
    said = " ".join(quoted) or re.sub(r"\*[^*]*\*", "", example)
    return head(" ".join(_shown(intake, said).split()), LINE_TOKENS)
