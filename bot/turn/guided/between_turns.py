"""What the narrator does while a round is open: answering a question, and getting ready."""

from collections.abc import Callable
from functools import partial

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt, Section, telling_lesson
from bot.asking.prompts import phrase
from bot.game.changes import Intent
from bot.game.view import view_of
from bot.turn.brief import Brief
from bot.turn.check.claims import is_fit_to_show
from bot.turn.guided import telling
from bot.turn.guided.beats import Beat
from bot.turn.guided.narrator import CHECK_SECONDS
from bot.turn.listening import matching, reading
from bot.turn.listening.surroundings import surroundings_of

LESSONS: dict[str, Callable[[], Prompt]] = {  # the same for all tables
    "matching": matching.lesson,
    "telling": partial(telling_lesson, "guided"),
    "reading": reading.lesson,
}
FIGHT_LESSONS: dict[str, Callable[[], Prompt]] = {
    "moves": partial(reading.lesson, "fight"),
    "props": partial(reading.lesson, "props"),
    "rounds": partial(telling_lesson, "fight"),
}


async def free_answer(brief: Brief, hero: str, text: str, question: Intent | None, client: ModelClient) -> str:
    """In the world's own words if it has any, and else from what the hero can see. A fight has code's own answer."""
    if question is None or question.answer:
        return question.answer if question else ""
    if brief.state.fighting and brief.state.fight:
        standing = (brief.words("answer.foe", **dict(foe)) for foe in brief.state.fight.foes if foe.hp)
        return "\n".join([*standing, brief.words("answer.tactics")])
    name = brief.state.name_of(hero)
    beat = Beat(name, text, phrase("guided.line.question", who=name))
    told = await telling.tell_beat(brief, view_of(brief.state, viewer=hero).state, beat, client, (), lambda text: None)
    fit = told.prose and await is_fit_to_show(told.prose, brief, client, CHECK_SECONDS)
    return told.prose if fit else brief.words("answer.unknown", name=name)


def prompt_starts(brief: Brief) -> dict[str, Prompt]:
    """How the next round's prompts will begin, by name."""
    state, present = brief.state, brief.story.present
    if state.fighting:
        return {name: lesson().then("user", Section("request", "…")) for name, lesson in FIGHT_LESSONS.items()}
    around = surroundings_of(brief.world, state, present[0], present)
    lessons = {name: lesson().then("user", Section("request", "…")) for name, lesson in LESSONS.items()}
    return lessons | {"setting": telling.setting_of(brief, state), "scene": reading.setting_of(around, state.place)}
