"""A table that is being changed, and the posts that the change leads to. Both are saved in one transaction."""

from dataclasses import dataclass, field
from typing import Any

from bot.store.packing import digest
from bot.store.records import Turn, new_id
from bot.store.table import Judged, Table
from bot.text.card import Card, plain_text

RowName = tuple[str, str]  # an SQL table, and what tells the row from the campaign's others there


@dataclass
class Posts:
    """The public messages of a table, by their keys in the outbox."""

    digests: dict[str, str] = field(default_factory=dict)  # of what the current ones show
    delivered: frozenset[str] = frozenset()  # the current ones that had reached the channel when it was loaded
    undelivered: bool = False  # whether any had not
    may_wait: bool = False  # the change only adds an action, so the scene need not show it at once
    changed: dict[str, Card] = field(default_factory=dict)

    def show(self, key: str, card: Card) -> None:
        """Have the message with this key show a card, sending it if it is new."""
        shown = digest(card.model_dump_json(exclude_defaults=True))
        if self.digests.get(key) != shown:
            self.digests[key], self.changed[key] = shown, card

    def announce(self, card: Card) -> None:
        """Send a message that will not change, if it has anything to say."""
        if plain_text(card):
            self.show(new_id(), card)


@dataclass(frozen=True)
class Stored:
    """What the database held when a table was loaded. Only the store reads it."""

    rows: dict[RowName, dict[str, Any]] = field(default_factory=dict)
    greatest_action: str = ""  # of the ids of all its actions, as text


@dataclass(kw_only=True)
class TableEdit(Table):
    """Exists only under the channel's lock. The whole change happens at the one moment `now`."""

    now: float
    default_round_seconds: float
    posts: Posts = field(default_factory=Posts)
    new_turns: list[Turn] = field(default_factory=list)
    amended: list[Turn] = field(default_factory=list)  # stored rounds of a fight that have since been told
    judged: list[Judged] = field(default_factory=list)
    stored: Stored = field(default_factory=Stored)

    @property
    def round_seconds(self) -> float:
        return self.campaign.options.round_seconds or self.default_round_seconds
