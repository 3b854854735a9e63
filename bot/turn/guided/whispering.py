"""Whispers under `guided`. Each is told by itself, so the calls that tell the open scene never hear of one."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.asking.model_client import ModelClient
from bot.game.changes import Act, Intent, Whisper
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.scene import Scene
from bot.game.view import kept_from
from bot.turn.brief import Brief, Preview, Telling
from bot.turn.listening.questions import all_answers
from bot.turn.translation import translated

Tell = Callable[[Brief, ModelClient, Preview], Awaitable[Telling]]


async def with_whispers(tell: Tell, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
    """The whispers, one after another, and then the open actions."""
    done: list[Whisper] = []
    private: dict[str, Scene] = {}
    findings: list[tuple[str, str, str]] = []
    for hero, act in ((whisper.hero, whisper.act) for whisper in brief.story.whispers if whisper.act):
        own = replace(brief, story=brief.story.but(acts=(act,), whispers=tuple(done)), said=(), unseen=True)
        told = await tell(own, client, lambda scene: None)
        passages = tuple(
            each.but(text=each.text.replace(HERO_MARK, own.names((hero,)))) for each in told.scene.passages
        )
        scene = await translated(
            own, replace(told, scene=told.scene.but(passages=passages, choices=(), groups=(), told_at=())), client
        )
        spoken = (f"{each.speaker}: {each.text}" if each.speaker else each.text for each in scene.passages)
        text = " ".join(filter(None, (scene.narration, *spoken)))
        done.append(Whisper(hero=hero, act=told.story.acts[0], ops=told.story.ops, text=text))
        private[hero] = scene
        findings += told.findings
    told = await tell(replace(brief, story=brief.story.but(whispers=tuple(done))), client, preview)
    quiet = brief.words("whisper.quiet") if done and not brief.story.acts else ""
    scene = told.scene.but(narration=told.scene.narration or quiet, private=private)
    return replace(told, scene=scene, findings=(*findings, *told.findings))


def in_the_open(brief: Brief, act: Act) -> Act:
    """An action was read from what its hero knows, but an answer in the channel may hold only what everyone does."""
    hero = act.heroes[0]
    if brief.unseen or not act.intent or not any(step.answer and not step.quoted for step in act.steps):
        return act
    if (known := kept_from(brief.state)) == kept_from(brief.state, hero):
        return act
    fit = {answer.text for answer in all_answers(brief, known.seen_by(hero), hero, act.text)}

    def cleared(step: Intent) -> Intent:
        return step if step.quoted or step.answer in fit else step.but(answer="")

    return act.but(intent=cleared(act.intent), then=tuple(map(cleared, act.then)))
