"""/x: hiding a scene, with all that it brought into the story."""

from bot.game.party.renaming import renamer, reworded
from bot.game.refusal import RefusalError
from bot.game.retraction import retraction
from bot.modes.cards import told_card
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.records import Note, Turn
from bot.store.table import Table
from bot.table import rounds, seats, tree
from bot.table.art import Art
from bot.table.cards import notices
from bot.table.limits import PlayerLimits
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Card


async def safety_card(store: Store, runner: RoundRunner, limits: PlayerLimits, art: Art, visitor: Visitor) -> Card:
    """Hide the scene, stop any turn being written, and steer away. Who played it is never stored."""
    async with runner.locked(visitor.channel_id) as table:
        if table.classic:
            raise RefusalError("not_in_classic")
        story = _scene_to_hide(table, visitor)
        limits.safety_card(visitor.user_id, table.campaign.id)
        _blank_posts(table, [action.post for action in table.actions])
        table.actions = [action for action in table.actions if action.kind != "say"]
        stops = table.writing or not table.state.fighting
        if stops:
            writing, waiting = table.writing, rounds.abandon(table)
            table.actions = [action for action in waiting if writing and not action.taken]  # typed for the next round
        copies = await _hide(store, table, story) if story else []
        if story is None:
            table.notes.append(Note(kind="card", number=table.state.turn))
        if stops:
            rounds.open_next(table)
        table.posts.announce(notices.line(table, "notice.safety_card"))
        await runner.advance(table)
    art.illustrate(table, replacing=True)
    art.take_down(table, copies)
    return notices.line(table, "reply.safety_card")


def _scene_to_hide(table: Table, visitor: Visitor) -> Turn | None:
    """None if the card only stops the turn that is being written."""
    story = table.story
    if not seats.is_admin(table.server, visitor):
        hero = seats.own_seat(table, visitor).hero
        if story and not story.state.has_hero(hero):
            if table.writing and hero in table.round.present:
                return None
            raise RefusalError("joined_since", name=table.name_of(table.campaign.host))
    if story and story.id in table.hidden:
        if not table.writing:
            raise RefusalError("already_hidden")
        return None
    return story


async def _hide(store: Store, table: TableEdit, story: Turn) -> list[str]:
    """Returns the keys of the scene's older messages."""
    assert story.parent_id is not None
    assert story.record.scene is not None
    table.notes += [Note(kind="card", turn_id=telling, number=story.state.turn) for telling in table.variants]
    copies = [key for key in await store.outbox.posts_of(table.variants, "scene") if key != table.campaign.story_post]
    for key in copies:
        table.posts.show(key, told_card(table, story))
    _blank_posts(table, [speech.post for speech in story.record.scene.said])
    _blank_posts(table, await store.outbox.posts_of([story.id], "fight"))  # earlier rounds, in play by post
    before = await store.turns.get(story.parent_id)
    if before.state.fight:  # its last round may show what was typed
        began = await store.turns.story_id(table.campaign.id, before.state.turn)
        _blank_posts(table, await store.outbox.posts_of([began], "fight"))
    rename = renamer(table.state, story.state.turn)  # or what the scene wrote of a hero would not be found again
    was, became = reworded(before.state, rename), reworded(story.state, rename)
    events = tuple(event.but(what=rename(event.what)) for event in story.record.events)
    tree.apply_change(table, retraction(table.world, was, became, events, table.words("fight.foe")))
    return copies


def _blank_posts(table: TableEdit, posts: list[str]) -> None:
    for key in filter(None, posts):
        table.posts.show(key, notices.line(table, "scene.speech_hidden").but(tone="faded"))
