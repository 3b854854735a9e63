"""What a typed line means: the model's reading, weighed by how sure it was, with any question answered."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile

from bot.asking.model_client import ModelClient
from bot.asking.picking import or_unsure
from bot.asking.prompt import Prompt
from bot.game.changes import Intent, Reading
from bot.game.fight import Move
from bot.game.names import is_named_in, key
from bot.game.plot.hero_mark import HERO_MARK
from bot.llm.chat import ModelError, Request, Token
from bot.turn.brief import Brief
from bot.turn.listening import steps
from bot.turn.listening.abilities import may_use_one, with_rolls
from bot.turn.listening.doubts import SPENDING, costs, doubt_in, sure_steps
from bot.turn.listening.obstacles import aimed
from bot.turn.listening.questions import answered
from bot.turn.listening.reading import prompt_for
from bot.turn.listening.second_opinion import bought_or_stolen, with_likeliest_thing
from bot.turn.listening.surroundings import Surroundings, arrived, surroundings_of
from bot.turn.listening.verbs import verb_odds

READING_TOKENS = 64
MAX_DOUBTS = 3
HARMLESS = Intent(do="deed")

Written = tuple[str, tuple[Token, ...]]  # a reading as the model wrote it, and its odds


@dataclass(frozen=True)
class Heard:
    """With `doubts`, the player is asked which they meant, and the reading or move is one that costs nothing."""

    reading: Reading = ()
    move: Move | None = None
    doubts: tuple[Reading | Move, ...] = ()

    @property
    def question(self) -> Intent | None:
        """One that is put to the game, and so takes no turn."""
        meant = [step for step in self.reading if step.do != "chat"]
        return meant[-1] if {step.do for step in meant} == {"question"} else None

    @property
    def is_table_talk(self) -> bool:
        return {step.do for step in self.reading} == {"chat"}


async def hear(brief: Brief, hero: str, text: str, client: ModelClient) -> Heard:
    around = surroundings_of(brief.world, brief.state, hero, brief.story.present)
    if not await may_use_one(text, around.abilities, client):
        around = replace(around, abilities={})
    prompt = or_unsure(client, prompt_for(around, brief.state.place, text, _mentioned(brief, hero, around)))
    far = {place.name: "" for place in brief.world.places if f"-{key(place.name)}-" in f"-{key(text)}-"}
    around = replace(around, places=far | around.places)  # a player may have heard of a place that is not listed
    reply, odds = await _read(prompt, text, around, client)
    readings = [reading for line in reply.splitlines() if (reading := steps.reading_of(line, around))] or [(HARMLESS,)]
    readings = [*map(_one_risk, readings)]
    if len(readings) == 1 and odds and (doubt := doubt_in(text, reply, odds, around)):
        if doubt.rivals:
            readings.append(steps.reading_of(await _completed(prompt, doubt.rivals, client), around) or (HARMLESS,))
        else:
            readings = await with_likeliest_thing(brief, text, readings[0], doubt.step, around, client)
    readings = [with_rolls(brief, hero, each, around) for each in readings]
    readings = [_to_whom_named(text, each, around) for each in await aimed(brief, text, readings, client)]
    readings = await bought_or_stolen(brief, text, readings, client)
    readings = [await _with_answers(brief, hero, text, each, client) for each in readings[: MAX_DOUBTS - 1]]
    if len(readings) == 1 or not any(map(costs, readings)):
        return Heard(readings[0])
    free = next((each for each in readings if not costs(each)), (HARMLESS,))
    return Heard(free, doubts=tuple(dict.fromkeys([*readings, free])))


async def _read(prompt: Prompt, text: str, around: Surroundings, client: ModelClient) -> Written:
    """The reading and its odds. The verb of a single step is that on which both models agree best."""

    async def written(verb: str) -> Written:
        form = steps.grammar(around, verb)
        request = Request((), READING_TOKENS, 0, may_run_out=True, fast=True, grammar=form, odds=True)
        return (await client.ask(prompt, request, str, source="intent")).strip(), client.odds

    reply, odds = sure_steps(*await written(""))
    if odds and steps.SEPARATOR not in reply and (embedder := client.second_opinion):
        with suppress(ModelError):
            own = reply.split(" ")[0]
            risky = own in steps.RISK_VERBS  # "climb over" is like a journey, and is none
            verbs = [verb for verb in steps.verbs_of(around) if verb != "go" or not risky]
            shares = await verb_odds(embedder, text, odds[0], verbs)
            best = next(iter(shares))
            if not reply.startswith(best):
                reply, odds = _with_verb(best, reply, odds, around) or await written(best)
                shares = {best: 1, own: 1} if best in (*SPENDING, "attack") else shares  # they disagree, so it asks
            return reply, (Token(odds[0].text, shares.pop(best), tuple(shares.items())), *odds[1:])
    return reply, odds


def _with_verb(verb: str, reply: str, odds: tuple[Token, ...], around: Surroundings) -> Written | None:
    """A reading with its verb changed, if the model need not be asked for the rest."""
    if verb in steps.every_step(around):
        return verb, (Token(verb, 1),)
    old, _, name = reply.partition(" ")
    if {verb, old} <= {*steps.SPOKEN}:
        return f"{verb} {name}", (Token(verb, 1), *dropwhile(lambda token: not token.text.startswith(" "), odds[1:]))
    return None


def _one_risk(reading: Reading) -> Reading:
    """A hero gets one roll, so of several risks the one that has an obstacle stands."""
    targeted = [step for step in reading if step.do in steps.RISKS and step.target][:1]
    return tuple(s for s in reading if s in targeted or s.do not in ("try", "bypass", "steal")) if targeted else reading


def _to_whom_named(text: str, reading: Reading, around: Surroundings) -> Reading:
    """The model is apt to hand a gift to whoever spoke last, even when the line names somebody else."""
    called = [name for name in around.listeners if is_named_in(text, name)]
    alone = len(called) == 1 and len(reading) == 1 and reading[0].do == "give"
    return (reading[0].but(to=called[0]),) if alone else reading


def _mentioned(brief: Brief, hero: str, around: Surroundings) -> list[str]:
    acts = [act for past in brief.history[-1:] for act in past.scene.acts if hero in act.heroes]
    targeted = {name for act in acts for step in act.steps for name in (step.target, step.to)}
    names = around.listeners | around.wares | around.lying | around.bag
    return [name for name in names if name in targeted or any(is_named_in(act.text, name) for act in acts)][:MAX_DOUBTS]


async def _completed(prompt: Prompt, options: tuple[str, ...], client: ModelClient) -> str:
    if len(options) > 1:
        with suppress(ModelError):
            request = Request((), READING_TOKENS, 0, options=options, may_run_out=True, fast=True)
            return await client.ask(prompt, request, str, source="intent", retry=False)
    return options[0]


async def _with_answers(brief: Brief, hero: str, text: str, reading: Reading, client: ModelClient) -> Reading:
    """One line holds one question, so the last step that speaks gets the answer, where the hero will be by then."""
    state, asking = brief.state, [step for step in reading if step.do in ("ask", "question", "talk")][-1:]
    told: list[Intent] = []
    for step in reading:
        state = (step.do == "go" and arrived(brief.world, state, step.target)) or state
        told.append(await answered(brief, state, hero, text, step, client) if step in asking else step)
    return tuple(step.but(answer=step.answer.replace(HERO_MARK, state.name_of(hero))) for step in told)
