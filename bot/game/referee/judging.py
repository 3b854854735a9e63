"""Ruling on a story turn's ops. A bad op costs that op and its deal, never the turn."""

from collections.abc import Sequence
from typing import assert_never

from bot.game import ops, people, places, quests
from bot.game.changes import Story
from bot.game.events import Verdict
from bot.game.ledger import Ledger
from bot.game.referee import adventure_ops, deals, hero_ops, story_ops, thing_ops
from bot.game.referee.allowance import MAX_NEW_NPCS
from bot.game.referee.docket import Case, docket
from bot.game.referee.hearing import Hearing
from bot.game.refusal import RefusalError
from bot.game.state import State

SETTLED_BY_THE_FIGHT = ("damage", "start_combat")


def judge(book: Ledger, story: Story, before: State, seed: int) -> None:
    """Apply what may be applied, and add a verdict for each op in the order given.

    When an op falls, others may have to fall with it. The turn is then heard again without them.
    """
    cases, start, told = docket(book.world, book.state, story), book.state, len(book.events)
    while True:
        _hear(Hearing(book, story, before, seed), cases)
        if not (fallen := deals.fallen(book.state, story, cases)):
            break
        for case, why in fallen:
            case.barred = case.barred or why
        book.state, book.checks = start, []
        del book.events[told:]
    book.verdicts += map(_verdict, cases)


def _hear(hearing: Hearing, cases: Sequence[Case]) -> None:
    """In the order given, with a fight last. One that fails is tried again after the rest, which it may have needed."""
    book = hearing.book
    hearing.buyers = {case.taker for case in cases if case.name == "add_item"}
    specs = filter(None, map(ops.read_npc, hearing.story.npcs[:MAX_NEW_NPCS]))
    newcomers = [(npc, spec) for spec in specs if (npc := people.introduce(book, spec))]
    fights = [case for case in cases if case.name == "start_combat"]
    others = [case for case in cases if case.name != "start_combat" and not case.follows]
    for case in [case for case in others if not _try(hearing, case)]:
        _try(hearing, case)
    for npc, spec in newcomers:
        if not next((now.place for now in book.state.npcs if now.id == npc.id), "gone"):
            book.change(npc.id, place=places.whereabouts(book, spec.location).id if spec.location else book.state.at)
    quests.catch_up(book, hearing.party())
    for case in fights:
        _try(hearing, case)
    story_ops.spring_ambush(hearing)
    for case in cases:
        if case.follows:
            case.refusal = case.follows.refusal


def _try(hearing: Hearing, case: Case) -> bool:
    book = hearing.book
    state, told, checks, allowance = book.state, len(book.events), [*book.checks], hearing.allowance.copy()
    hearing.clamped, case.refusal, case.clamp, case.events = None, case.barred, None, ()
    if case.op is None or case.barred:
        return True
    try:
        _check_phase(hearing, case)
        _apply(hearing, case.op)
    except RefusalError as refusal:
        book.state, book.checks, hearing.allowance, case.refusal = state, checks, allowance, refusal
        del book.events[told:]
        return False
    case.clamp, case.events = hearing.clamped, book.events[told:]
    return True


def _check_phase(hearing: Hearing, case: Case) -> None:
    """A fight has settled its own wounds and spoils. A quest that it completes still earns its reward."""
    rewarded = any(event.kind == "quest_completed" for event in hearing.book.events)
    spoils = case.name in deals.REWARDS and not rewarded
    if hearing.story.phase == "aftermath" and (spoils or case.name in SETTLED_BY_THE_FIGHT):
        raise RefusalError("settled_by_the_fight")


def _apply(hearing: Hearing, op: ops.Op) -> None:  # noqa: C901  (one case an op)
    match op:
        case ops.ByAmount():
            hero_ops.shift(hearing, op)
        case ops.AddItem():
            thing_ops.add_item(hearing, op)
        case ops.RemoveItem():
            thing_ops.remove_item(hearing, op)
        case ops.MoveItem():
            thing_ops.move_item(hearing, op)
        case ops.Trade():
            thing_ops.trade(hearing, op)
        case ops.UseItem():
            thing_ops.use_item(hearing, op)
        case ops.RevealClue():
            adventure_ops.reveal_clue(hearing, op)
        case ops.Attempt():
            adventure_ops.attempt(hearing, op)
        case ops.Talk():
            adventure_ops.talk(hearing, op)
        case ops.Deed():
            adventure_ops.do(hearing, op)
        case ops.AddQuest():
            story_ops.add_quest(hearing, op)
        case ops.UpdateQuest():
            story_ops.update_quest(hearing, op)
        case ops.UpdateNpc():
            story_ops.update_npc(hearing, op)
        case ops.Mark():
            story_ops.mark(hearing, op)
        case ops.MoveTo():
            story_ops.move_to(hearing, op)
        case ops.StartCombat():
            story_ops.start_combat(hearing, op)
        case ops.CompanionMood():
            story_ops.set_mood(hearing, op)
        case _:
            assert_never(op)


def _verdict(case: Case) -> Verdict:
    proposed = case.raw.model_dump(exclude_defaults=True) if isinstance(case.raw, ops.Op) else case.raw
    if why := case.refusal or case.clamp:
        return Verdict(
            op=proposed, verdict="refused" if case.refusal else "clamped", reason=why.reason, details=why.details
        )
    return Verdict(op=proposed, verdict="applied")
