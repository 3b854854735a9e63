"""Running a round: close it when it is due, have its turn told with no lock held, and store the result.

Each step is on the disk before the next begins, so `advance` can take a round up again from wherever a kill left it.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.delivery.outbox_sender import OutboxSender
from bot.game.changes import Act, Intent, Story
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.llm.chat import ModelError
from bot.memory.book_writer import BookWriter
from bot.memory.previously import is_long_pause, previously_lines
from bot.modes.mode import Teller, Told
from bot.monitoring.subject import working_on
from bot.monitoring.tally import Tally
from bot.store import Store, StoreError
from bot.store.edit import TableEdit
from bot.store.records import ModeName, new_id
from bot.store.table import Table
from bot.table import rounds, variants
from bot.table.art import Art
from bot.table.budget import Budget
from bot.table.cards import notices
from bot.table.cards.scene import draft_card
from bot.table.editor import TableEditor
from bot.table.fight_teller import FightTeller
from bot.table.model_clients import ModelClients
from bot.table.private_replies import PrivateReplies
from bot.table.waiting import elsewhere, speeches, taken_acts, taken_whispers
from bot.table.warming import Warmer
from bot.timing.clock import Alarms, Clock
from bot.timing.tasks import Tasks
from bot.turn.brief import Brief, Narrator
from bot.turn.briefing import brief_for
from bot.turn.play import play_turn

STORE_PAUSE = 15  # seconds before trying a failing database again
STATUS_PAUSE = 3  # seconds with no action, before a scene shows who has acted

log = logging.getLogger(__name__)


@dataclass
class StoryTeller:
    """Gets a closed round's turn from the narrator. It stores nothing."""

    store: Store
    models: ModelClients
    narrator: Narrator
    sender: OutboxSender
    clock: Clock
    round_seconds: float

    async def tell(self, table: Table, acts: tuple[Act, ...], turn_id: str) -> Told:
        brief = self._completed(table, await self._brief(table, acts))
        client = self.models.for_table(table, table.round.source, turn_id)
        client.on_progress = lambda line: self.preview(table, lambda: Scene(acts=brief.story.acts), line)
        told = await play_turn(brief, self.narrator, client, partial(self.preview, table))
        return told.record, told.outcome.state, told.judged

    def preview(self, table: Table, scene: Callable[[], Scene], status: str = "") -> None:
        self.sender.preview(table.campaign.channel_id, table.round.id, lambda: draft_card(table, scene(), status))

    async def _brief(self, table: Table, acts: tuple[Act, ...]) -> Brief:
        job, harm = table.round.job, table.campaign.options.harm_between_heroes
        if job != "retelling":
            story = Story(
                phase=job, present=table.round.present, elsewhere=elsewhere(table), acts=acts, harm_between_heroes=harm
            )
            return await brief_for(self.store, table, table.head, story, speeches(table))
        assert table.story is not None
        assert table.story.parent_id is not None
        told, scene = table.story.record.change, table.story.record.scene
        assert isinstance(told, Story)
        acts, said = told.acts, scene.said if scene else ()
        if table.story.id in table.hidden:  # what was typed may be what was objected to
            acts, said = (
                tuple(act.but(text=table.words("choice.onward"), intent=Intent(do="wait"), then=()) for act in acts),
                (),
            )
        story = Story(
            phase=told.phase, present=told.present, elsewhere=told.elsewhere, acts=acts, harm_between_heroes=harm
        )
        return await brief_for(self.store, table, await self.store.turns.get(table.story.parent_id), story, said)

    def _completed(self, table: Table, brief: Brief) -> Brief:
        """With the round's whispers, and its opening lines after a pause. A retelling has those of the turn retold."""
        if table.round.job == "retelling" and (turn := table.story) and isinstance(told := turn.record.change, Story):
            tried = () if turn.id in table.hidden else told.whispers
            whispers = tuple(whisper.but(ops=(), text="") for whisper in tried if whisper.act)
            previously = turn.record.scene.previously if turn.record.scene else ()
        else:
            pause = min((self.clock.now() - last.created_at for last in (table.scene, table.story) if last), default=0)
            long = is_long_pause(pause, table.campaign.options.round_seconds or self.round_seconds)
            whispers, previously = taken_whispers(table), previously_lines(table, brief.history) if long else ()
        return replace(brief, story=brief.story.but(whispers=whispers), previously=previously)


class RoundRunner:
    """It keeps only tasks and alarms, by channel, since a channel has at most one live campaign."""

    def __init__(
        self,
        store: Store,
        editor: TableEditor,
        tellers: Mapping[ModeName, Teller],
        sender: OutboxSender,
        budget: Budget,
        art: Art,
        book_writer: BookWriter,
        warmer: Warmer,
        private_replies: PrivateReplies,
        fight_teller: FightTeller,
        clock: Clock,
        tasks: Tasks,
        tally: Tally,
    ) -> None:
        self._store, self._editor, self._tellers, self._sender, self._budget = store, editor, tellers, sender, budget
        self._art, self._book_writer, self._clock, self._tasks, self._tally = art, book_writer, clock, tasks, tally
        self._warmer, self._fight_teller, self.locked = warmer, fight_teller, editor.locked
        self._private_replies = private_replies
        self._alarms, self._statuses = Alarms(clock, self.wake), Alarms(clock, self._show_status)
        self._turns: dict[str, tuple[tuple[str, int], asyncio.Task[None]]] = {}
        self._awaiting_posts: set[str] = set()  # channels whose round cannot go on until its scene is posted
        self._being_read: set[str] = set()  # actions' ids

    @contextmanager
    def reading(self, channel_id: str, action_id: str) -> Iterator[None]:
        """An `unread` action holds up its round only within this block, so neither a fault nor a kill strands one."""
        self._being_read.add(action_id)
        try:
            yield
        except BaseException as error:
            if not isinstance(error, RefusalError):
                self.wake(channel_id)
            raise
        finally:
            self._being_read.discard(action_id)

    async def advance(self, table: TableEdit, *archived: TableEdit, began: float | None = None) -> None:
        """Close the round if a change has made it due, store the change, and start the round's turn.

        The channel's lock is held. `began` is when the telling began, if the change adds a told turn.
        """
        rounds.stop_reading(table, self._being_read)
        sparing = table.posts.may_wait and self._sender.requests.is_limited
        rounds.settle(table, sparing)
        await self._editor.save(*archived, table)
        self._count_turns(table, began)
        self._start_turn(table)
        self._set_alarm(table)
        self._statuses.set(
            table.campaign.channel_id, self._clock.now() + STATUS_PAUSE if sparing and not table.writing else None
        )
        self._book_writer.follow(table)
        self._fight_teller.follow(table, table.new_turns)
        if table.new_turns:
            self._warmer.warm(table)

    def _start_turn(self, table: Table) -> None:
        """Any other turn that is being told in the channel is no longer wanted."""
        channel_id = table.campaign.channel_id
        wanted = None if self._sender.barred(channel_id) else _attempt_of(table)  # or it could not be shown
        if channel_id in self._turns and self._turns[channel_id][0] != wanted:
            self._stop_turn(channel_id)
        if wanted and channel_id not in self._turns:
            name = f"round {table.round.id} of campaign {table.campaign.id}"
            self._turns[channel_id] = wanted, self._tasks.spawn(self._run_turn(table), name)

    async def _run_turn(self, table: Table) -> None:
        """End with the turn stored, the round failed, or an alarm set to try again."""
        channel_id, turn_id, began = table.campaign.channel_id, new_id(), self._clock.now()
        working_on(table.campaign.id, turn_id)
        try:
            try:
                told = await self._tellers[table.campaign.mode].tell(table, taken_acts(table), turn_id)
                await self._store_turn(table, turn_id, told, began)
            except ModelError as error:
                log.warning("The turn failed (%s)", error)
                await self._fail(table, error.fault, error.detail if error.fault == "unavailable" else "")
            except StoreError:
                self._tally.turn_failed("store")
                trouble = partial(draft_card, table, Scene(), table.words("failure.store"))
                self._sender.preview(channel_id, table.round.id, trouble)
                raise
            except Exception:
                log.exception("The turn failed because of a bug")
                await self._fail(table, "bug", "")
        except StoreError as error:  # the round is still `writing`, so the alarm starts it again
            self._turns.pop(channel_id, None)
            self._try_later(channel_id, error)
        finally:
            if channel_id in self._turns and self._turns[channel_id][1] is asyncio.current_task():
                self._stop_turn(channel_id)  # it found no table to store

    async def _store_turn(self, before: Table, turn_id: str, told: Told, began: float) -> None:
        record, state, judged = told
        with suppress(RefusalError):  # the campaign has ended
            async with self.locked(before.campaign.channel_id) as table:
                if _attempt_of(table) != _attempt_of(before):
                    return
                if table.campaign.revision != before.campaign.revision:  # it was told of a state that is gone
                    rounds.start_writing(table)
                    await self.advance(table)
                    return
                table.judged += judged
                if table.round.job == "retelling":
                    await variants.add_variant(self._store, table, record, state, turn_id)
                else:
                    rounds.add_turn(table, record, state, turn_id)
                if whose := self._budget.take_warning(table.campaign.guild_id):
                    table.posts.announce(notices.line(table, f"notice.{whose}_budget"))
                send_whispers = self._private_replies.prepare(table, table.turns[turn_id])
                await self.advance(table, began=began)
            send_whispers()
            self._art.illustrate(table)

    async def _fail(self, before: Table, fault: str, detail: str) -> None:
        self._tally.turn_failed(fault)
        with suppress(RefusalError):
            async with self.locked(before.campaign.channel_id) as table:
                if _attempt_of(table) == _attempt_of(before):
                    spent = fault in ("server_budget", "bot_budget")
                    table.round.deadline = self._budget.renews_at if spent else None
                    rounds.fail(table, fault, detail)
                    await self.advance(table)

    def _stop_turn(self, channel_id: str) -> None:
        _, task = self._turns.pop(channel_id)
        self._sender.end_preview(channel_id)
        if task is not asyncio.current_task():
            task.cancel()

    def _count_turns(self, table: TableEdit, began: float | None) -> None:
        working_on(table.campaign.id)
        for turn in table.new_turns:
            seconds = self._clock.now() - began if began is not None and turn.is_told else None
            self._tally.turn_stored(table.campaign.id, turn.id, turn.kind, turn.state.turn, seconds)

    def _set_alarm(self, table: TableEdit) -> None:
        channel_id, live = table.campaign.channel_id, table.campaign.live
        self._alarms.set(channel_id, rounds.next_alarm(table) if live else None)
        if live and (rounds.clock_is_held(table) or (table.writing and self._sender.barred(channel_id))):
            self._awaiting_posts.add(channel_id)
        else:
            self._awaiting_posts.discard(channel_id)

    def _show_status(self, channel_id: str) -> None:
        """Like a preview, it gives way to scenes when the display is busy."""
        if self._sender.requests.has_room():
            self.wake(channel_id)
        else:
            self._statuses.set(channel_id, self._clock.now() + STATUS_PAUSE)

    def wake(self, channel_id: str) -> None:
        """Advance a round that nobody has changed: its time may be up, or a restart has cut it off."""
        self._tasks.spawn(self._wake(channel_id), f"the round in channel {channel_id}")

    async def _wake(self, channel_id: str) -> None:
        try:
            with suppress(RefusalError):
                async with self.locked(channel_id) as table:
                    await self.advance(table)
        except StoreError as error:
            self._try_later(channel_id, error)

    def _try_later(self, channel_id: str, error: StoreError) -> None:
        log.error("%s", error)
        self._alarms.set(channel_id, self._clock.now() + STORE_PAUSE)

    def all_posted(self, channel_id: str) -> None:
        if channel_id in self._awaiting_posts:
            self._awaiting_posts.remove(channel_id)
            self.wake(channel_id)

    def stop(self) -> None:
        self._alarms.stop()
        self._statuses.stop()


def _attempt_of(table: Table) -> tuple[str, int] | None:
    """Names the telling that a table waits for, if it waits for one."""
    return (table.round.id, table.round.attempt) if table.campaign.live and table.writing else None
