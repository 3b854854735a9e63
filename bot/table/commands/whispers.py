"""/whisper, and the button behind which a private result waits."""

from bot.game.refusal import RefusalError
from bot.store import Store
from bot.table.cards import notices
from bot.table.cards.whispers import card_for
from bot.table.commands import typed
from bot.table.editor import look
from bot.table.limits import PlayerLimits
from bot.table.model_clients import ModelClients
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Card


async def whisper(
    store: Store, runner: RoundRunner, models: ModelClients, limits: PlayerLimits, visitor: Visitor, text: str
) -> Card:
    """The hero's action for the round. To the others it looks like a pass."""
    return await typed.act(store, runner, models, limits, visitor, text, unseen=True)


async def unseal(store: Store, visitor: Visitor, number: int, turn_id: str) -> Card:
    """What a story turn had for the visitor, as it is told now."""
    table = await look(store, visitor.channel_id)
    told = await store.turns.story_id(table.campaign.id, number)
    turn = await store.turns.get(told) if told else None
    if turn is None or turn_id not in await store.turns.variants_of(turn) or turn.id in table.hidden:
        raise RefusalError("whisper_gone")
    seat = table.seat_of(visitor.user_id)
    return (seat and card_for(table, turn, seat.hero)) or notices.line(table, "whisper.none")
