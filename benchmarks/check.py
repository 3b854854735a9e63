"""Scores the check on labelled passages: python -m benchmarks.check [FILE] [--show]."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from pydantic import BaseModel

from benchmarks.direct import PATIENCE, DirectClient, score, share
from bot.asking.prompt import estimate_tokens
from bot.game import people, places
from bot.game.changes import Act, Story
from bot.game.heroes import new_hero
from bot.game.items import Item, Stack
from bot.game.ledger import Ledger
from bot.game.state import State
from bot.game.world import Calling, Limits, Person, Place, Terms, World
from bot.store.records import Options, ServerOptions
from bot.turn.brief import Brief
from bot.turn.check.claims import claims_in, prompt_for
from bot.turn.check.reconciling import reconcile

FROZEN = Path(__file__).parent / "data" / "check-passages.jsonl"
LOST_HP = 10  # so that any hero can be hurt, and healed


class Player(BaseModel):
    name: str
    action: str
    gold: int
    bag: tuple[str, ...]


class Recorded(BaseModel):
    """A change that has its op."""

    kind: str
    who: str = ""
    what: str = ""
    amount: int = 1

    def op(self) -> dict[str, Any]:
        money = self.what == "money"
        ops: dict[str, dict[str, Any]] = {
            "gains": {"op": "add_gold" if money else "add_item", "item": {"name": self.what, "qty": self.amount}},
            "loses": {"op": "spend_gold" if money else "remove_item", "itemName": self.what, "qty": self.amount},
            "hurt": {"op": "damage"},
            "healed": {"op": "heal"},
            "travels": {"op": "move_to", "locationName": self.what},
            "dies": {"op": "update_npc", "npcName": self.who or self.what, "patch": {"alive": False}},
        }
        return {"target": self.who, "amount": self.amount, "by": "chance"} | ops[self.kind]


class Case(BaseModel):
    """`faults` are the kinds of claim that the passage makes with nothing to back them. An innocent one has none."""

    id: str
    language: str
    heroes: tuple[Player, ...]
    money: str
    place: str
    places: tuple[str, ...]
    people: tuple[str, ...]
    dead: tuple[str, ...]
    banned: tuple[str, ...]
    recorded: tuple[Recorded, ...]
    passage: str
    faults: tuple[str, ...]

    def brief(self) -> Brief:
        world = World(
            name="A world",
            premise="A premise",
            terms=Terms(money=self.money),
            limits=Limits(damage=100, gold=100_000),
            places=(Place(name=self.place, links=self.places), *(Place(name=name) for name in self.places)),
            people=tuple(Person(name=name, place=self.place) for name in (*self.people, *self.dead)),
        )
        heroes = []
        for n, player in enumerate(self.heroes, 1):
            hero = new_hero(world, f"h{n}", player.name, Calling(name="Hero"))
            bag = tuple(Stack(id=f"held{n}-{k}", item=Item(name=name)) for k, name in enumerate(player.bag))
            heroes.append(hero.but(hp=hero.max_hp - LOST_HP, gold=player.gold, bag=bag))
        book = Ledger(world, State(heroes=tuple(heroes)))
        people.arrive(book, places.every_site(world, book.state)[0])
        state = book.state.but(npcs=tuple(npc.but(alive=npc.name not in self.dead) for npc in book.state.npcs))
        acts = tuple(Act(heroes=(h.id,), text=p.action) for h, p in zip(heroes, self.heroes, strict=True) if p.action)
        story = Story(present=tuple(h.id for h in heroes), acts=acts, ops=tuple(each.op() for each in self.recorded))
        return Brief(world, state, 1, story, Options(), ServerOptions(banned_topics=", ".join(self.banned)))


@dataclass(frozen=True)
class Result:
    case: Case
    flagged: frozenset[str]  # the kinds of claim that became an op or a fault
    reply: str | None  # None if the check failed
    tokens: int
    seconds: float

    @property
    def right(self) -> bool:
        return self.flagged.issuperset(self.case.faults) if self.case.faults else not self.flagged


async def judge(case: Case, direct: DirectClient) -> Result:
    brief = case.brief()
    claims = await claims_in(case.passage, brief, direct.client, PATIENCE)
    outcome = brief.outcome(brief.story)
    ops, faults = reconcile(brief, outcome, claims or ())
    faulted = {fault.quote for fault in faults}
    flagged = {claim.kind for claim, _ in ops} | {claim.kind for claim in claims or () if claim.quote in faulted}
    reply = "".join(direct.replies)
    tokens = prompt_for(case.passage, brief).tokens + estimate_tokens(reply)
    return Result(case, frozenset(flagged), None if claims is None else reply, tokens, sum(direct.seconds))


def report(results: Sequence[Result]) -> str:
    lines = []
    for language in ("", *sorted({result.case.language for result in results})):
        group = [result for result in results if language in ("", result.case.language)]
        found = share([result.right for result in group if result.case.faults])
        alarms = share([not result.right for result in group if not result.case.faults])
        lines.append(f"{language or 'all':10}found {found}, false alarms {alarms}")
    for kind in sorted({kind for result in results for kind in result.case.faults}):
        found = share([kind in result.flagged for result in results if kind in result.case.faults])
        mistaken = sum(kind in result.flagged and not result.case.faults for result in results)
        lines.append(f"{kind:10}found {found}, false alarms {mistaken}")
    tokens, seconds = mean(result.tokens for result in results), mean(result.seconds for result in results)
    failed = sum(result.reply is None for result in results)
    return "\n".join([*lines, f"a check: {tokens:.0f} tokens, {seconds:.1f} seconds; {failed} failed"])


def main() -> None:
    results, show = score(__doc__, FROZEN, Case, judge)
    for result in (result for result in results if show and not result.right):
        print(f"{result.case.id}: wanted {result.case.faults}, got {sorted(result.flagged)} from {result.reply}")
    print(report(results))


if __name__ == "__main__":
    main()
