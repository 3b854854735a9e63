"""The ops that begin quests, move them on and end them."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TypeVar

from bot.game.facts import is_so
from bot.game.names import Fit, alike, doubt, is_named_in, key, matching, named, same_name, tokens
from bot.game.ops import AddQuest, QuestSpec, UpdateQuest
from bot.game.plot import adventure, quest_log, quests
from bot.game.referee.adventure_ops import take_step
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import QuestEntry, State
from bot.game.world import Quest

Q = TypeVar("Q", bound=Quest | QuestEntry)


def _titled(title: str, among: Sequence[Q], description: str = "") -> list[Q]:
    """The quests that a title may mean."""
    return matching(title, among, Fit.MAYBE) or [quest for quest in among if _rewords(title, description, quest)]


def _rewords(title: str, description: str, quest: Quest | QuestEntry) -> bool:
    """Whether two titles end mostly alike: "Recover the Lost Bell" and "Find the Lost Bell", but no Lost Goat."""
    shorter, longer = sorted((tokens(title), tokens(quest.name)), key=len)
    shared = len([*takewhile(bool, map(alike, shorter[::-1], longer[::-1]))])
    retold = bool(shared and description) and same_name(description, quest.description)
    return retold or (shared > 1 and (shared == len(shorter) or 3 * shared >= 2 * len(longer)))


def _is_someone_elses(spec: QuestSpec, quest: Quest) -> bool:
    """Whether two quests, whose titles only end alike, have different givers."""
    apart = spec.giver_npc_name and quest.giver and not is_named_in(spec.giver_npc_name, quest.giver)
    return bool(apart) and not matching(spec.title, [quest], Fit.MAYBE)


def _check_is_not_long_over(state: State, title: str) -> None:
    """Canon remembers a quest that the list has dropped, or that an earlier campaign completed."""
    outcome = quest_log.outcome_of(QuestEntry(id="", name=title, status="completed"))
    if any(same_name(fact.text, outcome) for fact in state.canon):
        raise RefusalError("quest_over", name=title)


def add_quest(referee: Referee, op: AddQuest) -> None:
    """A title that may be an old quest's makes no new one, unless that is over and the two only end alike."""
    book, spec = referee.book, op.quest
    alike_ones = _titled(spec.title, book.state.quests, spec.desc)
    for old in alike_ones:
        retold = bool(spec.desc) and same_name(spec.desc, old.description)
        if old.status == "active" or retold or matching(spec.title, [old], Fit.MAYBE):
            raise RefusalError("quest_known", name=old.name)
    written = [q for q in _titled(spec.title, book.world.quests, spec.desc) if not named(q.name, alike_ones)]
    if written := [quest for quest in written if not _is_someone_elses(spec, quest)]:
        if adventure.is_begun(book.state, written[0]):
            raise RefusalError("quest_known", name=written[0].name)
        if not is_so(book.state, written[0].when):
            raise RefusalError("not_yet")
        return quest_log.take_up(book, adventure.entry_for(book.world, written[0]))
    _check_is_not_long_over(book.state, spec.title)
    givers = matching(spec.giver_npc_name, book.state.npcs, Fit.MAYBE)
    giver = givers[0].name if len(givers) == 1 else ""
    return quest_log.take_up(
        book, QuestEntry(id=book.new_id("quest"), name=spec.title, description=spec.desc, giver=giver)
    )


def _repeats(referee: Referee, quest: QuestEntry) -> bool:
    """Whether an invented quest may be one that has paid already, in other words. Another giver makes it another."""
    paid = (old for old in referee.book.state.quests if old.status == "completed" and _rewords(quest.name, "", old))
    invented = not adventure.written(referee.book.world, quest)
    return invented and any(not (old.giver and quest.giver) or old.giver == quest.giver for old in paid)


def update_quest(referee: Referee, op: UpdateQuest) -> None:
    book = referee.book
    found = _titled(op.quest_title, book.state.quests)
    found = [quest for quest in found if quest.status == "active"] or found
    if not found:
        _check_is_not_long_over(book.state, op.quest_title)
    if len(found) != 1:
        raise doubt(op.quest_title, found) if found else RefusalError("no_such_quest", name=op.quest_title)
    [quest] = found
    if quest.status != "active" and not (op.status == "completed" and adventure.may_resume(book.world, quest)):
        just_now = quest.status == op.status and not named(quest.name, (q for q in referee.before.quests if q == quest))
        raise RefusalError("nothing_to_do" if just_now else "quest_over", name=quest.name)
    if op.status == "failed" and key(quest.name) == key(book.world.arc.quest):
        raise RefusalError("main_quest", name=quest.name)
    lead = adventure.lead_of(book.world, book.state, quest)
    if lead and op.status != "failed" and (op.step_done or op.status == "completed"):
        if not any(quest.id == old.id and quest.step > old.step for old in referee.before.quests):
            take_step(referee, lead, referee.party())
        if op.status == "completed" and named(quest.name, adventure.active(book.state)):
            referee.clamp("steps_left", name=quest.name)
    elif op.status != "active":
        repeated = op.status == "completed" and _repeats(referee, quest)
        if repeated:
            referee.clamp("quest_repeated", name=quest.name)
        # A secret may hang on the bond, so a heap of invented quests raises it only once.
        bonding = op.status == "completed" and not repeated and bool(referee.allowance.draw(1, 1, ("quest bond",)))
        quests.finish(book, quest, op.status, referee.party(), bonding)
    if op.note and (revised := named(quest.name, book.state.quests)):
        quests.revise(book, revised, note=op.note)
        book.note("quest_noted", who=quest.name, what=op.note)
