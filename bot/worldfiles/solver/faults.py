"""What can never happen in a world, whatever its players do, and how to mend that."""

from collections.abc import Iterator

from bot.game.conditions import When, fact, holds
from bot.game.names import Named, key, named
from bot.game.plot import outline
from bot.game.plot.outline import Part
from bot.game.world import Clock, Epilogue, Find, Place, Quest, Step, Topic, World
from bot.worldfiles.solver.playing import Play
from bot.worldfiles.solver.rules import begun, step_done

# What a test waits for in vain, and the cure.
CURES = {
    "knows": 'the clue "{}", which cannot be learnt first. Add `then.learn` to a find, topic or challenge within reach',
    "has": '"{}", which cannot be had first. Give it as a find, a reward or a ware within reach',
    "done": '"{}", which cannot be done first. Put that within reach, or take the test out',
    "visited": 'a visit to "{}", which cannot come first. Open a way there',
    "dead": 'the death of "{}", which cannot come about. Take the test out',
    "friendly": 'the friendship of "{}", who cannot be met first. Put them in a place within reach',
    "hostile": '"{}" to turn hostile, which cannot come about. Take the test out',
    "stage": 'the stage "{}", which never comes. Let its clock run',
    "concluded": 'the conclusion "{}", which cannot be drawn first. Put its evidence within reach',
    "companion": '"{}", who cannot join first. Add `then.join` to something within reach',
    "mistakes": "{} mistakes, and nobody can be accused. Add a conclusion",
}


def label(part: Part, owner: Named) -> str:
    """A part of a world as its author would look for it."""
    if isinstance(part, Find | Topic | Step | Epilogue):
        kind = type(part).__name__
        number = next(n for n, each in enumerate(getattr(owner, f"{kind.lower()}s"), 1) if each is part)
        return f"{kind} {number}" if isinstance(owner, World) else f'{kind} {number} of "{owner.name}"'
    return f'The {type(part).__name__.lower()} "{getattr(part, "name", "")}"'


class Faults:
    """It gives players every benefit: any calling's gear, all the money that they need, and no time limit."""

    def __init__(self, play: Play) -> None:
        self._play, self._world = play, play.world
        gear = {fact("has", item) for calling in play.world.callings for item in calling.gear}
        self._may, _ = play.horizon(play.outset.facts | gear, play.book.rules)

    def could_hold(self, when: When | None) -> bool:
        return holds(when, self._may, ())

    def all(self) -> list[str]:
        return [*self._places(), *self.quests(), *self._clues(), *self._conditions()]

    def _awaited(self, when: When | None) -> str:
        """What keeps a condition from holding. Of a group that can hold, nothing does."""
        for group in (when, *when.all) if when else ():
            for test, name in group.own_tests():
                if fact(test, name) not in self._may:
                    return f"it waits for {CURES[test].format(name)}."
        for inner in (*when.all, when.any) if when else ():
            if inner and not self.could_hold(inner):
                return self._awaited(inner)
        return "its `when` can never hold. Take a test out."

    def _places(self) -> Iterator[str]:
        for place in self._world.places:
            lead = f'The place "{place.name}"'
            if fact("visited", place.name) in self._may:
                continue
            if not self._play.borders(key(place.name), self._may):
                yield f'{lead} cannot be reached from "{self._world.places[0].name}". Link it to one that can.'
            elif self.could_hold(place.when):
                yield (
                    f'{lead} needs "{place.needs}", which cannot be had before entering. '
                    "Give it as a find, a reward or a ware somewhere that the party can reach."
                )
            else:
                yield f"{lead} never opens: {self._awaited(place.when)}"

    def quests(self) -> Iterator[str]:
        for quest in self._world.quests:
            lead = f'The quest "{quest.name}"'
            stuck = next((n for n in range(1, len(quest.steps) + 1) if step_done(quest, n) not in self._may), 0)
            if begun(quest) not in self._may and self.could_hold(quest.when):
                yield f'{lead} cannot begin. Put its giver, "{quest.giver}", in a place within reach.'
            elif begun(quest) not in self._may:
                yield f"{lead} cannot begin: {self._awaited(quest.when)}"
            elif stuck:
                yield f"{lead} cannot be finished{self._stuck(quest.steps[stuck - 1], stuck)}"

    def _stuck(self, step: Step, number: int) -> str:
        for when in (step.when, When(has=(step.thing,) * bool(step.thing))):
            if not self.could_hold(when):
                return f", because of step {number}: {self._awaited(when)}"
        at = _place_of(self._world, step)
        advice = f'Open a way to "{at}" before that step.' if at else "Give it a target that is in a place."
        advice = "Make that possible before that step." if fact("visited", at) in self._may else advice
        return f': step {number} needs "{step.target}". {advice}'

    def _clues(self) -> Iterator[str]:
        for clue in self._world.clues:
            if fact("knows", clue.name) not in self._may:
                yield (
                    f'The clue "{clue.name}" can never be learnt. Add `then.learn = "{clue.name}"` to a find, a topic, '
                    "a challenge or a step that the party can reach without it."
                )
        for each in self._world.conclusions:
            if (found := len({fact("knows", clue) for clue in each.evidence} & self._may)) < each.to_offer:
                yield (
                    f'The conclusion "{each.name}" needs {each.to_offer} of its clues, and {found} can be learnt. '
                    "Add to its `evidence`, or lower `enough` and `button_at`."
                )

    def _conditions(self) -> Iterator[str]:
        for part, owner in outline.parts(self._world):
            for when in () if isinstance(part, Place | Quest | Step) else outline.conditions_of(part):
                if not self.could_hold(when):
                    never = "runs or shows" if isinstance(part, Clock) else "comes"
                    yield f"{label(part, owner)} never {never}: {self._awaited(when)}"


def _place_of(world: World, step: Step) -> str:
    if step.do in ("talk", "give"):
        return person.place if (person := named(step.target, world.people)) else ""
    for place in world.places:
        trials: list[Named] = [*place.challenges, *filter(None, [place.encounter])]
        if named(step.target, trials if step.do in ("pass", "win") else [place]):
            return place.name
    return ""
