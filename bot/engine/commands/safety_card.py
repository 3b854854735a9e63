"""/x: hiding a scene."""

from bot.engine import rounds, seats
from bot.engine.cards import notices
from bot.engine.cards.scene import told_card
from bot.engine.core import Engine
from bot.engine.seats import Visitor
from bot.rules.refusal import RefusalError
from bot.store.records import Note
from bot.text.card import Card


async def safety_card(engine: Engine, visitor: Visitor) -> Card:
    """Hide the scene, stop any turn being written, and steer away. Who played it is never stored."""
    async with engine.edit(visitor.channel_id) as table:
        if table.classic:
            raise RefusalError("not_in_classic")
        if not seats.is_admin(table.server, visitor):
            seats.own_seat(table, visitor)
        story = table.story
        if story and story.id in table.hidden and not table.writing:
            raise RefusalError("already_hidden")
        engine.safety_cards.admit(f"{table.campaign.id}:{visitor.user_id}", engine.clock.now())
        table.notes += [
            Note(kind="card", turn_id=telling, number=table.state.turn) for telling in table.variants or [""]
        ]
        copies = await engine.store.outbox.posts_of(table.variants, "scene")
        copies = [key for key in copies if key != table.campaign.story_post]
        if story:
            for key in copies:
                table.show(key, told_card(table, story))
        if not table.state.fighting:
            writing, waiting = table.writing, rounds.abandon(table)
            table.actions = [action for action in waiting if writing and not action.taken]  # typed for the next round
            rounds.open_next(table, engine.round_seconds(table))
        table.announce(notices.line(table, "notice.safety_card"))
    engine.art.illustrate(table, replacing=True)
    engine.art.take_down(table, copies)
    return notices.line(table, "reply.safety_card")
