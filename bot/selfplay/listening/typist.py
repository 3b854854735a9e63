"""One game of a script, typed into a terminal session."""

import io

from bot.delivery.display import Page
from bot.game.frozen import Frozen
from bot.selfplay.listening.counting import Cost, CountingModel
from bot.selfplay.listening.judging import Effect, Verdict, judge
from bot.selfplay.listening.script import ScriptError, ScriptLine
from bot.selfplay.seeded_game import CHANNEL, visitor
from bot.store.table import Table
from bot.table.commands import lobby
from bot.table.editor import look
from bot.table.wiring import Parts
from bot.terminal.screen import Screen
from bot.terminal.session import NO_BARD, Session
from bot.text.card import Card

HERO = "Rhen"
PRESSES = 3
BAD_REPLIES = ("cut_off", "garbled", "filtered", "too_long")  # any other fault says nothing of how a model listens


class Scored(Frozen):
    line: ScriptLine
    verdict: Verdict
    reasons: list[str]
    refused: list[str]  # each `before` that did nothing, with the game's answer
    printed: str
    replies: list[str]
    cost: Cost


class Recorder(Screen):
    """A terminal that keeps what it has printed since `clear`."""

    def __init__(self) -> None:
        self.text = io.StringIO()
        self.cards: list[Card] = []
        self.posted = False  # whether the table was shown anything, rather than only the player
        super().__init__(self.text)

    def clear(self) -> None:
        self.cards, self.posted = [], False
        self.text.seek(0)
        self.text.truncate()

    async def edit(self, page: Page, message_id: str) -> None:
        self.posted = True
        await super().edit(page, message_id)

    def print(self, card: Card) -> None:
        self.cards.append(card)
        super().print(card)


class Typist:
    """Raises `ModelError` when the model stops answering, so that an outage is never scored."""

    def __init__(self, parts: Parts, screen: Recorder, model: CountingModel) -> None:
        self._parts, self._screen, self._model, self._player = parts, screen, model, visitor(HERO)
        self._session = Session(parts, screen, self._player)

    async def start(self, world: str, seed: int) -> None:
        p = self._parts
        await lobby.start(
            p.store, p.editor, p.runner, p.limits, p.library, self._player, world, seed=seed, options=NO_BARD
        )
        await self._session.settle()
        if (await self._table()).story is None:
            raise self._model.error or ScriptError(f"{world} could not be opened:\n{self._screen.text.getvalue()}")

    async def score(self, line: ScriptLine) -> Scored:
        await self._leave_any_fight()
        refused = []
        for command in line.before:
            await self._enter(command)
            if not self._screen.posted:
                refused.append(f"{command}: {' '.join(self._screen.text.getvalue().split())}")
        before = await self._table()
        cost = await self._enter(line.say)
        after = await self._table()
        effect = Effect(before.state, after.state, self._screen.cards, after.round.status == "failed")
        verdict, reasons = judge(line, effect)
        return Scored(
            line=line,
            verdict=verdict,
            reasons=reasons,
            refused=refused,
            printed=self._screen.text.getvalue().strip(),
            replies=self._model.replies,
            cost=cost,
        )

    async def press_buttons(self) -> list[Cost]:
        """Press the scene's first button a few times, for as long as it is one of the story's choices."""
        costs = []
        for _ in range(PRESSES):
            await self._leave_any_fight()
            self._screen.back_to_scene()
            if not self._screen.buttons or self._screen.buttons[0].verb != "choose":
                break
            costs.append(await self._enter("1"))
        return costs

    async def _enter(self, text: str) -> Cost:
        await self._read_the_scene()
        self._screen.clear()
        self._model.begin_line()
        await self._session.enter(text)
        if (error := self._model.error) and error.fault not in BAD_REPLIES:
            raise error
        return Cost.total(self._model.costs)

    async def _read_the_scene(self) -> None:
        """Let the model's warm-ups finish, as they do while a player reads."""
        await self._session.settle()
        await self._parts.warmer.tasks.idle()

    async def _leave_any_fight(self) -> None:
        if (await self._table()).state.fighting:
            await self._enter("/undo")
            await self._enter("1")

    async def _table(self) -> Table:
        return await look(self._parts.store, CHANNEL)
