"""The op that accuses someone, or proposes a theory or a plan. The evidence decides, and no die is rolled."""

from bot.game import people
from bot.game.conditions import USUAL_TICKS
from bot.game.ledger import Ledger
from bot.game.names import named
from bot.game.ops import Accuse
from bot.game.plot import clocks, conclusions, effects, quests
from bot.game.plot.conclusions import Charge
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError

OFFENCE = -25
MISSES = ("denied", "unproven", "mistaken")


def accuse(referee: Referee, op: Accuse) -> None:
    book, act = referee.book, referee.doers(op.target)
    if not referee.allowance.draw(1, 1, ("accuse", act.heroes[0])):
        raise RefusalError("nothing_to_do")
    open_then, open_now = (conclusions.proposals(book.world, state) for state in (referee.before, book.state))
    if (plan := named(op.who, open_then)) and plan not in open_now and not conclusions.is_drawn(book.state, plan):
        raise RefusalError("settled_otherwise", name=plan.name)
    charge = conclusions.charge(book.world, book.state, op.who)
    if not referee.allowance.draw(1, 1, ("accused", charge.name)):
        raise RefusalError("nothing_to_do")
    if any(event.kind in MISSES for event in book.events):  # right or wrong, or a party could try every name at once
        raise RefusalError("one_miss", name=charge.name)
    heroes, conclusion = referee.party(act), charge.conclusion
    hero, name = heroes[0], book.state.name_of(heroes[0])
    if conclusion is None or not conclusions.would_be_drawn(book.state, conclusion):
        if conclusion and conclusion.unproven:
            book.note("announced", hero, conclusion.unproven.replace(HERO_MARK, name))
        book.note("denied" if charge.accused and charge.accused.alive else "unproven", hero, charge.name)
        return _pay_for(book, charge, hero)
    book.set_flag("concluded", conclusion.name)
    book.credit("concluded", conclusion.name, hero)
    book.update(hooked=book.state.turn)
    book.note("announced", hero, text := conclusion.text.replace(HERO_MARK, name))
    book.note("mistaken" if conclusion.wrong else "concluded", hero, conclusion.name)
    if conclusion.wrong:
        _pay_for(book, charge, hero)
    else:
        book.canonise(text)
    effects.bring_about(book, conclusion.then, heroes)
    return quests.catch_up(book, heroes)


def _pay_for(book: Ledger, charge: Charge, hero: str) -> None:
    """What is right but unproven costs the same as what is wrong, or the price would give the answer away."""
    if charge.conclusion is None or charge.conclusion.wrong:
        book.set_flag("mistake", charge.name)
        book.credit("mistakes", str(sum(each.startswith("mistake:") for each in book.state.done)), hero)
    if charge.accused and charge.accused.alive:
        people.warm(book, people.admit(book, charge.accused), OFFENCE)
    for timer in clocks.running(book.world, book.state):
        clocks.shift(book, timer, USUAL_TICKS)
