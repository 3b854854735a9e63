"""Ruling on a story turn's ops. A bad op costs that op and its deal, never the turn."""

from collections.abc import Sequence
from typing import assert_never

from bot.game import ops, people, places
from bot.game.changes import Story
from bot.game.events import Verdict
from bot.game.ledger import Ledger
from bot.game.plot import quests
from bot.game.referee import (
    accusations,
    adventure_ops,
    aid_ops,
    deals,
    fight_ops,
    hero_ops,
    ideas,
    journeys,
    mark_ops,
    people_ops,
    quest_ops,
    secret_ops,
    thing_ops,
)
from bot.game.referee.allowance import MAX_NEW_NPCS
from bot.game.referee.context import Referee
from bot.game.referee.pending import PendingOp
from bot.game.referee.reading import read_ops
from bot.game.refusal import RefusalError
from bot.game.state import Npc, State

SETTLED_BY_THE_FIGHT = ("damage", "start_combat")


def judge(book: Ledger, story: Story, before: State, seed: int) -> None:
    """Apply what may be applied, and add a verdict for each op in the order given.

    When an op falls, others may have to fall with it. The turn is then gone through again without them.
    """
    entries, start, told = read_ops(book.world, book.state, story), book.state, len(book.events)
    while True:
        referee = Referee(book, story, before, seed)
        _apply_all(referee, entries)
        if story.exact or not (fallen := deals.fallen(referee, entries)):
            break
        for entry, why in fallen:
            entry.barred = entry.barred or why
        book.state, book.checks = start, []
        del book.events[told:]
    book.verdicts += map(_verdict, [*entries, *referee.turned_away])


def _apply_all(referee: Referee, entries: Sequence[PendingOp]) -> None:
    """Aid and payments first, and a fight last. An op that fails is tried again, as the others may enable it."""
    book = referee.book
    referee.buyers = {entry.taker for entry in entries if entry.name == "add_item"}
    referee.served = {entry.taker for entry in entries if entry.name in ("rest", *deals.CURES)}
    referee.patients = deals.patients(book.state, referee.story, entries)
    referee.journeys = [entry.op for entry in entries if isinstance(entry.op, ops.MoveTo) and not entry.barred]
    newcomers = _introduce(referee)
    fights = [entry for entry in entries if entry.name == "start_combat"]
    others = [entry for entry in entries if entry.name != "start_combat" and not entry.follows]
    late = deals.CURES if any(entry.name == "use_item" for entry in others) else ()  # or the remedy would be spared
    others.sort(key=lambda entry: _support(referee.story, entry))
    others.sort(key=lambda entry: (entry.name != "buy", entry.name != "spend_gold", entry.name in late))
    others.sort(key=lambda entry: entry.name not in ("help", "use_ability"))
    escorts = [entry for entry in others if people_ops.moves_the_companion(book, entry.op)]  # after the heroes
    failed = [entry for entry in others if entry not in escorts and not _try(referee, entry)]
    failed = [entry for entry in (*failed, *escorts) if not _try(referee, entry)]
    for entry in failed if escorts else ():  # it may have waited for the companion
        _try(referee, entry)
    referee.stand_with(referee.vantages()[0])
    for npc, spec in newcomers:
        if not next((now.place for now in book.state.npcs if now.id == npc.id), "gone"):
            book.change(npc.id, place=places.whereabouts(book, spec.location).id if spec.location else book.state.at)
    for hero in referee.vantages():
        referee.stand_with(hero)
        quests.catch_up(book, referee.party())
    for entry in fights:
        _try(referee, entry)
    for hero in referee.vantages():
        referee.stand_with(hero)
        fight_ops.spring_ambush(referee)
    book.state = book.state.whole
    for entry in entries:
        if entry.follows:
            entry.refusal = entry.follows.refusal


def _support(story: Story, entry: PendingOp) -> tuple[bool, int]:
    """Conclusions follow the round's clues. The one that most heroes chose goes first, as it may rule others out."""
    if not isinstance(entry.op, ops.Accuse):
        return False, 0
    return True, -sum(len(act.heroes) for act in story.acts if entry.op.target in act.heroes)


def _introduce(referee: Referee) -> list[tuple[Npc, ops.NpcSpec]]:
    """The turn's new people. One too many gets a verdict, which speaks for the rest too."""
    book = referee.book
    newcomers: list[tuple[Npc, ops.NpcSpec]] = []
    for spec in filter(None, map(ops.read_npc, referee.story.npcs)):
        state, told = book.state, len(book.events)
        if not (npc := people.introduce(book, spec)):
            continue
        if len(newcomers) == MAX_NEW_NPCS:
            book.state = state
            del book.events[told:]
            why = RefusalError("too_many_people", name=spec.name, limit=MAX_NEW_NPCS)
            referee.turned_away.append(PendingOp({"op": "new_person", "name": spec.name}, "new_person", refusal=why))
            break
        newcomers.append((npc, spec))
    return newcomers


def _try(referee: Referee, entry: PendingOp) -> bool:
    """Where its hero stands or, if it is nobody's own, wherever it works."""
    own, refusals = entry.giver or entry.taker, []
    for hero in [own] if own else referee.vantages():
        referee.stand_with(hero, anywhere=not own)
        if _try_here(referee, entry):
            return True
        refusals.append(entry.refusal)
    entry.refusal = refusals[0]
    return False


def _try_here(referee: Referee, entry: PendingOp) -> bool:
    book = referee.book
    state, told, checks, allowance = book.state, len(book.events), [*book.checks], referee.allowance.copy()
    referee.clamped, entry.refusal, entry.clamp, entry.events = None, entry.barred, None, ()
    if entry.op is None or entry.barred:
        return True
    try:
        _check_phase(referee, entry)
        _apply(referee, entry.op)
    except RefusalError as refusal:
        book.state, book.checks, referee.allowance, entry.refusal = state, checks, allowance, refusal
        del book.events[told:]
        return False
    entry.clamp, entry.events = referee.clamped or entry.shortfall, book.events[told:]
    return True


def _check_phase(referee: Referee, entry: PendingOp) -> None:
    """A fight has settled its own wounds and spoils. A quest that it completes still earns its reward."""
    rewarded = any(event.kind == "quest_completed" for event in referee.book.events)
    spoils = entry.name in deals.REWARDS and not rewarded
    if referee.story.phase == "aftermath" and (spoils or entry.name in SETTLED_BY_THE_FIGHT):
        raise RefusalError("settled_by_the_fight")


def _apply(referee: Referee, op: ops.Op) -> None:  # noqa: C901  (one case an op)
    match op:
        case ops.ByAmount():
            hero_ops.shift(referee, op)
        case ops.AddItem():
            thing_ops.add_item(referee, op)
        case ops.RemoveItem():
            thing_ops.remove_item(referee, op)
        case ops.MoveItem():
            thing_ops.move_item(referee, op)
        case ops.Trade():
            thing_ops.trade(referee, op)
        case ops.UseItem():
            thing_ops.use_item(referee, op)
        case ops.RevealClue():
            adventure_ops.reveal_clue(referee, op)
        case ops.Attempt():
            adventure_ops.attempt(referee, op)
        case ops.Help():
            aid_ops.help_friend(referee, op)
        case ops.UseAbility():
            aid_ops.use_ability(referee, op)
        case ops.Share():
            secret_ops.share(referee, op)
        case ops.Steal():
            ideas.steal(referee, op)
        case ops.Talk():
            adventure_ops.talk(referee, op)
        case ops.Accuse():
            accusations.accuse(referee, op)
        case ops.Deed():
            adventure_ops.do(referee, op)
        case ops.AddQuest():
            quest_ops.add_quest(referee, op)
        case ops.UpdateQuest():
            quest_ops.update_quest(referee, op)
        case ops.UpdateNpc():
            people_ops.update_npc(referee, op)
        case ops.Mark():
            mark_ops.mark(referee, op)
        case ops.MoveTo():
            journeys.move_to(referee, op)
        case ops.StartCombat():
            fight_ops.start_combat(referee, op)
        case ops.CompanionMood():
            people_ops.set_mood(referee, op)
        case _:
            assert_never(op)


def _verdict(entry: PendingOp) -> Verdict:
    proposed = entry.raw.model_dump(exclude_defaults=True) if isinstance(entry.raw, ops.Op) else entry.raw
    if why := entry.refusal or entry.clamp:
        return Verdict(
            op=proposed, verdict="refused" if entry.refusal else "clamped", reason=why.reason, details=why.details
        )
    return Verdict(op=proposed, verdict="applied")
