"""Outside a fight: helping another hero's roll, and using an ability."""

from bot.game.changes import Story
from bot.game.checks import AID
from bot.game.heroes import abilities_of
from bot.game.ledger import Ledger
from bot.game.names import resolve
from bot.game.refusal import RefusalError
from bot.game.state import Ally, Hero, State
from bot.game.world import Ability, World


def affordable(world: World, hero: Hero, name: str) -> Ability:
    ability = resolve(name, abilities_of(world, hero), "no_such_ability")
    if ability.cost > hero.mp:
        raise RefusalError("too_tired", who=hero.name, name=ability.name, cost=ability.cost, mp=hero.mp)
    return ability


def heals(ability: Ability) -> bool:
    return ability.effect in ("heal", "mend")


def check_beside(state: State, hero: str, friend: str) -> None:
    if state.place_of(friend) != state.place_of(hero):
        raise RefusalError("not_here", name=state.name_of(friend))


def patients(state: State, hero: Hero, ability: Ability, on: str = "") -> list[Hero | Ally]:
    """Whom an ability would heal: the friend with the id `on`, or else the worst hurt, or everyone who is hurt."""
    beside = (each for each in state.members if state.place_of(each.id) == state.place_of(hero.id))
    hurt = [each for each in beside if each.hp < each.max_hp and heals(ability)]
    if ability.effect == "mend":
        return hurt
    return sorted((each for each in hurt if on in ("", each.id)), key=lambda each: each.hp / each.max_hp)[:1]


def heal(book: Ledger, hero: Hero, ability: Ability, on: str = "") -> None:
    """By as much as in a fight."""
    hurt = patients(book.state, hero, ability, on)
    if not hurt:
        raise RefusalError("no_need", name=book.state.name_of(on or hero.id), item=ability.name)
    book.note("ability_used", hero.id, ability.name)
    book.tire(hero.id, ability.cost)
    for each in hurt:
        book.heal(each.id, max(1, round(hero.attack * ability.power)))


def settle(book: Ledger, story: Story) -> None:
    """Aid is never wasted. A friend who made no roll keeps it for their next.

    Where code wrote the ops, an ability that was meant for the hero's own roll costs nothing if there was none.
    """
    rolled = {check.hero for check in book.checks}
    rolled |= {hero for act in story.acts if rolled.intersection(act.heroes) for hero in act.heroes}
    for event in [e for e in book.events if e.kind in ("helped", "ability_aided") and e.whom not in rolled]:
        hero, at = book.state.hero(event.whom), book.events.index(event)
        if event.whom != event.who and hero.edge < AID:
            book.change(hero.id, edge=AID)
            book.note("edge_gained", hero.id, amount=AID, audience=event.audience)
        elif event.whom == event.who and story.exact:
            cost = [e for e in book.events[at + 1 : at + 2] if (e.kind, e.who) == ("mp_lost", hero.id)]
            book.change(hero.id, mp=min(hero.max_mp, hero.mp + sum(each.amount for each in cost)))
            del book.events[at : at + 1 + len(cost)]
