"""Scores how typed actions are understood: python -m benchmarks.intents [FILE] [--show]."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from pydantic import BaseModel

from benchmarks.direct import DirectClient, score, share
from bot.game import people, places
from bot.game.changes import Act, Doing, Intent, Story
from bot.game.heroes import new_hero
from bot.game.items import Stack
from bot.game.ledger import Ledger
from bot.game.names import key
from bot.game.state import State
from bot.store.records import Options, ServerOptions
from bot.turn.brief import Brief
from bot.turn.guided.reading import FOLLOW, intent_of
from bot.worldfiles.library import bundled_worlds

FROZEN = Path(__file__).parent / "data" / "typed-actions.jsonl"


class Case(BaseModel):
    world: str
    place: str
    bag: tuple[str, ...] = ()
    text: str
    do: Doing
    target: str = ""

    def brief(self) -> Brief:
        """A lone hero who has just come to the place, with no quest under way."""
        world = bundled_worlds()[self.world]
        bag = tuple(Stack(id=item.name, item=item) for item in world.items if item.name in self.bag)
        hero = new_hero(world, "h1", "Rhen", world.callings[0]).but(bag=bag)
        book = Ledger(world, State(heroes=(hero,)))
        people.arrive(book, next(site for site in places.every_site(world, book.state) if site.name == self.place))
        story = Story(present=(hero.id,), acts=(Act(heroes=(hero.id,), text=self.text),))
        return Brief(world, book.state, 1, story, Options(), ServerOptions())


@dataclass(frozen=True)
class Result:
    case: Case
    intent: Intent
    seconds: float

    @property
    def right(self) -> bool:
        """The labels count following the others as waiting."""
        target = "" if self.intent == FOLLOW else self.intent.target
        return (self.intent.do, key(target)) == (self.case.do, key(self.case.target))


async def understand(case: Case, direct: DirectClient) -> Result:
    brief = case.brief()
    return Result(case, await intent_of(brief, brief.story.acts[0], direct.client), sum(direct.seconds))


def report(results: Sequence[Result]) -> str:
    groups = {"all": results} | {do: [r for r in results if r.case.do == do] for do in {r.case.do for r in results}}
    lines = [f"{name:10}{share([result.right for result in group])}" for name, group in sorted(groups.items())]
    return "\n".join([*lines, f"a reading: {mean(result.seconds for result in results):.1f} seconds"])


def main() -> None:
    results, show = score(__doc__, FROZEN, Case, understand)
    for result in (result for result in results if show and not result.right):
        case, got = result.case, result.intent
        print(f"{case.place}: {case.text}\n    wanted {case.do} {case.target}; got {got.do} {got.target}")
    print(report(results))


if __name__ == "__main__":
    main()
