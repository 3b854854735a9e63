"""A character card as a world: the character is the companion, the scenario the premise, the greeting the opening."""

import re

from bot.game.world import Companion, Lore, World
from bot.text.catalogue import words_for
from bot.worldfiles.importing import books
from bot.worldfiles.importing.fields import MAX_NUMBER, Fields
from bot.worldfiles.importing.intake import MAX_TEXT, Intake
from bot.worldfiles.lore.passages import head
from bot.worldfiles.macros import HERO

MIND_TOKENS = 100
LINE_TOKENS = 60
MAX_LINES = 6
UNUSED = {
    "system prompt": ("system_prompt",),
    "post-history instructions": ("post_history_instructions",),
    "other greetings": ("alternate_greetings", "group_only_greetings"),
    "pictures and sounds": ("assets",),
}
NAME = ("name", "char_name", "bot")
DESCRIPTION = ("description", "char_persona", "context")
SCENARIO = ("scenario", "world_scenario")
GREETING = ("first_mes", "char_greeting", "greeting", "first_message")
EXAMPLES = ("mes_example", "example_dialogue", "sample_chat")


def is_card(fields: Fields) -> bool:
    return fields.has(*NAME) and fields.has(*DESCRIPTION, *SCENARIO, *GREETING, "personality", "persona")


def is_agnai(card: Fields) -> bool:
    return card.has("persona") and (card.text("kind") == "character" or card.has("greeting", "sample_chat"))


def world_of_card(card: Fields, intake: Intake, fallback_name: str) -> World:
    """`card` is the `data` of a V2 or V3 card, or the whole of any other."""
    words = words_for()
    name = intake.name(_first(card, NAME)) or fallback_name
    intake.macros.character = intake.name(card.text("nickname")) or name
    # Agnai's `description` is the author's note to readers.
    about = _persona(card) if is_agnai(card) else _first(card, (*DESCRIPTION, "persona"))
    description = intake.text(about, "description")
    personality = intake.text(card.text("personality"), "personality")
    scenario = intake.shown(_first(card, SCENARIO), "scenario", HERO)
    greeting = intake.shown(_first(card, GREETING), "greeting")
    spoken = rf"(?im)^[ \t]*(?:\{{\{{char\}}\}}|<bot>|{re.escape(name)})[:：](.+)"
    examples = re.findall(spoken, (_first(card, EXAMPLES) or card.text("context"))[:MAX_TEXT])
    lines = [line for example in examples[:MAX_LINES] if (line := _speech(intake, example))]

    mind = head(personality or description, MIND_TOKENS)
    for text in (description, personality):
        if text and text != mind:
            intake.lore.append(Lore(name=name, kind="other", text=text, order=MAX_NUMBER))
    books.read_book(card.section("character_book"), intake)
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


def _first(card: Fields, names: tuple[str, ...]) -> str:
    """Some tools write every spelling of a field, and fill in only one."""
    return next(filter(None, map(card.text, names)), "")


def _persona(card: Fields) -> str:
    """Agnai's traits, a line each."""
    if card.is_text("persona"):
        return card.text("persona")
    traits = card.section("persona").section("attributes")
    told = {
        name: traits.text(name) if traits.is_text(name) else ", ".join(traits.words(name)) for name in traits.names()
    }
    return "\n".join(text if name == "text" else f"{name}: {text}" for name, text in told.items() if text.strip())


def _speech(intake: Intake, example: str) -> str:
    """What is said in a line of example dialogue, without the actions round it."""
    quoted = re.findall(r'["“]([^"“”]+)["”]', example)
    said = " ".join(quoted) or re.sub(r"\*[^*]*\*", "", example)
    return head(" ".join(intake.shown(said, "examples").split()), LINE_TOKENS)
