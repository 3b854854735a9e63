"""The model reads each typed action, the referee rules, and the model tells what was ruled."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.asking.model_client import ModelClient, plain
from bot.asking.prompt import Prompt, Section, fixed
from bot.asking.prompts import phrase
from bot.game import places
from bot.game.events import Outcome
from bot.game.scene import Choice, Scene
from bot.llm.chat import ModelError, Request
from bot.store.records import NarratorName
from bot.store.table import Judged
from bot.text.catalogue import is_english
from bot.text.sentences import finished
from bot.turn import choices
from bot.turn.brief import Brief, Preview, Telling
from bot.turn.check.claims import claims_in
from bot.turn.debris import cleaned
from bot.turn.guided.passages import companion_line, passages_of
from bot.turn.guided.planning import Deed, plan
from bot.turn.guided.reading import intent_of
from bot.turn.guided.telling import Line, lines_of

TEMPERATURE = 0.5
BASE_TOKENS, TOKENS_A_LINE = 16, 44
LENGTHS = {"short": 0.8, "normal": 1.0, "long": 1.5}
SUGGESTION_TOKENS = 48
SUGGESTION_WORDS = range(2, 10)
CHECK_SECONDS = 60


@dataclass(frozen=True)
class GuidedNarrator:
    """Its prose follows the state, so it is checked only for banned topics."""

    check_prose: bool = True
    mode: NarratorName = "guided"

    async def tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        if brief.story.phase == "opening":
            return unaided(brief)
        acts = [act.but(intent=act.intent or await intent_of(brief, act, client)) for act in brief.story.acts]
        brief = replace(brief, story=brief.story.but(acts=tuple(acts)))
        deeds = plan(brief)
        story = brief.story.but(ops=tuple(op for deed in deeds for op in deed.ops))
        outcome = brief.outcome(story)
        ruled, lines = _ruled_scene(brief, outcome, deeds), lines_of(brief, deeds, outcome)
        preview(lambda: ruled)
        prompt, prose, told_by = _prompt(brief, outcome, lines), "", len(client.answered)
        if lines:
            reply = await client.ask(
                prompt, _request(brief, lines), plain, lambda text: preview(lambda: ruled.but(narration=text))
            )
            prose = finished(cleaned(reply))
        claims = (
            await claims_in(prose, brief, client, CHECK_SECONDS)
            if self.check_prose and prose and brief.server.banned_topics
            else None
        )
        findings = tuple(("banned", claim.quote, "withheld") for claim in claims or () if claim.kind == "banned")
        scene = ruled.but(narration=_framed(brief, "" if findings else prose))
        offered = choices.from_world(brief.words, brief.world, outcome.state, story.present)
        if scene.choices and prose and not findings and len(offered) < choices.FEWEST:
            offered += await _suggestions(client, prompt.then("assistant", Section("draft", prose)))
            scene = scene.but(choices=choices.offer(brief.words, brief.world, outcome.state, choices.distinct(offered)))
        judged = tuple(Judged(call, True, outcome.verdicts * (n == told_by)) for n, call in enumerate(client.answered))
        return Telling(story, outcome, scene, "guided", findings, judged)


def unaided(brief: Brief) -> Telling:
    """An opening or an aftermath in the world's and the catalogue's own words, with no model at all."""
    world, fight, outcome = brief.world, brief.state.fight, brief.outcome(brief.story)
    names = brief.words.listed(map(brief.state.name_of, brief.story.present))
    narration = brief.words(f"aftermath.{fight.result}", names=names) if fight else world.opening or world.premise
    return Telling(brief.story, outcome, _ruled_scene(brief, outcome, []).but(narration=narration), "guided")


def _framed(brief: Brief, prose: str) -> str:
    return f"{brief.world.arc.ending}\n\n{prose}".strip() if brief.story.phase == "epilogue" else prose


def _ruled_scene(brief: Brief, outcome: Outcome, deeds: list[Deed]) -> Scene:
    """All of the scene but its narration."""
    words, world, state = brief.words, brief.world, outcome.state
    rulings = [*(words.refusal(deed.ruling) for deed in deeds if deed.ruling), *brief.rulings(outcome)]
    return Scene(
        acts=brief.story.acts,
        said=brief.said,
        checks=outcome.checks,
        passages=passages_of(brief, outcome),
        companion_line=companion_line(brief, outcome),
        rulings=tuple(dict.fromkeys(rulings)),
        choices=choices.offer(words, world, state, choices.from_world(words, world, state, brief.story.present)),
    )


def _request(brief: Brief, lines: list[Line]) -> Request:
    """Where the server can, each sentence is held to begin with its hero."""
    limit = round((BASE_TOKENS + TOKENS_A_LINE * len(lines)) * LENGTHS[brief.options.length])
    frames = tuple((line.who,) for line in lines) if is_english(brief.language) else ()
    return Request((), limit, TEMPERATURE, may_run_out=True, frames=frames)


def _prompt(brief: Brief, outcome: Outcome, lines: list[Line]) -> Prompt:
    """It begins with what changes least. Told what a place is like, a small model stays there when the party leaves."""
    state, here = brief.state, brief.state.here
    staying = here and outcome.state.at == state.at and brief.story.phase != "epilogue"
    about = places.description_of(brief.world, here) if here and staying else ""
    heroes = map(state.hero, brief.story.acting or brief.story.present)
    details = {hero.name: "; ".join(filter(None, (hero.pronouns, hero.looks, hero.past))) for hero in heroes}
    said = [phrase("table.said", hero=state.name_of(speech.speaker), words=speech.text) for speech in brief.said]
    return (
        Prompt()
        .then("system", fixed("rules", phrase("guided.system")))
        .then(
            "user",
            brief.house_rules(),
            Section("place", phrase("guided.place", place=state.place or brief.world.name, about=about)),
            Section(
                "party", "\n".join(f"{name}: {detail}" for name, detail in details.items() if detail), optional=True
            ),
            *brief.wishes(),
            Section("actions", "\n".join(said)),
            Section("actions", "\n".join(f"{n}. {line.text}" for n, line in enumerate(lines, 1)), vital=True),
        )
    )


async def _suggestions(client: ModelClient, prompt: Prompt) -> list[Choice]:
    """Ideas for a place where the world offers too few. Each is read as if it had been typed."""
    with suppress(ModelError):
        asked = prompt.then("user", Section("request", phrase("guided.suggest")))
        reply = await client.ask(asked, Request((), SUGGESTION_TOKENS, may_run_out=True), plain, source="choices")
        whole = [line.rstrip(". ") for line in reply.splitlines(keepends=True) if line[-1] in "\n."]
        ideas = [idea for idea in choices.suggested(whole) if len(idea.text.split()) in SUGGESTION_WORDS]
        return [idea for idea in ideas if not idea.text.endswith(":")]
    return []
