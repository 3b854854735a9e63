"""Code settles a round's acts from the world's own material. The `guided` narrator tells the result."""

from collections import Counter
from typing import assert_never

from bot.rules import combat, people, plot, travel, upkeep
from bot.rules.changes import Act, Equip, Intent, Story, Use
from bot.rules.checks import check_for
from bot.rules.claims import is_wishful
from bot.rules.dice import Dice, Result, Skill
from bot.rules.events import Verdict
from bot.rules.feuds import moves_against
from bot.rules.items import Item, take
from bot.rules.ledger import Ledger
from bot.rules.names import key, named, resolve
from bot.rules.referee import Referee
from bot.rules.refusal import RefusalError
from bot.rules.state import COMPANION, Errand, Npc, State
from bot.rules.world import Challenge, Find, Place, World
from bot.rules.world_ops import start_encounter

SCRAPE = 2  # the HP that a rough attempt costs when it fails, or the MP that any other does. A near thing costs 1
ATTEMPT_XP = 5
TALK_WARMTH, INSULT = 2, -15
STRAY_THREAT = 0.6  # of an enemy that the party goes looking for
ONE_BY_ONE = ("buy", "sell", "use", "rest")  # heroes who choose these alike each pay their own way
WAIT = Intent(do="wait")
FOLLOW = Intent(do="wait", target="party")  # which casts no vote for staying


def wares(world: World, state: State) -> list[tuple[Npc, Item]]:
    """What can be bought here, and from whom."""
    sellers = [(npc, named(npc.name, world.people)) for npc in people.nearby(state)]
    stock = [(npc, named(name, world.items)) for npc, person in sellers if person for name in person.sells]
    return [(npc, item) for npc, item in stock if item and item.price]


def unfound(state: State, place: Place | None) -> tuple[str, Find] | None:
    """The next find at a place, with the mark that uses it up."""
    finds = ((travel.mark_of(f"find{n}", place.name), find) for n, find in enumerate(place.finds)) if place else ()
    return next(((mark, find) for mark, find in finds if mark not in state.done), None)


def open_challenges(state: State, place: Place | None) -> list[Challenge]:
    return [c for c in (place.challenges if place else ()) if travel.mark_of("pass", c.name) not in state.done]


class Rulings:
    """Settles one round. Whatever cannot be done becomes a refused verdict, and costs nothing else."""

    def __init__(self, book: Ledger, story: Story, seed: int, before: State) -> None:
        self._book, self._story, self._seed, self._before = book, story, seed, before
        self._dice = Dice(seed, before.beat, "rulings")
        self._referee = Referee(book, story, self._dice)

    def settle(self) -> None:
        """What is done on the spot comes first. Then the party fights or moves on, as the majority chose."""
        ways: list[Act] = []
        for act in self._story.acts:
            intent = act.intent or WAIT
            if intent.do in ("go", "fight") and not self._quarrels(act):
                ways.append(act)
            elif intent.do in ONE_BY_ONE:
                for hero in act.heroes:
                    self._guarded(act.but(heroes=(hero,)), intent)
            else:
                self._guarded(act, intent)
        self._choose_a_way(ways)

    def _choose_a_way(self, ways: list[Act]) -> None:
        """The most wanted way that can be taken, unless more heroes chose to wait. A tie goes to the first in order."""
        staying = sum(len(act.heroes) for act in self._story.acts if act.intent == WAIT)
        votes = Counter(act.intent or WAIT for act in ways for _ in act.heroes)
        taken = self._book.state.ending == "due"  # nobody walks out on the ending
        for intent, count in votes.most_common():
            backers = [act for act in ways if act.intent == intent]
            if taken or count < staying:
                for act in backers:
                    self._book.note("overruled", act.heroes[0])
            else:
                taken = self._guarded(backers[0].but(heroes=tuple(h for act in backers for h in act.heroes)), intent)

    def _quarrels(self, act: Act) -> bool:
        return any(moves_against(act.text, hero.name) for hero in self._before.heroes if hero.id not in act.heroes)

    def _guarded(self, act: Act, intent: Intent) -> bool:
        """Whether it could be done."""
        try:
            self._settle(act, intent)
        except RefusalError as refusal:
            for hero in act.heroes:
                op = {"op": intent.do, "target": self._before.name_of(hero), "object": intent.target}
                self._book.verdicts.append(
                    Verdict(op=op, verdict="refused", reason=refusal.reason, details=refusal.details)
                )
            return False
        return True

    def _settle(self, act: Act, intent: Intent) -> None:
        if self._quarrels(act):
            return self._quarrel(act)
        match intent.do:
            case "go":
                self._go(intent.target)
            case "fight":
                self._fight(act, intent.target)
            case "search":
                self._search(act)
            case "talk":
                self._talk(act, intent.target)
            case "try":
                self._try(act, intent)
            case "wait":
                self._book.note("waited", act.heroes[0])
            case "buy" | "sell" | "use" | "rest":
                self._look_after(act.heroes[0], intent)
            case _:
                assert_never(intent.do)
        return None

    def _roll(self, act: Act, skill: Skill) -> Result:
        check = check_for(self._before, self._seed, act, skill)
        self._book.checks.append(check)
        return check.result

    def _luckiest(self, act: Act) -> str:
        """Who gets a shared reward: whoever has been out of the spotlight longest."""
        return min(act.heroes, key=lambda hero: self._before.hero(hero).spotlight)

    def _party_after(self, act: Act) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self._luckiest(act), *self._story.present)))

    def _go(self, target: str) -> None:
        book = self._book
        if not book.world.places:
            return self._referee.judge([{"op": "move_to", "locationName": target}])
        goal = named(target, book.world.places)
        if goal is None or goal.name == book.state.place:
            raise RefusalError("no_way")
        stop = travel.first_stop(book.world, book.state, goal)
        travel.check_open(book.state, [stop])
        first_time = not travel.visited(book.state, stop)
        self._referee.judge([{"op": "move_to", "locationName": stop.name}])
        if first_time:
            book.note("told", what=stop.description)
            if stop.remark and book.state.companion:
                book.note("said", COMPANION, stop.remark)
        plot.catch_up(book, self._story.present)
        encounter = travel.danger(book.state, stop)
        if encounter and encounter.ambush and first_time:
            book.note("told", what=encounter.text)
            start_encounter(book, encounter, self._story.present, self._dice)
        return None

    def _fight(self, act: Act, target: str) -> None:
        book = self._book
        if npc := named(target, people.nearby(book.state)):
            book.note("stumbled", act.heroes[0])
            people.warm(book, npc, INSULT)
            book.shift_bond(-1)
            raise RefusalError("peaceable", name=npc.name)
        if book.state.companion and key(target) == key(book.state.companion.name):
            book.shift_bond(-1)
            raise RefusalError("peaceable", name=book.state.companion.name)
        if encounter := travel.danger(book.state, travel.here(book.world, book.state)):
            book.note("told", what=encounter.text)
            start_encounter(book, encounter, self._story.present, self._dice)
        elif book.world.enemies and not any(place.encounter for place in book.world.places):
            stray = named(target, book.world.enemies) or self._dice.pick(book.world.enemies)
            combat.begin(book, [stray.but(threat=STRAY_THREAT)], self._story.present, self._dice)
        else:
            raise RefusalError("nothing_to_fight")

    def _quarrel(self, act: Act) -> None:
        state = self._book.state
        victim = next(h for h in state.heroes if h.id not in act.heroes and moves_against(act.text, h.name))
        if not self._story.harm_between_heroes:
            raise RefusalError("no_feuds", name=victim.name)
        result = self._roll(act, "might")
        self._book.note("tried", act.heroes[0], result)
        if result != "failure":
            self._referee.judge([{"op": "damage", "target": victim.name, "amount": SCRAPE}])

    def _search(self, act: Act) -> None:
        book, hero = self._book, self._luckiest(act)
        if quest := plot.waiting_on(book.world, book.state, "search", book.state.place):
            book.note("searched", act.heroes[0])  # a clue that the plot needs never hangs on a roll
            return plot.advance(book, quest, self._party_after(act))
        left = unfound(book.state, travel.here(book.world, book.state))
        if left is None or (result := self._roll(act, "wits")) == "failure":
            return book.note("found_nothing", act.heroes[0])
        mark, find = left
        book.tire(hero, 1 if result == "cost" else 0)
        book.mark(mark)
        book.note("searched", act.heroes[0], find.text.replace("{hero}", book.state.name_of(hero)))
        return plot.reward(book, find, [hero])

    def _talk(self, act: Act, target: str) -> None:
        book, companion = self._book, self._book.state.companion
        npc = named(target, people.nearby(book.state))
        if npc is None and companion and book.world.companion and key(target) == key(companion.name):
            book.note("talked", act.heroes[0], companion.name)
            if lines := book.world.companion.lines:
                book.note("said", COMPANION, lines[companion.talks % len(lines)])
            if companion.talks < len(lines):
                book.shift_bond(1)
            return book.change(COMPANION, talks=companion.talks + 1)
        if npc is None:
            raise RefusalError("not_here", name=target) if target else RefusalError("nobody_here")
        book.note("talked", act.heroes[0], npc.name)
        if quest := plot.waiting_on(book.world, book.state, "talk", npc.name):
            people.warm(book, npc, TALK_WARMTH)
            return plot.advance(book, quest, self._party_after(act))
        if offered := plot.offered_by(book.world, book.state, npc.name):
            offer = offered.offer or offered.description
            book.note("told" if '"' in offer or "“" in offer else "said", npc.name, offer)  # a passage, or bare speech
            return plot.take_up(book, Errand(name=offered.name, description=offered.description, giver=npc.name))
        person = named(npc.name, book.world.people)
        if person and person.lines:
            book.note("said", npc.name, person.lines[npc.talks % len(person.lines)])
        people.amend(book, npc, talks=npc.talks + 1)
        return None

    def _try(self, act: Act, intent: Intent) -> None:
        book, hero = self._book, self._luckiest(act)
        challenge = named(intent.target, open_challenges(book.state, travel.here(book.world, book.state)))
        if challenge is None and is_wishful(act.text):
            raise RefusalError("wishful", name=book.state.name_of(act.heroes[0]))
        result = self._roll(act, challenge.skill if challenge else intent.skill)
        if challenge is None:
            book.note("tried", act.heroes[0], result)
            if result != "failure":
                book.award_xp(hero, ATTEMPT_XP)
            if result != "success":
                toll = book.hurt if intent.skill in ("might", "finesse") else book.tire
                toll(hero, SCRAPE if result == "failure" else 1)
        elif result == "failure":
            book.note("stumbled", act.heroes[0], challenge.failure.replace("{hero}", book.state.name_of(hero)))
            book.hurt(hero, challenge.harm)
        else:
            book.note("passed", act.heroes[0], challenge.success.replace("{hero}", book.state.name_of(hero)))
            book.mark(travel.mark_of("pass", challenge.name))
            book.hurt(hero, (challenge.harm + 1) // 2 if result == "cost" else 0)
            plot.reward(book, challenge, [hero])
            plot.catch_up(book, self._party_after(act))

    def _look_after(self, hero: str, intent: Intent) -> None:
        book = self._book
        stock = wares(book.world, book.state)
        if intent.do == "rest":
            upkeep.rest(book, hero)
        elif intent.do == "use" and resolve(intent.target, book.state.hero(hero).bag, "not_held").item.slot:
            upkeep.equip(book, Equip(hero=hero, item=intent.target))
        elif intent.do == "use":
            upkeep.use(book, Use(hero=hero, item=intent.target))
        elif not stock:
            raise RefusalError("no_trade")
        elif intent.do == "sell":
            held = resolve(intent.target, book.state.hero(hero).bag, "not_held")
            if held.item.kind == "quest" or held.item.price < 2:
                raise RefusalError("no_buyer", name=held.name)
            book.change(hero, bag=take(book.state.hero(hero).bag, held.name))
            book.note("item_lost", hero, held.name, 1)
            book.pay(hero, held.item.price // 2)
        elif item := named(intent.target, [item for _, item in stock]):
            name = book.state.name_of(hero)
            payment = {"op": "spend_gold", "target": name, "amount": item.price}
            self._referee.judge([payment, {"op": "add_item", "target": name, "item": {"name": item.name}}])
        else:
            raise RefusalError("on_sale", options=", ".join(f"{item.name} ({item.price})" for _, item in stock))
