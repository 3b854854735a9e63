"""A line or two for each round of a fight. It is added to a round that is already on show, so nothing waits for it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.game.changes import Clash, Story
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.llm.chat import ModelError
from bot.monitoring.subject import working_on
from bot.store import StoreError
from bot.store.records import Turn
from bot.store.table import Judged, Table
from bot.table.cards.fight import fight_card, is_hidden
from bot.table.editor import TableEditor
from bot.table.model_clients import ModelClients
from bot.timing.tasks import Tasks
from bot.turn.brief import Brief
from bot.turn.round_telling import tell_round

TELLING_SECONDS = 90

log = logging.getLogger(__name__)


@dataclass
class FightTeller:
    """One telling runs in a channel at a time. Of the rounds played meanwhile, only the newest is told next."""

    models: ModelClients
    editor: TableEditor
    tasks: Tasks = field(default_factory=Tasks)
    _due: dict[str, tuple[Table, Turn]] = field(default_factory=dict)  # by channel
    _working: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    def follow(self, table: Table, new_turns: list[Turn]) -> None:
        """Call it when a change has been stored."""
        channel_id = table.campaign.channel_id
        if not _is_on_show(table):
            self._due.pop(channel_id, None)
            if task := self._working.pop(channel_id, None):
                task.cancel()
        elif played := [turn for turn in new_turns if turn.kind == "combat"]:
            self._due[channel_id] = table, played[-1]
            if channel_id not in self._working:
                self._working[channel_id] = self.tasks.spawn(self._work(channel_id), f"the fight in {channel_id}")

    async def _work(self, channel_id: str) -> None:
        try:
            while due := self._due.pop(channel_id, None):
                try:
                    await self._tell(*due)
                except (ModelError, StoreError, TimeoutError) as error:
                    log.info("A round of a fight goes untold (%s)", str(error) or "the model was too slow")
        finally:
            if self._working.get(channel_id) is asyncio.current_task():
                del self._working[channel_id]

    async def _tell(self, table: Table, turn: Turn) -> None:
        campaign, clash = table.campaign, turn.record.change
        assert isinstance(clash, Clash)
        working_on(campaign.id, turn.id)
        client, story = self.models.for_table(table, "fight", turn.id), Story(present=clash.present)
        brief = Brief(table.world, turn.state, campaign.seed, story, campaign.options, table.server, campaign.language)
        async with asyncio.timeout(TELLING_SECONDS):
            prose = await tell_round(brief, clash.moves, turn.record.events, client)
        if prose:
            with suppress(RefusalError):  # the campaign has ended
                await self._show(table, turn.id, prose, client.answered[0], client.outdated)

    async def _show(self, then: Table, turn_id: str, prose: str, payload: int, outdated: Callable[[], bool]) -> None:
        """Unless the round has been undone or hidden, a player forgotten, or the server's rules changed since."""
        async with self.editor.edit(then.campaign.channel_id) as table:
            turn = next((turn for turn in table.fought if turn.id == turn_id), None)
            if turn and _is_on_show(table) and table.server == then.server and not outdated():
                told = turn.but(record=turn.record.but(scene=(turn.record.scene or Scene()).but(narration=prose)))
                table.fought[table.fought.index(turn)] = told
                table.amended.append(told)
                table.judged.append(Judged(payload, used=True))
                table.posts.show(table.campaign.fight_post, fight_card(table))


def _is_on_show(table: Table) -> bool:
    campaign = table.campaign
    return campaign.live and bool(campaign.fight_post) and not is_hidden(table)
