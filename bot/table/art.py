"""Scene art. A picture is added to a scene that has already been posted, so it can neither delay nor cost a turn."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from bot.asking.prompt import Prompt, Section
from bot.asking.prompts import phrase
from bot.delivery.display import Display, DisplayError
from bot.delivery.outbox_sender import OutboxSender
from bot.game import places
from bot.game.changes import Story
from bot.game.names import key
from bot.llm.chat import ModelError, Painter
from bot.monitoring.subject import working_on
from bot.store import Store, StoreError
from bot.store.records import Turn
from bot.store.table import Table
from bot.table.model_clients import ModelClients
from bot.timing.clock import Clock
from bot.timing.tasks import Tasks

PICTURE_TOKENS = 5000  # what a picture counts for in the budgets
PAUSES = (0.5, 1, 2, 4, 8)  # while the scene's message has yet to be sent
TURNS_SEARCHED = 200  # for an earlier visit to a place. Beyond that, its picture is painted again

log = logging.getLogger(__name__)


def _arrives(turn: Turn) -> bool:
    opening = isinstance(turn.record.change, Story) and turn.record.change.phase == "opening"
    return opening or any(
        event.kind in ("moved", "went") and event.what == turn.state.place for event in turn.record.events
    )


@dataclass
class Art:
    store: Store
    models: ModelClients
    sender: OutboxSender
    display: Display
    painter: Painter | None
    clock: Clock
    tasks: Tasks

    def illustrate(self, table: Table, replacing: bool = False) -> None:
        """Give the newest scene its picture. With `replacing`, its message may hold one that no longer belongs."""
        if self.painter and table.story and (replacing or _arrives(table.story)):
            work = self._illustrate(self.painter, table, table.story, replacing)
            self.tasks.spawn(work, f"the picture for turn {table.story.id}")

    def take_down(self, table: Table, keys: Sequence[str]) -> None:
        """Remove the pictures from some posts."""
        if self.painter and keys:
            self.tasks.spawn(self._take_down(table, keys), f"pictures of campaign {table.campaign.id}")

    async def forget(self, table: Table, undone: Sequence[Turn]) -> None:
        """Discard the pictures of places that only undone turns had reached."""
        reached = {key(turn.state.place) for turn in undone if _arrives(turn)}
        if not self.painter or not reached:
            return
        store, depth = self.store, undone[0].depth - 1
        async for turn in store.turns.back_from(table.campaign.id, depth):
            reached.discard(key(turn.state.place))
            if not reached or depth - turn.depth >= TURNS_SEARCHED:
                break
        for place in reached:
            await store.pictures.discard(table.campaign.id, place)

    async def _take_down(self, table: Table, keys: Sequence[str]) -> None:
        for post in keys:
            try:
                await self._attach(table, post, None, "")
            except (DisplayError, StoreError) as error:
                log.warning("A picture could not be taken down (%s)", error)

    async def _attach(self, table: Table, post: str, picture: bytes | None, about: str) -> bool:
        """Returns False if the post has no message yet."""
        campaign = table.campaign
        message_ids = await self.store.outbox.message_ids(post)
        if message_ids and not self.sender.barred(campaign.channel_id):
            await self.sender.requests.wait_turn(campaign.guild_id)
            await self.display.attach(campaign.channel_id, message_ids[0], picture, about)
        return bool(message_ids)

    async def _illustrate(self, painter: Painter, table: Table, turn: Turn, replacing: bool) -> None:
        working_on(table.campaign.id, turn.id)
        store, campaign, place = self.store, table.campaign, key(turn.state.place)
        try:
            picture = None
            if _arrives(turn) and (turn.id in table.hidden or (turn.source == "fix" and not replacing)):
                await store.pictures.discard(campaign.id, place)  # it may be what was objected to
            if _arrives(turn) and turn.id not in table.hidden:
                picture = await store.pictures.get(campaign.id, place) or await self._paint(painter, table, turn)
                now = await store.tables.by_id(campaign.id)
                if not now or turn.id in now.hidden or _flipped_away(now, table) or await self._undone(now, turn):
                    return
                if self.models.watch.since(table)():  # a player was forgotten while it was painted
                    return
                if picture:
                    await store.pictures.keep(campaign.id, place, picture)
            for pause in PAUSES:
                if await self._attach(table, campaign.story_post, picture, turn.state.place):
                    return
                await self.clock.sleep(pause)
        except (ModelError, DisplayError, StoreError) as error:
            log.warning("No picture (%s)", error)

    async def _undone(self, now: Table, turn: Turn) -> bool:
        turns = self.store.turns
        return await turns.story_id(now.campaign.id, turn.state.turn) not in await turns.variants_of(turn)

    async def _paint(self, painter: Painter, table: Table, turn: Turn) -> bytes | None:
        site = turn.state.here
        written = places.description_of(table.world, site) if site else ""
        subject = (turn.record.scene.image_prompt if turn.record.scene else "") or written
        if not subject or self.sender.barred(table.campaign.channel_id):
            return None
        prompt, origin = phrase("art.picture", place=turn.state.place, subject=subject), painter.origin()
        client, tokens = self.models.for_table(table, "art", turn.id), 0
        await client.meter.hold(PICTURE_TOKENS)
        try:
            payload = await client.record(origin, Prompt().then("user", Section("request", prompt)), client.source)
            try:
                picture = await painter.paint(prompt)
            except ModelError as error:
                await self.store.payloads.finish(payload, "", {}, str(error))
                raise
            tokens = PICTURE_TOKENS
            await self.store.payloads.finish(payload, "", {})
            return picture
        finally:
            await client.meter.charge(PICTURE_TOKENS, origin.model, 0, tokens)


def _flipped_away(now: Table, then: Table) -> bool:
    """Whether the scene's message has come to show another telling."""
    same_message = now.campaign.story_post == then.campaign.story_post
    return same_message and now.story is not None and now.story.state.place != then.state.place
