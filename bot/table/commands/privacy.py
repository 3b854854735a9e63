"""/forget-me. It answers in the player's own language, since it belongs to no one campaign."""

from bot.privacy.forgetting import Forgetting
from bot.store import Store, shards
from bot.table.seats import Visitor
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words


async def ask_to_forget(store: Store, visitor: Visitor, words: Words) -> Card | None:
    """What would be erased and what would not, or None if the visitor has no seat or question anywhere."""
    campaigns = await store.erasures.campaigns_of(visitor.user_id)
    if not campaigns:
        return None
    points = (Line(label=words(f"privacy.{p}.label"), text=words(f"privacy.{p}.text")) for p in ("goes", "stays"))
    reach = (block(words("privacy.confirm", count=campaigns)), *await _out_of_reach(store, words))
    blocks = (*reach, *map(block, points), block(words("privacy.final")))
    return Card(title=words("privacy.title"), blocks=blocks, tone="trouble")


async def forget(store: Store, forgetting: Forgetting, visitor: Visitor, words: Words) -> Card:
    """Erase the visitor from every campaign in this database."""
    if not await forgetting.forget(visitor.user_id):
        return Card(blocks=(block(words("privacy.delayed")), block(words("privacy.remains"))))
    banned = bool(await store.erasures.seated(visitor.user_id))
    keys = ("done", "ban_stays", "remains", "again") if banned else ("done", "remains", "again")
    return Card(blocks=tuple(block(words(f"privacy.{key}")) for key in keys))


async def nothing_to_forget(store: Store, words: Words) -> Card:
    """It is shown with the button too, since a backup may hold what this database does not."""
    return Card(blocks=(block(words("privacy.nothing")), *await _out_of_reach(store, words)))


async def _out_of_reach(store: Store, words: Words) -> tuple[Block, ...]:
    """A process that runs only some shards cannot see the other servers."""
    return (block(words("privacy.split")),) if await store.installation.get(shards.NOTE) else ()
