"""The op that moves heroes: who goes, and who tags along."""

from collections import Counter

from bot.game import people, places
from bot.game.changes import Story
from bot.game.names import MAX_NAME, is_named_in, key, one_line
from bot.game.ops import MoveTo
from bot.game.party import groups
from bot.game.party.roster import UNNAMED
from bot.game.plot import quests
from bot.game.referee.context import WHOLE_PARTY, Referee
from bot.game.refusal import RefusalError
from bot.game.state import Site, State


def move_to(referee: Referee, op: MoveTo) -> None:
    """Heroes who leave one place for the same other go at once, so all share in what awaits them."""
    book = referee.book
    own = _sent_by(referee, op)
    referee.stand_with(own[0] if own else "")
    site = places.destination(book, op.location_name, op.description)
    going = [hero for hero in own if book.state.place_of(hero) != site.id]
    if not going:
        return
    for group in groups.groups_of(book.state, going):
        places.check_open(book.world, book.state.seen_from(group.place), site)
        going += (hero for hero in _company(referee, op, group.place) if hero not in going)
    if any(map(referee.has_moved, going)):
        raise RefusalError("one_way")
    _travel(referee, going, site)
    referee.stand_with(going[0])
    quests.catch_up(book, referee.party())


def _sent_by(referee: Referee, op: MoveTo) -> tuple[str, ...]:
    """With no name it is everyone who has no way of their own or, of heroes who stand apart, the group that asked."""
    state, story = referee.start, referee.story
    if key(op.target) not in UNNAMED:
        if not (named := groups.named_in(state, op.target)):
            raise RefusalError("no_such_hero", name=one_line(op.target, MAX_NAME))
        if not (able := tuple(hero for hero in named if hero in story.present)):
            raise RefusalError("hero_away", name=state.name_of(named[0]))
        return able
    bound = ways(referee)
    free = [hero for hero in story.present if bound.get(hero) in (None, key(op.location_name))]
    found = groups.groups_of(state, free)
    if len(found) < 2 or key(op.target) in WHOLE_PARTY:
        return tuple(free)
    asked = {hero for act in story.acts if is_named_in(act.text, op.location_name) for hero in act.heroes}
    meant = [group for group in found if asked.intersection(group.heroes)]
    meant = meant or [group for group in found if key(state.name_of(group.place)) == key(op.location_name)]
    meant = meant or [group for group in found if set(story.acting).intersection(group.heroes)]
    if not meant or (len(meant) > 1 and not asked):
        raise RefusalError("no_target")
    return tuple(hero for group in meant for hero in group.heroes)


def ways(referee: Referee) -> dict[str, str]:
    """Where the turn's ops send each hero whom they name."""
    named = (op for op in referee.journeys[::-1] if key(op.target) not in UNNAMED)
    return {hero: key(op.location_name) for op in named for hero in groups.named_in(referee.start, op.target)}


def _company(referee: Referee, op: MoveTo, origin: str) -> list[str]:
    """Those at a place who go the same way. So does anyone with no plan, if no other way or staying has more heroes."""
    story, way, bound = referee.story, key(op.location_name), ways(referee)
    there = [hero for hero in story.present if referee.start.place_of(hero) == origin]
    adrift = [hero for hero in there if hero not in bound and _has_no_plan(story, hero)]
    wanted = Counter(bound.get(hero, "") for hero in there if hero not in adrift)
    staying = wanted.pop("", 0)
    popular = wanted[way] > staying and wanted[way] == max(wanted.values())
    going = (hero for hero in there if bound.get(hero) == way or (popular and hero in adrift))
    return [hero for hero in going if not referee.has_moved(hero)]


def _has_no_plan(story: Story, hero: str) -> bool:
    return bool(story.acts) and all(act.tags_along for act in story.acts if hero in act.heroes)


def _travel(referee: Referee, going: list[str], site: Site) -> None:
    book, playing = referee.book, referee.story.playing
    state = book.state.whole
    if set(playing) <= set(going):
        book.note("moved", what=site.name)
    else:
        for hero in going:
            book.note("went", hero, site.name)
    if not site.visited:
        book.note("discovered", site.id)
    heroes = tuple(hero.but(place=site.id) if hero.id in going else hero for hero in state.heroes)
    state = state.but(heroes=heroes)
    book.state = state if state.fighting else state.but(at=_companions_place(referee.start.whole, state, playing))
    people.visit(book, site)
    book.state = groups.gathered(book.state, playing)


def _companions_place(start: State, now: State, playing: tuple[str, ...]) -> str:
    """With most of those who began the turn beside them, in whatever order the moves came.

    On a tie they stay or, if that is not one of the tied, join the larger company.
    """
    own = Counter(now.place_of(hero) for hero in playing if start.is_here(hero))
    everyone = Counter(map(now.place_of, playing))
    return max(own, key=lambda place: (own[place], place == start.at, everyone[place]), default=now.at)
