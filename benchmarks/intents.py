"""Scores how typed actions are understood: python -m benchmarks.intents [FILE] [--show] [--no-model]."""

import argparse
import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from bot.turn.guided.intents import intent_of
from pydantic import BaseModel

from bot.asking.model_client import ModelClient
from bot.asking.prompt import Prompt
from bot.cli.wiring import model_for
from bot.game import travel
from bot.game.changes import Act, Doing, Intent, Story
from bot.game.heroes import new_hero
from bot.game.items import Stack
from bot.game.ledger import Ledger
from bot.game.names import key, resolve
from bot.game.refusal import RefusalError
from bot.game.state import State
from bot.llm.chat import Model, ModelError, Request
from bot.settings import SetupError, load_settings
from bot.store.records import Options, ServerOptions
from bot.turn.brief import Brief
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
        bag = tuple(Stack(item=resolve(name, world.items, "not_held")) for name in self.bag)
        hero = new_hero(world, "h1", "Rhen", world.callings[0]).but(bag=bag)
        book = Ledger(world, State(heroes=(hero,)))
        travel.arrive(book, resolve(self.place, world.places, "no_way"))
        story = Story(present=(hero.id,), acts=(Act(heroes=(hero.id,), text=self.text),))
        return Brief(world, book.state, 1, story, Options(), ServerOptions())


@dataclass
class Stopwatch:
    """Stands in for a `ModelClient`, and times each question. With no model, every answer is empty."""

    model: Model | None
    seconds: list[float] = field(default_factory=list)

    async def ask(self, prompt: Prompt, request: Request, read: Callable[[str], Any], source: str) -> Any:
        began = time.monotonic()
        text = (await self.model.complete(replace(request, messages=prompt.messages))).text if self.model else ""
        self.seconds.append(time.monotonic() - began)
        return read(text)


@dataclass(frozen=True)
class Result:
    case: Case
    intent: Intent
    seconds: Sequence[float]  # of each question

    @property
    def right(self) -> bool:
        return (self.intent.do, key(self.intent.target)) == (self.case.do, key(self.case.target))


def load(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        try:
            if line.strip():
                cases.append(Case.model_validate_json(line))
                cases[-1].brief()
        except (ValueError, KeyError, RefusalError):
            raise ValueError(f"line {number} needs a bundled world, its place and items, text, do and target") from None
    return cases


async def understand(case: Case, model: Model | None) -> Result:
    brief, watch = case.brief(), Stopwatch(model)
    return Result(case, await intent_of(brief, brief.story.acts[0], cast(ModelClient, watch)), watch.seconds)


async def run(cases: Sequence[Case], model: Model | None) -> list[Result]:
    try:
        if model:
            await model.prepare(lambda line: None)
        return [await understand(case, model) for case in cases]
    finally:
        if model:
            await model.close()


def _share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / max(1, total):.0%})"


def report(results: Sequence[Result], timed: bool) -> str:
    alone = [result for result in results if not result.seconds]
    groups = {"right overall": results}
    groups |= {f"  {do}": [r for r in results if r.case.do == do] for do in sorted({r.case.do for r in results})}
    groups |= {"right by code alone": alone, "right after a question": [r for r in results if r.seconds]}
    lines = [f"{name:24}{_share(sum(r.right for r in group), len(group))}" for name, group in groups.items()]
    lines.append(f"{'settled by code alone':24}{_share(len(alone), len(results))}")
    seconds = [each for result in results for each in result.seconds]
    pace = f"{sum(seconds) / max(1, len(seconds)):.1f} seconds each" if timed else "left unanswered"
    return "\n".join([*lines, f"{'questions':24}{len(seconds)}, {pace}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=FROZEN)
    parser.add_argument("--show", action="store_true", help="list misses and questions (not for the frozen file)")
    parser.add_argument("--no-model", action="store_true", help="leave the questions to the model unanswered")
    args = parser.parse_args()
    if args.show and args.file.resolve() == FROZEN.resolve():
        parser.error("the frozen file gives totals only, so that nothing is tuned on it")
    try:
        cases = load(args.file)
    except (OSError, ValueError) as error:
        parser.error(f"{args.file}: {error}")
    if not cases:
        parser.error(f"{args.file} holds no actions")
    try:
        results = asyncio.run(run(cases, None if args.no_model else model_for(load_settings())))
    except (SetupError, ModelError) as error:
        parser.error(f"{error} (run `tablekeeper doctor`, or pass --no-model)")
    for result in (result for result in results if args.show and (result.seconds or not result.right)):
        case, got = result.case, result.intent
        print(f"{'right' if result.right else 'WRONG'}{'?' * len(result.seconds)} {case.place}: {case.text}")
        print(f"    wanted {case.do} {case.target}; got {got.do} {got.target}")
    print(report(results, timed=not args.no_model))


if __name__ == "__main__":
    main()
