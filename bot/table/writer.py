"""Writing one story turn: ask the narrator with no lock held, then store the result if nothing has changed."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.game.changes import Intent, Story
from bot.game.refusal import RefusalError
from bot.game.scene import Scene
from bot.game.state import State
from bot.llm.chat import ModelError
from bot.monitoring.subject import working_on
from bot.store import StoreError
from bot.store.records import Record, Round, new_id
from bot.store.table import Judged, Table
from bot.table import rounds, tree, variants
from bot.table.cards import notices
from bot.table.cards.scene import draft_card, past_card
from bot.table.waiting import speeches, taken_acts
from bot.turn.brief import Brief, Telling
from bot.turn.briefing import brief_for
from bot.turn.play import play_turn

if TYPE_CHECKING:
    from bot.table.core import Engine

log = logging.getLogger(__name__)


class Writer:
    def __init__(self, engine: "Engine", table: Table) -> None:
        self._engine, self._table, self._round = engine, table, table.round
        self._turn_id = new_id()
        retelling = "fix" if self._round.instruction else "regenerate"
        self._source = retelling if self._round.job == "retelling" else "normal"

    async def write(self) -> None:
        """End with the turn stored or the round failed. Raises `StoreError` if neither can be stored."""
        working_on(self._table.campaign.id, self._turn_id)
        self._engine.writing_since[self._turn_id] = self._engine.clock.now()
        try:
            if self._table.classic:
                await self._store(*await self._engine.caves.play(self._table, self._turn_id))
            else:
                told = await self._tell()
                await self._store(told.record, told.outcome.state, told.judged)
        except ModelError as error:
            log.warning("The turn failed (%s)", error)
            await self._fail(error.fault, error.detail if error.fault == "unavailable" else "")
        except StoreError:
            self._engine.tally.turn_failed("store")
            self._draft(lambda: Scene(), self._table.words("failure.store"))
            raise
        except Exception:
            log.exception("The turn failed because of a bug")
            await self._fail("bug", "")
        finally:
            del self._engine.writing_since[self._turn_id]

    async def _brief(self) -> Brief:
        table, store, job = self._table, self._engine.store, self._round.job
        harm = table.campaign.options.harm_between_heroes
        if job != "retelling":
            story = Story(phase=job, present=self._round.present, acts=taken_acts(table), harm_between_heroes=harm)
            return await brief_for(store, table, table.head, story, speeches(table))
        assert table.story is not None
        assert table.story.parent_id is not None
        told, scene = table.story.record.change, table.story.record.scene
        assert isinstance(told, Story)
        acts, said = told.acts, scene.said if scene else ()
        if table.story.id in table.hidden:  # what was typed may be what was objected to
            acts, said = tuple(act.but(text=table.words("choice.onward"), intent=Intent(do="wait")) for act in acts), ()
        story = Story(phase=told.phase, present=told.present, acts=acts, harm_between_heroes=harm)
        return await brief_for(store, table, await store.turns.get(table.story.parent_id), story, said)

    async def _tell(self) -> Telling:
        brief = await self._brief()
        caller = self._engine.caller(self._table, self._source, self._turn_id)
        caller.on_progress = lambda line: self._draft(lambda: Scene(acts=brief.story.acts), line)
        return await play_turn(brief, self._engine.narrator, caller, self._draft)

    def _draft(self, scene: Callable[[], Scene], status: str = "") -> None:
        table = self._table
        self._engine.courier.preview(
            table.campaign.channel_id, self._round.id, lambda: draft_card(table, scene(), status)
        )

    def _still_wanted(self, table: Table) -> bool:
        return table.writing and (table.round.id, table.round.attempt) == (self._round.id, self._round.attempt)

    async def _store(self, record: Record, state: State, judged: tuple[Judged, ...] = ()) -> None:
        with suppress(RefusalError):  # the campaign has ended
            async with self._engine.edit(self._table.campaign.channel_id) as table:
                if not self._still_wanted(table):
                    return
                if table.campaign.revision != self._table.campaign.revision:
                    rounds.start_writing(table)
                    return
                table.judged += judged
                if self._round.job == "retelling":
                    await self._add_variant(table, record, state)
                else:
                    self._add_turn(table, record, state)
                if whose := self._engine.budget.take_warning(table.campaign.guild_id):
                    table.announce(notices.line(table, f"notice.{whose}_budget"))
            self._engine.art.illustrate(table)

    def _add_turn(self, table: Table, record: Record, state: State) -> None:
        if table.story:
            table.show(table.campaign.story_post, past_card(table, table.story))
        tree.grow(table, record, state, self._engine.clock.now(), self._turn_id)
        table.campaign.story_post = self._round.id
        spent = [action for action in table.actions if action.taken]
        rounds.finish(table, spent, self._round.present if self._round.job == "round" else ())
        rounds.open_next(table, self._engine.round_seconds(table))

    async def _add_variant(self, table: Table, record: Record, state: State) -> None:
        now, later = self._engine.clock.now(), await variants.commands_since_story(self._engine.store, table)
        variants.set_aside(table)
        tree.grow(table, record, state, now, self._turn_id, table.story, self._source)
        table.campaign.story_post = self._round.id
        returned = [action for action in table.actions if action.taken]
        table.actions = [action for action in table.actions if not action.taken]
        variants.carry_on(table, later, returned, now, self._engine.round_seconds(table))

    async def _fail(self, fault: str, detail: str) -> None:
        self._engine.tally.turn_failed(fault)
        with suppress(RefusalError):
            async with self._engine.edit(self._table.campaign.channel_id) as table:
                if not self._still_wanted(table):
                    return
                if fault in ("server_budget", "bot_budget"):
                    table.round.deadline = self._engine.budget.renews_at
                table.show(table.round.id, notices.failure(table, fault, detail))
                if table.round.job == "retelling":  # the old telling stands, and so do the actions made after it
                    latest = {a.hero: a for a in table.actions if a.kind != "say"}
                    kept = (a for a in table.actions if a.kind == "say" or latest[a.hero] is a)
                    table.actions, table.round = [action.but(taken=False) for action in kept], Round()
                else:
                    table.round.status = "failed"
