"""Changing which telling of the newest story turn is on the path."""

from bot.game.changes import Retract
from bot.game.party.renaming import renamer
from bot.game.state import State
from bot.modes.cards import told_card
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Action, Record, Turn
from bot.store.table import Table
from bot.table import rounds, tree
from bot.table.cards import notices
from bot.table.cards.scene import past_card


async def commands_since_story(store: Store, table: Table) -> list[Turn]:
    assert table.story is not None
    return [turn async for turn in store.turns.path(table.campaign.id, table.story.depth + 1)]


async def add_variant(store: Store, table: TableEdit, record: Record, state: State, turn_id: str) -> None:
    later = await commands_since_story(store, table)
    if scene := record.scene:  # it was told from before any change of name since
        rename = renamer(table.state, state.turn)
        record = record.but(
            scene=scene.but(narration=rename(scene.narration), companion_line=rename(scene.companion_line))
        )
    set_aside(table)
    tree.append_turn(table, record, state, turn_id, table.story, table.round.source)
    table.campaign.story_post = table.round.id
    returned = [action for action in table.actions if action.taken]
    table.actions = [action for action in table.actions if not action.taken]
    carry_on(table, later, returned)


def set_aside(table: TableEdit) -> None:
    """Mark the current scene's message as no longer part of the story."""
    if table.story:
        card = past_card(table, table.story)
        table.posts.show(table.campaign.story_post, card.but(tone="faded", status=table.words("scene.set_aside")))


async def set_aside_undone(store: Store, table: TableEdit, undone: list[Turn]) -> None:
    """Mark every message of the turns that are being undone: their scenes, any older copies, and their fights."""
    words, campaign = table.words, table.campaign
    fights = [campaign.fight_post] if campaign.fight_post else []
    for turn in (turn for turn in undone if turn.kind == "story"):
        faded = told_card(table, turn).but(tone="faded", status=words("scene.set_aside"))
        for key in await store.outbox.posts_of([turn.id], "scene"):
            table.posts.show(key, faded)
        fights += await store.outbox.posts_of([turn.id], "fight")
    for key in fights:
        table.posts.show(key, notices.line(table, "notice.fight_undone").but(tone="faded"))
    set_aside(table)


def carry_on(table: TableEdit, commands: list[Turn], returned: list[Action]) -> None:
    """With the head on another telling: replay the commands made since, and say what could not come along."""
    dropped = tree.replay(table, (turn for turn in commands if not isinstance(turn.record.change, Retract)))
    rounds.open_next(table)
    notices.left_behind(table, dropped, returned)
