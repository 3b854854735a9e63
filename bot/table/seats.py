"""Who is asking, what they may do, and the seat that they sit in."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from bot.game.changes import Enlist
from bot.game.names import name_form
from bot.game.party.roster import MAX_ROSTER, free_name, names_in_use
from bot.game.refusal import RefusalError
from bot.game.state import MAX_HEROES
from bot.store.edit import TableEdit
from bot.store.records import Seat, ServerOptions
from bot.store.table import Table
from bot.table.cards import notices
from bot.table.waiting import in_fight, plays_by_post

QUIET_SECONDS = 3600
QUIET_TABLE = 3  # heroes
REMOVED = ("kicked", "banned")


async def _nowhere(channel_id: str) -> bool:
    return False


@dataclass(frozen=True)
class Visitor:
    """Someone who ran a command or pressed a button. `request_id` is the interaction's id."""

    user_id: str
    name: str
    guild_id: str
    channel_id: str
    request_id: str
    manages_server: bool = False
    roles: tuple[str, ...] = ()
    parent_id: str = ""  # of a thread
    overheard: bool = False  # the reply will be posted in the channel
    may_view: Callable[[str], Awaitable[bool]] = _nowhere  # another of the server's channels, by its id


def is_admin(server: ServerOptions, visitor: Visitor) -> bool:
    return visitor.manages_server or server.admin_role in visitor.roles


def require_admin(server: ServerOptions, visitor: Visitor) -> None:
    if not is_admin(server, visitor):
        raise RefusalError("admins_only")


def may_host(table: Table, visitor: Visitor) -> bool:
    seat = table.seat_of(visitor.user_id)
    # With no heir, a host who is removed is still named in the campaign.
    hosting = seat and seat.hero == table.campaign.host and seat.status not in REMOVED
    return bool(hosting) or is_admin(table.server, visitor)


def require_host(table: Table, visitor: Visitor) -> None:
    if not may_host(table, visitor):
        raise RefusalError("host_only", name=table.name_of(table.campaign.host))


def require_not_writing(table: Table) -> None:
    """The state cannot change under a turn that is being written."""
    if table.writing:
        raise RefusalError("being_written")


def require_welcome(table: Table, visitor: Visitor) -> None:
    """For what an onlooker may do too, unless they are banned or the table is locked."""
    seat = table.seat_of(visitor.user_id)
    if seat and seat.status == "banned":
        raise RefusalError("banned")
    if table.campaign.locked and (seat is None or seat.status == "kicked") and not is_admin(table.server, visitor):
        raise RefusalError("locked")


def own_seat(table: Table, visitor: Visitor) -> Seat:
    """The seat of someone who already has a hero here."""
    seat = table.seat_of(visitor.user_id)
    if seat and seat.status == "banned":
        raise RefusalError("banned")
    if seat is None or not seat.seated:
        raise RefusalError("no_hero")
    if not table.state.has_hero(seat.hero):
        raise RefusalError("being_written")
    return seat


def add_seat(table: Table, user_id: str) -> Seat:
    table.seats.append(Seat(hero=f"h{len(table.seats) + 1}", user_id=user_id, status="left"))
    return table.seats[-1]


def promised_names(table: Table, but: str = "") -> set[str]:
    """The keys of the names of heroes who are waiting to join."""
    return {name_form(seat.joining.name) for seat in table.seats if seat.joining and seat.hero != but} - {""}


def sit(table: TableEdit, user_id: str, name: str, admin: bool = False) -> Seat:
    """Someone's seat, with them present in it. A newcomer gets a hero under their display name."""
    seat = table.seat_of(user_id)
    if seat and seat.status == "banned":
        raise RefusalError("banned")
    if seat is None or not seat.seated:
        if table.campaign.locked and not admin and (seat is None or seat.status == "kicked"):
            raise RefusalError("locked")
        if len(table.seated) >= MAX_HEROES:
            raise RefusalError("table_full", limit=MAX_HEROES)
    seat = seat or add_seat(table, user_id)
    if not table.state.has_hero(seat.hero) and not seat.joining:
        if len(table.state.heroes) + len(promised_names(table)) >= MAX_ROSTER:
            raise RefusalError("roster_full")
        taken = names_in_use(table.world, table.state) | promised_names(table)
        seat.joining = Enlist(hero=seat.hero, name=free_name(name, taken), party=tuple(s.hero for s in table.seated))
    if not any(other.seated and other.hero == table.campaign.host for other in table.seats):
        table.campaign.host = seat.hero
    seat.status, seat.missed, seat.seen_at = "present", 0, table.now
    return seat


def vacate(table: TableEdit, seat: Seat, status: Literal["away", "left", "kicked", "banned"]) -> None:
    """Stop waiting for a seat. A host who leaves hands the table on."""
    seat.lingering = seat.lingering or (in_fight(table, seat.hero) and seat.hero in table.present)
    seat.status = status
    table.actions = [
        action
        for action in table.actions
        if action.hero != seat.hero
        or (action.taken and table.writing)
        or (action.kind == "say" and status not in REMOVED)  # the table has heard it, and it counts towards the limit
    ]
    if not seat.seated:
        seat.joining = None
        heirs = sorted(table.seated, key=lambda heir: heir.status != "present")
        if seat.hero == table.campaign.host and heirs:
            table.campaign.host = heirs[0].hero
            table.posts.announce(notices.line(table, "notice.new_host", name=table.name_of(heirs[0].hero)))


def note_activity(table: TableEdit, seat: Seat) -> None:
    """Note a sign of life. After an hour's quiet a full table waits for its host, or for half its heroes."""
    campaign, seated = table.campaign, table.seated
    lapsed = table.now - campaign.active_at >= QUIET_SECONDS and not plays_by_post(table.round_seconds)
    if lapsed and len(seated) >= QUIET_TABLE and campaign.paused != "host":
        campaign.paused = "quiet"
        table.round.stop_clock()
        for other in table.seats:
            other.returned = False
    campaign.active_at, seat.returned = table.now, True
    if campaign.paused == "quiet" and (
        seat.hero == campaign.host or 2 * sum(s.returned for s in seated) >= len(seated)
    ):
        campaign.paused = ""
