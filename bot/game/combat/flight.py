"""Running from a fight. Those who want to go do, and those who chose another move stay."""

from collections.abc import Mapping, Sequence

from bot.game import people, places
from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.fight import Move
from bot.game.state import Site, State
from bot.game.world import World

FLEE_FROM, FLEE_EASING = 10, 4


def run(field: Battlefield, moves: Mapping[str, Move]) -> bool:
    """Settle the round's tries to flee, and say whether that ends the fight.

    With nowhere to wait for the others, the party goes or stays as one, and a runner who has to stay defends.
    """
    runners = [hero for hero in field.heroes if hero.id in moves and moves[hero.id].kind == "flee"]
    if not runners:
        return False
    if len(runners) < len(moves) and (refuge := _refuge(field.book.world, field.book.state)):
        _run_alone(field, runners, refuge)
    elif 2 * len(runners) <= len(moves):
        for runner in runners:
            runner.defending = True
    elif _escapes(field, runners):
        return True
    else:
        field.book.note("flee_failed")
    return False


def _refuge(world: World, state: State) -> Site | None:
    """An open place next door with no foes in it, and a familiar one if there is one."""
    safe = [p for p in places.ways(world, state) if places.is_open(state, p) and not places.danger(state, p)]
    ids = {places.id_of(world, place.name) for place in safe}
    near = (site for site in places.every_site(world, state) if site.id in ids or (site.visited and not world.places))
    return max((site for site in near if site.id != state.at), key=lambda site: site.visited, default=None)


def _run_alone(field: Battlefield, runners: Sequence[Fighter], refuge: Site) -> None:
    book = field.book
    if not _escapes(field, runners):
        for runner in runners:
            book.note("cut_off", runner.id)
        return
    people.visit(book, refuge)
    for runner in runners:
        field.leave(runner)
        book.change(runner.id, place=refuge.id)
        book.note("ran_off", runner.id, refuge.name)


def _escapes(field: Battlefield, runners: Sequence[Fighter]) -> bool:
    """One roll for them all, led by the nimblest. Each failure makes the next try easier."""
    finesse = max(field.book.state.hero(runner.id).bonus("finesse") for runner in runners)
    roll, bonus = field.dice.roll(20), finesse + FLEE_EASING * field.fight.escapes
    field.note("flee_rolled", what=str(FLEE_FROM), amount=bonus, roll=roll)
    if roll + bonus < FLEE_FROM:
        field.fight = field.fight.but(escapes=field.fight.escapes + 1)
    return roll + bonus >= FLEE_FROM
