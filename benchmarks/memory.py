"""Scores recall over 1,000 turns: python -m benchmarks.memory [FILE] [--show]."""

import asyncio
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from benchmarks.direct import cases_asked_for
from benchmarks.long_game import long_game, play_round, text_of
from bot.store.memory.passages import words_in
from bot.table.commands import history
from bot.text.sentences import sentences
from bot.text.tokens import estimate_tokens
from tests.harness import Game

FROZEN = Path(__file__).parent / "data" / "recall-facts.jsonl"
TURNS = 1000
LONG_WORD = 4  # letters


class Filler(BaseModel):
    kind: Literal["filler"]
    text: str


class Telling(BaseModel):
    turn: int
    text: str
    answer: str

    def is_in(self, prompt: str) -> bool:
        """The whole sentence with the answer, so that a look-alike with the same word does not count."""
        told = next((each for each in sentences(self.text) if self.answer.casefold() in each.casefold()), self.text)
        parts = (" ".join(part.split()) for part in told.split(". ") if self.answer.casefold() in part.casefold())
        wanted = next(parts, told)
        return wanted in prompt or json.dumps(wanted, ensure_ascii=False)[1:-1] in prompt


class Fact(Telling):
    id: str | int
    question: str
    update: Telling | None = None

    @property
    def latest(self) -> Telling:
        return self.update or self

    @property
    def shares_a_word(self) -> bool:
        """Whether the question has a long word of the fact, letter for letter."""
        asked = {word for word in words_in(self.question) if len(word) >= LONG_WORD}
        return not asked.isdisjoint(words_in(f"{self.text} {self.latest.text}"))


@dataclass(frozen=True)
class Result:
    fact: Fact
    prompt: str
    recent: str  # the prompt without its last message

    @property
    def right(self) -> bool:
        return self.fact.latest.is_in(self.prompt)


async def plant(game: Game, facts: Sequence[Fact], fillers: Sequence[str], turns: int) -> None:
    plan = defaultdict[int, list[str]](list)
    for telling in (each for fact in facts for each in (fact, fact.update) if each):
        plan[telling.turn].append(telling.text)
    for n, filler in enumerate(random.Random(1).sample(fillers, len(fillers))):
        plan[1 + n * turns // len(fillers)].append(filler)
    for turn in range(1, turns + 1):
        game.model.planted = plan[turn]
        await (play_round(game) if turn > 1 else game.open("Rhen"))
        _, told = await game.do("Rhen", history.narration)
        if cut := [text for text in plan[turn] if text not in told]:  # by the check, which is not on trial here
            await game.do("Rhen", history.edit_narration, " ".join([told, *cut]))
    game.model.planted = []


async def ask(game: Game, fact: Fact) -> Result:
    """The turn is undone afterwards, so that no question helps the next."""
    game.model.requests.clear()
    await game.act("Rhen", fact.question)
    request = game.model.turns[0]
    await game.confirm("Rhen", history.ask_to_undo)
    return Result(fact, text_of(request), text_of(request).removesuffix(request.messages[-1].content))


async def run(facts: Sequence[Fact], fillers: Sequence[str], turns: int = TURNS) -> list[Result]:
    async with long_game() as game:
        await plant(game, facts, fillers, turns)
        return [await ask(game, fact) for fact in facts]


def report(results: Sequence[Result]) -> str:
    changed = [result for result in results if result.fact.update]
    groups = {
        "all questions": results,
        "sharing a long word with the fact": [result for result in results if result.fact.shares_a_word],
        "sharing none": [result for result in results if not result.fact.shares_a_word],
        "changed facts, as they now stand": changed,
    }
    lines = [f"{'':38}{'with memory':>16}{'recent turns alone':>22}"]
    for name, group in groups.items():
        right, recent = sum(r.right for r in group), sum(r.fact.latest.is_in(r.recent) for r in group)
        shares = (f"{count}/{len(group)} ({count / max(1, len(group)):.0%})" for count in (right, recent))
        lines.append("{:38}{:>16}{:>22}".format(name, *shares))
    stale = sum(result.fact.is_in(result.prompt) and not result.right for result in changed)
    loose = sum(result.fact.latest.answer.casefold() in result.prompt.casefold() for result in results)
    lines.append(f"changed facts that arrived only as they once stood: {stale}")
    lines.append(f"prompts with the answer's words in any sentence: {loose}")
    lines.append(f"largest prompt: {max(estimate_tokens(result.prompt) for result in results)} tokens")
    return "\n".join(lines)


def main() -> None:
    cases, show = cases_asked_for(__doc__, FROZEN, TypeAdapter(Fact | Filler).validate_json)
    if not (facts := [case for case in cases if isinstance(case, Fact)]):
        raise SystemExit("The file holds no facts: see docs/memory.md")
    results = asyncio.run(run(facts, [case.text for case in cases if isinstance(case, Filler)]))
    for fact in (result.fact for result in results if show and not result.right):
        print(f"missed {fact.id}: {fact.question}\n    {fact.latest.text}")
    print(report(results))


if __name__ == "__main__":
    main()
