"""The journal: all that the party knows, in pages. Nothing here reads a person's mind or aim, or a secret."""

from bot.rules import plot, travel
from bot.rules.names import named
from bot.rules.state import Errand, Npc, State
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block
from bot.text.catalogue import Words

PAGE = 3000  # characters, which leaves one message room for its formatting
LINE_COST = 8  # what a line takes besides its words
REGARD = ((50, "devoted"), (15, "friendly"), (-14, "neutral"), (-49, "cold"), (-100, "hostile"))
Sections = dict[str, list[Line]]  # by their headings' keys


def _quest(table: Table, quest: Errand) -> list[Line]:
    words, step = table.words, plot.step_of(table.world, quest)
    about = [quest.description, quest.giver and words("journal.giver", name=quest.giver)]
    lines = [Line(label=f"{quest.name}:", text=" ".join(filter(None, about)))]
    lines += [Line(text=quest.note, style="quote")] if quest.note else []
    return [*lines, Line(text=words("journal.next", goal=step.goal))] if step else lines


def _person(words: Words, npc: Npc) -> Line:
    regard = next(name for least, name in REGARD if npc.relationship >= least)
    about = [npc.role, npc.place, words(f"regard.{regard}")] if npc.alive else [npc.role, words("regard.dead")]
    return Line(label=f"{npc.name}:", text=" · ".join(filter(None, [*about, *npc.facts])))


def people(state: State) -> list[Npc]:
    """Those who were seen last come first."""
    return sorted(state.npcs, key=lambda npc: (-npc.seen, -npc.importance))


def sections(table: Table, state: State) -> Sections:
    words, world = table.words, table.world
    quests = [line for quest in plot.active(state) for line in _quest(table, quest)]
    quests += [Line(text=words(f"journal.{q.status}", name=q.name)) for q in state.quests if q.status != "active"]
    seen = [place.name for place in world.places if travel.visited(state, place)]
    here = named(state.region, world.places)
    ways = [place.name for place in travel.neighbours(world, here)] if here else []
    places = [
        state.place and words("journal.here", place=state.place),
        words("journal.ways", places=", ".join(ways)) if ways else "",
        words("journal.seen", places=", ".join(seen)) if len(seen) > 1 else "",
    ]
    return {
        "quests": quests,
        "places": [Line(text=text) for text in places if text],
        "people": [_person(words, npc) for npc in people(state)],
        "canon": [Line(text=fact) for fact in state.canon],
    }


def card_of(table: Table, shown: Sections) -> Card:
    blocks = (block(*lines, heading=table.words(f"journal.{name}")) for name, lines in shown.items())
    return Card(title=table.words("journal.title", world=table.world.name), blocks=tuple(blocks))


def _pages(whole: Sections) -> list[Sections]:
    pages: list[Sections] = [{}]
    used = 0
    for name, lines in whole.items():
        for line in lines:
            cost = len(line.label) + len(line.text) + LINE_COST
            if used and used + cost > PAGE:
                pages.append({})
                used = 0
            pages[-1].setdefault(name, []).append(line)
            used += cost
    return pages


def page_card(table: Table, number: int) -> Card:
    """A page, from 1, or the nearest that there is. A button's `arg` is a page's number, a colon, and its own name."""
    words, whole = table.words, sections(table, table.state)
    pages = _pages(whole)
    number = max(1, min(number, len(pages)))
    card = card_of(table, pages[number - 1])
    if len(pages) == 1:
        return card

    def buttons(targets: dict[str, int]) -> tuple[Button, ...]:
        return tuple(
            Button(label=words(f"journal.{name}"), verb="journal", ref=table.campaign.id, arg=f"{page}:{name}")
            for name, page in targets.items()
            if 1 <= page <= len(pages)
        )

    starts = {name: next((n for n, page in enumerate(pages, 1) if name in page), 0) for name in whole}
    rows = (
        buttons({"back": number - 1, "forward": number + 1}),
        buttons({name: page for name, page in starts.items() if name not in pages[number - 1]}),
    )
    return card.but(footer=words("journal.page", n=number, of=len(pages)), rows=tuple(filter(None, rows)))
