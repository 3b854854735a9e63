"""Where each hero stands, and the buttons that bring them together."""

from bot.game.groups import others
from bot.modes.cards import ROW
from bot.store.table import Table
from bot.text.card import Button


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
    return tuple(tuple(buttons[at : at + ROW]) for at in range(0, len(buttons), ROW))
