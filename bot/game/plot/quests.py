"""Moving quests on, and paying for them and for all else that a world rewards."""

from collections.abc import Sequence

from bot.game import places
from bot.game.ledger import Ledger
from bot.game.names import key, named
from bot.game.plot import adventure, effects, outline, quest_log, topics
from bot.game.plot.adventure import Clue, Lead
from bot.game.state import MAX_FINISHED_QUESTS, FoundClue, QuestEntry, QuestStatus, flag
from bot.game.world import Reward, Step

QUEST_BOND = 4


def reward(book: Ledger, prize: Reward, heroes: Sequence[str], quest: str = "") -> None:
    """Pay out what the world wrote: gold and XP to each of these heroes, and the item to the first."""
    for hero in heroes:
        book.pay(hero, prize.gold, quest)
        book.award_xp(hero, prize.xp)
    effects.award(book, prize.item, heroes)


def discover(book: Ledger, clue: Clue, heroes: Sequence[str], left_by: str = "") -> None:
    """The first of these heroes finds a clue. It pays once. What someone has said already is not told again."""
    said = isinstance(clue.source, Step) and topics.is_answered(book.world, book.state, clue.source)
    in_full = not said and not effects.is_news(book.state, clue.source.then)
    found = FoundClue(id=clue.id, finder=next(iter(heroes), ""), left_by=left_by, in_full=in_full)
    if not said:
        book.note("clue_found", found.finder, adventure.text_of(clue, book.state.name_of(found.finder)), whom=left_by)
        if adventure.is_found(book.state, clue):
            book.note("clue_repeated", found.finder)  # the journal gains nothing by it
    if not adventure.is_found(book.state, clue):
        book.update(clues=(*book.state.clues, found))
        reward(book, clue.source, heroes, clue.within.name if isinstance(clue.source, Step) else "")
        effects.bring_about(book, clue.source.then, heroes)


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
    book.canonise(quest_log.outcome_of(quest.but(status=status)))
    written = adventure.written(book.world, quest)
    if written:
        book.set_flag("quest", quest.name)
    if status != "completed":
        return
    book.shift_bond(QUEST_BOND if bonding else 0)
    if written:
        book.set_flag("completed", quest.name)
        book.credit("done", quest.name, next(iter(heroes), ""))
        reward(book, written, heroes, quest.name)
        effects.once(book, "quest", quest.name, written.then, heroes)
    if key(quest.name) == key(book.world.arc.quest) and book.state.ending == "ahead" and not book.world.endings:
        book.update(ending="due")
        book.note("ending_reached")


def advance(book: Ledger, lead: Lead, heroes: Sequence[str]) -> None:
    """The next step of one of the world's quests is done."""
    quest = revise(book, lead.quest, step=lead.quest.step + 1, note="")
    book.update(hooked=book.state.turn)
    if isinstance(step := lead.clue.source, Step):
        takers = adventure.recipients(book.state, step)
        used_up = step.then and step.thing in step.then.lose and any(named(step.thing, each.bag) for each in takers)
        if step.do == "give" or used_up:
            effects.take_away(book, step.thing, takers)
    if flag("done", lead.step.goal) in outline.asked(book.world):
        book.set_flag("done", lead.step.goal)
        book.credit("done", lead.step.goal, next(iter(heroes), ""))
    if lead.step.do == "achieve":  # no narrator can see it coming
        text = adventure.text_of(lead.clue, book.state.name_of(next(iter(heroes), "")))
        book.note("step_announced", lead.step.goal, text)
    discover(book, lead.clue, heroes, lead.dead)
    if following := adventure.lead_of(book.world, book.state, quest):
        quest_log.point_to(book, following)
    else:
        finish(book, quest, "completed", heroes)


def catch_up(book: Ledger, heroes: Sequence[str]) -> None:
    """Bring about all that follows by itself from where the party stands, and from what it has already done."""
    while _take_effect(book, heroes) or quest_log.take_up_due(book) or _count_a_step(book, heroes):
        pass


def _take_effect(book: Ledger, heroes: Sequence[str]) -> bool:
    for place in book.world.places:
        waiting = [("pass", challenge.name, challenge.then) for challenge in place.challenges]
        waiting += [("win", place.encounter.name, place.encounter.then)] if place.encounter else []
        due = [(deed, name, then) for deed, name, then in waiting if then and flag(deed, name) in book.state.done]
        due += [("visit", place.name, place.then)] if place.then and places.visited(book.state, place) else []
        if any(effects.once(book, *each, heroes) for each in due):
            return True
    return False


def _count_a_step(book: Ledger, heroes: Sequence[str]) -> bool:
    state = book.state

    def is_met(lead: Lead) -> bool:
        step = lead.step
        if isinstance(own := lead.clue.source, Step) and topics.is_answered(book.world, state, own):
            return True  # even if whoever answered has died since
        if step.thing and any(named(step.thing, holder.bag) for holder in adventure.recipients(state, step)):
            return True
        if step.do in ("visit", "bring"):
            return key(step.target) == key(state.place) and not adventure.bearer_elsewhere(state, step)
        return step.do == "achieve" or adventure.is_won(state, step)

    lead = next((lead for lead in adventure.leads(book.world, state) if lead.ready and is_met(lead)), None)
    if lead:
        advance(book, lead, heroes)
    return lead is not None
