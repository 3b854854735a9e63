"""Compares three accounts of a table: what its players were told, what its channel holds, and the database."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from bot.game.rules import apply
from bot.game.state import State
from bot.store import Store
from bot.store.records import Turn
from bot.store.table import Table
from tests.rig.table import text_of

from .players import Sitting
from .servers import MARK, is_draft

LOST, TWICE, REPOSTED, OTHER = "lost", "applied twice", "posted twice", "other"
Fault = tuple[str, str]


async def judge(store: Store, sitting: Sitting) -> tuple[list[Fault], list[Turn]]:
    table = await store.tables.live(sitting.table.channel["id"])
    if table is None:
        return [(LOST, "the campaign")] if any(deed.confirmed for deed in sitting.deeds) else [], []
    path = [turn async for turn in store.turns.path(table.campaign.id)]
    return [*_actions(sitting, table, path), *_turns(table, path), *_channel(sitting, table, path)], path


def _actions(sitting: Sitting, table: Table, path: list[Turn]) -> Iterator[Fault]:
    """Each confirmed action is in the story once, any other at most once, and the story holds nothing else."""
    played: Counter[tuple[str, str, str]] = Counter((a.hero, a.text, "") for a in table.actions if a.kind == "say")
    for before, turn in pairwise(turn for turn in path if turn.record.scene):
        scene = turn.record.scene
        played.update((speech.speaker, speech.text, "") for speech in scene.said)
        for act in scene.acts:
            played.update((hero, act.text, "" if MARK.search(act.text) else before.id) for hero in act.heroes)
    sent = set()
    for deed in (deed for deed in sitting.deeds if deed.kind != "start"):
        seat = table.seat_of(deed.player.id)
        sent.add(key := (seat.hero if seat else "", deed.text, deed.scene))
        if deed.confirmed and not played[key]:
            yield LOST, f"{deed.player.name}'s {deed.text!r}, which was answered {deed.answer!r}"
    yield from ((TWICE, f"{key} was played {n} times") for key, n in played.items() if n > 1)
    yield from ((TWICE, f"{key} was played, but not sent for that scene") for key in played.keys() - sent)


def _turns(table: Table, path: list[Turn]) -> Iterator[Fault]:
    state = State()
    for turn in path:
        state = apply(table.world, state, turn.record.change, table.campaign.seed).state
    if state != table.state:
        yield TWICE, "replaying the turns does not give the stored state"
    yield from ((TWICE, f"{mark} is in {n} turns") for mark, n in Counter(_told(path)).items() if n > 1)


def _told(path: list[Turn]) -> list[str]:
    return [mark for turn in path if turn.kind == "story" for mark in MARK.findall(turn.record.scene.narration)]


def _channel(sitting: Sitting, table: Table, path: list[Turn]) -> Iterator[Fault]:
    messages, told = sitting.table.public, _told(path)
    marks = MARK.findall(text_of(*messages))
    shown = [mark for mark in marks if mark.startswith(("scene", "line"))]
    counts = Counter(mark for mark in marks if not mark.startswith("word"))
    yield from ((REPOSTED, f"{mark} is shown {n} times") for mark, n in counts.items() if n > 1)
    yield from ((LOST, f"{mark} is stored, but not in the channel") for mark in set(told) - set(shown))
    yield from ((LOST, f"{mark} is in the channel, but not stored") for mark in set(shown) - set(told))
    if sorted(shown) == sorted(told) and shown != told:
        yield OTHER, "the scenes are out of order"
    yield from ((REPOSTED, f"a draft was left: {text_of(message)!r}") for message in messages if is_draft(message))
    alone = Counter(MARK.findall(text_of(*(m for m in messages if len(text_of(m).splitlines()) == 1))))
    for deed in (deed for deed in sitting.deeds if deed.kind == "say"):
        if alone[deed.text] > 1 or (deed.confirmed and not alone[deed.text]):
            yield REPOSTED if alone[deed.text] else LOST, f"{deed.text} was announced {alone[deed.text]} times"
    fights = sum(turn.kind == "story" and turn.state.fighting for turn in path)
    if (boards := sum(table.words("fight.foes") in text_of(message) for message in messages)) != fights:
        yield REPOSTED if boards > fights else LOST, f"{fights} fights have {boards} messages"
