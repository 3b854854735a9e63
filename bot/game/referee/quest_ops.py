"""The ops that begin quests, move them on and end them."""

from bot.game import adventure, quests
from bot.game.names import Fit, key, matching, named, resolve
from bot.game.ops import AddQuest, UpdateQuest
from bot.game.referee.adventure_ops import take_step
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import QuestEntry


def add_quest(referee: Referee, op: AddQuest) -> None:
    """A title that may be an old quest's makes no new one."""
    book, spec = referee.book, op.quest
    if known := matching(spec.title, book.state.quests, Fit.MAYBE):
        raise RefusalError("quest_known", name=known[0].name)
    if written := matching(spec.title, book.world.quests, Fit.MAYBE):
        if adventure.is_begun(book.state, written[0]):
            raise RefusalError("quest_known", name=written[0].name)
        return quests.take_up(book, adventure.entry_for(book.world, written[0]))
    givers = matching(spec.giver_npc_name, book.state.npcs, Fit.MAYBE)
    giver = givers[0].name if len(givers) == 1 else ""
    return quests.take_up(
        book, QuestEntry(id=book.new_id("quest"), name=spec.title, description=spec.desc, giver=giver)
    )


def update_quest(referee: Referee, op: UpdateQuest) -> None:
    book = referee.book
    quest = resolve(op.quest_title, book.state.quests, "no_such_quest", Fit.MAYBE)
    if quest.status != "active":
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
        # A secret may hang on the bond, so a heap of invented quests raises it only once.
        bonding = op.status == "completed" and bool(referee.allowance.draw(1, 1, ("quest bond",)))
        quests.finish(book, quest, op.status, referee.party(), bonding)
    if op.note and (revised := named(quest.name, book.state.quests)):
        quests.revise(book, revised, note=op.note)
        book.note("quest_noted", who=quest.name, what=op.note)
