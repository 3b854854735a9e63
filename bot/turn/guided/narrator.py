"""The model reads each typed action, the referee rules, and the model tells what was ruled."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.asking.model_client import ModelClient, plain
from bot.asking.prompt import Prompt, Section
from bot.asking.prompts import phrase
from bot.game.changes import Act
from bot.game.events import Outcome
from bot.game.names import key
from bot.game.ops import Mark
from bot.game.scene import Choice, Scene
from bot.game.view import kept_from
from bot.game.whispers import verdicts_of
from bot.llm.chat import ModelError, Request
from bot.store.records import NarratorName
from bot.store.table import Judged
from bot.text.sentences import sentences
from bot.turn import choices
from bot.turn.apart import grouped
from bot.turn.brief import Brief, Preview, Telling
from bot.turn.check.claims import claims_in
from bot.turn.guided.beats import Beat, beats_of
from bot.turn.guided.parts import Part, parts_of
from bot.turn.guided.passages import companion_line, passages_of
from bot.turn.guided.planning import PlannedStep, plan
from bot.turn.guided.telling import setting_of, tell_beat
from bot.turn.guided.whispering import in_the_open, with_whispers
from bot.turn.listening.hearing import hear

SUGGESTION_TOKENS = 48
SUGGESTION_WORDS = range(2, 10)
CHECK_SECONDS = 60
FRESH_SCENES = 6  # a sentence from one of the last few is not told again


@dataclass(frozen=True)
class GuidedNarrator:
    """Its prose follows the state, so it is checked only for banned topics."""

    check_prose: bool = True
    mode: NarratorName = "guided"

    async def tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        if brief.story.phase == "opening":
            return unaided(brief)
        return await with_whispers(self._tell, brief, client, preview)

    async def _tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        acts = [in_the_open(brief, act if act.intent else await _read(brief, act, client)) for act in brief.story.acts]
        brief = replace(brief, story=brief.story.but(acts=tuple(acts), exact=True))
        deeds = plan(brief)
        story = brief.story.but(ops=tuple(op for deed in deeds for op in deed.ops))
        outcome = brief.outcome(story)
        parts = parts_of(brief, deeds, outcome)
        ruled, told_by = _ruled_scene(brief, outcome, deeds, parts), len(client.answered)
        preview(lambda: ruled)
        told, marks = await _told_apart(parts, client, lambda now: preview(lambda: ruled.but(narration=now)))
        prose = "\n\n".join(text for _, text in told)
        findings = await self._banned(brief, " ".join([prose, *(mark.note for mark in marks)]).strip(), client)
        if marks and not findings:
            outcome = brief.outcome(story := story.but(ops=(*story.ops, *marks)))
        scene = ruled.but(narration=brief.framed("" if findings else prose))
        if scene.groups:
            scene = scene.but(told_at=tuple(place for place, _ in told))
        offered = choices.from_world(brief.words, brief.world, outcome.state, story.present)
        if scene.choices and prose and not (findings or brief.unseen or scene.groups) and len(offered) < choices.FEWEST:
            so_far = setting_of(brief, outcome.state).then("user", Section("draft", prose))
            offered += await _suggestions(client, so_far)
            scene = scene.but(choices=choices.offer(brief.words, brief.world, outcome.state, choices.distinct(offered)))
        judged = tuple(
            Judged(call, True, verdicts_of(outcome) * (n == told_by)) for n, call in enumerate(client.answered)
        )
        return Telling(story, outcome, scene, "guided", findings, judged)

    async def _banned(self, brief: Brief, prose: str, client: ModelClient) -> tuple[tuple[str, str, str], ...]:
        wanted = self.check_prose and prose and brief.server.banned_topics
        claims = await claims_in(prose, brief, client, CHECK_SECONDS) if wanted else None
        return tuple(("banned", claim.quote, "withheld") for claim in claims or () if claim.kind == "banned")


async def _read(brief: Brief, act: Act, client: ModelClient) -> Act:
    """For an action that was not read when it was declared. Nobody can be asked now, so a doubt costs nothing."""
    known = replace(brief, state=kept_from(brief.state, act.heroes[0])).seen_by(act.heroes[0])
    first, *then = (await hear(known, act.heroes[0], act.text, client)).reading
    return act.but(intent=first, then=tuple(then))


async def _told_apart(
    parts: list[Part], client: ModelClient, on_text: Callable[[str], None]
) -> tuple[list[tuple[str, str]], list[Mark]]:
    """Each paragraph, with the id of the place where its heroes end."""
    told: list[tuple[str, str]] = []
    marks: list[Mark] = []

    def show(text: str) -> None:
        on_text("\n\n".join([*(earlier for _, earlier in told), text]))

    for brief, deeds, outcome in parts:
        prose, traces = await _told(brief, outcome, beats_of(brief, deeds, outcome), client, show)
        told += ((outcome.state.at, text) for text in Scene(narration=prose).paragraphs)
        marks += traces
    return told, marks


async def _told(
    brief: Brief, outcome: Outcome, beats: list[Beat], client: ModelClient, on_text: Callable[[str], None]
) -> tuple[str, list[Mark]]:
    """A call for each beat, since a small model muddles whose deed was whose."""
    paragraphs: list[str] = []
    marks: list[Mark] = []
    earlier = [past.scene.narration for past in brief.history[-FRESH_SCENES:]]

    def show(text: str) -> None:
        on_text(" ".join([*paragraphs, text]))

    for beat in beats:
        seen = {key(sentence) for text in (*earlier, *paragraphs) for sentence in sentences(text)}
        state = outcome.state if beat.there else brief.state
        told = await tell_beat(brief, state, beat, client, seen, show)
        paragraphs.extend(filter(None, [told.prose]))
        marks += [Mark(op="mark", on=beat.mark_on, note=told.trace)] if told.trace else []
    return " ".join(paragraphs), marks


def unaided(brief: Brief) -> Telling:
    """An opening or an aftermath in the world's and the catalogue's own words, with no model at all."""
    world, fight, outcome = brief.world, brief.state.fight, brief.outcome(brief.story)
    names = brief.words.listed(map(brief.state.name_of, brief.story.present))
    narration = brief.words(f"aftermath.{fight.result}", names=names) if fight else world.opening or world.premise
    scene = _ruled_scene(brief, outcome, [], parts_of(brief, [], outcome))
    return Telling(brief.story, outcome, scene.but(narration=narration), "guided")


def _ruled_scene(brief: Brief, outcome: Outcome, deeds: list[PlannedStep], parts: list[Part]) -> Scene:
    """All of the scene but its narration."""
    words, world, state = brief.words, brief.world, outcome.state
    rulings = [*(words.refusal(deed.ruling) for deed in deeds if deed.ruling), *brief.rulings(outcome)]
    passages = (each.but(at=p.outcome.state.at) for p in parts for each in passages_of(p.brief, p.outcome, p.deeds))
    scene = Scene(
        acts=brief.story.acts,
        said=brief.said,
        checks=outcome.checks,
        passages=tuple(passages),
        companion_line=next(filter(None, (companion_line(part.brief, part.outcome) for part in parts)), ""),
        rulings=tuple(dict.fromkeys(rulings)),
        choices=choices.offer(words, world, state, choices.from_world(words, world, state, brief.story.present)),
    )
    return grouped(brief, outcome, scene)


async def _suggestions(client: ModelClient, prompt: Prompt) -> list[Choice]:
    """Ideas for a place where the world offers too few. Each is read as if it had been typed."""
    with suppress(ModelError):
        asked = prompt.then("user", Section("request", phrase("guided.suggest")))
        reply = await client.ask(asked, Request((), SUGGESTION_TOKENS, may_run_out=True), plain, source="choices")
        whole = [line.rstrip(". ") for line in reply.splitlines(keepends=True) if line[-1] in "\n."]
        ideas = [idea for idea in choices.suggested(whole) if len(idea.text.split()) in SUGGESTION_WORDS]
        return [idea for idea in ideas if not idea.text.endswith(":")]
    return []
