"""Carries the outbox to the display, in order for each channel, and streams previews in between."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot.delivery.display import Display, DisplayError, Page
from bot.delivery.request_scheduler import RequestScheduler
from bot.monitoring.subject import working_on
from bot.store import StoreError
from bot.store.outbox import Outbox, Post, Taken
from bot.text.card import Card, notice
from bot.text.catalogue import words_for
from bot.timing.backoff import backoff
from bot.timing.clock import Alarm, Clock
from bot.timing.tasks import Tasks

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 300.0
TAG_LENGTH = 6

log = logging.getLogger(__name__)


@dataclass
class _Preview:
    """A narration as it streams in. It is never stored, and the outbox always has the last word."""

    key: str
    card: Callable[[], Card]
    fresh: bool = True
    shown: Card | None = None
    message_id: str = ""
    refused: bool = False  # its message has been deleted, or takes no such text


@dataclass
class _Channel:
    running: bool = False
    waiting: bool = False  # the outbox may hold something
    taken: Taken | None = None  # its next post, if that came with a save
    barred: bool = False  # from a refusal until a delivery has gone through
    shut: bool = False  # no call is to be made
    failures: int = 0
    last_call: float = 0
    alarm: Alarm | None = None
    preview: _Preview | None = None


class OutboxSender:
    """`share` is this process's part of the display's calls."""

    on_drained: Callable[[str], None]  # told of a channel that shows all its posts. Both are set at start-up
    on_lost: Callable[[str], Awaitable[None]]  # told of one that is no more

    def __init__(self, outbox: Outbox, display: Display, clock: Clock, tasks: Tasks, share: float = 1) -> None:
        self._outbox, self._display, self._clock, self._tasks = outbox, display, clock, tasks
        self._channels: dict[str, _Channel] = {}
        limit = display.calls_a_second
        self.requests = RequestScheduler(clock, tasks, limit and max(1, int(limit * share)))

    def kick(self, channel_id: str) -> None:
        """Deliver whatever the outbox holds for a channel."""
        channel = self._channels.setdefault(channel_id, _Channel())
        channel.waiting = True
        if not channel.barred:
            self._wake(channel_id)

    async def after(self, channel_id: str, save: Callable[[bool], Awaitable[Taken | None]]) -> None:
        """Have posts saved, and then deliver them. In an idle channel, `save` is asked to take the first one too.

        That spares a reading, and a wait for the disk. The channel counts as running meanwhile, so none is sent twice.
        """
        channel = self._channels.setdefault(channel_id, _Channel())
        if channel.running or channel.waiting or channel.barred:
            await save(False)
            self.kick(channel_id)
            return
        channel.running = True
        try:
            channel.taken = await save(True)
            channel.waiting = True
        finally:
            channel.running = False
            self._wake(channel_id)

    def barred(self, channel_id: str) -> bool:
        """Whether what is written for a channel could not be shown there."""
        return channel_id in self._channels and self._channels[channel_id].barred

    def bar(self, channel_id: str) -> None:
        """Make no call to a channel until it is reopened. Discord bans a bot that is refused too often."""
        channel = self._channels.setdefault(channel_id, _Channel())
        channel.barred = channel.shut = True

    def reopen(self, channel_id: str) -> None:
        """Try a barred channel again, since something says that it may work. Repeated refusals space the tries out."""
        channel = self._channels.get(channel_id)
        if channel and channel.shut:
            channel.shut, channel.waiting = False, True
            if channel.failures > 1:
                self._wake_at(channel_id, channel.last_call + _pause(channel))
            else:
                self._wake(channel_id)

    def preview(self, channel_id: str, key: str, card: Callable[[], Card]) -> None:
        """Show the newest `card()` on a post's message, when the display is ready for another edit."""
        # An unknown channel has the round's message already. The first word or two are not worth an edit.
        channel = self._channels.get(channel_id) or self._channels.setdefault(
            channel_id, _Channel(last_call=self._clock.now())
        )
        if channel.preview and channel.preview.key == key:
            channel.preview.card, channel.preview.fresh = card, True
        else:
            channel.preview = _Preview(key, card)
        if not channel.running and not channel.alarm and not channel.barred:
            self._wake_at(channel_id, channel.last_call + self._display.preview_seconds)

    def end_preview(self, channel_id: str) -> None:
        if channel := self._channels.get(channel_id):
            channel.preview = None
            if not channel.barred:
                self._wake(channel_id)

    def _wake_at(self, channel_id: str, when: float) -> None:
        channel = self._channels[channel_id]
        if channel.alarm:
            channel.alarm.cancel()
        channel.alarm = self._clock.call_at(when, lambda: self._wake(channel_id))

    def _wake(self, channel_id: str) -> None:
        channel = self._channels[channel_id]
        if channel.alarm:
            channel.alarm.cancel()
            channel.alarm = None
        if not channel.running:
            channel.running = True
            self._tasks.spawn(self._run(channel_id, channel), f"delivery to channel {channel_id}")

    async def _run(self, channel_id: str, channel: _Channel) -> None:
        try:
            while not channel.shut and (channel.waiting or self._preview_is_due(channel)):
                await (self._drain(channel_id, channel) if channel.waiting else self._show_preview(channel_id, channel))
        except (DisplayError, StoreError) as error:
            log.warning("Cannot post in channel %s (%s)", channel_id, error)
            self._set_back(channel_id, channel, error)
        else:
            if channel.preview and channel.preview.fresh and not channel.preview.refused and not channel.shut:
                self._wake_at(channel_id, channel.last_call + self._display.preview_seconds)
        finally:
            channel.running, channel.taken = False, None
            if not channel.alarm and not channel.preview and not channel.barred:
                del self._channels[channel_id]

    def _set_back(self, channel_id: str, channel: _Channel, error: DisplayError | StoreError) -> None:
        channel.waiting, channel.failures, channel.last_call = True, channel.failures + 1, self._clock.now()
        fault, hush = (error.fault, error.hush) if isinstance(error, DisplayError) else ("passing", 0)
        self.requests.hush(hush)
        if fault not in ("barred", "lost"):
            self._wake_at(channel_id, channel.last_call + _pause(channel))
            return
        self.bar(channel_id)
        if fault == "lost":
            self._tasks.spawn(self._give_up(channel_id), f"leaving channel {channel_id}")

    async def _give_up(self, channel_id: str) -> None:
        try:
            await self.on_lost(channel_id)
        except StoreError as error:  # it stays barred, and the next start-up finds it gone again
            log.error("%s", error)

    async def _drain(self, channel_id: str, channel: _Channel) -> None:
        channel.waiting, more = False, True
        while more and (post := await self._outbox.next(channel_id, channel.taken)):
            channel.taken = None
            if channel.shut:
                return
            working_on(post.campaign_id)
            if not await self._accepted(post) and (post.card.rows or post.message_ids):
                stand_in = notice(words_for(post.language)("notice.refused"), tone="trouble")
                post.card = stand_in.but(rows=post.card.rows)  # so that play can go on
                await self._accepted(post)
            more = await self._outbox.note(post, delivered=True)
            channel.failures, channel.last_call = 0, self._clock.now()
        if not channel.shut:
            channel.barred = False
            self.on_drained(channel_id)

    async def _accepted(self, post: Post) -> bool:
        try:
            await self._deliver(post)
        except DisplayError as error:
            if error.fault != "rejected":
                raise
            log.error("Post %s in channel %s was dropped (%s)", post.key, post.channel_id, error)
            post.sent = post.begun
            return False
        return True

    async def _deliver(self, post: Post) -> None:
        parts = self._display.parts(post.card)
        for part in range(parts):
            page = _page(post.channel_id, post.key, post.card, part)
            if part < len(post.message_ids):
                await self.requests.wait_turn(post.guild_id)
                try:
                    await self._display.edit(page, post.message_ids[part])
                    continue
                except DisplayError as error:
                    if error.fault != "gone":
                        raise
                if post.card.tone == "faded":  # whoever deleted it does not want it back
                    continue
            await self._send(post, replace(page, pings=post.pings))
        if post.begun > post.sent:
            await self._take_back(post)
        while len(post.message_ids) > parts:
            await self.requests.wait_turn(post.guild_id)
            await self._display.delete(post.channel_id, post.message_ids[-1])
            post.message_ids.pop()

    async def _send(self, post: Post, page: Page) -> None:
        """Send once, however often this is cut off: the attempt is stored first, and looked for afterwards."""
        noted, post.noted = post.noted, False
        again, message_id = post.begun > post.sent and not noted, None
        if again:
            await self.requests.wait_turn(post.guild_id)
            message_id = await self._display.find(page)
        elif not noted:
            post.begun += 1
            await self._outbox.note(post)
        if not message_id:
            await self.requests.wait_turn(post.guild_id)
            message_id = await self._display.send(page, nonce=f"{post.key}-{post.begun}")
        post.message_ids[page.part : page.part + 1] = [message_id]
        post.sent = post.begun
        if again or page.part + 1 < self._display.parts(post.card):
            await self._outbox.note(post)
        if again:  # it may show an older card
            await self.requests.wait_turn(post.guild_id)
            await self._display.edit(page, message_id)

    async def _take_back(self, post: Post) -> None:
        """A further part was being sent when that was cut off, and the card has since become too short to need it."""
        await self.requests.wait_turn(post.guild_id)
        if stray := await self._display.find(_page(post.channel_id, post.key, post.card, len(post.message_ids))):
            post.message_ids.append(stray)
        post.sent = post.begun

    def _preview_is_due(self, channel: _Channel) -> bool:
        rested = self._clock.now() >= channel.last_call + self._display.preview_seconds
        return channel.preview is not None and channel.preview.fresh and not channel.preview.refused and rested

    async def _show_preview(self, channel_id: str, channel: _Channel) -> None:
        preview = channel.preview
        assert preview is not None
        channel.last_call = self._clock.now()
        if not self.requests.has_room():
            return
        preview.fresh = False
        preview.message_id = preview.message_id or next(iter(await self._outbox.message_ids(preview.key)), "")
        card = preview.card()
        if preview.message_id and card != preview.shown and channel.preview is preview:
            preview.shown = card
            self.requests.count()
            try:
                await self._display.edit(_page(channel_id, preview.key, card, 0), preview.message_id)
            except DisplayError as error:
                if error.fault in ("barred", "lost") or error.hush:
                    raise
                preview.refused = error.fault != "passing"
                log.debug("A preview in channel %s was skipped (%s)", channel_id, error)


def _pause(channel: _Channel) -> float:
    return backoff(channel.failures, FIRST_PAUSE, LONGEST_PAUSE)


def _page(channel_id: str, key: str, card: Card, part: int) -> Page:
    return Page(channel_id, card, part, key[:TAG_LENGTH] + (f"/{part + 1}" if part else ""))
