"""Getting a whisper's result to its player: as a follow-up to their last action, or else behind a button."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.game.refusal import RefusalError
from bot.store.edit import TableEdit
from bot.store.records import Turn
from bot.table.cards import whispers
from bot.table.editor import TableEditor
from bot.text.card import Card
from bot.timing.clock import Clock
from bot.timing.tasks import Tasks

FollowUp = Callable[[Card], Awaitable[bool]]  # shows a card to one player alone, and says whether that worked
FOLLOW_UP_SECONDS = 14 * 60  # Discord allows 15 minutes


class PrivateReplies:
    """Discord's tokens are secrets, and are kept only in memory. After a restart there is the button."""

    def __init__(self, editor: TableEditor, clock: Clock, tasks: Tasks) -> None:
        self._editor, self._clock, self._tasks = editor, clock, tasks
        self._ways: OrderedDict[tuple[str, str], tuple[float, FollowUp]] = OrderedDict()  # oldest first

    def note(self, channel_id: str, user_id: str, follow_up: FollowUp) -> None:
        """A player has just acted, and can be answered for a while."""
        self._ways.pop((channel_id, user_id), None)
        self._ways[channel_id, user_id] = self._clock.now() + FOLLOW_UP_SECONDS, follow_up
        self._expire()

    def _expire(self) -> None:
        while self._ways and next(iter(self._ways.values()))[0] <= self._clock.now():
            self._ways.popitem(last=False)

    def prepare(self, table: TableEdit, turn: Turn) -> Callable[[], None]:
        """Post the button if anyone is out of reach. What is returned sends the rest, once the turn is on the disk."""
        self._expire()
        cards = {seat.user_id: whispers.card_for(table, turn, seat.hero) for seat in table.seated}
        ways = [(self._ways.get((table.campaign.channel_id, user)), card) for user, card in cards.items() if card]
        sends = [partial(way[1], card) for way, card in ways if way]
        if len(sends) < len(ways):
            whispers.leave_button(table, turn)
        elif sends:
            table.campaign.unsent = turn.id
        owed = table.campaign.unsent == turn.id

        def send() -> None:
            if sends:
                self._tasks.spawn(self._send(table.campaign.channel_id, turn, sends, owed), "whispers")

        return send

    async def _send(self, channel_id: str, turn: Turn, sends: list[partial[Awaitable[bool]]], owed: bool) -> None:
        """If the results are `owed`, there is no button yet."""
        arrived = [await send() for send in sends]
        if owed:
            with suppress(RefusalError):  # the campaign has ended
                async with self._editor.edit(channel_id) as table:
                    if table.campaign.unsent == turn.id:
                        table.campaign.unsent = ""
                    if not all(arrived):
                        whispers.leave_button(table, turn)

    async def resume(self, channel_id: str) -> None:
        """The bot stopped between storing a turn and sending its private results."""
        with suppress(RefusalError):
            async with self._editor.edit(channel_id) as table:
                if turn := table.turns.get(table.campaign.unsent):
                    whispers.leave_button(table, turn)
                table.campaign.unsent = ""
