"""A player's own risky idea. It is rolled, and either result changes something."""

from bot.game import people, places
from bot.game.changes import Act
from bot.game.conditions import USUAL_TICKS
from bot.game.dice import Result, Skill
from bot.game.facts import FRIENDLY
from bot.game.names import Fit, Named, matching, resolve
from bot.game.ops import Attempt, Steal
from bot.game.plot import adventure, clocks, quests
from bot.game.referee.context import Referee
from bot.game.referee.thing_ops import take_from_stock
from bot.game.refusal import RefusalError
from bot.game.state import flag
from bot.game.world import Encounter, Place

SCRAPE = 2  # the HP that a rough attempt costs when it fails, or the MP that any other does. A near thing costs 1
ATTEMPT_XP = 5  # once for each hero at each place, or the same idea would pay for ever
EDGE = 2
SWAYED: dict[Result, int] = {"success": 10, "cost": 5, "failure": -10}
ROBBED = -25


def improvise(referee: Referee, act: Act, op: Attempt) -> None:
    """One that works opens a way, gets past foes, wins a person over or sets a clock back.

    Any other gives an edge on the next roll.
    """
    book, hero = referee.book, referee.luckiest(act)
    obstacle = _obstacle(referee, op.on)
    swayed = [] if obstacle else matching(op.on, people.nearby(book.state), Fit.SURE)[:1]
    threats = [] if obstacle or swayed else matching(op.on, clocks.shown(book.world, book.state), Fit.SURE)[:1]
    if threats and not clocks.may_be_set_back(book.state, threats[0]):
        raise RefusalError("cannot_be_delayed", name=threats[0].name)
    if obstacle and not obstacle.forceable:
        why = obstacle.barred if isinstance(obstacle, Place) else ""
        raise RefusalError("cannot_be_forced" if why else "cannot_be_avoided", why=why)
    result = _roll(referee, act, op.skill, toll=not swayed)
    if swayed:
        if people.warm(book, swayed[0], SWAYED[result]).relationship >= FRIENDLY:
            book.credit("friendly", swayed[0].name, hero)
    elif result == "failure":
        return
    elif threats:
        book.set_flag("set back", clocks.stage_id(threats[0]))
        clocks.shift(book, threats[0], -USUAL_TICKS)
    elif isinstance(obstacle, Place):
        book.set_flag("forced", obstacle.name)
        book.note("way_opened", hero, obstacle.name)
    elif obstacle:
        book.set_flag("win", obstacle.name)
        book.credit("done", obstacle.name, hero)
        book.note("slipped_past", hero, obstacle.name)
        quests.catch_up(book, referee.party(act))
    else:
        book.change(hero, edge=EDGE)
        book.note("edge_gained", hero, amount=EDGE)


def _obstacle(referee: Referee, name: str) -> Place | Encounter | None:
    world, state = referee.book.world, referee.book.state
    if not name:
        return None
    if barred := matching(name, adventure.barred_ways(world, state), Fit.SURE):
        return barred[0]
    danger = places.danger(state, places.here(world, state))
    foes: list[Named] = [danger, *(enemy for enemy in world.enemies if enemy.name in danger.enemies)] if danger else []
    return danger if matching(name, foes, Fit.SURE) else None


def _roll(referee: Referee, act: Act, skill: Skill, toll: bool) -> Result:
    book, hero, result = referee.book, referee.luckiest(act), referee.roll(act, skill)
    book.note("tried", hero, result)
    if result != "failure" and flag("idea", here := f"{hero} {book.state.at}") not in book.state.done:
        book.set_flag("idea", here)
        book.award_xp(hero, ATTEMPT_XP)
    if toll and result != "success":
        (book.hurt if skill in ("might", "finesse") else book.tire)(hero, SCRAPE if result == "failure" else 1)
    return result


def steal(referee: Referee, op: Steal) -> None:
    """Only a clean success goes unseen. Whatever happens, the seller is on guard from then on."""
    book, act = referee.book, referee.doers(op.target)
    stock = {item: npc for npc in people.nearby(book.state) for item in adventure.stock_of(book.world, npc)}
    item = resolve(op.item_name, stock, "not_there", Fit.SURE)
    if flag("robbed", stock[item].id) in book.state.done:
        raise RefusalError("on_guard", name=stock[item].name)
    book.set_flag("robbed", stock[item].id)
    if (result := _roll(referee, act, "finesse", toll=False)) != "failure":
        book.give(referee.luckiest(act), item)
    if result != "success":
        people.warm(book, stock[item], ROBBED)
    if result != "failure":
        take_from_stock(book, stock[item], item, 1)
