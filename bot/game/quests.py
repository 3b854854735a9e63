"""Taking up quests, moving them on and paying for them, and the deaths that they must outlast."""

from collections.abc import Sequence
from contextlib import suppress

from bot.game import adventure, people
from bot.game.adventure import Clue, Lead
from bot.game.ledger import Ledger
from bot.game.names import key, named
from bot.game.refusal import RefusalError
from bot.game.state import MAX_ACTIVE_QUESTS, MAX_FINISHED_QUESTS, FoundClue, Npc, QuestEntry, QuestStatus, flag
from bot.game.world import Reward

QUEST_BOND = 4


def reward(book: Ledger, prize: Reward, heroes: Sequence[str]) -> None:
    """Pay out what the world wrote: gold and XP to each of these heroes, and the item to the first."""
    for hero in heroes:
        book.pay(hero, prize.gold)
        book.award_xp(hero, prize.xp)
    if item := named(prize.item, book.world.items):
        book.set_flag("earned", item.name)
        for hero in heroes:
            with suppress(RefusalError):  # a full bag passes it on to the next hero
                return book.give(hero, item)
    return None


def discover(book: Ledger, clue: Clue, heroes: Sequence[str]) -> None:
    """The first of these heroes finds a clue. It pays once."""
    found = FoundClue(id=clue.id, finder=next(iter(heroes), ""))
    book.note("clue_found", found.finder, adventure.text_of(clue, book.state.name_of(found.finder)))
    if not adventure.is_found(book.state, clue):
        book.update(clues=(*book.state.clues, found))
        reward(book, clue.source, heroes)


def take_up(book: Ledger, quest: QuestEntry) -> None:
    if len(adventure.active(book.state)) >= MAX_ACTIVE_QUESTS:
        raise RefusalError("too_many_quests")
    book.update(quests=(*book.state.quests, quest), hooked=book.state.turn)
    book.note("quest_begun", what=quest.name)


def revise(book: Ledger, quest: QuestEntry, **changes: object) -> QuestEntry:
    changed = quest.but(**changes)
    book.state = book.state.with_(changed)
    return changed


def finish(book: Ledger, quest: QuestEntry, status: QuestStatus, heroes: Sequence[str], bonding: bool = True) -> None:
    """End a quest, well or badly."""
    revise(book, quest, status=status)
    stale = [other for other in book.state.quests if other.status != "active"][:-MAX_FINISHED_QUESTS]
    book.update(quests=tuple(other for other in book.state.quests if other not in stale), hooked=book.state.turn)
    book.note("quest_completed" if status == "completed" else "quest_failed", what=quest.name)
    book.canonise(f'The quest "{quest.name}" is {status}.')
    written = adventure.written(book.world, quest)
    if written:
        book.set_flag("quest", quest.name)
    if status != "completed":
        return
    book.shift_bond(QUEST_BOND if bonding else 0)
    if written:
        book.set_flag("completed", quest.name)
        reward(book, written, heroes)
    if key(quest.name) == key(book.world.arc.quest) and book.state.ending == "ahead":
        book.update(ending="due")
        book.note("ending_reached")


def advance(book: Ledger, lead: Lead, heroes: Sequence[str]) -> None:
    """The next step of one of the world's quests is done."""
    quest = revise(book, lead.quest, step=lead.quest.step + 1, note="")
    book.update(hooked=book.state.turn)
    discover(book, lead.clue, heroes)
    if following := adventure.lead_of(book.world, book.state, quest):
        _point_to(book, following)
    else:
        finish(book, quest, "completed", heroes)


def catch_up(book: Ledger, heroes: Sequence[str]) -> None:
    """Count each step that asks for where the party stands, or for something that it has already done."""

    def is_met(lead: Lead) -> bool:
        if lead.step.do == "visit":
            return key(lead.step.target) == key(book.state.place)
        return lead.step.do in ("pass", "win") and flag(lead.step.do, lead.step.target) in book.state.done

    while lead := next(filter(is_met, adventure.leads(book.world, book.state)), None):
        advance(book, lead, heroes)


def kill(book: Ledger, npc: Npc) -> None:
    """A quest that waited on them goes on another way, and the main quest begins if it was theirs to give."""
    people.amend(book, npc, alive=False)
    book.note("npc_died", npc.id, npc.name)
    book.canonise(people.death_of(npc))
    main = named(book.world.arc.quest, book.world.quests)
    if main and key(main.giver) == key(npc.name) and not adventure.is_begun(book.state, main):
        with suppress(RefusalError):
            take_up(book, adventure.entry_for(book.world, main))
    for quest in adventure.active(book.state):
        if key(quest.giver) == key(npc.name) and not adventure.written(book.world, quest):
            book.note("quest_orphaned", quest.name, whom=npc.id)
    for lead in adventure.leads(book.world, book.state):
        if lead.dead == npc.name:
            _point_to(book, lead)


def _point_to(book: Ledger, lead: Lead) -> None:
    if lead.dead:
        book.note("quest_rerouted", lead.quest.name, lead.step.target, whom=lead.dead)
    else:
        book.note("quest_stepped", lead.quest.name, lead.step.goal)
