"""Writing each server's new adventure in the background, and telling whoever asked for it."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from itertools import count

from pydantic import BaseModel

from bot.delivery.display import Display, DisplayError, Page
from bot.game.refusal import RefusalError
from bot.game.world import World
from bot.llm.chat import ModelError
from bot.store import Store
from bot.store.worlds import MAX_WORLDS
from bot.table.model_clients import ModelClients
from bot.table.seats import Visitor
from bot.table.world_library import bundled, is_reserved
from bot.text.card import Card, Line, block, notice
from bot.text.catalogue import Words, words_for
from bot.timing.clock import Clock
from bot.timing.tasks import Tasks
from bot.worldfiles.generating.skeleton import Kind
from bot.worldfiles.generating.writing import WorldDraft, Writer, world_of
from bot.worldfiles.library import id_of
from bot.worldfiles.summary import contents, effort

Watcher = Callable[[Card], Awaitable[bool]]  # shows a card to the admin alone, and says whether it still could
PAUSE_SECONDS = 30
TRIES = 10  # to get a turn at a crowded model, or to post the result
PROGRESS_SECONDS = 3

log = logging.getLogger(__name__)


class WorldRequest(BaseModel):
    """One that is `stopped` waits to be asked for again. `name` is chosen before the world is stored, and only once."""

    draft: WorldDraft
    channel_id: str
    language: str
    stopped: bool = False
    name: str = ""


class WorldMaker:
    def __init__(self, store: Store, models: ModelClients, display: Display, clock: Clock, tasks: Tasks) -> None:
        self._store, self._models, self._display, self._clock, self._tasks = store, models, display, clock, tasks
        self._busy: dict[str, WorldRequest] = {}

    def progress(self, guild_id: str, words: Words) -> list[str]:
        """A line on the adventure that is being written for a server, if one is."""
        if not (order := self._busy.get(guild_id)):
            return []
        done, pieces = order.draft.progress
        return [words("worlds.writing", done=done, pieces=pieces)]

    async def begin(self, visitor: Visitor, language: str, premise: str, kind: Kind | None, watcher: Watcher) -> None:
        """A draft of the same premise that was stopped goes on. Any other is dropped."""
        guild_id = visitor.guild_id
        stored = await self._store.worlds.drafts(guild_id)
        kept = [WorldRequest.model_validate_json(body).draft for body in stored.values()]
        if guild_id in self._busy:
            raise RefusalError("worlds_busy")
        same = (draft for draft in kept if draft.premise == premise and kind in (None, draft.kind))
        draft = next(same, WorldDraft(premise=premise, seed=secrets.randbits(31), kind=kind))
        order = self._busy[guild_id] = WorldRequest(draft=draft, channel_id=visitor.channel_id, language=language)
        self._tasks.spawn(self._make(guild_id, order, watcher), "writing a world")

    async def resume(self) -> None:
        for guild_id, body in (await self._store.worlds.drafts()).items():
            if not (order := WorldRequest.model_validate_json(body)).stopped:
                self._busy[guild_id] = order
                self._tasks.spawn(self._make(guild_id, order, None), "writing a world")

    async def _make(self, guild_id: str, order: WorldRequest, watcher: Watcher | None) -> None:
        words, shown = words_for(order.language), 0.0

        async def keep() -> None:
            nonlocal watcher, shown
            await self._store.worlds.keep_draft(guild_id, order.model_dump_json())
            if watcher and self._clock.now() - shown >= PROGRESS_SECONDS:
                shown = self._clock.now()
                card = notice(*self.progress(guild_id, words), words("worlds.writing_note"))
                watcher = watcher if await watcher(card) else None

        try:
            await keep()
            try:
                await self._write(guild_id, order.draft, keep)
                card = _finished(words, await self._stored(guild_id, order), order.draft)
            except Exception as error:  # the boundary of a worker
                if not isinstance(error, ModelError | RefusalError):
                    log.exception("Writing a world for server %s failed", guild_id)
                order.stopped, card = True, _stopped(words, error)
                await self._store.worlds.keep_draft(guild_id, order.model_dump_json())
            if not (watcher and await watcher(card)):
                await self._post(order, card)
            if not order.stopped:
                await self._store.worlds.drop_draft(guild_id)
        finally:
            del self._busy[guild_id]

    async def _write(self, guild_id: str, draft: WorldDraft, keep: Callable[[], Awaitable[None]]) -> None:
        """Turns go first, so on a busy model its calls may be turned away for a while."""
        writer = Writer(self._models.for_server(guild_id, "world"), draft, await self._store.tables.server(guild_id))
        for left in reversed(range(TRIES)):
            try:
                return await writer.write(keep)
            except ModelError as error:
                if error.fault != "crowded" or not left:
                    raise
            await self._clock.sleep(PAUSE_SECONDS)
        return None

    async def _stored(self, guild_id: str, order: WorldRequest) -> World:
        """It never replaces another."""
        world = await asyncio.to_thread(world_of, order.draft)
        if not order.name:
            own = await self._store.worlds.listed(guild_id)
            if len(own) >= MAX_WORLDS:
                raise RefusalError("too_many_worlds", limit=MAX_WORLDS)
            taken = {listing.id for listing in (*own, *bundled())}
            names = (f"{world.name} {number}" if number > 1 else world.name for number in count(1))
            order.name = next(name for name in names if id_of(name) not in taken and not is_reserved(name))
            await self._store.worlds.keep_draft(guild_id, order.model_dump_json())
        world = world.but(name=order.name)
        await self._store.worlds.put(guild_id, id_of(world.name), world)
        return world

    async def _post(self, order: WorldRequest, card: Card) -> None:
        """In the channel where it was asked for. If that cannot be done, /world list still shows the world."""
        nonce = f"world{order.draft.seed}.{order.draft.tokens_read}"
        for _ in range(TRIES):
            try:
                await self._display.send(Page(order.channel_id, card, 0, ""), nonce)
            except DisplayError as error:
                log.warning("Channel %s could not be told of its new world (%s)", order.channel_id, error)
                if error.fault == "passing":
                    await self._clock.sleep(max(PAUSE_SECONDS, error.hush))
                    continue
            return


def _finished(words: Words, world: World, draft: WorldDraft) -> Card:
    blocks = (
        block(Line(text=world.premise, style="quote")),
        block(*contents(words, world), *effort(words, draft)),
        block(words("worlds.play", id=id_of(world.name)), words("worlds.edit")),
    )
    return Card(title=words("worlds.drafted", name=world.name), blocks=blocks)


def _stopped(words: Words, error: Exception) -> Card:
    why = words.refusal(error) if isinstance(error, RefusalError) else words("reply.bug")
    why = words(f"failure.{error.fault}", detail=error.detail) if isinstance(error, ModelError) else why
    return notice(why, words("worlds.stopped"), tone="trouble")
