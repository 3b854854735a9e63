"""How a story's finished turn looks, in the channel and in exports."""

from collections.abc import Sequence
from functools import partial

from bot.game.changes import Story
from bot.game.events import Check
from bot.game.memo import once_each
from bot.game.party.groups import Group
from bot.game.plot import clocks
from bot.game.scene import Scene, Speech
from bot.game.state import State
from bot.modes.grouping import by_place
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words
from bot.text.events import TITLED
from bot.text.scene_changes import by_hero

PLACES_IN_A_TITLE = 2


def story_blocks(words: Words, state: State, scene: Scene) -> list[Block]:
    """Who did what, and the narration."""
    if scene.previously:
        before = block(*map(_told, scene.previously), heading=words("recap.previously"))
        return [before, *story_blocks(words, state, scene.but(previously=()))]
    if scene.groups:
        return by_place(words, state, scene, partial(story_blocks, words, state))
    deeds = [Line(label=f"{state.name_of(s.speaker)}:", text=words("scene.quoted", text=s.text)) for s in scene.said]
    for act in scene.acts:
        deeds.append(Line(label=f"{words.listed(map(state.name_of, act.heroes))}:", text=act.text))
        for check in (check for check in scene.checks if check.hero in act.heroes):
            deeds.append(Line(text=_roll(words, check), style="aside"))
    blocks = [block(*deeds), block(_told(scene.narration)) if scene.narration else block()]
    ally = state.companion
    own = [Speech(speaker=ally.name, text=scene.companion_line)] if ally and scene.companion_line else []
    for passage in (*own, *scene.passages) if scene.companion_first else (*scene.passages, *own):
        spoken = _told(passage.text).but(label=f"{passage.speaker}:", style="quote")
        blocks.append(block(spoken if passage.speaker else _told(passage.text).but(label=passage.title)))
    return [part for part in blocks if part.lines]


def _told(text: str) -> Line:
    return Line(text=text, emphasis=True)


def _roll(words: Words, check: Check) -> str:
    sums = f"{check.roll} {'−' if check.bonus < 0 else '+'} {abs(check.bonus)} = {check.roll + check.bonus}"
    named = {"skill": words(f"skill.{check.skill}"), "result": words(f"result.{check.result}")}
    return words("scene.roll", roll=sums if check.bonus else check.roll, **named)


def titled_places(words: Words, state: State, groups: Sequence[Group]) -> list[str]:
    places = [state.name_of(group.place) for group in groups] or [state.place]
    return places if len(places) <= PLACES_IN_A_TITLE else [words("scene.apart", count=len(places))]


def told_card(table: Table, turn: Turn) -> Card:
    """A story turn as it stands in the record, with no buttons."""
    drawn, key = _drawn(turn), (table.words, turn.id in table.hidden)
    if key not in drawn:
        drawn[key] = _told_card(table, turn)
    return drawn[key]


@once_each
def _drawn(turn: Turn) -> dict[tuple[Words, bool], Card]:
    """A scene is drawn again at each step of the round that follows it."""
    return {}


def _told_card(table: Table, turn: Turn) -> Card:
    words, state, scene = table.words, turn.state, turn.record.scene
    assert scene is not None
    footer = words("scene.footer", turn=state.turn, chapter=state.chapter)
    if turn.id in table.hidden:
        return Card(blocks=(block(words("scene.hidden")),), footer=footer, tone="faded")
    # The title, the headings or a passage say where the party has gone.
    events = (e for e in turn.record.events if e.kind not in ("moved", "went") or e.what != state.place)
    events = (e for e in events if not (e.kind in ("went", "ran_to_fight") and scene.groups))
    events = (e for e in events if not (e.kind in TITLED and any(each.title for each in scene.passages)))
    listed: list[Line | str] = [*by_hero(words, state, events), *(words("scene.ruling", text=r) for r in scene.rulings)]
    phase = turn.record.change.phase if isinstance(turn.record.change, Story) else "round"
    for timer in clocks.shown(table.world, state):
        listed.append(words("scene.clock", name=timer.name, ticks=timer.ticks, length=timer.length))
    if phase == "opening":
        footer = f"{footer} · {words('scene.how_to_join')}"
    titles = {"opening": table.world.name, "epilogue": words("scene.the_end", world=table.world.name)}
    return Card(
        title=" · ".join(filter(None, (titles.get(phase), *titled_places(words, state, scene.groups))))
        or table.world.name,
        blocks=(*story_blocks(words, state, scene), block(*listed)),
        footer=footer,
        tone="story",
    )
