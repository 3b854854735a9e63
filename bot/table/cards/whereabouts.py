"""Where each hero stands, and the buttons that bring them together."""

from bot.game.party.groups import others
from bot.game.scene import Choice
from bot.modes.grouping import label_of
from bot.store.records import Turn
from bot.store.table import Table
from bot.text.card import Button, Card, in_rows, notice

ROWS = 5


def place_line(table: Table, who: str) -> str:
    """Empty until the story has named a place."""
    seen = table.state.seen_by(who)
    return seen.place and table.words("party.fighting_at" if seen.fighting else "party.at", place=seen.place)


def rejoin_rows(table: Table, hero: str) -> tuple[tuple[Button, ...], ...]:
    """A button for each other group. A hero who is in a fight has to see it out."""
    words, state, buttons = table.words, table.state, []
    apart = others(state, hero, table.present) if state.has_hero(hero) and not state.seen_by(hero).fighting else []
    for group in apart:
        label = words("button.go_to", names=words.listed(map(state.name_of, group.heroes)))
        if state.seen_from(group.place).fighting:
            label = words("button.run")
        elif len(apart) == 1:
            label = words("button.rejoin")
        buttons.append(Button(label=label, verb="rejoin", ref=table.campaign.id, arg=group.place, style="main"))
    return in_rows(buttons)


def just_joined(table: Table, hero: str) -> Card | None:
    """If friends have come to a hero since the scene was told, going on to yet others would leave them behind."""
    state, words = table.state, table.words
    if not table.story or not (rows := rejoin_rows(table, hero)):
        return None
    then, here = table.story.state, state.place_of(hero)
    came = [h for h in table.present if then.has_hero(h) and then.place_of(h) != here == state.place_of(h)]
    if not came or hero in came:
        return None
    said = words("reply.just_joined", names=words.listed(map(state.name_of, came)), place=state.name_of(here))
    return notice(said).but(rows=rows)


def own_choices(table: Table, turn: Turn, hero: str, pressed: Choice) -> Card:
    """For a hero who pressed a button that belongs to another place."""
    words, seen, scene = table.words, table.state.seen_by(hero), turn.record.scene
    assert scene is not None
    rows = [
        (Button(label=label_of(words, scene, choice), verb="choose", ref=turn.id, arg=str(n), style="main"),)
        for n, choice in enumerate(scene.choices)
        if choice.at == seen.at
    ]
    said = words("reply.other_place", place=seen.name_of(pressed.at), name=seen.name_of(hero), here=seen.place)
    return notice(said).but(rows=(*rows[: ROWS - 1], *rejoin_rows(table, hero)[:1]))
