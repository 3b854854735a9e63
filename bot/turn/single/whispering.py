"""Whispers under `single`: what the game master is told of them, and sorting its one reply into open and private."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bot.asking.prompt import Section, headed, within
from bot.asking.prompts import phrase
from bot.game import whispers
from bot.game.changes import Story, Whisper
from bot.game.events import Outcome
from bot.game.names import Fit, is_named_in, matching, words_of
from bot.game.ops import read_npc
from bot.game.plot import adventure
from bot.game.referee.secret_ops import secrets_by_id
from bot.game.scene import Scene
from bot.text.sentences import sentences
from bot.turn.brief import Brief
from bot.turn.check import faults
from bot.turn.check.claims import Claim
from bot.turn.check.faults import Fault
from bot.turn.discretion import Discretion, without
from bot.turn.single.proposal import Proposal, texts_in

SECRETS_TOKENS = 250
CHANGES = ("gains", "loses", "hurt", "healed")


def is_possible(brief: Brief) -> bool:
    """A lone player has nobody to keep a secret from, so a reply has room for whispers only if they try one."""
    return len(brief.story.present) > 1 or bool(brief.story.whispers)


def secrets(brief: Brief) -> Section:
    """The newest of each hero's come first, when room is short."""
    heroes = map(brief.state.hero, brief.story.present)
    own = ([f"{h.name}, {name}: {fact.text}" for name, fact in secrets_by_id(h).items()] for h in heroes)
    aged = sorted(aged_line for lines in own for aged_line in enumerate(lines[::-1]))
    lines = within((line for _, line in aged), SECRETS_TOKENS)[::-1]
    return Section("secrets", headed(phrase("whispers.known"), lines), optional=True)


def limits(brief: Brief) -> Iterator[str]:
    """Of the finds and challenges where whisperers stand, those that teach a clue. Unseen, they do nothing else."""
    world = brief.world
    sides = [brief.state.seen_by(whisper.hero) for whisper in brief.story.whispers if whisper.act]
    finds = [(each.id, each.source) for side in sides for each in adventure.unfound(world, side)]
    trials = [(each.id, each.challenge) for side in sides for each in adventure.open_challenges(world, side)]
    teaching = {name: part for name, part in (*finds, *trials) if part.then and part.then.learn}
    if allowed := ", ".join(name for name in dict(trials) if name in teaching):
        yield phrase("whispers.challenges", ids=allowed)
    if unpaid := ", ".join(name for name, part in teaching.items() if part.gold or part.item):
        yield phrase("whispers.unpaid", ids=unpaid)


def sorted_out(brief: Brief, proposal: Proposal) -> Story:
    """The reply's ops, people and whispers, as a story. Whatever concerns a whisper is private, marked so or not."""
    story = brief.story
    own = {whisper.hero: whisper for whisper in story.whispers}
    for name, text in proposal.whispers:
        hero = _hero(brief, name) or (next(iter(own)) if len(own) == 1 and not name else "")
        if hero and text:
            whisper = own.get(hero, Whisper(hero=hero))
            own[hero] = whisper.but(text=f"{whisper.text} {text}".strip())
    guards = {hero: Discretion(brief, [whisper], brief.state) for hero, whisper in own.items()}
    open_ops = []
    for op in proposal.ops:
        if (owner := _owner(brief, op, guards)) is None:
            open_ops.append(op)
        else:
            whisper = own.get(owner, Whisper(hero=owner))
            own[owner] = whisper.but(ops=(*whisper.ops, op))
    told = " ".join(whisper.text for whisper in own.values())
    names = (spec.name if (spec := read_npc(raw)) else "" for raw in proposal.npcs)
    unmet = [bool(name) and is_named_in(told, name) and not is_named_in(proposal.narrative, name) for name in names]
    npcs = tuple(raw for raw, unseen in zip(proposal.npcs, unmet, strict=True) if not unseen)
    return story.but(ops=tuple(open_ops), npcs=npcs, whispers=tuple(own.values()))


def _hero(brief: Brief, name: object) -> str:
    """A secret never rests on a doubtful name."""
    found = matching(name, brief.state.holders, Fit.SURE) if isinstance(name, str) else []
    return found[0].id if len(found) == 1 and brief.state.has_hero(found[0].id) else ""


def _owner(brief: Brief, op: Any, guards: dict[str, Discretion]) -> str | None:
    """The hero whose secret an op is, "" for the game master's own, or None for an open one."""
    if not isinstance(op, dict):
        return None
    whisperers, marked = [whisper.hero for whisper in brief.story.whispers], op.get("private") is True
    if not marked and (not guards or whispers.is_open_by_nature(op)):
        return None
    named = [hero for field in ("by", "from", "target", "to", "on") if (hero := _hero(brief, op.get(field)))]
    echoed = [hero for hero, guard in guards.items() if any(map(guard.gives_away, texts_in(op)))]
    if not marked:
        doer = next((hero for hero in named if hero in (*whisperers, *brief.story.acting)), "")
        alone = whisperers if len(whisperers) == 1 else [""]
        if doer in whisperers or (whisperers and not brief.story.acts and not named):
            return doer or (*echoed, *alone)[0]
        return next(iter(echoed), None)
    hinted = [hero for hero, guard in guards.items() if any(map(guard.hints_at, texts_in(op)))]
    only = [*guards] if len(guards) == 1 else whisperers if len(whisperers) == 1 else []
    return (*(hero for hero in named if hero in whisperers), *named, *echoed, *hinted, *only, "")[0]


def slips(brief: Brief, story: Story, outcome: Outcome, narrative: str, claims: list[Claim]) -> Iterator[Fault]:
    """What the open passage gives away. The check's reader also finds a secret change that is told in other words."""
    guard = Discretion(brief, story.whispers, outcome.state, outcome.events)
    yield from (Fault("slip", quote=text) for text in guard.slips(narrative))
    tried = {whisper.hero for whisper in brief.story.whispers}
    for claim in (claim for claim in claims if claim.kind in CHANGES):
        hero = _hero(brief, claim.who)
        unseen = outcome.private[hero].events if hero in outcome.private else ()
        if (unseen or hero in tried) and not any(hero in (event.who, event.whom) for event in outcome.events):
            yield Fault("slip", quote=claim.quote)


def open_claims(claims: list[Claim], found: Sequence[Fault]) -> list[Claim]:
    """No op follows from a sentence that will not be shown."""
    return [claim for claim in claims if claim.kind == "banned" or not _is_quoted(claim.quote, found)]


def shortfalls(brief: Brief, story: Story, outcome: Outcome) -> Iterator[Fault]:
    """These earn a retelling too, but the table is never told of them."""
    for whisper in story.whispers:
        if whisper.act and not whisper.text:
            yield Fault("unanswered", brief.state.name_of(whisper.hero))
        yield from faults.refusals(outcome.private[whisper.hero])


def discreet(brief: Brief, story: Story, outcome: Outcome, proposal: Proposal, found: Sequence[Fault]) -> Proposal:
    """The open part of a reply, less each sentence with a slip, and any button or remark that hints."""
    guard = Discretion(brief, story.whispers, outcome.state, outcome.events)
    prose = proposal.narrative
    slipped = [each for each in sentences(prose) if _is_quoted(each, found)] if found else []
    prose = without(prose, slipped) or brief.words("whisper.quiet")
    return replace(
        proposal,
        narrative=prose,
        choices=tuple(c for c in proposal.choices if not (guard.hints_at(c) or guard.draws_on_a_secret(c, prose))),
        companion_line="" if guard.hints_at(proposal.companion_line) else proposal.companion_line,
        image_prompt="" if guard.hints_at(proposal.image_prompt) else proposal.image_prompt,
    )


def _is_quoted(text: str, found: Sequence[Fault]) -> bool:
    """Whether it holds a slip or is part of one, but for case and punctuation."""
    quotes = ("".join(words_of(fault.quote)) for fault in found if fault.kind == "slip")
    own = "".join(words_of(text))
    return any(own and quote and (quote in own or own in quote) for quote in quotes)


def private_scenes(brief: Brief, story: Story, outcome: Outcome) -> dict[str, Scene]:
    return {
        whisper.hero: Scene(
            acts=(whisper.act,) if whisper.act else (),
            checks=outcome.private[whisper.hero].checks,
            narration=whisper.text,
            rulings=tuple(dict.fromkeys(brief.rulings(outcome.private[whisper.hero]))),
        )
        for whisper in story.whispers
        if whisper.hero
    }
