"""Telling work that is under way that a player has been forgotten since it read their words."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from bot.store.records import Campaign
from bot.store.table import Table

REMEMBERED = 1024  # campaigns, for as long as a call that began before their rewriting could last


class ErasureWatch:
    def __init__(self) -> None:
        self._revisions: OrderedDict[str, int] = OrderedDict()  # each campaign's first since it was rewritten
        self._askers: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()  # with a question under way

    def since(self, table: Table, asker: str = "") -> Callable[[], bool]:
        """Tells whether a player, or the user who asks, has been or is being forgotten since this table was loaded."""
        campaign_id, revision = table.campaign.id, table.campaign.revision
        gone = self._askers.setdefault(asker, asyncio.Event())
        return lambda: gone.is_set() or revision < self._revisions.get(campaign_id, 0)

    def forget_asker(self, user_id: str) -> None:
        if gone := self._askers.pop(user_id, None):
            gone.set()

    @contextmanager
    def rewriting(self, campaign: Campaign) -> Iterator[None]:
        """The block ends by storing the campaign's next revision."""
        self._revisions[campaign.id] = campaign.revision + 1
        self._revisions.move_to_end(campaign.id)
        if len(self._revisions) > REMEMBERED:
            self._revisions.popitem(last=False)
        try:
            yield
        except BaseException:  # the revision has not moved, and the table must be able to play meanwhile
            self._revisions[campaign.id] -= 1
            raise
