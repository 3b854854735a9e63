"""What an action could be aimed at, and which of those things some words mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.narrator.guided.wording import Word, english, naming, stem, stems
from bot.rules import people, plot, travel
from bot.rules.items import Item
from bot.rules.names import key, named, words_of
from bot.rules.rulings import open_challenges, wares
from bot.rules.state import Npc, State
from bot.rules.world import Challenge, Person, Place, World

NAME, NATURE, HINT = 4.0, 3.0, 1.0  # what a word is worth: of a thing's name, of what it is, or of its description
LOOSELY = 0.7  # of that, for a synonym or the start of a word
SURE = NATURE * LOOSELY
LOOKS = {"he": "man guy gentleman fellow fella dude", "she": "woman lady gal", "aged": "old elderly granny grandpa"}
GLIMPSE = 0.6  # for a guess at sex or age, from how someone is described
SHORTEST_PART = 4
OPENING = 4  # the first words of a description say what a place is: "A low inn"


@dataclass(frozen=True)
class Thing:
    name: str
    about: str  # for the model
    worth: Mapping[str, float]  # by stem

    def fit(self, words: Sequence[Word]) -> float:
        """How well the words describe it."""
        typed = {word.stem for word in naming(words)}
        joined = {stem(head.text + tail.text) for head, tail in pairwise(words)}  # "pit head"
        return sum(map(self._worth_of, typed)) + sum(self.worth.get(word, 0) for word in joined)

    def _worth_of(self, typed: str) -> float:
        kin = english().kin["things"].get(typed, ())
        loose = (worth for own, worth in self.worth.items() if own in kin or (worth > HINT and _shares(typed, own)))
        return max(self.worth.get(typed, 0), LOOSELY * max(loose, default=0))


def _shares(typed: str, own: str) -> bool:
    """As "dorm" does with "dormitory", and "sickbay" with "sick"."""
    if not own.isascii():
        return own in typed
    return min(len(typed), len(own)) >= SHORTEST_PART and (own.startswith(typed) or typed.startswith(own))


def thing(name: str, nature: str = "", hints: str = "", about: str = "") -> Thing:
    called = stems(name) or frozenset(map(stem, words_of(name)))
    worth = dict.fromkeys(stems(hints), HINT) | dict.fromkeys(stems(nature), NATURE) | dict.fromkeys(called, NAME)
    return Thing(name, about or nature, worth)


def best(words: Sequence[Word], things: Iterable[Thing], least: float = SURE) -> list[Thing]:
    """Those that the words fit best, if they fit well enough."""
    fits = [(each.fit(words), each) for each in things]
    most = max([least, *(fit for fit, _ in fits)])
    return [each for fit, each in fits if fit >= most]


def first(words: Sequence[Word], things: Sequence[Thing]) -> list[Thing]:
    """Whoever is named first: in "tell Odo that Petra lied", Odo."""
    return next((found for n in range(len(words)) if (found := best(words[n : n + 2], things))), [])


def _item(item: Item) -> Thing:
    nature = f"{item.icon} {item.kind}".replace("misc", "").replace("consumable", "").replace("quest", "")
    if item.description.startswith(("A ", "An ")):
        nature += " " + item.description.split()[1]
    return thing(item.name, nature, f"{item.description} {'heal wound' * bool(item.heal)}", item.icon)


def _role(name: str, role: str, hints: str = "", more: str = "") -> Thing:
    """Only the head of a role says what someone is: "bedmaker to the dead" is not "the dead"."""
    head = re.sub(r"\w+['’]s ", "", role.split(",")[0])
    for link in (" who ", " to ", " of ", " from "):
        head = head.partition(link)[0]
    told = set(words_of(f"{role} {hints} {more}"))
    told |= {ending for word in words_of(head) for ending in ("woman", "lady") if word.endswith(ending)}
    told |= {"man" for word in words_of(head) if word.endswith("man") and not word.endswith("woman")}
    looks = " ".join(words for sign, words in LOOKS.items() if told & english().words[sign])
    return Thing(name, head, dict.fromkeys(stems(looks), GLIMPSE) | dict(thing(name, head, f"{role} {hints}").worth))


@dataclass(frozen=True)
class Surroundings:
    world: World
    state: State
    hero: str

    @cached_property
    def place(self) -> Place | None:
        return travel.here(self.world, self.state)

    @cached_property
    def locals(self) -> list[Thing]:
        """Whoever a quest is waiting on comes first."""
        waited = {npc.name for npc in self.state.npcs if plot.waiting_on(self.world, self.state, "talk", npc.name)}
        npcs = sorted(people.nearby(self.state), key=lambda npc: npc.name not in waited)
        return [_role(npc.name, npc.role, npc.mind, npc.aim) for npc in npcs]

    @cached_property
    def company(self) -> list[Thing]:
        ally = self.world.companion
        if ally is None:
            return self.locals
        friend = _role(ally.name, f"companion {ally.role}", ally.mind, " ".join(ally.opinions))
        # "The operator" is the one who works here, even if the companion is one too.
        taken = {word for each in self.locals for word, worth in each.worth.items() if worth == NATURE}
        worth = {word: worth for word, worth in friend.worth.items() if word not in taken or worth == NAME}
        return [*self.locals, Thing(friend.name, friend.about, worth)]

    @cached_property
    def absent(self) -> list[Thing]:
        return [thing(each.name) for each in self._everyone if not named(each.name, self.company)]

    @cached_property
    def heroes(self) -> list[Thing]:
        return [thing(hero.name) for hero in self.state.heroes if hero.id != self.hero]

    @cached_property
    def ways(self) -> list[Thing]:
        near = travel.neighbours(self.world, self.place) if self.place else self.world.places
        strayed = [self.place] if self.place and self.place.name != self.state.place else []
        return [self._place(place) for place in (*strayed, *near)]

    @cached_property
    def far(self) -> list[Thing]:
        places = (p for p in self.world.places if p.name != self.state.place and not named(p.name, self.ways))
        return [self._place(place) for place in places]

    @cached_property
    def here(self) -> Thing:
        return thing(self.state.place, hints=self.place.description if self.place else "")

    @cached_property
    def wares(self) -> list[Thing]:
        return [_item(item) for _, item in wares(self.world, self.state)]

    @cached_property
    def bag(self) -> list[Thing]:
        return [_item(stack.item) for stack in self.state.hero(self.hero).bag]

    @cached_property
    def remedies(self) -> list[Thing]:
        return [_item(stack.item) for stack in self.state.hero(self.hero).bag if stack.item.usable]

    @cached_property
    def challenges(self) -> list[Challenge]:
        return open_challenges(self.state, self.place)

    @cached_property
    def danger(self) -> Thing | None:
        """The open encounter, under its name, as the enemies that it holds."""
        encounter = travel.danger(self.state, self.place)
        if encounter is None:
            return None
        foes = " ".join([*encounter.enemies, *encounter.name.split()[1:], "enemy monster creature beast foe"])
        enemies = filter(None, (named(name, self.world.enemies) for name in encounter.enemies))
        hints = " ".join([encounter.text, *(enemy.description for enemy in enemies)])
        return Thing(encounter.name, "", thing(foes, hints=hints).worth)

    @cached_property
    def goals(self) -> dict[str, tuple[str, str]]:
        """The deed and the target of each quest step that can be done here, by the key of its goal."""
        steps = filter(None, (plot.step_of(self.world, quest) for quest in plot.active(self.state)))
        here = (step for step in steps if plot.place_of(self.world, self.state, step) == self.place)
        return {key(step.goal): (step.do, step.target) for step in here}

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that a typo may have been meant as."""
        things = (*self.company, *self.ways, *self.wares, *self.bag, *filter(None, [self.danger]))
        texts = [f"{each.name} {each.about if each in self.company else ''}" for each in things]
        return frozenset(words_of(" ".join([*texts, *(each.name for each in self.challenges)]))) - english().empty

    @cached_property
    def known(self) -> frozenset[str]:
        """The stems of what players have read here, which are no typos."""
        things = (*self.company, *self.absent, *self.heroes, *self.ways, *self.far, *self.wares, *self.bag, self.here)
        told = stems(" ".join(f"{each.success} {each.failure}" for each in self.challenges))
        return told.union(map(stem, self.names), *(each.worth for each in (*things, self.danger) if each))

    @cached_property
    def _everyone(self) -> list[Npc | Person]:
        return [*self.state.npcs, *(each for each in self.world.people if not named(each.name, self.state.npcs))]

    def besides_here(self, words: Sequence[Word]) -> list[Word]:
        """Less any that spell out this place's name: a map of Crock Lane has nothing to do with its crocks."""
        name = stems(self.state.place)
        spelt = len(name) > 1 and name <= {word.stem for word in words}
        return [word for word in words if not (spelt and word.stem in name)]

    def _place(self, place: Place) -> Thing:
        """A place is also known by who lives there."""
        there = [_role(each.name, each.role) for each in self._everyone if key(each.place) == key(place.name)]
        nature = " ".join(f"{each.name} {each.about}" for each in there)
        opening = " ".join(place.description.split()[:OPENING])
        nature += f" {opening}" if opening.startswith(("A ", "An ")) else ""
        return thing(place.name, nature, place.description, opening)
