"""The buttons under a scene: the model's suggestions, filtered, and topped up from the world."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from bot.asking.prompt import in_turn
from bot.game import people, places
from bot.game.changes import Intent
from bot.game.names import is_named_in, key, named, one_line, tokens
from bot.game.party.upkeep import turns_until_rest
from bot.game.plot import adventure, outline
from bot.game.scene import Choice
from bot.game.state import State
from bot.game.world import Step, World
from bot.text.catalogue import Words
from bot.turn import leads

FEWEST, MOST = 3, 4
FEWEST_APART = 2  # of a place whose choices a model suggests
MOST_RIVALS = 10  # conclusions on show at once, which take two rows of buttons
NEAR = 2  # places to walk through, beyond which an errand waits for the plot
REMINDER = 3  # turns
WEARY = 0.5  # of full HP
MAX_CHOICE = 200
FIELD_NAME = re.compile(r"[a-z]+(?:_[a-z]+)+")  # a small model runs on from the list into "state_ops"
LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


def distinct(choices: Iterable[Choice]) -> list[Choice]:
    return [*_unrepeated(choices)]


def _unrepeated(choices: Iterable[Choice]) -> Iterator[Choice]:
    kept: list[Choice] = []
    for choice in choices:
        if not any(_is_same(old, choice) or _is_same(choice, old) for old in kept):
            kept.append(choice)
            yield choice


def _is_same(one: Choice, other: Choice) -> bool:
    """Whether `other` repeats `one`. A model's suggestion repeats one of code's choices if:

    - either has all of the other's words;
    - it names the place that code's goes to, or ends on that kind of place;
    - it opens as a search or a question does, or opens and ends alike with one word apart;
    - it takes half its words, and its last, from code's, and is not put to someone else.
    """
    if key(one.text) == key(other.text):
        return True
    if not one.intent:
        return False
    if other.intent:
        return one.intent.target == other.intent.target and one.intent == other.intent  # the first is much quicker
    do, target = one.intent.do, one.intent.target
    words, own = tokens(target if do == "go" else one.text), tokens(other.text)
    if not (words and own):
        return False
    shared = len(set(words) & set(own))
    if shared == len(set(words)) or shared == len(set(own)) > 1 or (do == "search" and words[0] == own[0]):
        return True
    if (do == "go" and other.text.endswith(f" {words[-1]}")) or (
        do == "ask" and _opens_alike(one.text, other.text, target)
    ):
        return True
    if words[:2] == own[:2] and shared > 2 and shared >= min(len(words), len(own)) - 1 and words[-1][:4] == own[-1][:4]:
        return True
    reworded = own[-1] in words and 2 * shared >= max(4, len(own))
    return reworded and (do not in ("ask", "talk") or is_named_in(other.text, target))


def _opens_alike(one: str, other: str, name: str) -> bool:
    """With the same word, and then the same person."""
    opening = tokens(one)[:2]
    return opening == tokens(other)[:2] and opening[-1] in tokens(name)


def suggested(texts: Iterable[str]) -> list[Choice]:
    lines = (one_line(LIST_MARK.sub("", text), MAX_CHOICE) for text in texts)
    worded = (line for line in lines if any(letter.isalnum() for letter in line) and not FIELD_NAME.fullmatch(line))
    return distinct(Choice(text=line) for line in worded)


def offer(words: Words, world: World, state: State, first: Sequence[Choice]) -> tuple[Choice, ...]:
    """Three or four choices, beginning with `first`. There are none while the story is in code's hands.

    A conclusion cannot be taken back, so rival ones are shown all together, beside three other things to do.
    """
    if state.fighting or state.ending == "due":
        return ()
    rivals = leads.verdicts(world, state)
    if len(rivals) < 2:
        return topped_up(words, world, state, first)
    others = topped_up(words, world, state, [choice for choice in first if choice not in rivals], rivals)[:FEWEST]
    shown = rivals if len(rivals) <= MOST_RIVALS else [*_mixed(state, [rivals])][:MOST_RIVALS]
    ahead = int(bool(first) and first[0] not in rivals)
    return (*others[:ahead], *shown, *others[ahead:])


def conclusions_last(offered: tuple[Choice, ...]) -> tuple[Choice, ...]:
    """They stay on offer for many turns, and would head every scene before a model's fresh suggestions."""
    return tuple(sorted(offered, key=lambda choice: bool(choice.intent and choice.intent.do == "accuse")))


def topped_up(
    words: Words, world: World, state: State, first: Sequence[Choice], without: Sequence[Choice] = ()
) -> tuple[Choice, ...]:
    if len(first) >= FEWEST:
        return tuple(first[:MOST])
    plain = [
        Choice(text=words("choice.look"), intent=Intent(do="search")),
        Choice(text=words("choice.scout"), intent=Intent(do="try", skill="finesse")),
        Choice(text=words("choice.wait"), intent=Intent(do="wait")),
    ]
    own = (choice for choice in from_world(words, world, state) if not _takes_back_a_gift(state, choice))
    return tuple(distinct([*without, *first, *own, *plain])[len(without) :][:FEWEST])


def with_leads(words: Words, world: World, state: State, suggestions: Sequence[Choice]) -> list[Choice]:
    """A model's suggestions, with room made for the conclusions that have their evidence, and an unheard topic.

    The model words its own before it knows where the turn leaves the plot, so with no topic to ask, the last
    choice is code's way on. It is the plot's: an errand elsewhere would have that place for turn after turn.
    """
    verdicts, questions = leads.verdicts(world, state), leads.questions(words, world, state)
    if len(verdicts) == 1 and leads.is_old_news(world, state):
        verdicts = []
    if state.ally and state.turn % REMINDER:  # the companion's topics would otherwise be under every scene
        questions = [each for each in questions if each.intent and each.intent.target != state.ally.name]
    own = distinct([*verdicts, *islice(_mixed(state, [questions]), 1)])
    plotted = outline.branches(world) and state.ending == "ahead" and not questions
    offers = _unrepeated(_offers(words, world, state, near=0)) if plotted else ()
    fresh = (choice for choice in offers if choice not in own and not _is_vaguer(words, choice, [*own, *suggestions]))
    onward = [*islice((choice for choice in fresh if not _takes_back_a_gift(state, choice)), 1)]
    room = (MOST if len(verdicts) < 2 else FEWEST + len(verdicts)) - len(onward)
    return [*distinct([*onward, *own, *suggestions])[len(onward) :][:room], *onward]


def _is_vaguer(words: Words, choice: Choice, others: Sequence[Choice]) -> bool:
    """Whether it only talks to someone whom another choice has something to say to."""
    name = choice.intent.target if choice.intent else ""
    return choice == _talking(words, name) and any(is_named_in(each.text, name) for each in others)


def _takes_back_a_gift(state: State, choice: Choice) -> bool:
    wanted = choice.intent.target if choice.intent and choice.intent.do == "take" else ""
    return bool(wanted) and any(named(wanted, npc.bag) for npc in people.nearby(state))


def from_world(words: Words, world: World, state: State, present: Sequence[str] = ()) -> list[Choice]:
    """All that the world offers here, best first: a rest for the wounded, the quests' next steps, and then a mix."""
    return distinct(_offers(words, world, state, present))


def _offers(
    words: Words, world: World, state: State, present: Sequence[str] = (), near: int = NEAR
) -> Iterator[Choice]:
    """The later ones are worked out only if they are wanted."""
    ready = [lead for lead in adventure.leads(world, state) if lead.ready]
    far = [lead for lead in ready if _is_a_far_errand(world, state, lead, near)]
    steps = list(_steps(words, world, state, (lead for lead in ready if lead not in far)))
    errands = list(_steps(words, world, state, far))
    heroes = map(state.hero, present)
    weary = any(hero.hp <= hero.max_hp * WEARY and not turns_until_rest(state, hero) for hero in heroes)
    if weary:
        yield Choice(text=words("choice.rest"), intent=Intent(do="rest"))
    yield from steps[:1]
    yield from _plot(words, world, state, steps, errands) if outline.branches(world) else steps[1:2]
    fresh = [_people(words, world, state), _doings(words, world, state), _ways(words, world, state, seen=False)]
    yield from _mixed(state, fresh)
    yield from chain(steps[2:], errands, _comforts(words, world, state), _ways(words, world, state, seen=True))


def _mixed(state: State, kinds: Iterable[Iterable[Choice]]) -> Iterator[Choice]:
    """One of each kind, and then another. Each kind starts further on in each turn, so that all come round."""
    turned = [[*kind[state.turn % len(kind) :], *kind[: state.turn % len(kind)]] for kind in map(list, kinds) if kind]
    return in_turn(turned)


def _plot(
    words: Words, world: World, state: State, steps: Sequence[Choice], errands: Sequence[Choice]
) -> Iterator[Choice]:
    """Something to do here, a conclusion, and somewhere to go: far away only if there is nowhere else."""
    found, place = leads.Leads(words, world, state), places.here(world, state)
    journeys = [step for step in steps if step.intent and step.intent.do == "go"]
    here = [*(step for step in steps if step not in journeys), *(found.at(place) if place else ())]
    onward = [*journeys, *(_going(words, way.name) for way in found.onward())] or errands
    kinds = (here, leads.verdicts(world, state), onward)
    return _mixed(state, (distinct([*steps[:1], *kind])[len(steps[:1]) :] for kind in kinds))


def _intent_of(step: Step) -> Intent:
    if step.do == "talk":
        return Intent(do="talk", target=step.target)
    if step.do == "give":
        return Intent(do="give", target=step.thing, to=step.target)
    if step.do == "pass":
        return Intent(do="try", target=step.target)
    return Intent(do="search" if step.do == "search" else "fight")


def _is_a_far_errand(world: World, state: State, lead: adventure.Lead, near: int) -> bool:
    """Of a side quest that someone gave, in a world with a plot still to follow."""
    side = bool(lead.quest.giver) and key(lead.quest.name) != key(world.arc.quest)
    plotted = outline.branches(world) and state.ending == "ahead"
    goal = lead.place if side and plotted else None
    return goal is not None and goal.name != state.place and len(places.route(world, state, goal)) > near


def _steps(words: Words, world: World, state: State, ready: Iterable[adventure.Lead]) -> Iterator[Choice]:
    for lead in ready:
        place = lead.place
        if adventure.bearer_elsewhere(state, lead.step):
            continue
        if place and place.name == state.place:
            goal = words("choice.search", place=place.name) if lead.dead else lead.step.goal
            yield Choice(text=goal, intent=_intent_of(lead.step))
        elif place and all(places.is_open(state, stop) for stop in places.route(world, state, place)):
            yield _going(words, places.first_stop(world, state, place).name)


def _going(words: Words, place: str) -> Choice:
    return Choice(text=words("choice.go", place=place), intent=Intent(do="go", target=place))


def _talking(words: Words, name: str) -> Choice:
    return Choice(text=words("choice.talk", name=name), intent=Intent(do="talk", target=name))


def _people(words: Words, world: World, state: State) -> Iterator[Choice]:
    for npc in people.nearby(state):
        person = people.written(world, npc)
        if npc.talks < max(1, len(person.lines) if person else 0) or adventure.offered_by(world, state, npc.name):
            yield _talking(words, npc.name)


def _doings(words: Words, world: World, state: State) -> Iterator[Choice]:
    place = places.here(world, state)
    if encounter := places.danger(state, place):
        yield Choice(text=encounter.name, intent=Intent(do="fight"))
    for challenge in adventure.open_challenges(world, state):
        yield Choice(text=challenge.name, intent=Intent(do="try", target=challenge.name))
    if adventure.unfound(world, state):
        yield Choice(text=words("choice.search", place=state.place), intent=Intent(do="search"))
    purse = max((hero.gold for hero in state.heroes if state.is_here(hero.id)), default=0)
    if affordable := [item for item in adventure.wares(world, state) if item.price <= purse]:
        item = affordable[state.turn % len(affordable)]
        yield Choice(
            text=words("choice.buy", item=item.name, price=item.price), intent=Intent(do="buy", target=item.name)
        )


def _ways(words: Words, world: World, state: State, seen: bool) -> Iterator[Choice]:
    for way in places.ways(world, state):
        if places.is_open(state, way) and places.visited(state, way) == seen:
            yield _going(words, way.name)


def _comforts(words: Words, world: World, state: State) -> Iterator[Choice]:
    ally = people.companion(world, state)
    if ally and state.ally and (state.ally.talks < len(ally.lines) or adventure.offered_by(world, state, ally.name)):
        yield _talking(words, state.ally.name)
