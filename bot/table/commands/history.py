"""The host's hand on the story: retelling, flipping, undoing, correcting and pinning."""

from bot.game.changes import Correct, Enlist, Forget, Story
from bot.game.names import one_line
from bot.game.refusal import RefusalError, check_length
from bot.game.scene import Scene
from bot.store import Store
from bot.store.records import Note, Round, Turn, new_id
from bot.store.table import Table
from bot.table import rounds, seats, tree, variants
from bot.table.art import Art
from bot.table.cards import notices
from bot.table.commands.play import checked_text, require_current, require_story
from bot.table.editor import TableEditor, look
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Button, Card, block

MAX_VARIANTS = 20
MAX_PINS = 10
MAX_PIN = 200
MAX_NARRATION = 4000


def _retellable(table: Table, visitor: Visitor) -> Turn:
    """The newest story turn, if this is a moment to change its telling."""
    seats.require_host(require_story(table), visitor)
    seats.require_not_writing(table)
    if table.state.fight:
        raise RefusalError("not_in_a_fight")
    if table.story is None:
        raise RefusalError("no_scene")
    return table.story


def _check_room(table: Table) -> None:
    if len(table.variants) >= MAX_VARIANTS:
        raise RefusalError("too_many_variants", limit=MAX_VARIANTS)


async def regenerate(
    runner: RoundRunner, models: ModelClients, limits: PlayerLimits, visitor: Visitor, instruction: str | None = None
) -> Card:
    """Tell the newest story turn again, with the same dice. The head moves only if that succeeds."""
    instruction = "" if instruction is None else checked_text(instruction)
    async with runner.locked(visitor.channel_id) as table:
        told = _retellable(table, visitor).record.change
        if isinstance(told, Story) and told.phase == "opening" and models.mode == "guided":
            raise RefusalError("opening_is_written")
        _check_room(table)
        limits.action(visitor.user_id, table.server)
        table.actions = [action.but(taken=True) for action in rounds.abandon(table)]
        table.round = Round(job="retelling", instruction=instruction)
        rounds.start_writing(table)
        await runner.advance(table)
    return notices.line(table, "reply.retelling")


async def flip(store: Store, runner: RoundRunner, art: Art, visitor: Visitor, scene_id: str, variant_id: str) -> Card:
    async with runner.locked(visitor.channel_id) as table:
        require_current(table, scene_id)
        _retellable(table, visitor)
        if variant_id not in table.variants or not table.hidden.isdisjoint(table.variants):
            raise RefusalError("stale")
        later, returned = await variants.commands_since_story(store, table), rounds.abandon(table)
        tree.move_head(table, await store.turns.get(variant_id))
        variants.carry_on(table, later, returned)
        await runner.advance(table)
    art.illustrate(table, replacing=True)
    return notices.line(table, "reply.flipped", n=table.variants.index(variant_id) + 1, of=len(table.variants))


async def narration(store: Store, visitor: Visitor) -> tuple[str, str]:
    """The id and the text of the narration that `edit_narration` would replace."""
    table = await look(store, visitor.channel_id)
    story = _retellable(table, visitor)
    return story.id, story.record.scene.narration if story.record.scene and story.id not in table.hidden else ""


async def edit_narration(store: Store, runner: RoundRunner, visitor: Visitor, text: str, scene_id: str = "") -> Card:
    """The host's words become another telling of the turn, with the same state."""
    check_length(text, MAX_NARRATION)
    if not text.strip():
        raise RefusalError("blank")
    async with runner.locked(visitor.channel_id) as table:
        require_current(table, scene_id or table.campaign.scene_id)
        story = _retellable(table, visitor)
        _check_room(table)
        assert story.record.scene is not None
        later = await variants.commands_since_story(store, table)
        scene = story.record.scene.but(narration=text.strip(), told_at=())
        record, state = story.record.but(scene=scene, audit=()), story.state
        if story.id in table.hidden:  # nothing of a hidden scene comes back
            record = record.but(scene=Scene(narration=text.strip()), events=(), verdicts=())
            state = state.but(at=table.state.at, sites=table.state.sites)
        tree.append_turn(table, record, state, retelling=story, source="edit")
        tree.replay(table, later)
        table.posts.announce(notices.line(table, "notice.edited"))
        await runner.advance(table)
    return notices.line(table, "reply.done")


async def _since_last_round(store: Store, table: Table) -> list[Turn]:
    """The newest turn that players acted in, and all after it: its fight, aftermath and epilogue, and commands."""
    undone = []
    async for turn in store.turns.back_from(table.campaign.id, table.head.depth):
        undone.append(turn)
        if turn.is_played and not turn.is_beside_a_fight:
            return undone[::-1]
    return []


async def ask_to_undo(store: Store, visitor: Visitor) -> Card:
    table = await look(store, visitor.channel_id)
    seats.require_host(table, visitor)
    words, undone = table.words, await _since_last_round(store, table)
    stoppable = table.writing and table.round.job in ("round", "retelling")
    if not undone and not stoppable:
        raise RefusalError("nothing_to_undo")
    halt = Button(label=words("button.halt"), verb="halt", ref=table.round.id)
    if not undone:
        return notices.line(table, "confirm.halt").but(rows=((halt.but(style="danger"),),))
    number = undone[0].state.turn
    sure = Button(label=words("button.undo", turn=number), verb="undo", ref=undone[0].id, style="danger")
    key = "confirm.undo_fight" if undone[0].state.fight else "confirm.undo"
    return notices.line(table, key, turn=number).but(rows=((sure, halt) if stoppable else (sure,),))


async def undo(store: Store, runner: RoundRunner, art: Art, visitor: Visitor, turn_id: str) -> Card:
    """Go back to before `turn_id`, which must still be the turn that an undo would take back."""
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        undone, campaign = await _since_last_round(store, table), table.campaign
        if not undone or undone[0].id != turn_id:
            raise RefusalError("overtaken")
        returned = rounds.abandon(table)
        await variants.set_aside_undone(store, table, undone)
        await art.forget(table, undone)
        kept = []
        async for turn in store.turns.back_from(campaign.id, undone[0].depth - 1):
            kept.append(turn)
            if turn.is_told:
                break
        for turn in (kept[-1], kept[0]):
            tree.move_head(table, turn)
        table.variants = await store.turns.variants_of(kept[-1])
        table.posts.announce(notices.line(table, "notice.undone", turn=undone[0].state.turn))
        campaign.story_post, campaign.fight_post = new_id(), ""
        for seat in table.seats:
            seat.lingering = False
        commands = [turn for turn in undone if turn.kind == "command"]
        dropped = tree.replay(table, (turn for turn in commands if isinstance(turn.record.change, Enlist)))
        dropped += [turn for turn in commands if not isinstance(turn.record.change, Enlist)]
        notices.left_behind(table, dropped, returned)
        rounds.open_next(table)
        await runner.advance(table)
    return notices.line(table, "reply.done")


async def halt(runner: RoundRunner, visitor: Visitor, round_id: str) -> Card:
    """Cancel the turn that is being written, and go back no further."""
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(table, visitor)
        if table.round.id != round_id or not table.writing:
            raise RefusalError("overtaken")
        notices.left_behind(table, (), rounds.abandon(table))
        rounds.open_next(table)
        await runner.advance(table)
    return notices.line(table, "reply.done")


async def correct(runner: RoundRunner, visitor: Visitor, change: Correct | Forget) -> Card:
    """A correction is a turn of its own, which the whole table sees."""
    async with runner.locked(visitor.channel_id) as table:
        seats.require_host(require_story(table), visitor)
        seats.require_not_writing(table)
        if table.story is None:
            raise RefusalError("no_scene")
        card = notices.changed(table, tree.apply_change(table, change))
        table.posts.announce(card)
        if table.state.ending == "due" and not table.state.fight:
            notices.left_behind(table, (), rounds.abandon(table))
            rounds.open_next(table)
        await runner.advance(table)
    return card


async def pin(editor: TableEditor, visitor: Visitor, note: str = "", remove: int | None = None) -> Card:
    """Add a pin, remove one by its number, or just list them."""
    async with editor.edit(visitor.channel_id) as table:
        seats.require_host(require_story(table), visitor)
        if remove is not None:
            if not 1 <= remove <= len(table.pins):
                raise RefusalError("no_such_pin")
            table.posts.announce(notices.line(table, "notice.unpinned", text=table.pins[remove - 1].text))
            table.notes.remove(table.pins[remove - 1])
        check_length(note, MAX_PIN)
        if (text := one_line(note, MAX_PIN)) and all(pinned.text != text for pinned in table.pins):
            if len(table.pins) >= MAX_PINS:
                raise RefusalError("too_many_pins", limit=MAX_PINS)
            table.notes.append(Note(kind="pin", text=text, number=table.state.turn))
            table.posts.announce(notices.line(table, "notice.pinned", text=text))
    listed = [f"{n}. {pinned.text}" for n, pinned in enumerate(table.pins, 1)] or [table.words("reply.no_pins")]
    return Card(title=table.words("reply.pins"), blocks=(block(*listed),))
