"""What the classic games share: one command goes to a program, its answer is shown, and no model is called."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable

from bot.game.changes import Act, Typed
from bot.game.names import words_of
from bot.game.party.kit import completed
from bot.game.rules import apply
from bot.game.scene import Choice, Scene
from bot.game.state import State
from bot.game.world import World
from bot.modes.mode import Told
from bot.store.records import Steering, Turn, record_of
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block, in_rows

ANSWERS = ("yes", "no")
COMMANDS = ("nw", "north", "ne", "up", "in", "west", "look", "east", "down", "out", "sw", "south", "se", "inventory")


class ClassicMode(ABC):
    instant = True
    reads_numbers = False  # a number alone may be a command
    help: str  # the catalogue's key for what `OOC:` answers

    @abstractmethod
    def check(self, table: Table, command: str, by_host: bool) -> None:
        """Raise `RefusalError` for a line that the game could not be given."""

    @abstractmethod
    def wordless(self, command: str) -> str:
        """What may be kept of a waiting command that names a forgotten player."""

    @abstractmethod
    def forgotten(self, change: Typed, answer: str, theirs: bool, redact: Callable[[str], str]) -> tuple[Typed, str]:
        """A move and its answer once a player is forgotten. It is `theirs` if they typed it, or it names them."""

    def steering(self, table: Table) -> Steering:
        return table.campaign.options.steering

    def is_over(self, state: State) -> bool:
        return state.ending == "told"

    def card(self, table: Table, turn: Turn) -> Card:
        words, scene = table.words, turn.record.scene
        assert scene is not None
        buttons = [
            Button(label=words(f"cave.{choice.text}"), verb="choose", ref=turn.id, arg=str(n))
            for n, choice in enumerate(scene.choices)
        ]
        if buttons:
            buttons.append(Button(label=words("cave.write"), verb="write", ref=turn.id, style="main"))
        rows = in_rows(buttons)
        change = turn.record.change
        assert isinstance(change, Typed)
        blocks = (block(*_typed(table, turn)), block(*_answer(turn)))
        return Card(
            title=change.place, blocks=blocks, footer=change.status, rows=rows, tone="story", typed=self.reads_numbers
        )

    def transcribed(self, table: Table, turn: Turn) -> Card:
        if turn.id in table.hidden:
            return Card(blocks=(block(table.words("scene.hidden")),))
        return Card(blocks=(block(*_typed(table, turn), *_answer(turn)),))

    def changes(self, table: Table, turn: Turn, viewer: str) -> list[str]:
        """Callings and levels mean nothing here."""
        return [table.words("notice.sat_down", name=turn.state.name_of(event.who)) for event in turn.record.events[:1]]


def _typed(table: Table, turn: Turn) -> list[Line]:
    acts = turn.record.scene.acts if turn.record.scene else ()
    return [Line(label=f"{table.words.listed(map(turn.state.name_of, act.heroes))}:", text=act.text) for act in acts]


def _answer(turn: Turn) -> list[Line]:
    """The game's own text, and then anything that the bot has to add."""
    scene = turn.record.scene or Scene()
    said = [Line(text=scene.narration, style="code")] if scene.narration else []
    return [*said, *(Line(text=note) for note in scene.rulings)]


def chosen(acts: tuple[Act, ...]) -> Act:
    """The command with the most heroes behind it. A tie goes to the first in this round's order."""
    votes = Counter(tuple(words_of(act.text)) for act in acts for _ in act.heroes)
    winner = max(acts, key=lambda act: votes[tuple(words_of(act.text))])
    backers = (hero for act in acts if words_of(act.text) == words_of(winner.text) for hero in act.heroes)
    return Act(heroes=tuple(backers), text=winner.text)


def answered(table: Table, change: Typed, scene: Scene, offered: tuple[str, ...]) -> Told:
    """The turn in which a game gave an answer. The `offered` commands become buttons, unless it is over."""
    scene = scene.but(choices=tuple(Choice(text=command) for command in offered if not change.finished))
    outcome = apply(table.world, table.state, change, table.campaign.seed)
    return record_of(change, outcome, scene), outcome.state, ()


def classic_world(name: str) -> World:
    """The table needs a world to seat its players in. The game itself never reads it."""
    return completed(World(name=name, premise="A classic text adventure."))
