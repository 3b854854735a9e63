"""What a hero could mean by a name, and how that is put to the model."""

from dataclasses import dataclass, fields

from bot.asking.prompt import start_of
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.heroes import abilities_of
from bot.game.items import Stack
from bot.game.ledger import Ledger
from bot.game.names import Fit, matching, named
from bot.game.party import aid
from bot.game.plot import adventure, clocks, conclusions
from bot.game.state import Holder, State
from bot.game.world import World

MONEY = "money"
HINT_TOKENS, ROLE_TOKENS = 12, 6
MAX_LISTED = 16  # of each kind
Listed = dict[str, str]  # each name, with a few words by which a player might call it instead


@dataclass(frozen=True)
class Surroundings:
    """In the order of the prompt, where what changes most comes last."""

    places: Listed
    barred: Listed
    companion: Listed
    people: Listed
    wares: Listed
    challenges: Listed
    foes: Listed
    threats: Listed
    theories: Listed
    friends: Listed
    lying: Listed
    bag: Listed
    abilities: Listed
    suspects: Listed  # anyone who was met, in a world with conclusions. The prompt does not list them
    afar: tuple[str, ...]  # the people in the places' hints, to whom a later step may speak

    @property
    def listeners(self) -> Listed:
        return self.companion | self.people | self.friends

    def described(self, place: str) -> str:
        kinds = (kind.name for kind in fields(self) if kind.name not in ("abilities", "suspects", "afar"))
        return "\n".join(filter(None, (phrase("reading.scene.here", place=place), *map(self.listing, kinds))))

    def listing(self, kind: str) -> str:
        names = ", ".join(f"{name} ({hint})" if hint else name for name, hint in getattr(self, kind).items())
        return names and f"{phrase(f'reading.scene.{kind}')}: {names}"


def surroundings_of(world: World, state: State, hero_id: str, present: tuple[str, ...]) -> Surroundings:
    danger, barred = places.danger(state, places.here(world, state)), adventure.barred_ways(world, state)
    ways = {way.name: _hint(way.kind, way.description) for way in places.ways(world, state)}
    led_to = (lead.place.name for lead in adventure.leads(world, state) if lead.place)
    known = (site.name for site in state.sites[::-1] if site.visited)
    kinds = {place.name: _hint(place.kind) for place in world.places}
    ways |= {name: kinds.get(name, "") for name in (*led_to, *known) if name not in (*ways, state.place)}
    afar = []
    for npc in (npc for npc in people.everyone(world, state) if npc.alive and not npc.hiding):
        site = state.site(npc.place) or places.written(world, npc.place)
        if site and site.name in ways and (npc.met or ways[site.name]):  # "back to the smith", "find the doctor"
            who = ", ".join(filter(None, (npc.name, start_of(npc.role, ROLE_TOKENS))))
            ways[site.name] = "; ".join(filter(None, (ways[site.name], who)))
            afar.append(npc.name)
    for friend in (each for each in state.members if not state.is_here(each.id)):  # "back to Mira"
        there = state.seen_by(friend.id).place
        ways = {there: "; ".join(filter(None, (ways.pop(there, ""), friend.name)))} | ways
    company = {npc.name: npc.role for npc in people.nearby(state)}
    ally = {own.name: start_of(own.role, HINT_TOKENS)} if state.ally and (own := people.companion(world, state)) else {}
    abilities = abilities_of(world, state.hero(hero_id))[:MAX_LISTED]
    return Surroundings(
        places=_few(ways),
        barred={way.name: _hint(way.barred) for way in barred},
        companion=ally,
        people=_few(company),
        wares=_few(dict.fromkeys((item.name for item in adventure.wares(world, state)), "")),
        challenges=_few(dict.fromkeys((each.name for each in adventure.open_challenges(world, state)), "")),
        foes=dict.fromkeys(danger.enemies if danger else (), ""),
        threats={t.name: "" for t in clocks.shown(world, state) if clocks.may_be_set_back(state, t)},
        theories=_few(dict.fromkeys((each.name for each in conclusions.proposals(world, state)), "")),
        suspects={npc.name: npc.role for npc in state.npcs[-2 * MAX_LISTED :] if npc.met and world.conclusions},
        friends=dict.fromkeys((state.name_of(hero) for hero in present if len(present) > 1), ""),
        lying=dict.fromkeys((stack.name for stack in (state.here.bag if state.here else ())[-MAX_LISTED:]), ""),
        bag=dict.fromkeys((MONEY, *(stack.name for stack in state.hero(hero_id).bag[-MAX_LISTED:])), ""),
        abilities={own.name: phrase("reading.scene.heals") * aid.heals(own) for own in abilities},
        afar=tuple(afar[:MAX_LISTED]),
    )


def _hint(*texts: str) -> str:
    return "; ".join(start_of(text, HINT_TOKENS) for text in texts if text)


def _few(listed: Listed) -> Listed:
    return dict([*listed.items()][:MAX_LISTED])


def arrived(world: World, state: State, place: str) -> State | None:
    """The state as it would be at a place, if the party would get there in one turn."""
    goal, book = named(place, world.places), Ledger(world, state)
    if goal and (places.first_stop(world, state, goal) is not goal or not places.is_open(state, goal)):
        return None
    if site := named(place, places.every_site(world, state)):
        people.arrive(book, site)
    return book.state if site else None


def left_here(state: State, name: str) -> tuple[Holder, Stack] | None:
    """A thing that lies here, or that was given to someone who is here, with whoever has it."""
    keepers = (state.here, *(npc for npc in state.npcs if npc.place == state.at), state.ally)
    things = [(keeper, stack) for keeper in keepers if keeper for stack in keeper.bag]
    found = matching(name, (stack for _, stack in things), Fit.SURE)
    return next((each for each in things if each[1] in found), None)
