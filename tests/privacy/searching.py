"""Looking for a player everywhere that the bot keeps or hands out text."""

import io
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress

from bot.table.commands import book, privacy
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from tests.exports.reading import ROOMY, download


async def forget(game, name):
    return plain_text(await game.do(name, privacy.forget, words_for()))


def rows(game, query, *values):
    with closing(sqlite3.connect(game.path)) as db:
        return db.execute(query, values).fetchall()


def stored(game):
    """The raw bytes of the database and its log, and every blob unpacked, by where they are."""
    found = {}
    for (table,) in rows(game, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'recall'"):
        for n, row in enumerate(rows(game, f"SELECT * FROM {table}")):
            for column, value in enumerate(row):
                with suppress(zlib.error, TypeError):
                    found[f"{table} row {n} column {column}"] = zlib.decompress(value)
    with closing(sqlite3.connect(game.path)) as db:  # the index stores only the end of a word that begins like the last
        db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, recall, row)")
        found["the index"] = " ".join(term for (term,) in db.execute("SELECT term FROM terms")).encode()
    return found | {path.name: path.read_bytes() for path in game.path.parent.glob(f"{game.path.name}*")}


async def handed_out(game):
    """Every export of each of this server's campaigns, the channel's novel, and its recap."""
    found = {"recap": plain_text(await game.do("Rhen", book.recap)).encode()}
    for campaign in await game.store.tables.campaigns("1", 100):
        for kind in (None, "report"):
            found |= {
                f"{name} of {campaign.id}": body for name, body in (await download(game, kind, campaign.id)).items()
            }
    async with game.call(book.novel, game.visitor("Rhen"), ROOMY) as (_, (markdown, epub)):
        with zipfile.ZipFile(io.BytesIO(epub.read_bytes())) as inside:
            return found | {"novel.md": markdown.read_bytes()} | {name: inside.read(name) for name in inside.namelist()}


def holding(places, needles):
    """Each needle that is anywhere, in any letter case, with the first place."""
    lowered = {place: body.lower() for place, body in places.items()}
    hits = ((needle, place) for needle in needles for place, body in lowered.items() if needle.lower().encode() in body)
    return dict(reversed([*hits]))
