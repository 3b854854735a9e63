"""How long the players wait for each story turn, and which attempts at one failed."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.asking.model_client import ModelClient
from bot.game.scene import Scene
from bot.store.records import NarratorName, Round, Turn
from bot.timing.clock import Clock
from bot.turn.brief import Brief, Narrator, Preview, Telling


@dataclass(frozen=True)
class Wait:
    first_word: float
    whole: float


class Stopwatch:
    """A narrator that times another. Its notes go to `journal` before a turn is stored, so a kill loses none."""

    def __init__(self, narrator: Narrator, clock: Clock, journal: Path | None = None) -> None:
        self._narrator, self._clock, self._journal = narrator, clock, journal
        self._since = clock.now()
        self._turns: dict[str, tuple[float, float | None]] = {}  # when the wait began, and when prose first showed
        self.failures: set[str] = set()
        if journal and journal.exists():
            for line in journal.read_text(encoding="utf-8", errors="replace").splitlines():
                with suppress(ValueError, TypeError):  # a line that a kill cut short
                    self._take(**json.loads(line))

    @property
    def mode(self) -> NarratorName:
        return self._narrator.mode

    def start(self) -> None:
        """The players wait from now. The watch runs on through failed attempts."""
        self._since = self._clock.now()

    async def tell(self, brief: Brief, client: ModelClient, preview: Preview) -> Telling:
        first_word: float | None = None

        def watched(scene: Callable[[], Scene]) -> None:
            nonlocal first_word
            if first_word is None and any(letter.isalpha() for letter in scene().narration):
                first_word = self._clock.now()
            preview(scene)

        told = await self._narrator.tell(brief, client, watched)
        self._note(turn=client.variant_id, since=self._since, first_word=first_word)
        self.start()  # an epilogue follows with no action
        return told

    def failed(self, attempt: Round) -> None:
        self._note(failure=f"{attempt.id}/{attempt.attempt}")

    def wait_for(self, turn: Turn) -> Wait | None:
        """Prose that was never streamed first shows when its turn is stored."""
        if turn.id not in self._turns:
            return None
        since, first_word = self._turns[turn.id]
        return Wait((first_word or turn.created_at) - since, turn.created_at - since)

    def _take(self, turn: str = "", since: float = 0, first_word: float | None = None, failure: str = "") -> None:
        if failure:
            self.failures.add(failure)
        else:
            self._turns[turn] = since, first_word

    def _note(self, **entry: object) -> None:
        line = json.dumps(entry)
        self._take(**json.loads(line))
        if self._journal:
            with self._journal.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")
