"""What a world offers its players: clues, challenges and wares, each with the id by which an op names it."""

from collections.abc import Callable
from typing import NamedTuple

from bot.game import people, places
from bot.game.facts import is_so
from bot.game.items import Item
from bot.game.memo import once_each, once_each_part
from bot.game.names import key, named
from bot.game.plot import topics
from bot.game.plot.hero_mark import HERO_MARK
from bot.game.plot.topics import NumberedTopic
from bot.game.state import Holder, Npc, QuestEntry, State, flag
from bot.game.world import Challenge, Find, NamedClue, Person, Place, Quest, Step, World


class Clue(NamedTuple):
    """A find at a place, or a step of a quest."""

    id: str
    source: Find | Step
    within: Place | Quest

    @property
    def name(self) -> str:
        return self.source.goal if isinstance(self.source, Step) else self.id


class Lead(NamedTuple):
    """A quest's next step, as it can be done now. What a dead person knew is found by a search where they lived."""

    quest: QuestEntry
    clue: Clue
    step: Step
    place: Place | None
    dead: str = ""  # their name
    ready: bool = True  # whether its condition holds, and its thing is to hand


class NumberedChallenge(NamedTuple):
    id: str
    challenge: Challenge

    @property
    def name(self) -> str:
        return self.challenge.name


@once_each
def clues(world: World) -> tuple[Clue, ...]:
    """They are numbered in the order of the world's file: the places' finds, and then the quests' steps."""
    listed: list[tuple[Find | Step, Place | Quest]] = [(find, place) for place in world.places for find in place.finds]
    listed += [(step, quest) for quest in world.quests for step in quest.steps]
    return tuple(Clue(f"clue{n}", *each) for n, each in enumerate(listed, 1))


@once_each
def named_clues(world: World) -> dict[str, NamedClue]:
    """By their ids, which follow those of the finds and the steps."""
    before = sum(len(place.finds) for place in world.places) + sum(len(quest.steps) for quest in world.quests)
    return {f"clue{n}": clue for n, clue in enumerate(world.clues, before + 1)}


def known_clues(
    world: World, state: State, someone: str = "", pieced: Callable[[str], str] | None = None
) -> list[tuple[Clue | NumberedTopic | None, str]]:
    """The journal's line for each, with where it came from. What teaches a new clue leaves the telling to that.

    Given a dead person's name, `pieced` words the lead-in to what they would have told.
    """
    in_full = {found.id for found in state.clues if found.in_full}
    own = (each for each in clues(world) if each.id in in_full or not (each.source.then and each.source.then.learn))
    known: dict[str, tuple[Clue | NumberedTopic | None, str]] = {each.id: (each, each.source.text) for each in own}
    known |= {each.id: (each, each.topic.says) for each in topics.numbered(world)}
    known |= {clue_id: (None, f"{clue.name}: {clue.text}") for clue_id, clue in named_clues(world).items()}
    lines = []
    for found in (each for each in state.clues if each.id in known):
        origin, text = known[found.id]
        text = text.replace(HERO_MARK, state.name_of(found.finder) or someone)
        lines.append((origin, f"{pieced(found.left_by)} {text}" if pieced and found.left_by else text))
    return lines


@once_each_part
def clues_in(world: World, within: Place | Quest | None) -> tuple[Clue, ...]:
    """A place's finds, or a quest's steps."""
    return tuple(clue for clue in clues(world) if clue.within is within)


def is_found(state: State, clue: Clue) -> bool:
    return any(found.id == clue.id for found in state.clues)


def unfound(world: World, state: State, place: Place | None = None) -> list[Clue]:
    """The finds that are to be had at a place, or where the party stands."""
    finds = clues_in(world, place or places.here(world, state))
    return [clue for clue in finds if not is_found(state, clue) and is_so(state, clue.source.when)]


def text_of(clue: Clue, finder: str) -> str:
    return clue.source.text.replace(HERO_MARK, finder)


def written(world: World, quest: QuestEntry) -> Quest | None:
    """None for a quest that the story invented."""
    number = int(quest.id.removeprefix("quest"))
    return world.quests[number - 1] if number <= len(world.quests) else None


def entry_for(world: World, quest: Quest) -> QuestEntry:
    number = world.quests.index(quest) + 1
    return QuestEntry(id=f"quest{number}", name=quest.name, description=quest.description, giver=quest.giver)


def active(state: State) -> list[QuestEntry]:
    return [quest for quest in state.quests if quest.status == "active"]


def may_resume(world: World, quest: QuestEntry) -> bool:
    """Someone's errand that the ending cut short can still be seen through, though not by its written steps."""
    return quest.status == "unfinished" and bool(quest.giver) and key(quest.name) != key(world.arc.quest)


def is_begun(state: State, quest: Quest) -> bool:
    return named(quest.name, state.quests) is not None or flag("quest", quest.name) in state.done


def offered_by(world: World, state: State, giver: str) -> Quest | None:
    """A quest of the world's that this person has yet to give."""
    theirs = (quest for quest in world.quests if key(quest.giver) == key(giver))
    return next((quest for quest in theirs if not is_begun(state, quest) and is_so(state, quest.when)), None)


def lead_of(world: World, state: State, quest: QuestEntry) -> Lead | None:
    source = written(world, quest)
    if source is None or quest.status != "active" or quest.step >= len(source.steps):
        return None
    step, clue = source.steps[quest.step], clues_in(world, source)[quest.step]
    ready = _is_ready(world, state, step)
    if step.do not in ("talk", "give"):
        return Lead(quest, clue, step, _place_of(world, step), ready=ready)
    npc, person = named(step.target, state.npcs), named(step.target, world.people)
    home = named(person.place, world.places) if person else None
    if named(step.target, filter(None, [state.companion])):
        return Lead(quest, clue, step, places.here(world, state), ready=ready)
    if npc is None or npc.alive:
        return Lead(quest, clue, step, places.written(world, npc.place) if npc else home, ready=ready)
    return Lead(quest, clue, step.but(do="search", target=home.name if home else state.place), home, npc.name, ready)


def recipients(state: State, step: Step) -> list[Holder]:
    """Whom a step's thing is for, or where. Someone who has joined the party is both a person and the companion."""
    if step.do == "bring":
        return [site for site in state.sites if key(site.name) == key(step.target)]
    company: list[Holder] = [*state.npcs, *filter(None, [state.companion])]
    return [each for each in company if step.do == "give" and key(each.name) == key(step.target)]


def is_won(state: State, step: Step) -> bool:
    """Whether a step's challenge or fight is behind the party, as it may be before its quest comes to it."""
    return step.do in ("pass", "win") and flag(step.do, step.target) in state.done


def _is_ready(world: World, state: State, step: Step) -> bool:
    if step.thing and not any(named(step.thing, each.bag) for each in (*state.heroes, *recipients(state, step))):
        return False
    if step.do in ("pass", "win") and flag(step.do, step.target) not in state.done and (at := _place_of(world, step)):
        trial = named(step.target, at.challenges) if step.do == "pass" else at.encounter
        if trial and not is_so(state, trial.when):
            return False
    return is_so(state, step.when)


def leads(world: World, state: State) -> list[Lead]:
    return [lead for quest in state.quests if (lead := lead_of(world, state, quest))]


def bearer_elsewhere(state: State, step: Step) -> str:
    """The name of the hero who has a step's thing, if nobody at hand has it."""
    bearers = [hero for hero in state.heroes if step.thing and named(step.thing, hero.bag)]
    delivered = any(named(step.thing, each.bag) for each in recipients(state, step))
    return bearers[0].name if bearers and not delivered and not any(state.is_here(h.id) for h in bearers) else ""


def waiting_on(world: World, state: State, deed: str, target: str) -> Lead | None:
    """A quest whose next step is this very deed."""
    ready = (lead for lead in leads(world, state) if lead.ready)
    return next((lead for lead in ready if (lead.step.do, key(lead.step.target)) == (deed, key(target))), None)


def _place_of(world: World, step: Step) -> Place | None:
    if step.do in ("visit", "search", "bring"):
        return named(step.target, world.places)
    for place in world.places:
        if named(step.target, place.challenges) or (place.encounter and key(place.encounter.name) == key(step.target)):
            return place
    return None


@once_each_part
def challenges_at(world: World, place: Place | None) -> tuple[NumberedChallenge, ...]:
    listed = enumerate(((each, challenge) for each in world.places for challenge in each.challenges), 1)
    return tuple(NumberedChallenge(f"challenge{n}", trial) for n, (each, trial) in listed if each is place)


def is_passed(state: State, numbered: NumberedChallenge) -> bool:
    return flag("pass", numbered.name) in state.done


def open_challenges(world: World, state: State, place: Place | None = None) -> list[NumberedChallenge]:
    """The challenges that can be tried at a place, or where the party stands."""
    listed = challenges_at(world, place or places.here(world, state))
    return [each for each in listed if not is_passed(state, each) and is_so(state, each.challenge.when)]


def stock_of(world: World, npc: Npc) -> list[Item]:
    return [*_sold_by(world, people.written(world, npc)), *dict.fromkeys(npc.bought)]


@once_each_part
def _sold_by(world: World, person: Person | None) -> tuple[Item, ...]:
    return tuple(item for name in (person.sells if person else ()) if (item := named(name, world.items)) and item.price)


def wares(world: World, state: State) -> list[Item]:
    """What can be bought here."""
    return [*dict.fromkeys(item for npc in people.nearby(state) for item in stock_of(world, npc))]


def barred_ways(world: World, state: State) -> list[Place]:
    return [way for way in places.ways(world, state) if not places.is_open(state, way)]
