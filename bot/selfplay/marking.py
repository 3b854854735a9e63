"""Going over a stored game turn by turn, and noting each fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.game.names import key
from bot.game.scene import Scene
from bot.game.state import State
from bot.selfplay.legality import breaches
from bot.selfplay.stopwatch import Stopwatch, Wait
from bot.selfplay.wording import Echoes, Secrets, choice_faults
from bot.store import Store
from bot.store.logs import Call
from bot.store.records import Turn
from bot.store.table import Table

Measure = Literal[
    "illegal_changes", "leaked_secrets", "disagreements", "findings_before_mending", "ignored_actions",
    "repeated_passages", "repeated_world_lines", "repeated_choices", "poor_choices",
]  # fmt: skip


class Fault(NamedTuple):
    measure: Measure
    detail: str


@dataclass(frozen=True)
class Marked:
    turn: Turn
    faults: list[Fault]
    wait: Wait | None

    @property
    def offers_choices(self) -> bool:
        """The others lead straight into a fight or the epilogue."""
        return self.turn.kind == "story" and not self.turn.state.fighting and self.turn.state.ending != "due"


@dataclass(frozen=True)
class MarkedGame:
    table: Table
    turns: Sequence[Marked]
    calls: Sequence[Call]
    failed_turns: int
    end: str


async def mark(store: Store, table: Table, stopwatch: Stopwatch, end: str) -> MarkedGame:
    turns = [turn async for turn in store.turns.path(table.campaign.id)]
    calls = [call async for call in store.logs.calls(table.campaign.id)]
    prompts, secrets, repeats = _prompts_by_turn(turns, calls), Secrets(table.world), Repeats()
    marked: list[Marked] = []
    due: set[str] = set()
    for turn in turns:
        parent = marked[-1].turn if marked else None
        illegal = breaches(table.world, table.campaign.seed, parent.state if parent else State(), turn)
        entry = Marked(turn, [Fault("illegal_changes", breach) for breach in illegal], stopwatch.wait_for(turn))
        scene, due = turn.record.scene or Scene(), due | secrets.due(turn.state)
        for where, texts in (("a prompt", prompts[turn.id]), ("the scene", _published(scene))):
            leaked = sorted(secrets.told_in(texts) - due)
            entry.faults.extend(Fault("leaked_secrets", f"{name}, in {where}") for name in leaked)
        if parent and turn.kind == "story":
            entry.faults.extend([*_checked(turn), *repeats.of(scene)])
        if entry.offers_choices:
            for place in [group.place for group in scene.groups] or [""]:
                texts = [choice.text for choice in scene.choices if choice.at == place]
                entry.faults.extend(Fault("poor_choices", why) for why in choice_faults(texts, bool(place)))
        marked.append(entry)
    return MarkedGame(table, marked, calls, len(stopwatch.failures), end)


class Repeats:
    def __init__(self) -> None:
        self._prose, self._lines = Echoes(), Echoes()
        self._choices: set[str] = set()

    def of(self, scene: Scene) -> Iterator[Fault]:
        yield from (Fault("repeated_passages", sentence) for sentence in self._prose.of(scene.narration))
        for line in (*(passage.text for passage in scene.passages), scene.companion_line):
            yield from (Fault("repeated_world_lines", sentence) for sentence in self._lines.of(line)[:1])
        offered = {key(choice.text) for choice in scene.choices}
        if offered and offered <= self._choices:
            yield Fault("repeated_choices", "none is new since the last scene")
        self._choices = offered


def _prompts_by_turn(turns: Sequence[Turn], calls: Sequence[Call]) -> dict[str, list[str]]:
    """A call that made no turn, such as a summary or a failure, goes with the turn that was told next."""
    prompts: dict[str, list[str]] = defaultdict(list)
    stored, owner = {turn.id for turn in turns}, turns[-1].id
    for call in reversed(calls):
        owner = call.heading.variant_id if call.heading.variant_id in stored else owner
        prompts[owner] += [content for _, content in call.messages]
    return prompts


def _published(scene: Scene) -> list[str]:
    parts = [part.text for part in scene.passages] + [choice.text for choice in scene.choices]
    return [scene.narration, scene.companion_line, *scene.rulings, *parts]


def _checked(turn: Turn) -> Iterator[Fault]:
    """What the check found, and what was still so when the turn was published. Repeats have their own measure."""
    for kind, text, done in (entry for entry in turn.record.audit if entry[0] != "json"):
        yield Fault("findings_before_mending", f"{kind} ({done}): {text}")
        if done == "noted" and kind != "repeat":
            yield Fault("ignored_actions", text) if kind == "left_out" else Fault("disagreements", f"{kind}: {text}")
