"""/map: the places that a player knows, as a legend and a picture."""

import asyncio

from bot.exports.map.chart import Chart, Spot, chart_of
from bot.exports.map.layout import positions
from bot.game.refusal import RefusalError
from bot.store import Store
from bot.store.table import Table
from bot.table.commands.play import require_story
from bot.table.editor import look
from bot.table.limits import PlayerLimits
from bot.table.seats import Visitor
from bot.text.card import Card, Line, block
from bot.text.catalogue import Words
from bot.timing.locks import Locks


async def legend(store: Store, visitor: Visitor) -> Card:
    """For a display that shows no pictures."""
    table = await look(store, visitor.channel_id)
    return _legend(table, _chart(table, visitor))


async def drawn(store: Store, locks: Locks, limits: PlayerLimits, visitor: Visitor) -> tuple[Card, bytes]:
    """The legend, and a PNG. One is drawn at a time, which bounds the memory that maps take."""
    table = await look(store, visitor.channel_id)
    chart = _chart(table, visitor)
    limits.chatter(visitor.user_id, table.server)
    async with locks.of("map"):
        picture = await asyncio.to_thread(_draw, table, chart)
    card = _legend(table, chart)
    return card.but(footer=table.words("map.key")), picture


def _chart(table: Table, visitor: Visitor) -> Chart:
    known, seat = require_story(table).known_to(visitor.user_id), table.seat_of(visitor.user_id)
    chart = chart_of(table.world, known, [each.hero for each in table.seated], seat.hero if seat else "")
    if not chart.spots:
        raise RefusalError("nothing_to_map")
    return chart


def _draw(table: Table, chart: Chart) -> bytes:
    from bot.exports.map.picture import draw

    return draw(chart, positions(table.world, table.state))


def _line(words: Words, spot: Spot) -> Line:
    notes = [
        words("map.here", names=words.listed(spot.heroes)) if spot.heroes else "",
        words("map.barred") if spot.barred else "" if spot.visited else words("map.unvisited"),
        words("map.ways", numbers=words("list.comma").join(map(str, spot.ways))) if spot.ways else "",
    ]
    return Line(label=words("map.place", n=spot.number, name=spot.name), text=" · ".join(filter(None, notes)))


def _legend(table: Table, chart: Chart) -> Card:
    words = table.words
    further = [words("map.left_out", count=chart.left_out)] if chart.left_out else []
    lines = block(*(_line(words, spot) for spot in chart.spots))
    return Card(title=words("map.title", world=table.world.name), blocks=(lines, block(*further)))
