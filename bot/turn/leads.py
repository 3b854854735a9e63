"""The buttons that keep a world with conditions and effects playable by buttons alone."""

from collections.abc import Iterator

from bot.game import places
from bot.game.changes import Intent
from bot.game.conditions import fact
from bot.game.facts import FRIENDLY, HOSTILE
from bot.game.names import key, named
from bot.game.plot import adventure, conclusions, effects, outline, topics
from bot.game.scene import Choice
from bot.game.state import Npc, State
from bot.game.world import Conclusion, Place, World
from bot.text.catalogue import Words


def verdicts(world: World, state: State) -> list[Choice]:
    """Each conclusion that has its evidence. Old news is no rival to the others."""
    ready = conclusions.offered(world, state)
    ready = [each for each in ready if not _is_known(state, each)] or ready
    return [Choice(text=each.name, intent=Intent(do="accuse", target=each.name)) for each in ready]


def is_old_news(world: World, state: State) -> bool:
    return all(_is_known(state, each) for each in conclusions.offered(world, state))


def _is_known(state: State, conclusion: Conclusion) -> bool:
    """Whether it accuses someone of what the party knows already."""
    then = conclusion.then
    return bool(conclusion.accuses and then and then.learn and not effects.is_news(state, then))


def questions(words: Words, world: World, state: State, at: str | None = None) -> list[Choice]:
    """Each topic that the referee would give out, and that has yet to be heard."""
    return [
        Choice(
            text=each.topic.name or words("choice.ask", name=each.speaker, question=next(iter(each.topic.asks), "…")),
            intent=Intent(do="ask", target=each.speaker, topic=each.id),
        )
        for each in topics.on_offer(world, state, at)
        if not topics.is_heard(state, each)
    ]


class Leads:
    def __init__(self, words: Words, world: World, state: State) -> None:
        self._words, self._world, self._state = words, world, state
        self._asked, self._needed = outline.asked(world), outline.indispensable(world)

    def at(self, place: Place) -> Iterator[Choice]:
        """What is left to do at a place."""
        words, world, state, site = self._words, self._world, self._state, places.id_of(self._world, place.name)
        there = [npc for npc in state.npcs if npc.place == site]
        yield from questions(words, world, state, site)
        if adventure.unfound(world, state, place) or topics.left_behind(world, state, place.name):
            yield Choice(text=words("choice.search", place=place.name), intent=Intent(do="search"))
        for each in adventure.open_challenges(world, state, place):
            yield Choice(text=each.name, intent=Intent(do="try", target=each.name))
        if encounter := places.danger(state, place):
            yield Choice(text=encounter.name, intent=Intent(do="fight"))
        for holder in (*filter(None, [state.site(site), state.ally]), *there):
            for stack in (stack for stack in holder.bag if key(stack.name) in self._needed):
                yield Choice(text=words("choice.take", item=stack.name), intent=Intent(do="take", target=stack.name))
        for npc in (npc for npc in there if npc.alive):
            yield from self._dealings(npc)

    def _dealings(self, npc: Npc) -> Iterator[Choice]:
        words, world, state = self._words, self._world, self._state
        if adventure.offered_by(world, state, npc.name):
            yield Choice(text=words("choice.talk", name=npc.name), intent=Intent(do="talk", target=npc.name))
        sulking = npc.relationship <= HOSTILE and self._has_more_to_tell(npc)
        if sulking or (npc.relationship < FRIENDLY and fact("friendly", npc.name) in self._asked):
            yield Choice(text=words("choice.persuade", name=npc.name), intent=Intent(do="persuade", target=npc.name))
        purse = max((hero.gold for hero in state.heroes), default=0)
        keys = {key(place.needs) for place in world.places if not places.visited(state, place)}
        for item in adventure.stock_of(world, npc):
            wanted = fact("has", item.name) in self._asked or key(item.name) in keys
            if wanted and item.price <= purse and not any(named(item.name, hero.bag) for hero in state.heroes):
                text = words("choice.buy", item=item.name, price=item.price)
                yield Choice(text=text, intent=Intent(do="buy", target=item.name))

    def _has_more_to_tell(self, npc: Npc) -> bool:
        own = (each for each in topics.numbered(self._world) if each.speaker == npc.name)
        return any(not topics.is_heard(self._state, each) for each in own)

    def onward(self) -> Iterator[Place]:
        """The places that one journey reaches, nearest first, which are new or have something left to do."""
        world, state = self._world, self._state
        here = [*self.at(place)] if (place := places.here(world, state)) else []
        # The companion's topics and things go wherever the party does.
        anywhere = [choice for choice in here if choice.intent and choice.intent.do in ("ask", "take")]
        for place in places.in_reach(world, state):
            newcomer = any(not npc.met and npc.place == places.id_of(world, place.name) for npc in state.npcs)
            if not places.visited(state, place) or newcomer or any(each not in anywhere for each in self.at(place)):
                yield place
