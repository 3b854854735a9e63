"""Asking the fast model what a passage says happened."""

import asyncio
import logging
from contextlib import suppress
from typing import Literal, get_args

from pydantic import ValidationError

from bot.asking import shapes
from bot.asking.model_client import ModelClient, UnreadableError
from bot.asking.picking import ANSWER_TOKENS
from bot.asking.prompt import Prompt, Section, fixed, start_of
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.names import is_named_in, words_of
from bot.game.ops import Amount, Loose, MaybeName, Note, without_nulls
from bot.llm.chat import ModelError, Request
from bot.turn.brief import Brief

Kind = Literal["gains", "loses", "hurt", "healed", "travels", "dies", "acts", "decides", "banned"]

MAX_CLAIMS = 24
REPLY_TOKENS = 700
ACTION_TOKENS = 60
THINGS_LISTED = 10  # of each hero
SHAPE = shapes.record(
    claims=shapes.listed(
        shapes.record(
            quote=shapes.TEXT,
            kind=shapes.one_of(*get_args(Kind)),
            who=shapes.TEXT,
            what=shapes.TEXT,
            amount=shapes.WHOLE,
        )
    )
)

log = logging.getLogger(__name__)


class Claim(Loose):
    """`what` is a thing, "gold", a place or a topic or, for a wound, its cause."""

    kind: Kind
    quote: Note
    who: MaybeName = ""
    what: MaybeName = ""
    amount: Amount = 0

    def stands_in(self, passage: str) -> bool:
        """Whether its quote is there, but for case and punctuation."""
        quote = "".join(words_of(self.quote))
        return bool(quote) and quote in "".join(words_of(passage))


async def claims_in(
    passage: str, brief: Brief, client: ModelClient, seconds: float, background: bool = False
) -> list[Claim] | None:
    """None if the call is slow, fails or cannot be read."""
    ask = _banned_only if client.is_embedded else _listed
    try:
        async with asyncio.timeout(seconds):
            return await ask(passage, brief, client, background)
    except (ModelError, TimeoutError) as error:
        log.warning("The passage stands unchecked (%s)", str(error) or "the check was too slow")
        return None


async def _listed(passage: str, brief: Brief, client: ModelClient, background: bool) -> list[Claim]:
    request = Request((), REPLY_TOKENS, temperature=0, schema=SHAPE, fast=True, background=background, whole=True)
    claims = await client.ask(prompt_for(passage, brief), request, read_claims, source="check", retry=False)
    return [claim for claim in claims if claim.stands_in(passage)]


async def _banned_only(passage: str, brief: Brief, client: ModelClient, background: bool) -> list[Claim]:
    """A small model's list has more false claims than true ones, but it can answer yes or no."""
    if not (topics := brief.server.banned_topics):
        return []
    question = Prompt().then("system", fixed("rules", phrase("check.topics.system")))
    question = question.then(
        "user",
        Section("draft", phrase("check.topics.passage", passage=passage), vital=True),
        fixed("house rules", phrase("check.topics.ask", topics=topics)),
    )
    request = Request((), ANSWER_TOKENS, 0, options=("yes", "no"), fast=True, background=background)
    answer = await client.ask(question, request, str.strip, source="check", retry=False)
    return [Claim(kind="banned", quote=passage, what=topics)] if answer == "yes" else []


async def is_fit_to_show(
    passage: str, brief: Brief, client: ModelClient, seconds: float, background: bool = False
) -> bool:
    """For prose that can be done without: where topics are banned, only if the check answers and finds none."""
    claims = await claims_in(passage, brief, client, seconds, background) if brief.server.banned_topics else []
    return claims is not None and not any(claim.kind == "banned" for claim in claims)


def prompt_for(passage: str, brief: Brief) -> Prompt:
    state, story = brief.state, brief.story
    lines = []
    for hero in map(state.hero, story.present):
        declared = [
            *(act.text for act in story.acts if hero.id in act.heroes),
            *(s.text for s in brief.said if s.speaker == hero.id),
        ]
        things = sorted(hero.bag, key=lambda stack: not is_named_in(passage, stack.name))[:THINGS_LISTED]
        action = start_of(" ".join(declared), ACTION_TOKENS) or phrase("check.idle")
        lines.append(
            phrase("check.hero", name=hero.name, things=", ".join(stack.name for stack in things), action=action)
        )
    others = [*(npc for part in brief.parts for npc in people.nearby(part.state)), *filter(None, [state.companion])]
    listed = {
        "others": [other.name for other in others],
        "dead": [npc.name for npc in state.npcs if not npc.alive and is_named_in(passage, npc.name)],
        "place": [part.state.place for part in brief.parts if part.state.place],
        "ways": [*{way.name: 0 for part in brief.parts for way in places.ways(brief.world, part.state)}],
        "money": [brief.world.terms.money] if brief.world.terms.money else [],
    }
    lines += [phrase(f"check.{label}", names=", ".join(names)) for label, names in listed.items() if names]
    topics = brief.server.banned_topics
    return (
        Prompt()
        .then("system", fixed("rules", phrase("check.system")))
        .then(
            "user",
            Section("party", "\n".join(lines)),
            fixed("house rules", topics and phrase("check.banned", topics=topics)),
            Section("draft", phrase("check.passage", passage=passage), vital=True),
        )
    )


def read_claims(reply: str) -> list[Claim]:
    """A claim that cannot be read costs only itself."""
    listed = shapes.object_in(reply)[0].get("claims")
    if not isinstance(listed, list):
        raise UnreadableError("the reply lists no claims")
    claims = []
    for raw in listed[:MAX_CLAIMS]:
        with suppress(ValidationError):
            claims.append(Claim.model_validate(without_nulls(raw)))
    return claims
