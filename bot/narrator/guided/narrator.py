"""Questions first, then the rulings, then the prose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.llm.chat import ModelError, Request
from bot.narrator import choices, review
from bot.narrator.brief import Brief, Preview, Telling
from bot.narrator.calls import Caller, plain
from bot.narrator.guided.facts import WAYS, Fact, facts_of
from bot.narrator.guided.intents import intent_of
from bot.narrator.guided.passages import companion_line, has_news_before_leaving, passages_of
from bot.narrator.guided.retelling import Retelling, whole_sentences
from bot.narrator.prompt import Prompt, Section
from bot.narrator.prompts import phrase
from bot.rules import travel
from bot.rules.events import Outcome
from bot.rules.names import words_of
from bot.rules.scene import Choice, Scene
from bot.store.table import Judged
from bot.text.catalogue import is_english

TEMPERATURE = 0.5
EXAMPLES = 3
BASE_TOKENS, TOKENS_A_FACT = 16, 40
LENGTHS = {"short": 0.8, "normal": 1.0, "long": 1.5}
SUGGESTION_TOKENS = 48
SUGGESTION_WORDS = range(2, 10)
SPARE_SENTENCES = 1


class Told(NamedTuple):
    prose: str
    audit: tuple[tuple[str, str, str], ...]
    leaving: str = ""  # told apart, after what the world says of the deeds


@dataclass(frozen=True)
class GuidedNarrator:
    mode: str = "guided"

    async def tell(self, brief: Brief, caller: Caller, preview: Preview) -> Telling:
        if brief.story.phase == "opening":
            return unaided(brief)
        acts = [act.but(intent=act.intent or await intent_of(brief, act, caller)) for act in brief.story.acts]
        brief = replace(brief, story=brief.story.but(acts=tuple(acts), ruled=True))
        outcome = brief.outcome(brief.story)
        ruled = _ruled_scene(brief, outcome)
        preview(lambda: ruled)
        questions = len(caller.answered)
        write = _retold if is_english(brief.language) else _retold_freely
        told = await write(brief, outcome, caller, lambda text: preview(lambda: ruled.but(narration=text())))
        told_by = caller.answered[questions:]
        scene = ruled.but(narration=_framed(brief, told.prose), passages=passages_of(brief, outcome, told.leaving))
        offered = choices.from_world(brief.words, brief.world, outcome.state, brief.story.present)
        if scene.choices and len(offered) < choices.FEWEST:
            prompt = _prose_prompt(brief, outcome, facts_of(brief, outcome))
            offered += await _suggestions(caller, prompt.then("assistant", Section("draft", told.prose)))
            scene = scene.but(choices=choices.offer(brief.words, brief.world, outcome.state, choices.distinct(offered)))
        judged = tuple(Judged(call, True, outcome.verdicts if call in told_by else ()) for call in caller.answered)
        return Telling(brief.story, outcome, scene, told.audit, judged)


async def _retold(brief: Brief, outcome: Outcome, caller: Caller, show: Callable[[Callable[[], str]], None]) -> Told:
    """Asking a small model to repair its prose takes longer than it is worth: the facts stand in for what is cut."""
    wished = (*brief.pins, brief.instruction, brief.options.style, *(hero.looks for hero in brief.state.heroes))
    retelling = Retelling(brief, facts_of(brief, outcome), "\n".join((_place(brief, outcome), *wished)))
    if not retelling.asked:
        return Told(retelling.narration({}), ())
    prompt, request = _prose_prompt(brief, outcome, retelling.asked, retelling.lines), _request(retelling.asked)
    reply = await caller.ask(
        prompt, replace(request, frames=retelling.frames), plain, lambda text: show(lambda: retelling.so_far(text))
    )
    drafts, told = retelling.drafts(reply), retelling.told(reply)
    audit = [
        ("strays", draft, "trimmed" if fact in told else "cut")
        for fact, draft in drafts.items()
        if len(words_of(told.get(fact, ""))) < len(words_of(draft))
    ]
    found = {each.sentence: each.kind for each in review.findings(brief, outcome, retelling.narration(told))}
    audit += [(found[sentence], sentence, "cut") for sentence in told.values() if sentence in found]
    told = {fact: line for fact, line in told.items() if line not in found}
    ways = [fact for fact in retelling.facts if fact.kind in WAYS and has_news_before_leaving(outcome)]
    deeds = [fact for fact in retelling.facts if fact not in ways]
    return Told(retelling.narration(told, deeds), tuple(audit), retelling.narration(told, ways))


async def _retold_freely(
    brief: Brief, outcome: Outcome, caller: Caller, show: Callable[[Callable[[], str]], None]
) -> Told:
    """In a language that code cannot read, the model tells every fact, and code sees only that nobody is left out."""
    facts = facts_of(brief, outcome)
    request = _request(facts, LENGTHS[brief.options.length])
    reply = await caller.ask(_prose_prompt(brief, outcome, facts), request, plain, lambda text: show(lambda: text))
    kept = whole_sentences(reply)[: len(facts) + len(brief.said) + SPARE_SENTENCES]
    found = {each.sentence: each.kind for each in review.findings(brief, outcome, " ".join(kept)) if each.sentence}
    prose = " ".join(sentence for sentence in kept if sentence not in found)
    named = {hero.id for hero in brief.state.heroes if hero.name.split()[0].casefold() in prose.casefold()}
    missing = [fact.plain(brief) for fact in facts if named.isdisjoint(fact.heroes)]
    return Told(" ".join([prose, *missing]).strip(), tuple((kind, line, "cut") for line, kind in found.items()))


def _request(facts: Sequence[Fact], length: float = 1.0) -> Request:
    limit = round((BASE_TOKENS + TOKENS_A_FACT * len(facts)) * length)
    return Request((), limit, TEMPERATURE, stop=("\n",), may_run_out=True)


def unaided(brief: Brief) -> Telling:
    """An opening or an aftermath in the world's and the catalogue's own words, with no model at all."""
    brief = replace(brief, story=brief.story.but(ruled=True))
    world, fight, outcome = brief.world, brief.state.fight, brief.outcome(brief.story)
    names = brief.words.listed(map(brief.state.name_of, brief.story.present))
    narration = brief.words(f"aftermath.{fight.result}", names=names) if fight else world.opening or world.premise
    return Telling(brief.story, outcome, _ruled_scene(brief, outcome).but(narration=narration))


def _framed(brief: Brief, prose: str) -> str:
    return f"{brief.world.arc.ending}\n\n{prose}".strip() if brief.story.phase == "epilogue" else prose


def _ruled_scene(brief: Brief, outcome: Outcome) -> Scene:
    """All of the scene but its narration."""
    world, state = brief.world, outcome.state
    return Scene(
        acts=brief.story.acts,
        said=brief.said,
        checks=outcome.checks,
        passages=passages_of(brief, outcome),
        companion_line=companion_line(brief, outcome),
        rulings=review.rulings(brief, outcome, ()),
        choices=choices.offer(
            brief.words, world, state, choices.from_world(brief.words, world, state, brief.story.present)
        ),
    )


def _place(brief: Brief, outcome: Outcome) -> str:
    """Told what a place is like, a small model stays there, even when the party or the story has moved on."""
    state, place = brief.state, travel.here(brief.world, brief.state)
    staying = outcome.state.place == state.place and brief.story.phase != "epilogue"
    where = f"{state.place}. {place.description}" if staying and place and place.name == state.place else state.place
    return where or brief.world.name


def _prose_prompt(brief: Brief, outcome: Outcome, facts: Sequence[Fact], lines: Sequence[str] = ()) -> Prompt:
    """All but the last message is the same at every table, and that begins with what changes least."""
    state = brief.state
    prompt = Prompt().then("system", Section("rules", phrase("guided.system")))
    for n in range(1, EXAMPLES + 1):
        prompt = prompt.then("user", Section("example", phrase(f"guided.example.{n}.ask"), optional=True))
        prompt = prompt.then("assistant", Section("example", phrase(f"guided.example.{n}.answer"), optional=True))
    heroes = (state.hero(hero) for fact in facts for hero in fact.heroes)
    details = {hero.name: "; ".join(filter(None, (hero.pronouns, hero.looks, hero.past))) for hero in heroes}
    about = [phrase("guided.about", name=name, details=detail) for name, detail in details.items() if detail]
    said = [phrase("table.said", hero=state.name_of(speech.speaker), words=speech.text) for speech in brief.said]
    lines = lines or [fact.plain(brief) for fact in facts]
    return prompt.then(
        "user",
        brief.house_rules(),
        Section("place", phrase("guided.place", place=_place(brief, outcome))),
        Section("party", "\n".join(about), optional=True),
        *brief.wishes(),
        Section("actions", "\n".join(said)),
        Section("actions", "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1)), vital=True),
    )


async def _suggestions(caller: Caller, prompt: Prompt) -> list[Choice]:
    """Ideas for a place where the world offers too few. Each is settled as a plain attempt."""
    with suppress(ModelError):
        asked = prompt.then("user", Section("request", phrase("guided.suggest.ask")))
        reply = await caller.ask(asked, Request((), SUGGESTION_TOKENS, may_run_out=True), plain, source="choices")
        whole = [line.rstrip(". ") for line in reply.splitlines(keepends=True) if line[-1] in "\n."]
        ideas = [idea for idea in choices.suggested(whole) if len(idea.text.split()) in SUGGESTION_WORDS]
        return [idea for idea in ideas if not idea.text.endswith(":")]
    return []
