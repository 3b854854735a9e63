"""Ruling on what is done unseen.

A whisper may change heroes, people's regard, marks and things, and all that it adds is kept from the other players. The
story that the table shares moves only in the open, so no scene or button ever rests on a secret.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from bot.game import ops
from bot.game.audience import Audience, Fact, Known
from bot.game.changes import Act, Intent, Story, Whisper
from bot.game.conditions import fact
from bot.game.events import Event, Outcome, Verdict
from bot.game.facts import facts_of
from bot.game.ledger import Ledger
from bot.game.names import matching, one_line, retells
from bot.game.plot import adventure, outline, quests
from bot.game.plot.hero_mark import with_names
from bot.game.refusal import RefusalError
from bot.game.state import MAX_SECRETS, H, Npc, State
from bot.game.world import World

K = TypeVar("K", bound=Known)
Rule = Callable[[Ledger, Story], None]

MAX_SECRET = 700  # characters
LEARNT = ("clue_found", "clue_learned", "said", "told")  # events whose words a hero can carry away
OWN_FLAGS = ("idea", "robbed", "earned")  # no condition tests these
GIFTS = ("item_given", "gold_given")


def is_open_by_nature(raw: Any) -> bool:
    """Whether everyone would see an op happen, whatever came of it."""
    with suppress(RefusalError):
        op = ops.read_op(raw)
        if isinstance(op, ops.UpdateNpc):
            return op.patch.alive is False
        shared_story = ops.MoveTo | ops.StartCombat | ops.Accuse | ops.UpdateQuest | ops.CompanionMood
        return isinstance(op, shared_story | ops.Share)
    return False


def _is_a_feat(world: World, raw: Any) -> bool:
    """Whether an op tries one of the world's challenges that has no clue to show, and so nothing to keep secret."""
    with suppress(RefusalError):
        if isinstance(op := ops.read_op(raw), ops.Attempt) and op.challenge:
            every = (each for place in world.places for each in adventure.challenges_at(world, place))
            return not any(each.challenge.then and each.challenge.then.learn for each in matching(op.challenge, every))
    return False


def is_open_step(step: Intent) -> bool:
    """The same for a reading, so that its player can be told before the round is spent."""
    return step.do in ("go", "fight", "accuse", "bypass", "help") or (step.do == "try" and bool(step.target))


def settle(book: Ledger, story: Story, rule: Rule) -> None:
    """Before the open actions, so that each whisper happens where it was typed. `rule` rules on a story's ops."""
    for hero in (hero for hero in book.state.heroes if hero.secret_gold > hero.gold):  # spent in the open since
        book.change(hero.id, secret_gold=hero.gold)
    if story.whispers:  # what is due anyway is nobody's secret
        quests.catch_up(book, story.present)
    for whisper in story.whispers:
        outcome = _ruled(book.world, book.state, story, whisper, rule)
        book.state = _kept_quiet(book.world, book.state, outcome, whisper)
        book.private[whisper.hero] = outcome.but(state=book.state)


def _ruled(world: World, state: State, story: Story, whisper: Whisper, rule: Rule) -> Outcome:
    """An op that would move the shared story changes nothing, but its hero still learns what it had to tell."""
    acts = (whisper.act or Act(heroes=(whisper.hero,), text=""),) if whisper.hero else ()
    own = story.but(acts=acts, npcs=(), whispers=(), checks=story.checks if whisper.act else ())
    shared = _shared(world, state)

    def tried(proposed: Sequence[Any]) -> Outcome:
        scratch = Ledger(world, state)
        rule(scratch, own.but(ops=tuple(proposed)))
        scratch.events = [*with_names(scratch.events, scratch.state, own)]
        return scratch.close()

    seen = (n for n, op in enumerate(whisper.ops) if is_open_by_nature(op) or _is_a_feat(world, op))
    barred = dict.fromkeys(seen, Outcome(state=state))
    outcome = tried([op for n, op in enumerate(whisper.ops) if n not in barred])
    if _shared(world, outcome.state) != shared:
        alone = {n: tried([op]) for n, op in enumerate(whisper.ops) if n not in barred}
        barred |= {n: each for n, each in alone.items() if _shared(world, each.state) != shared}
        outcome = tried([op for n, op in enumerate(whisper.ops) if n not in barred])
    if _shared(world, outcome.state) != shared:  # only together
        barred, outcome = {n: barred.get(n, Outcome(state=state)) for n in range(len(whisper.ops))}, tried([])
    verdicts, events, checks = list(outcome.verdicts), list(outcome.events), list(outcome.checks)
    for n, would in sorted(barred.items()):
        learnt = any(event.kind in LEARNT for event in would.events)
        events += [event for event in would.events if learnt and event.kind in (*LEARNT, "talked")]
        checks += [check for check in would.checks if learnt and check not in checks]
        op = whisper.ops[n]
        proposed = op.model_dump(exclude_defaults=True) if isinstance(op, ops.Op) else op
        refused = Verdict(op=proposed, verdict="refused", reason="not_unseen")
        paid = any(event.kind in ("item_gained", "gold_gained") for event in would.events)
        told = refused.but(verdict="clamped", reason="known_unpaid" if paid else "known_alone")
        verdicts.insert(n, told if learnt else refused)
    return outcome.but(events=tuple(events), verdicts=tuple(verdicts), checks=tuple(checks))


def _shared(world: World, state: State) -> object:
    """All that a whisper must leave as it was. That includes any field which is not named here."""
    plot_things = {each for each in facts_of(state) & outline.asked(world) if each.startswith("has:")}
    plot_things |= facts_of(state) & {fact("has", place.needs) for place in world.places}
    return (
        state.but(heroes=(), npcs=(), sites=(), clues=(), companion=None, done=(), credits={}, minted=0, hooked=0),
        {flag for flag in state.done if flag.partition(":")[0] not in OWN_FLAGS},
        [hero.place for hero in state.heroes],
        [(npc.id, npc.alive, npc.place) for npc in state.npcs if npc.met or not npc.alive],
        [site.id for site in state.sites if site.visited],
        state.companion and state.companion.name,
        plot_things,
    )


def _kept_quiet(world: World, before: State, outcome: Outcome, whisper: Whisper) -> State:
    """The state after a whisper, with all that is new in it known only to those whom it concerns."""
    after, own = outcome.state, _audience(whisper.hero)
    old = {holder.id: holder for holder in before.holders}
    old_marks = [mark for holder in before.holders for stack in holder.bag for mark in stack.marks]

    def hushed(things: tuple[K, ...], known: Sequence[K]) -> tuple[K, ...]:
        return tuple(each.but(audience=own) if each not in known and each.audience is None else each for each in things)

    def quiet(holder: H) -> H:
        was = old.get(holder.id, holder.but(bag=(), marks=()))
        had, knowers = {stack.id for stack in was.bag}, _audience(whisper.hero, holder.id * after.has_hero(holder.id))
        bag = (stack if stack.id in had else stack.but(audience=knowers) for stack in holder.bag)
        marks = hushed(holder.marks, was.marks)
        holder = holder.but(bag=tuple(s.but(marks=hushed(s.marks, old_marks)) for s in bag), marks=marks)
        if not isinstance(holder, Npc):
            return holder
        on_show = Counter(getattr(was, "bought", ())) & Counter(holder.bought)  # what is sold unseen joins no wares
        return holder.but(facts=hushed(holder.facts, getattr(was, "facts", ())), bought=(*on_show.elements(),))

    state = after.but(clues=hushed(after.clues, before.clues), credits=before.credits, hooked=before.hooked)
    for holder in after.holders:
        state = state.with_(quiet(holder))
    for npc in state.npcs:
        if moved := npc.relationship - getattr(old.get(npc.id), "relationship", 0):
            shares = dict(npc.secret_regard)
            shares[whisper.hero] = shares.get(whisper.hero, 0) + moved
            state = state.with_(npc.but(secret_regard=tuple(shares.items())))
    for hero in state.heroes:
        state = state.with_(hero.but(secret_gold=hero.secret_gold + hero.gold - before.hero(hero.id).gold))
    heard = (event.what for event in outcome.events if event.kind in LEARNT)
    learnt = dict.fromkeys((whisper.text, *(each for each in heard if not retells(whisper.text, each))))
    taught = {event.whom for event in outcome.events if event.kind == "clue_learned"}
    clues = [found.id for found in after.clues if found not in before.clues]
    clues += [clue_id for clue_id, clue in adventure.named_clues(world).items() if clue.name in taught]
    if whisper.hero and (text := one_line(" ".join(learnt), MAX_SECRET)):
        hero = state.hero(whisper.hero)
        secrets = (
            *(each for each in hero.secrets if each.text != text),
            Fact(text=text, audience=own, clues=tuple(clues), gold=hero.gold - before.hero(hero.id).gold),
        )
        state = state.with_(hero.but(secrets=secrets[-MAX_SECRETS:]))
    return state


def _audience(*heroes: str) -> Audience:
    return tuple(dict.fromkeys(filter(None, heroes)))


def cover_purses(book: Ledger) -> None:
    """An open refusal gives a hero's money as the table knows it, unless that much would have done."""
    hidden = {hero.name: hero.secret_gold for hero in book.state.heroes if hero.secret_gold}
    for n, verdict in enumerate(book.verdicts):
        details = verdict.details
        if verdict.reason == "not_enough_gold" and (secret := hidden.get(str(details.get("name")))):
            known = max(0, int(details["gold"]) - secret)
            if known < int(details["amount"]):
                book.verdicts[n] = verdict.but(details=details | {"gold": known})


def verdicts_of(outcome: Outcome) -> tuple[Verdict, ...]:
    """Of all the turn's ops, the whispers' too, for admins and for the game master."""
    return (*outcome.verdicts, *(verdict for own in outcome.private.values() for verdict in own.verdicts))


def events_of(outcome: Outcome) -> Iterator[Event]:
    """The whispers' events, each with its audience. A hero learns of a gift or a blow, but not of a theft."""
    for hero, own in outcome.private.items():
        for event in own.events:
            touched = event.whom if event.kind in GIFTS else event.who
            audience = _audience(hero, touched * own.state.has_hero(touched))
            yield event if event.audience is not None else event.but(audience=audience)
