"""Taking up quests, pointing to their next steps, and the deaths that they must outlast."""

from contextlib import suppress

from bot.game import people
from bot.game.conditions import When
from bot.game.facts import is_so
from bot.game.ledger import Ledger
from bot.game.names import key, named
from bot.game.plot import adventure
from bot.game.plot.adventure import Lead
from bot.game.refusal import RefusalError
from bot.game.state import MAX_ACTIVE_QUESTS, Npc, QuestEntry


def take_up(book: Ledger, quest: QuestEntry, unasked: bool = False) -> None:
    """No narrator has told of one that begins `unasked`, so the table is told what it is about."""
    if len(adventure.active(book.state)) >= MAX_ACTIVE_QUESTS:
        raise RefusalError("too_many_quests")
    book.update(quests=(*book.state.quests, quest), hooked=book.state.turn)
    about = quest.description if unasked else ""
    book.note("quest_begun", what=quest.name, whom=about)
    if not about and (lead := adventure.lead_of(book.world, book.state, quest)):
        point_to(book, lead)


def take_up_due(book: Ledger) -> bool:
    """Begin a quest that waited for its `when`, or the main one if its giver is dead. Returns whether one began."""
    for quest in book.world.quests:
        giver = named(quest.giver, book.state.npcs) if key(quest.name) == key(book.world.arc.quest) else None
        waits = not giver.alive if giver else bool(quest.when and not quest.giver)
        if waits and not adventure.is_begun(book.state, quest) and is_so(book.state, quest.when):
            with suppress(RefusalError):
                take_up(book, adventure.entry_for(book.world, quest), unasked=True)
                return True
    return False


def close(book: Ledger) -> None:
    """The story has ended. The world's open quests are left unfinished, and only someone's errand can still begin.

    One whose reason to begin has passed is dropped or, if the party has learnt all that it led to, counts as done.
    """
    for entry in adventure.active(book.state):
        if (quest := adventure.written(book.world, entry)) and is_so(book.state, quest.when):
            book.state = book.state.with_(entry.but(status="unfinished"))
        elif quest and (last := quest.steps[-1].then) and last.learn and is_so(book.state, When(knows=last.learn)):
            book.state = book.state.with_(entry.but(status="completed"))
            book.note("quest_completed", what=quest.name)
        elif quest:
            book.set_flag("quest", quest.name)
            book.update(quests=tuple(other for other in book.state.quests if other.id != entry.id))
    for quest in book.world.quests:
        if not quest.giver or key(quest.name) == key(book.world.arc.quest) or named(quest.name, book.state.quests):
            book.set_flag("quest", quest.name)


def outcome_of(quest: QuestEntry) -> str:
    """The line of canon that says how it ended."""
    return f'The quest "{quest.name}" is {quest.status}.'


def kill(book: Ledger, npc: Npc) -> None:
    """A quest that waited on them goes on another way, and the main quest begins if it was theirs to give."""
    people.amend(book, npc, alive=False)
    book.note("npc_died", npc.id, npc.name)
    book.canonise(people.death_of(npc))
    if (ally := book.state.companion) and key(ally.name) == key(npc.name) and people.written(book.world, npc):
        for stack in ally.bag:
            book.hand(ally.id, book.state.at, stack, stack.qty)
        book.update(companion=None)
    take_up_due(book)
    for quest in adventure.active(book.state):
        if key(quest.giver) == key(npc.name) and not adventure.written(book.world, quest):
            book.note("quest_orphaned", quest.name, whom=npc.id)
    for lead in adventure.leads(book.world, book.state):
        if lead.dead == npc.name:
            point_to(book, lead)


def point_to(book: Ledger, lead: Lead) -> None:
    if lead.dead:
        book.note("quest_rerouted", lead.quest.name, lead.step.target, whom=lead.dead)
    else:
        book.note("quest_stepped", lead.quest.name, lead.step.goal)
