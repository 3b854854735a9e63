"""How a story ends, and what is told of these heroes afterwards."""

from collections import Counter
from collections.abc import Container

from bot.game.conditions import When, fact, holds
from bot.game.facts import facts_of
from bot.game.ledger import Ledger
from bot.game.names import key
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.state import State, flag
from bot.game.world import Ending, Epilogue, World


def all_of(world: World) -> list[Ending]:
    """The world's own, and then the one that its arc makes."""
    arc = world.arc
    of_arc = Ending(name=arc.quest, when=When(done=(arc.quest,)), text=arc.ending)
    return [*world.endings, of_arc] if arc.quest and (arc.ending or not world.endings) else [*world.endings]


def due(world: World, facts: Container[str]) -> str:
    """The name of the ending that these facts bring, if any."""
    own = next((ending.name for ending in world.endings if holds(ending.when, facts)), "")
    by_arc = (world.arc.ending or not world.endings) and fact("completed", world.arc.quest) in facts
    return own or (world.arc.quest if by_arc else "")


def settle(book: Ledger, by_host: bool = False) -> None:
    """In a world with endings of its own. Any other ends the moment that its main quest is completed.

    When the host completes the main quest, the story ends even if none of the world's endings fits.
    """
    world, state = book.world, book.state
    if not world.endings or state.ending != "ahead" or state.fighting:
        return
    completed = any(e.kind == "quest_completed" and key(e.what) == key(world.arc.quest) for e in book.events)
    if name := due(world, facts_of(state)):
        book.set_flag("ending", name)
    if name or (by_host and completed):
        book.update(ending="due")
        book.note("ending_reached")


def reached(world: World, state: State) -> Ending | None:
    if state.ending == "ahead":
        return None
    endings = all_of(world)
    return next((each for each in endings if not world.endings or flag("ending", each.name) in state.done), None)


def text_of(world: World, state: State) -> str:
    """The ending as the world wrote it, with a paragraph for each epilogue that fits."""
    if not (ending := reached(world, state)):
        return ""
    facts = facts_of(state)
    following = (each for each in world.epilogues if not each.endings or key(ending.name) in map(key, each.endings))
    told = [_with_hero(world, state, each) for each in following if holds(each.when, facts)]
    return "\n\n".join([_with_hero(world, state, ending), *told]).strip()


def _with_hero(world: World, state: State, part: Ending | Epilogue) -> str:
    """It is whoever decided an ending, or did what sets this part apart from the others, or else the first hero."""
    every: list[Ending | Epilogue] = [*all_of(world), *world.epilogues]
    shared = Counter(each for other in every for each in _tested(other))
    decisions = part.when.concluded if isinstance(part, Ending) and part.when else ()
    deeds = [*(fact("concluded", name) for name in decisions), *sorted(_tested(part), key=shared.__getitem__)]
    hero = next(filter(None, map(state.credits.get, deeds)), state.heroes[0].id if state.heroes else "")
    return part.text.replace(HERO_MARK, state.name_of(hero))


def _tested(part: Ending | Epilogue) -> list[str]:
    return [fact(test, name) for test, name, _ in (part.when.tests() if part.when else ())]
