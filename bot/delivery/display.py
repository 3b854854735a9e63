"""Where public messages go: a Discord channel, or a terminal."""

from dataclasses import dataclass
from typing import Literal, Protocol

from bot.text.card import Card


@dataclass(frozen=True)
class Page:
    """One message's worth of a card. `tag` marks the message, so that it can be found without its id."""

    channel_id: str
    card: Card
    part: int
    tag: str
    pings: tuple[str, ...] = ()  # users' ids


class DisplayError(Exception):
    """`passing`: try again soon. `gone`: the message was deleted. `barred`: the bot cannot post there for now.

    `rejected`: this card will never be accepted. `lost`: the channel was deleted.
    `hush` is for how many seconds no channel at all should be called.
    """

    def __init__(
        self, fault: Literal["passing", "gone", "barred", "rejected", "lost"], detail: str = "", hush: float = 0
    ) -> None:
        super().__init__(f"{fault}: {detail}")
        self.fault, self.hush = fault, hush


class Display(Protocol):
    """Each call may raise `DisplayError`."""

    @property
    def preview_seconds(self) -> float:
        """The shortest time between two edits of a narration that is streaming in."""

    @property
    def calls_a_second(self) -> int:
        """How many it takes, in all channels together, or 0 for any number."""

    def parts(self, card: Card) -> int: ...

    async def send(self, page: Page, nonce: str) -> str:
        """Returns the message's id. A nonce that was used lately returns that message, unchanged."""

    async def edit(self, page: Page, message_id: str) -> None: ...

    async def attach(self, channel_id: str, message_id: str, picture: bytes | None, about: str) -> None:
        """Give a message a picture in place of any that it has. Edits leave it there."""

    async def delete(self, channel_id: str, message_id: str) -> None: ...

    async def find(self, page: Page) -> str | None:
        """The id of a recent message that bears the page's tag."""
