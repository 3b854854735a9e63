"""Having the fast model tell a round of a fight that the rules have already settled."""

import re
from collections.abc import Mapping, Sequence

from bot.asking.model_client import ModelClient, plain
from bot.asking.prompt import Prompt, Section, start_of, telling_lesson
from bot.asking.prompts import phrase, phrases_under
from bot.game import places
from bot.game.dice import result_of
from bot.game.events import Event
from bot.game.fight import Move
from bot.game.names import one_line, words_of
from bot.game.state import State
from bot.game.view import view_of
from bot.llm.chat import Request
from bot.llm.grammars import clause
from bot.text.catalogue import is_english
from bot.text.debris import cleaned, trustworthy_start
from bot.text.sentences import finished, sentence_spans
from bot.turn.brief import Brief
from bot.turn.check.claims import is_fit_to_show
from bot.turn.outdated import opened_ways

MAX_NOTES, MAX_TYPED = 6, 2  # given all of a large party's round, a model lists it
MAX_SENTENCES, MAX_LENGTH = 2, 400
REPLY_TOKENS, TYPED_TOKENS, PLACE_TOKENS = 90, 50, 40
TEMPERATURE = 0.3
CHECK_SECONDS = 30
# The embedded model gets fewer notes and one sentence: given more, it has foes flee who did not.
FEW_NOTES = 3
GRAMMAR = f'root ::= {clause(digits=True)} "."'
NUMBERED = re.compile(r" ([1-9])$")  # as foes of one name are


async def tell_round(brief: Brief, moves: Mapping[str, Move], events: Sequence[Event], client: ModelClient) -> str:
    """`brief.state` is the state after the round. Gives "" if nothing is fit to show, or may raise `ModelError`."""
    view = view_of(brief.state, events)
    if not (notes := _notes(view.state, moves, view.events, FEW_NOTES if client.is_embedded else MAX_NOTES)):
        return ""
    prompt, english = _prompt(brief, view.state, notes), is_english(brief.language)
    grammar = GRAMMAR if english else ""
    request = Request((), REPLY_TOKENS, TEMPERATURE, may_run_out=True, fast=True, background=True, grammar=grammar)
    prose = finished(one_line(cleaned(await client.ask(prompt, request, plain, retry=False)), MAX_LENGTH))
    prose = prose[: max((end for _, end in sentence_spans(prose)[:MAX_SENTENCES]), default=0)]
    prose = trustworthy_start(prose, set(words_of(prompt.messages[-1].content)) if english else None, ())
    return prose if prose and await is_fit_to_show(prose, brief, client, CHECK_SECONDS, background=True) else ""


def _prompt(brief: Brief, state: State, notes: str) -> Prompt:
    here = state.here
    about = start_of(places.description_of(brief.world, here), PLACE_TOKENS) if here else ""
    about = " ".join([about, *opened_ways(brief.world, state, places.here(brief.world, state))])
    heroes = map(state.hero, brief.story.present)
    party = (f"{hero.name}: {hero.pronouns or phrase('table.pronouns')}; {hero.calling}" for hero in heroes)
    return telling_lesson("fight").then(
        "user",
        brief.house_rules(),
        Section("party", "\n".join(party), optional=True),
        Section("place", phrase("fight.place", place=state.place or brief.world.name, about=about), optional=True),
        Section("actions", notes, vital=True),
    )


def _notes(state: State, moves: Mapping[str, Move], events: Sequence[Event], most: int) -> str:
    """What matters most, in the order that it happened. A player's own idea comes before all else."""
    kinds = phrases_under("fight.event")
    typed = [n for n, event in enumerate(events) if event.kind == "rolled" and event.who in moves]
    ranks = {n: kinds.index(event.kind) for n, event in enumerate(events) if event.kind in kinds}
    for n in (n for n in [*ranks] if events[n].kind == "foe_fell"):  # or the fall would be put down to another's blow
        if n - 1 in ranks and events[n - 1].whom == events[n].who:
            ranks[n - 1] = ranks[n]
    kept = [*typed[:MAX_TYPED], *sorted(ranks, key=lambda n: ranks[n])][:most]
    return "\n".join(_note(state, moves, events[n], events[n + 1 :]) for n in sorted(kept))


def _note(state: State, moves: Mapping[str, Move], event: Event, later: Sequence[Event]) -> str:
    who = _name(state, event.who)
    if event.kind == "ally_fell" and not _rises(state, event.who, later):
        return phrase("fight.still_down", who=who)
    if event.kind != "rolled":
        return phrase(f"fight.event.{event.kind}", who=who, whom=_name(state, event.whom), what=event.what)
    move, result = moves[event.who], result_of(event.roll + event.amount)
    how = phrase("fight.worked" if result == "success" or (result, move.kind) == ("cost", "stunt") else "fight.failed")
    return phrase("fight.tried", who=who, words=start_of(move.words, TYPED_TOKENS), how=how)


def _rises(state: State, who: str, later: Sequence[Event]) -> bool:
    """One who falls again, or is on their feet as the round ends, has been helped up."""
    return any(event.kind == "ally_fell" and event.who == who for event in later) or any(
        member.id == who and member.hp for member in state.members
    )


def _name(state: State, who: str) -> str:
    name = state.name_of(who)
    numbered = state.fight and any(foe.id == who for foe in state.fight.foes) and NUMBERED.search(name)
    if not numbered:
        return name
    return phrase("fight.one_of", nth=phrase("fight.nths").split()[int(numbered[1]) - 1], name=name[: numbered.start()])
