"""One game, played through the table's own commands from wherever it stands."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bot.game.changes import Story
from bot.game.refusal import RefusalError
from bot.selfplay.players import Player, follower, sensible_move
from bot.store.records import Round, Turn, new_id
from bot.store.table import Table
from bot.table.commands import lobby, play, rejoining, typed
from bot.table.editor import look
from bot.table.seats import Visitor
from bot.table.waiting import acted, awaited, in_fight
from bot.table.wiring import Parts
from bot.text.catalogue import words_for

CHANNEL = "selfplay"
MAX_FIGHT_ROUNDS = 60
REJOINING_SHARE = 0.75  # of the rounds that a hero begins apart from the party
MAX_FREE_LINES = 2  # that take no turn, before a player presses a button instead

End = Literal["played", "ending", "failed", "stuck"]


def is_round(turn: Turn) -> bool:
    """Whether this is a story turn that answers the players' actions."""
    return isinstance(turn.record.change, Story) and turn.record.change.phase == "round"


def visitor(name: str) -> Visitor:
    return Visitor(name, name, CHANNEL, CHANNEL, new_id(), manages_server=True)


@dataclass
class SeededGame:
    """`players` has one for each hero. They act at once, so no round waits for its deadline.

    What they do depends only on the seed and the scene, so a game that is taken up again goes on as it would have.
    """

    parts: Parts
    players: Sequence[Player]
    seed: int
    retries: int = 0  # of a turn that fails
    on_wait: Callable[[], None] = lambda: None
    on_turn: Callable[[Turn], object] = lambda turn: None
    on_failure: Callable[[Round], None] = lambda attempt: None
    _depth: int = 0
    _rounds: int = 0

    @property
    def _names(self) -> list[str]:
        return words_for()("trace.heroes").split(", ")[: len(self.players)]

    async def open(self, world: str) -> None:
        """Start the game with the bard off, or take up the one that the store holds."""
        parts = self.parts
        self.on_wait()
        if not await parts.store.tables.live(CHANNEL):
            await lobby.start(
                parts.store,
                parts.editor,
                parts.runner,
                parts.limits,
                parts.library,
                visitor(self._names[0]),
                world,
                {n: n for n in self._names},
                seed=self.seed,
            )
        async with parts.runner.locked(CHANNEL) as table:
            table.campaign.options = table.campaign.options.but(bard="off")
            table.campaign.active_at, table.round.deadline = table.now, None  # a break is nobody's absence
            await parts.runner.advance(table)

    async def play(self, done: Callable[[Table, int], bool]) -> tuple[Table, End]:
        """Play until `done` says so of the table and its count of rounds, outside a fight, or the game cannot go on."""
        table = await self._settled()
        while table.round.status != "failed":
            if not table.state.fighting and done(table, self._rounds):
                return table, "ending" if table.state.ending == "told" else "played"
            if table.state.fight and table.state.fight.round >= MAX_FIGHT_ROUNDS:
                return table, "stuck"
            head = table.head.id
            for seat in table.seats:
                for free_lines in range(MAX_FREE_LINES + 1):
                    now = await look(self.parts.store, CHANNEL)
                    due = now.head.id == head and seat.hero in awaited(now) and seat.hero not in acted(now)
                    if not due or await self._act(now, seat.hero, seat.user_id, free_lines):
                        break
            table = await self._settled()
            if table.head.id == head and table.round.status != "failed":
                return table, "stuck"
        return table, "failed"

    async def _act(self, table: Table, hero_id: str, name: str, free_lines: int) -> bool:
        """Returns whether it was an action. Asked what they meant, a player takes the first reading."""
        assert table.scene is not None
        parts, scene, hero, who = self.parts, table.campaign.story_id, table.state.hero(hero_id), visitor(name)
        dice = random.Random(f"{self.seed}/{table.campaign.world_id}/{table.head.depth}/{hero_id}{'+' * free_lines}")
        self.on_wait()
        if not table.state.is_here(hero_id) and dice.random() < REJOINING_SHARE:
            with suppress(RefusalError):  # the way is barred
                await rejoining.rejoin(parts.runner, parts.limits, who, table.campaign.id, "")
                return True
        if in_fight(table, hero_id):
            await play.make_move(parts.store, parts.runner, who, table.scene.id, sensible_move(table, hero, dice))
            return True
        player = self.players[self._names.index(name)] if free_lines < MAX_FREE_LINES else follower
        match player(table, hero, dice):
            case str(text):
                reply = await typed.act(parts.store, parts.runner, parts.models, parts.limits, who, text)
                if reply.rows and not reply.receipt:
                    reply = await play.choose_reading(parts.runner, who, who.request_id, 0)
                return reply.receipt
            case int(index):
                await play.choose(parts.store, parts.runner, parts.limits, who, scene, index)
            case None:
                await play.pass_round(parts.store, parts.runner, parts.limits, who, scene)
        return True

    async def _settled(self) -> Table:
        for retries_left in range(self.retries, -1, -1):
            await self.parts.tasks.idle()
            table = await look(self.parts.store, CHANNEL)
            if table.round.status != "failed":
                break
            self.on_failure(table.round)
            if retries_left:
                await play.retry(self.parts.runner, self.parts.limits, visitor(self._names[0]), table.round.id)
        async for turn in self.parts.store.turns.path(table.campaign.id, self._depth):
            self._depth, self._rounds = turn.depth + 1, self._rounds + is_round(turn)
            self.on_turn(turn)
        return table
