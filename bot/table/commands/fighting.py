"""The buttons of a fight, and lines that come too late for one. A move is declared once there is nothing to ask."""

from bot.exports.transcript import as_shown
from bot.game.changes import Story
from bot.game.combat import standing, targets
from bot.game.fight import Move
from bot.game.heroes import abilities_of
from bot.game.refusal import RefusalError
from bot.game.state import Hero
from bot.store import Store
from bot.store.edit import TableEdit
from bot.store.packing import digest
from bot.store.records import Seat, Turn
from bot.store.table import Table
from bot.table import rounds
from bot.table.cards import notices
from bot.table.commands import play
from bot.table.commands.heroes import hero_of
from bot.table.editor import look
from bot.table.runner import RoundRunner
from bot.table.seats import Visitor
from bot.text.card import Button, Card, Line, block, in_rows
from bot.text.icons import EMOJI

MAX_OPTIONS = 20
ROW = 4
LATE_SECONDS = 20  # after the aftermath is told


async def press(store: Store, runner: RoundRunner, visitor: Visitor, scene_id: str, arg: str) -> Card:
    """`arg` is a kind of move, then the mark of an ability or item, then a target's id, as far as they are known."""
    kind, mark, target = [*arg.split("."), "", ""][:3]
    table, hero = await _fighter(store, runner, visitor, scene_id)
    move = Move.model_validate({"kind": kind, "target": target})
    if kind in ("ability", "item"):
        options = _abilities(table, hero) if kind == "ability" else _items(hero)
        if not options:
            raise RefusalError(f"no_{kind}")
        if not mark:
            buttons = {f"{kind}.{_short_id(name)}": label for name, label, _ in options}
            lines = [Line(label=f"{label}:", text=about) for _, label, about in options]
            return _question(table, table.words(f"fight.which_{kind}", mp=hero.mp), buttons, lines)
        move = move.but(what=next((name for name, _, _ in options if _short_id(name) == mark), ""))
    if not target and len(ids := targets(table.world, table.state, hero.id, move)) > 1:
        bars = {bar.id: f"{bar.name} ({bar.hp}/{bar.max_hp})" for bar in standing(table.state)}
        buttons = {f"{kind}.{mark}.{who}": bars.get(who) or table.name_of(who) for who in ids}
        return _question(table, table.words("fight.which_target"), buttons, [])
    return await play.make_move(store, runner, visitor, scene_id, move)


async def all_rounds(store: Store, visitor: Visitor, turn_id: str, depth: int) -> Card:
    """Every round of a fight in full, up to the one that the button names."""
    table, played = await look(store, visitor.channel_id), list[Turn]()
    async for turn in store.turns.back_from(table.campaign.id, depth):
        if not played and turn.id != turn_id:  # undone, or of an earlier campaign
            break
        if turn.kind == "combat" and turn.state.fight:
            played.insert(0, turn)
            if turn.state.fight.round == 1:
                break
    if not played:
        raise RefusalError("stale")
    cards = (as_shown(table, turn) for turn in played)
    blocks = [block(*(line for part in card.blocks for line in part.lines), heading=card.title) for card in cards]
    return Card(blocks=tuple(b for b in blocks if b.lines) or (block(table.words("scene.hidden")),), tone="fight")


async def _fighter(store: Store, runner: RoundRunner, visitor: Visitor, scene_id: str) -> tuple[Table, Hero]:
    table = await look(store, visitor.channel_id)
    play.require_fight(table, scene_id)
    if hero_of(table, visitor) is None:
        async with runner.locked(visitor.channel_id) as table:
            play.require_fight(table, scene_id)
            play.take_seat(table, visitor)
            rounds.seat_newcomers(table)
            await runner.advance(table)
    hero = hero_of(table, visitor)
    assert hero is not None
    play.require_fighter(table, hero.id)
    return table, hero


def _short_id(name: str) -> str:
    """A name may be too long for a button's id."""
    return digest(name)[:8]


def _abilities(table: Table, hero: Hero) -> list[tuple[str, str, str]]:
    known = abilities_of(table.world, hero)[:MAX_OPTIONS]
    return [(a.name, table.words("sheet.ability", name=a.name, cost=a.cost), a.description) for a in known]


def _items(hero: Hero) -> list[tuple[str, str, str]]:
    usable = [stack for stack in hero.bag if stack.item.usable][:MAX_OPTIONS]
    return [(s.name, f"{EMOJI[s.item.icon]} {s.name} ×{s.qty}", s.item.description) for s in usable]


def _question(table: Table, title: str, labels: dict[str, str], lines: list[Line]) -> Card:
    scene_id = table.campaign.scene_id
    buttons = [Button(label=label, verb="move", ref=scene_id, arg=arg, style="main") for arg, label in labels.items()]
    return Card(title=title, blocks=(block(*lines),), rows=in_rows(buttons, ROW), tone="fight")


def too_late(table: TableEdit, visitor: Visitor, text: str, for_fight: bool) -> Card | None:
    """The answer to a line that was typed for a fight which is over, since it must not become a story action.

    Only the form says whether it was opened `for_fight`.
    """
    seat = table.seat_of(visitor.user_id)
    if not (for_fight or (seat and _was_just_fighting(table, seat))) or table.known_to(visitor.user_id).fighting:
        return None
    if seat:
        seat.missed = 0  # so that the same line is played if they send it again
    return notices.line(table, "fight.too_late", text=text)


def _was_just_fighting(table: TableEdit, seat: Seat) -> bool:
    """While the aftermath is being written or, for a player who was too slow for the last round, just after."""
    if fight := table.state.fight:
        return table.writing and table.state.is_here(seat.hero) and fight.stance(seat.hero) is not None
    told = table.story.record.change if table.story and table.now - table.story.created_at < LATE_SECONDS else None
    return isinstance(told, Story) and told.phase == "aftermath" and seat.hero in told.present and seat.missed > 0
