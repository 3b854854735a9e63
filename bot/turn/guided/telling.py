"""Having the model tell one beat, and keeping only what it may say."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from bot.asking.model_client import ModelClient, plain
from bot.asking.prompt import Prompt, Section, fixed, start_of, taught
from bot.asking.prompts import phrase
from bot.game import places
from bot.game.names import key, words_of
from bot.game.state import State
from bot.llm.chat import Request
from bot.llm.grammars import any_of, literal
from bot.text.catalogue import is_english
from bot.text.sentences import finished
from bot.turn.brief import Brief
from bot.turn.debris import cleaned, sound
from bot.turn.guided.beats import Beat

TEMPERATURE = 0.45
TYPED_TOKENS, PLACE_TOKENS = 60, 90
SENTENCES = {"short": 1, "normal": 2, "long": 3}
SENTENCE_TOKENS, TRACE_TOKENS = 48, 24


class Told(NamedTuple):
    prose: str
    trace: str  # what is lastingly different, if anything


@cache
def lesson() -> Prompt:
    rules = Prompt().then("system", fixed("rules", phrase("guided.system"), phrase("guided.terse")))
    examples = (example.split("\n=>\n") for example in phrase("guided.examples").split("\n\n"))
    return taught(rules, ((given, written) for given, written in examples))


def setting_of(brief: Brief, state: State) -> Prompt:
    """What every beat at one place begins with, so that a server reads it once."""
    here = state.here
    about = start_of(places.description_of(brief.world, here), PLACE_TOKENS) if here else ""
    heroes = (state.hero(hero) for hero in brief.story.present)
    details = (f"{h.name}: {'; '.join(filter(None, (h.calling, h.looks)))}" for h in heroes)
    return lesson().then(
        "user",
        brief.house_rules(),
        Section("party", "\n".join(sorted(details)), optional=True),
        Section("place", phrase("guided.place", place=state.place or brief.world.name, about=about)),
        Section("marks", " ".join(mark.text for mark in here.marks if mark.reaches("")) if here else "", optional=True),
    )


def _pronouns(state: State, beat: Beat) -> str:
    """They stand beside the outcome, since a small model heeds nothing further back."""
    heroes = (hero for hero in state.heroes if hero.name in f"{beat.who} {beat.outcome}")
    each = [f"{hero.name} is {hero.pronouns or phrase('table.pronouns')}" for hero in heroes]
    return phrase("guided.pronouns", heroes=", ".join(each)) if each else ""


def prompt_for(brief: Brief, state: State, beat: Beat) -> Prompt:
    said = [phrase("table.said", hero=state.name_of(speech.speaker), words=speech.text) for speech in brief.said]
    typed = beat.typed and phrase("guided.typed", who=beat.who, text=start_of(beat.typed, TYPED_TOKENS))
    outcome = phrase("guided.outcome", text=f"{beat.outcome} {phrase('guided.ask_trace') if beat.mark_on else ''}")
    asked = Section("actions", "\n".join(filter(None, (typed, _pronouns(state, beat), outcome))), vital=True)
    return setting_of(brief, state).then("user", *brief.wishes(), Section("actions", "\n".join(said)), asked)


async def tell_beat(
    brief: Brief, state: State, beat: Beat, client: ModelClient, seen: Collection[str], on_text: Callable[[str], None]
) -> Told:
    """`seen` holds the keys of sentences that the table has read lately. If nothing can be kept, it is asked again."""
    prompt, label = prompt_for(brief, state, beat), phrase("guided.trace")
    most = 1 if beat.brief else SENTENCES[brief.options.length] + beat.speech
    grammar = _grammar(beat, most) if is_english(brief.language) else ""
    request = Request((), SENTENCE_TOKENS * most + TRACE_TOKENS, TEMPERATURE, may_run_out=True, grammar=grammar)
    names = " ".join(each.name for each in (*state.holders, *state.quests))
    known = set(words_of(f"{prompt.messages[-1].content} {names}")) if grammar else None
    stand_in = re.compile(rf"\b{phrase('guided.stand_in')}\b", re.IGNORECASE)  # as the examples call the hero
    for _ in range(2):
        reply = await client.ask(prompt, request, plain, lambda text: on_text(text.partition(f"\n{label[0]}")[0]))
        prose, _, trace = stand_in.sub(lambda _: beat.who, cleaned(reply)).partition(label)
        if prose := sound(finished(prose.strip()), known, seen, beat.typed * beat.speech):
            trace = "" if key(trace) == key(phrase("guided.no_trace")) else sound(trace.strip(), known, ())
            return Told(prose, trace if beat.mark_on else "")
    return Told("", "")


def _grammar(beat: Beat, most: int) -> str:
    """It begins with the right person, and nobody speaks who should not. The words themselves must stay free: held to
    a pattern that it does not want, a small model runs them together."""
    opener = beat.opener or beat.who
    names = any_of(dict.fromkeys((opener, opener.split()[0] if beat.opener else opener)))
    body = 'rest " \\"" [^"\\n*0-9]+ "\\""' if beat.speech else f'rest (" " rest){{0,{most - 1}}}'
    body = '" " [^.,;!?:"“”()*0-9\\n]+ "."' if beat.opener and beat.brief else body  # a lead-in is one clause
    trace = f"{literal(chr(10) + phrase('guided.trace') + ' ')} ({literal(phrase('guided.no_trace'))} | rest)"
    return f'root ::= ({names}) {body} {trace if beat.mark_on else ""}\nrest ::= [^.!?:"“”()*0-9\\n]+ "."'
