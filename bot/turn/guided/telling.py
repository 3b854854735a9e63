"""Having the model tell one beat, and keeping only what it may say."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot.asking.model_client import ModelClient, plain
from bot.asking.prompt import Prompt, Section, start_of, telling_lesson
from bot.asking.prompts import phrase
from bot.game import places
from bot.game.names import key, words_of
from bot.game.state import State
from bot.llm.chat import ModelError, Request
from bot.llm.grammars import any_of, clause, literal
from bot.text.catalogue import is_english
from bot.text.debris import cleaned, trustworthy_start
from bot.text.sentences import finished
from bot.turn.brief import Brief
from bot.turn.guided.beats import Beat
from bot.turn.listening.verbs import alters
from bot.turn.outdated import opened_ways

TEMPERATURES = (0.25, 0.8)  # the second is for when nothing of the first telling can be kept
TYPED_TOKENS, PLACE_TOKENS = 60, 90
SENTENCES = {"short": 0, "normal": 1, "long": 2}  # and one more for an eventful beat
SENTENCE_TOKENS, TRACE_TOKENS = 48, 24


class Told(NamedTuple):
    prose: str
    trace: str  # what is lastingly different, if anything


def setting_of(brief: Brief, state: State) -> Prompt:
    """What every beat at one place begins with, so that a server reads it once."""
    here = state.here
    about = start_of(places.description_of(brief.world, here), PLACE_TOKENS) if here else ""
    marks = [mark.text for mark in here.marks if mark.reaches("")] if here else []
    marks += opened_ways(brief.world, state, places.here(brief.world, state))
    heroes = (state.hero(hero) for hero in brief.story.present)
    details = (f"{h.name}: {'; '.join(filter(None, (h.calling, h.looks)))}" for h in heroes)
    return telling_lesson("guided").then(
        "user",
        brief.house_rules(),
        Section("party", "\n".join(sorted(details)), optional=True),
        Section("place", phrase("guided.place", place=state.place or brief.world.name, about=about)),
        Section("marks", " ".join(marks), optional=True),
    )


def _with_pronouns(state: State, text: str) -> str:
    """They stand beside the hero's name, since a small model heeds nothing further back."""
    for hero in state.heroes:
        known = f"{hero.name} ({hero.pronouns or phrase('table.pronouns')})"
        text = known.join(re.split(rf"(?<!\w){re.escape(hero.name)}(?!\w)", text, maxsplit=1))
    return text


def prompt_for(brief: Brief, state: State, beat: Beat, lasting: bool) -> Prompt:
    said = [phrase("table.said", hero=state.name_of(speech.speaker), words=speech.text) for speech in brief.said]
    typed = phrase("guided.typed", who=_with_pronouns(state, beat.who), text=start_of(beat.typed, TYPED_TOKENS))
    trace = phrase("guided.want_trace" if lasting else "guided.ask_trace") if beat.mark_on else ""
    outcome = phrase("guided.outcome", text=f"{beat.outcome} {trace}".strip())
    asked = Section("actions", f"{typed}\n{outcome}" if beat.typed else _with_pronouns(state, outcome), vital=True)
    return setting_of(brief, state).then("user", *brief.wishes(), Section("actions", "\n".join(said)), asked)


async def _is_lasting(beat: Beat, client: ModelClient) -> bool | None:
    """None leaves it to the model. A small one finds no trace in an arrow scratched on a wall, and one in a song."""
    if beat.mark_on and beat.typed and not beat.eventful and (embedder := client.second_opinion):
        with suppress(ModelError):
            return await alters(embedder, beat.typed)
    return None


async def tell_beat(
    brief: Brief, state: State, beat: Beat, client: ModelClient, seen: Collection[str], on_text: Callable[[str], None]
) -> Told:
    """`seen` holds the keys of sentences that the table has read lately. If nothing can be kept, it is asked again."""
    if (known_to_last := await _is_lasting(beat, client)) is False:
        beat = replace(beat, mark_on="")
    lasting = bool(known_to_last)
    prompt, label = prompt_for(brief, state, beat, lasting), phrase("guided.trace")
    most = 1 if beat.lead_in else max(1, SENTENCES[brief.options.length] + beat.eventful)
    grammar = _grammar(beat, most, lasting) if is_english(brief.language) else ""
    room = SENTENCE_TOKENS * (most + beat.speech) + TRACE_TOKENS
    names = " ".join(each.name for each in (*state.holders, *state.quests))
    known = set(words_of(f"{prompt.messages[-1].content} {names}")) if grammar else None
    stand_in = re.compile(rf"\b{phrase('guided.stand_in', name=re.escape(beat.who))}\b", re.IGNORECASE)
    quoted = beat.outcome if beat.opener and beat.lead_in else ""  # which must not be said back
    for temperature in TEMPERATURES:
        request = Request((), room, temperature, may_run_out=True, grammar=grammar)
        reply = await client.ask(prompt, request, plain, lambda text: on_text(text.partition(f"\n{label[0]}")[0]))
        prose, _, trace = stand_in.sub(lambda _: beat.who, cleaned(reply)).partition(label)
        prose = re.sub(r",\Z", ".", prose.strip())  # a lead-in ends with its first clause, or it would run on
        if prose := trustworthy_start(finished(prose), known, seen, beat.typed if beat.speech else quoted):
            trace = "" if key(trace) == key(phrase("guided.no_trace")) else trustworthy_start(trace.strip(), known, ())
            return Told(prose, trace if beat.mark_on else "")
    return Told("", "")


def _grammar(beat: Beat, most: int, lasting: bool) -> str:
    """It begins with the right person, and nobody speaks who should not. The words themselves must stay free: held to
    a pattern that it does not want, a small model runs them together."""
    opener = beat.opener or beat.who
    names = any_of(dict.fromkeys((opener, opener.split()[0] if beat.opener else opener)))
    if beat.lead_in:
        body = f'" " {clause(stops=".,;!?")} [.,]'
    elif beat.speech:
        body = 'clause [.,] " \\"" [^"\\n*0-9]+ "\\""'
    else:
        body = f'rest (" " rest){{0,{most - 1}}}'
    note = "rest" if lasting else f"({literal(phrase('guided.no_trace'))} | rest)"
    trace = f"{literal(chr(10) + phrase('guided.trace') + ' ')} {note}" if beat.mark_on else ""
    return f'root ::= ({names}) {body} {trace}\nrest ::= clause "."\nclause ::= {clause()}'
