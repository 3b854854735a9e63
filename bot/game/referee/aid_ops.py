"""The ops that add to a roll. They are ruled on before any that rolls."""

from bot.game.checks import AID
from bot.game.names import Fit, key, matching
from bot.game.ops import Help, UseAbility
from bot.game.party import aid
from bot.game.party.roster import find_member
from bot.game.referee import journeys
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, Hero


def _doer(referee: Referee, target: str, deed: str) -> Hero:
    """Only a hero who acts in this turn can give aid, and only once."""
    hero = referee.book.state.hero(referee.hero(target))
    if hero.id not in referee.story.acting:
        raise RefusalError("did_not_act", name=hero.name)
    if not referee.allowance.draw(1, 1, (deed, hero.id)):
        raise RefusalError("nothing_to_do")
    return hero


def _check_they_meet(referee: Referee, hero: str, friend: str) -> None:
    """Aid is ruled on before the journeys, so it is enough that one of them is bound for where the other will be."""
    state, bound = referee.book.state, journeys.ways(referee)
    own, theirs = ({key(state.seen_by(who).place), bound.get(who)} - {None} for who in (hero, friend))
    if own.isdisjoint(theirs):
        aid.check_beside(state, hero, friend)


def help_friend(referee: Referee, op: Help) -> None:
    book, hero = referee.book, _doer(referee, op.target, "help")
    friend = find_member(book.state, op.whom, Fit.MAYBE)
    if friend in (COMPANION, hero.id):
        raise RefusalError("help_a_hero")
    _check_they_meet(referee, hero.id, friend)
    book.note("helped", hero.id, amount=AID, whom=friend)


def use_ability(referee: Referee, op: UseAbility) -> None:
    """One that has nobody to heal adds to a roll: that of the hero whom it is `on`, or else the user's own."""
    book, hero = referee.book, _doer(referee, op.target, "ability")
    ability = aid.affordable(book.world, hero, op.ability)
    friend = next(iter(matching(op.on, book.state.members, Fit.SURE)), None) if op.on else None
    if friend:
        _check_they_meet(referee, hero.id, friend.id)
    if (friend or not op.on) and aid.patients(book.state, hero, ability, on := friend.id if friend else ""):
        return aid.heal(book, hero, ability, on)
    book.note("ability_aided", hero.id, ability.name, AID, friend.id if isinstance(friend, Hero) else hero.id)
    return book.tire(hero.id, ability.cost)
