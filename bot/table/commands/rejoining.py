"""The button that takes a hero to their friends, or to their friends' fight."""

from bot.game.changes import Rejoin
from bot.game.refusal import RefusalError
from bot.table import seats, tree
from bot.table.cards import notices
from bot.table.cards.whereabouts import just_joined
from bot.table.commands import play
from bot.table.limits import PlayerLimits
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.table.waiting import pending
from bot.text.card import Card, block


async def rejoin(runner: RoundRunner, limits: PlayerLimits, visitor: Visitor, campaign_id: str, place: str) -> Card:
    """It is not the hero's action, so they can act with the others in the same round."""
    async with runner.locked(visitor.channel_id) as table:
        if campaign_id != table.campaign.id:
            raise RefusalError("stale")
        seats.own_seat(table, visitor)
        seats.require_not_writing(table)
        hero = play.take_seat(table, visitor).hero
        if not place and (joined := just_joined(table, hero)):
            return joined
        card = notices.changed(table, tree.apply_change(table, Rejoin(hero=hero, playing=table.present, place=place)))
        limits.chatter(visitor.user_id, table.server)
        dropped = pending(table, hero)
        table.actions = [action for action in table.actions if action not in dropped]
        table.posts.announce(card)
        await runner.advance(table)
    again = (table.words("reply.act_again", text=action.text) for action in dropped if action.kind != "pass")
    return card.but(blocks=(*card.blocks, block(*again)))
