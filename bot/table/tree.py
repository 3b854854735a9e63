"""Adding turns to a table's tree, and moving its head."""

from collections.abc import Iterable

from bot.game.changes import Change, Clash, Enlist, Story, Typed
from bot.game.party.roster import free_name, names_in_use
from bot.game.refusal import RefusalError
from bot.game.rules import apply
from bot.game.scene import Scene
from bot.game.state import State
from bot.store.edit import TableEdit
from bot.store.records import Record, Turn, TurnKind, new_id, record_of
from bot.store.turns import ROUNDS_SHOWN


def move_head(table: TableEdit, turn: Turn) -> None:
    table.turns[turn.id] = turn
    table.campaign.head_id = turn.id
    table.campaign.revision += 1
    if turn.kind != "command" and not turn.is_beside_a_fight:
        table.campaign.scene_id = turn.id
    if turn.is_told:
        table.campaign.story_id = turn.id


def append_turn(
    table: TableEdit,
    record: Record,
    state: State,
    turn_id: str = "",
    retelling: Turn | None = None,
    source: str = "normal",
) -> Turn:
    """Add a turn under the head or, for a retelling, beside the turn retold. It becomes the head."""
    kinds: dict[type, TurnKind] = {Story: "story", Clash: "combat", Typed: "classic"}
    turn_id, head = turn_id or new_id(), table.turns.get(table.campaign.head_id)
    parent_id, depth = (head.id, head.depth + 1) if head else (None, 0)
    turn = Turn(
        id=turn_id,
        parent_id=retelling.parent_id if retelling else parent_id,
        depth=retelling.depth if retelling else depth,
        kind=kinds.get(type(record.change), "command"),
        source=source,
        original_id=retelling.original_id if retelling else turn_id,
        record=record,
        state=state,
        created_at=table.now,
    )
    table.new_turns.append(turn)
    if turn.kind == "story":
        table.variants = [*table.variants, turn.id] if retelling else [turn.id]
    elif turn.kind == "combat":
        table.fought = [*table.fought, turn][-ROUNDS_SHOWN:]
    move_head(table, turn)
    return turn


def apply_change(table: TableEdit, change: Change, scene: Scene | None = None) -> Turn:
    """Put a change through the rules, as a new turn. A `RefusalError` leaves the table as it was."""
    state = table.state if table.campaign.head_id else State()
    outcome = apply(table.world, state, change, table.campaign.seed)
    return append_turn(table, record_of(change, outcome, scene), outcome.state)


def add_hero(table: TableEdit, change: Enlist) -> Turn:
    """Enlist a new hero whose seat is already promised, under another name if theirs has been taken meanwhile."""
    return apply_change(table, change.but(name=free_name(change.name, names_in_use(table.world, table.state))))


def replay(table: TableEdit, commands: Iterable[Turn]) -> list[Turn]:
    """Put commands through the rules again, after the head has moved. Returns those that no longer apply."""
    dropped = []
    for turn in commands:
        change = turn.record.change
        try:
            if isinstance(change, Enlist) and not table.state.has_hero(change.hero):
                add_hero(table, change)
            else:
                apply_change(table, change)
        except RefusalError:
            dropped.append(turn)
    return dropped
