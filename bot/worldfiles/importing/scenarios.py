"""A NovelAI scenario or story as a world: its text is the opening, and its Memory is always-on lore."""

import re

from bot.game.world import Lore, World
from bot.text.catalogue import words_for
from bot.text.sentences import finished
from bot.worldfiles.importing.books import read_book
from bot.worldfiles.importing.fields import MAX_NUMBER, Fields
from bot.worldfiles.importing.intake import MAX_TEXT, Intake
from bot.worldfiles.macros import DOLLAR, HERO

QUESTIONS = re.compile(r"\A\s*%\{([^{}]*)\}")  # a prompt may open by listing its questions, one a line


def world_of_scenario(scenario: Fields, intake: Intake, fallback_name: str) -> World:
    for question in scenario.sections("placeholders"):
        intake.macros.learn(f"{question.text('key')}[{question.text('default_value')}]")
    prompt = scenario.text("prompt")
    if listed := QUESTIONS.match(prompt):
        for line in listed[1].splitlines():
            intake.macros.learn(line)
    return _world(scenario, scenario, QUESTIONS.sub("", prompt), intake, fallback_name)


def world_of_story(story: Fields, intake: Intake, fallback_name: str) -> World:
    about, content = story.section("metadata"), story.section("content")
    text = "".join(fragment.text("data") for fragment in content.section("story").sections("fragments"))
    if not text.strip() and content.filled("document"):  # the newer editor's own binary format
        text = finished(about.text("text_preview"))
        intake.note("story")
    return _world(about, content, text, intake, fallback_name)


def _world(about: Fields, content: Fields, text: str, intake: Intake, fallback_name: str) -> World:
    memory, style, *_ = *(part.text("text") for part in content.sections("context")), "", ""
    for question in (found for part in (text, memory, style) for found in DOLLAR.findall(part[: 2 * MAX_TEXT])):
        intake.macros.learn(question)
    name = intake.name(about.text("title")) or fallback_name
    if memory := intake.text(memory, "Memory"):
        intake.lore.append(Lore(kind="other", text=memory, order=MAX_NUMBER))
    read_book(content.section("lorebook"), intake)
    if content.filled("ephemeral_context"):
        intake.note("ephemeral")
    blurb = intake.shown(about.text("description"), "description", HERO)
    return World(
        name=name,
        premise=blurb or words_for()("imported.book_premise", name=name),
        tone=intake.text(style, "Author's Note"),
        opening=intake.shown(text, "prompt"),
        lore=tuple(intake.lore),
    )
