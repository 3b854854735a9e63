"""Start-up: making the parts of a running game, and connecting them."""

from dataclasses import dataclass
from functools import partial

from bot.delivery.display import Display
from bot.delivery.outbox_sender import OutboxSender
from bot.llm.chat import Model, Painter
from bot.memory.book_writer import BookWriter
from bot.modes.caves import Caves
from bot.modes.mode import Teller
from bot.modes.zmachine.mode import Machines
from bot.modes.zmachine.workers import Workers
from bot.monitoring.tally import Tally
from bot.privacy.forgetting import Forgetting
from bot.privacy.payload_expiry import Sweep
from bot.privacy.watch import ErasureWatch
from bot.store import Store
from bot.store.records import ModeName
from bot.table.art import Art
from bot.table.budget import Budget
from bot.table.config import Config
from bot.table.departure import archive_lost_channel, unseat
from bot.table.editor import TableEditor
from bot.table.fight_teller import FightTeller
from bot.table.limits import CommandLimiter, PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.private_replies import PrivateReplies
from bot.table.runner import RoundRunner, StoryTeller
from bot.table.warming import Warmer
from bot.table.world_library import WorldLibrary
from bot.table.world_maker import WorldMaker
from bot.timing.clock import Clock
from bot.timing.locks import Locks
from bot.timing.tasks import Tasks
from bot.turn.brief import Narrator

LULL_SHARE = 0.5  # of the time between two previews, by which one may lag behind the model


@dataclass(frozen=True)
class Parts:
    """Held only by a way in, such as a cog or the terminal, which hands each command the parts that it uses."""

    config: Config
    store: Store
    clock: Clock
    tasks: Tasks
    locks: Locks
    tally: Tally
    sender: OutboxSender
    editor: TableEditor
    runner: RoundRunner
    models: ModelClients
    budget: Budget
    limits: PlayerLimits
    command_limiter: CommandLimiter
    library: WorldLibrary
    workers: Workers
    world_maker: WorldMaker
    art: Art
    book_writer: BookWriter
    warmer: Warmer
    private_replies: PrivateReplies
    fight_teller: FightTeller
    forgetting: Forgetting
    sweep: Sweep


def wire(
    store: Store,
    model: Model,
    narrator: Narrator,
    display: Display,
    clock: Clock,
    config: Config,
    painter: Painter | None = None,
) -> Parts:
    tasks, locks, tally, watch, caves = Tasks(), Locks(), Tally(), ErasureWatch(), Caves(store)
    sender = OutboxSender(store.outbox, display, clock, tasks, config.discord_share)
    editor = TableEditor(store.tables, locks, sender, clock, config.round_seconds)
    budget, lull = Budget(store, clock, config), display.preview_seconds * LULL_SHARE
    models = ModelClients(model, narrator.mode, store.payloads, budget, watch, clock, tally, config.prompt_tokens, lull)
    art = Art(store, models, sender, display, painter, clock, tasks)
    book_writer = BookWriter(store, models.for_table, editor.edit, narrator.mode, clock, tasks)
    workers = Workers(config.move_seconds)
    machines = Machines(store, workers)
    tellers: dict[ModeName, Teller] = {
        "story": StoryTeller(store, models, narrator, sender, clock, config.round_seconds),
        "classic": caves,
        "zmachine": machines,
    }
    warmer, fight_teller = Warmer(store, models), FightTeller(models, editor)
    private_replies = PrivateReplies(editor, clock, tasks)
    runner = RoundRunner(
        *(store, editor, tellers, sender, budget, art, book_writer, warmer, private_replies, fight_teller),
        *(clock, tasks, tally),
    )
    sender.on_drained, sender.on_lost = runner.all_posted, partial(archive_lost_channel, store, runner, sender)
    return Parts(
        *(config, store, clock, tasks, locks, tally, sender, editor, runner, models, budget),
        limits=PlayerLimits(clock, config.actions_per_minute),
        command_limiter=CommandLimiter(clock),
        library=WorldLibrary(store.worlds, store.programs, narrator.mode, caves, machines, config.zorks),
        workers=workers,
        world_maker=WorldMaker(store, models, display, clock, tasks),
        art=art,
        book_writer=book_writer,
        warmer=warmer,
        private_replies=private_replies,
        fight_teller=fight_teller,
        forgetting=Forgetting(store, locks, watch, partial(unseat, editor, runner, book_writer), clock, tasks),
        sweep=Sweep(store, clock, tasks, config.payload_days),
    )


async def resume(parts: Parts) -> None:
    """Pick up whatever was under way when the process last stopped."""
    await parts.forgetting.resume()
    parts.sweep.start()
    parts.tasks.spawn(parts.store.tables.copies.finish_indexing(), "indexing lore")
    for channel_id in await parts.store.tables.with_unsent():
        await parts.private_replies.resume(channel_id)
    for channel_id in await parts.store.tables.unfinished_channels():
        parts.sender.kick(channel_id)
        parts.runner.wake(channel_id)
    await parts.book_writer.resume()
    await parts.world_maker.resume()


async def stop(parts: Parts) -> None:
    await parts.tasks.stop()
    await parts.warmer.tasks.stop()
    await parts.fight_teller.tasks.stop()
    await parts.workers.close()
    for part in (parts.runner, parts.book_writer, parts.forgetting, parts.sweep):
        part.stop()
