"""The open quests in words. What a step reveals stays out until a hero could reveal it in this turn."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import takewhile

from bot.asking.prompt import within
from bot.asking.prompts import phrase
from bot.game import places
from bot.game.names import is_named_in, key
from bot.game.plot import adventure
from bot.game.plot.adventure import Lead
from bot.game.state import QuestEntry, State
from bot.game.world import World
from bot.text.tokens import estimate_tokens
from bot.turn.single.dossier import reward_of


class Distance(IntEnum):
    """From a quest's next step to the nearest hero."""

    HERE = 0
    NEXT_DOOR = 1
    ONE_JOURNEY = 2
    FAR = 3


class OpenQuests:
    def __init__(self, world: World, state: State) -> None:
        self._world, self._state = world, state
        self._leads = {quest.id: adventure.lead_of(world, state, quest) for quest in adventure.active(state)}

    def listed(self, tokens: int) -> list[str]:
        """Every quest has a line before any has its step's text, and the nearest steps get theirs first."""
        ranked = sorted(adventure.active(self._state), key=self._distance)
        short = {quest.id: self._line(quest, in_full=False) for quest in ranked}
        kept = within(short.values(), tokens)
        tokens -= sum(estimate_tokens(line) + 1 for line in kept)
        lines = []
        for quest in (quest for quest in ranked if short[quest.id] in kept):
            line, full = short[quest.id], self._line(quest)
            if (more := estimate_tokens(full) - estimate_tokens(line)) <= tokens:
                line, tokens = full, tokens - more
            lines.append(line)
        return lines

    def pressing(self, interest: Callable[[str], int]) -> Iterator[str]:
        """In full, those that the players have mentioned or can get on with here, the most plainly mentioned first."""

        def urgency(quest: QuestEntry) -> int:
            lead, distance = self._leads[quest.id], self._distance(quest)
            if not lead or distance is Distance.FAR:
                return interest(quest.name)
            where = f"{lead.place.name} {lead.place.kind}" if lead.place else ""
            return interest(quest.name) + interest(f"{lead.step.goal} {where}") + (distance is Distance.HERE)

        return map(self._line, sorted(filter(urgency, adventure.active(self._state)), key=urgency, reverse=True))

    @cached_property
    def _distances(self) -> dict[str, Distance]:
        """By the places' names."""
        world, state = self._world, self._state
        found: list[tuple[Distance, str]] = []
        for side in map(state.seen_from, {state.at, *(state.place_of(hero.id) for hero in state.heroes)}):
            found += [(Distance.HERE, around.name)] if (around := places.region(world, side)) else []
            ways = {way.name for way in places.ways(world, side)}
            for place in places.in_reach(world, side, past_new_ones=True):
                found.append((Distance.NEXT_DOOR if place.name in ways else Distance.ONE_JOURNEY, place.name))
        return {name: distance for distance, name in sorted(found, reverse=True)}

    def _distance(self, quest: QuestEntry) -> Distance:
        lead = self._leads[quest.id]
        if not lead or not lead.ready:
            return Distance.FAR
        return self._distances.get(lead.place.name, Distance.FAR) if lead.place else Distance.HERE

    def _line(self, quest: QuestEntry, in_full: bool = True) -> str:
        lead = self._leads[quest.id]
        giver = quest.giver and phrase("adventure.state.giver", giver=quest.giver)
        step = self.step(lead, in_full) if lead else ""
        return " ".join(filter(None, [f"{quest.name} ({quest.id}): {quest.description}", giver, quest.note, step]))

    def begun_since(self, before: State) -> Iterator[str]:
        """The steps at hand that were no quest's next step then."""
        old = {lead.clue.id for lead in adventure.leads(self._world, before)}
        for lead in filter(None, self._leads.values()):
            if lead.clue.id not in old and lead.ready and lead.place and lead.place.name == self._state.place:
                yield phrase("adventure.now.arrived", quest=lead.quest.name, step=self.step(lead, in_full=True))

    def step(self, lead: Lead, in_full: bool) -> str:
        step, distance = lead.step, self._distance(lead.quest)
        if step.do == "achieve" or not lead.ready:
            how = "achieve" if step.do == "achieve" else "later"
        elif distance is Distance.FAR or not in_full:
            how = "far" if distance is Distance.FAR else "plain"
        elif step.do in ("visit", "bring"):
            how = "bring" if step.thing else "visit"
        else:
            how = "dead" if lead.dead else step.do if step.do in ("pass", "win", "give") else "do"
        told = phrase(
            f"adventure.step.{how}",
            **vars(step),
            id=lead.clue.id,
            reward=reward_of(self._world, step, step.text),
            name=lead.dead,
            place=lead.place.name if lead.place else self._state.place,
        )
        return told if how in ("achieve", "later", "far", "plain", "win") else f"{told} {self._sequel(lead)}".strip()

    def _sequel(self, lead: Lead) -> str:
        """What follows a step, so that the prose neither runs on into the next nor invents the quest's reward."""
        quest = adventure.written(self._world, lead.quest)
        assert quest is not None
        if following := adventure.lead_of(self._world, self._state, lead.quest.but(step=lead.quest.step + 1)):
            on_arrival = lead.step.do in ("visit", "bring") and following.place is lead.place  # see `begun_since`
            by_itself = following.step.do == "achieve" or adventure.is_won(self._state, following.step)
            return "" if on_arrival or by_itself else phrase("adventure.step.then", goal=following.step.goal)
        prize = reward_of(self._world, quest, "")
        return prize and phrase("adventure.step.last", reward=prize)


def offer_of(world: World, state: State, giver: str, spoken: str) -> str:
    """A quest that someone has to give. Its first steps may be done already, and are then told with it.

    So is the next, if what is `spoken` this round names the person or place that it is about.
    """
    if not (quest := adventure.offered_by(world, state, giver)):
        return ""
    done = [*takewhile(lambda step: adventure.is_won(state, step), quest.steps)]
    known = (phrase("adventure.step.done", text=step.text) for step in done)
    told = " ".join([quest.offer or quest.description, *known])
    offer = phrase("adventure.state.offers", name=giver, quest=quest.name, offer=told)
    if not (lead := adventure.lead_of(world, state, adventure.entry_for(world, quest).but(step=len(done)))):
        return offer
    elsewhere = lead.step.do in ("talk", "search") and key(lead.step.target) != key(giver)
    if lead.ready and elsewhere and is_named_in(spoken, lead.step.target):
        step = OpenQuests(world, state.but(quests=(lead.quest,))).step(lead, in_full=True)
        return f"{offer} {phrase('adventure.now.arrived', quest=quest.name, step=step)}"
    return f"{offer} {phrase('adventure.step.then', goal=lead.step.goal)}"
