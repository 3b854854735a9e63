"""The journal: all that the party knows, in pages. Each function is given the state as its reader knows it."""

from bot.game import places
from bot.game.audience import Fact, texts
from bot.game.facts import FRIENDLY, HOSTILE
from bot.game.names import named, tokens
from bot.game.people import COLD
from bot.game.plot import adventure, clocks, quest_log
from bot.game.plot.adventure import Clue, Lead
from bot.game.plot.topics import NumberedTopic
from bot.game.state import Holder, Npc, QuestEntry, State
from bot.game.world import Step
from bot.store.table import Table
from bot.text.card import Button, Card, Line, block, in_rows
from bot.text.catalogue import Words
from bot.text.events import next_step

PAGE = 3000  # characters, which leaves one message room for its formatting
LINE_COST = 8  # what a line takes besides its words
REGARD = (
    (50, "devoted"), (FRIENDLY, "friendly"), (1, "well_disposed"), (0, "neutral"),
    (COLD + 1, "wary"), (HOSTILE + 1, "cold"), (-100, "hostile"),
)  # fmt: skip
Sections = dict[str, list[Line]]  # by their headings' keys


def _quest(table: Table, state: State, quest: QuestEntry) -> list[Line]:
    words, lead = table.words, adventure.lead_of(table.world, state, quest)
    about = [quest.description, quest.giver and words("journal.giver", name=quest.giver)]
    lines = [Line(label=f"{quest.name}:", text=" ".join(filter(None, about)))]
    lines += [Line(text=quest.note, style="quote")] if quest.note else []
    if lead and state.ending != "due":  # or the epilogue is about to close it
        goal, where = next_step(words, lead), _whereabouts(state, lead)
        lines.append(Line(text=words("journal.next_at" if where else "journal.next", goal=goal, place=where)))
    return lines


def _whereabouts(state: State, lead: Lead) -> str:
    """Where a step is done, unless that goes without saying, or is with someone whom the party has yet to meet."""
    stranger = lead.step.do in ("talk", "give") and not named(lead.step.target, state.npcs)
    if lead.dead or stranger or not lead.ready or not lead.place or lead.place.name == state.place:
        return ""
    return "" if set(tokens(lead.place.name)) <= set(tokens(lead.step.goal)) else lead.place.name


def _notes(words: Words, notes: tuple[Fact, ...]) -> list[str]:
    """The newest first. Nothing says that an older one still holds, so it is given as a record."""
    newest, *older = texts(notes)[::-1] or [""]
    return [*filter(None, [newest]), *[words("journal.earlier", notes=" · ".join(older))] * bool(older)]


def _belongings(words: Words, holder: Holder, label: str) -> list[str]:
    things = words.listed(words.counted(stack.name, stack.qty) for stack in holder.bag)
    noted = (f"{stack.name}: {mark}" for stack in holder.bag for mark in texts(stack.marks))
    return [*[words(f"journal.{label}", things=things)] * bool(things), *noted, *_notes(words, holder.marks)]


def _companion(words: Words, state: State) -> list[Line]:
    """/party has the rest."""
    ally = state.companion
    known = _belongings(words, ally, "holds") if ally else []
    return [Line(label=f"{ally.name}:", text=" · ".join(known))] if ally and known else []


def _person(words: Words, state: State, npc: Npc) -> Line:
    regard = next(name for least, name in REGARD if npc.relationship >= least)
    about = [state.name_of(npc.place), words(f"regard.{regard}")] if npc.alive else [words("regard.dead")]
    known = [npc.role, *about, *_belongings(words, npc, "holds"), *_notes(words, npc.facts)]
    return Line(label=f"{npc.name}:", text=" · ".join(filter(None, known)))


def _places(table: Table, state: State) -> list[Line]:
    words = table.words
    ways = [
        way.name if places.is_open(state, way) else words("journal.barred", place=way.name)
        for way in places.ways(table.world, state)
    ]
    seen = [site for site in state.sites if site.visited]
    around = [
        state.place and words("journal.here", place=state.place),
        words("journal.ways", places=", ".join(ways)) if ways else "",
        words("journal.seen", places=", ".join(site.name for site in seen)) if len(seen) > 1 else "",
    ]
    notes = ((site, [site.description, *_belongings(words, site, "lying")]) for site in seen)
    noted = [Line(label=f"{site.name}:", text=" · ".join(filter(None, note))) for site, note in notes if any(note)]
    return [*(Line(text=text) for text in around if text), *noted]


def _clues(table: Table, state: State) -> Sections:
    """A world that names its clues has its finds and steps apart, or they would bury the evidence."""
    words, found = table.words, Sections(clues=[])
    known = adventure.known_clues(
        table.world, state, words("journal.someone"), lambda name: words("scene.pieced", name=name)
    )
    for clue, text in known:
        section = "deeds" if table.world.clues and isinstance(clue, Clue) else "clues"
        if isinstance(clue, Clue) and clue.source.item:  # or its text would still have the thing lying there
            text = f"{text} {words('journal.yielded', item=clue.source.item)}"
        found.setdefault(section, []).append(Line(label=_origin(words, clue), text=text))
    return found


def _origin(words: Words, clue: Clue | NumberedTopic | None) -> str:
    """The world's text tells of its own moment, so it is headed by that."""
    if clue is None:
        return ""
    if isinstance(clue, NumberedTopic):
        return words("journal.said_by", name=clue.speaker)
    if isinstance(clue.source, Step):
        return words("journal.step_done", goal=clue.source.goal)
    return words("journal.found_at", place=clue.within.name)


def _clocks(table: Table, state: State) -> list[Line]:
    lines = []
    for timer in clocks.shown(table.world, state):
        count = table.words("journal.clock", ticks=timer.ticks, length=timer.length)
        about = (count, timer.clock.description, *(stage.name for stage in timer.reached[-1:]))
        lines.append(Line(label=f"{timer.name}:", text=" · ".join(filter(None, about))))
    return lines


def people(state: State) -> list[Npc]:
    """Those who were seen last come first."""
    return sorted(state.npcs, key=lambda npc: (-npc.seen, -npc.importance))


def sections(table: Table, state: State) -> Sections:
    words = table.words
    quests = [line for quest in adventure.active(state) for line in _quest(table, state, quest)]
    quests += [Line(text=words(f"journal.{q.status}", name=q.name)) for q in state.quests if q.status != "active"]
    listed = {quest_log.outcome_of(quest) for quest in state.quests}
    secrets = [Line(text=secret.text, emphasis=True) for hero in state.heroes for secret in hero.secrets]
    return {
        "quests": quests,
        **({"clocks": timers} if (timers := _clocks(table, state)) else {}),
        "places": _places(table, state),
        "people": [*_companion(words, state), *(_person(words, state, npc) for npc in people(state))],
        **_clues(table, state),
        **({"secrets": secrets} if secrets else {}),
        "canon": [Line(text=fact.text) for fact in state.canon if fact.text not in listed],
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


def page_card(table: Table, state: State, number: int) -> Card:
    """A page, from 1, or the nearest that there is. A button's `arg` is a page's number, a colon, and its own name."""
    words, whole = table.words, sections(table, state)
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
        *in_rows(buttons({name: page for name, page in starts.items() if name not in pages[number - 1]})),
    )
    return card.but(footer=words("journal.page", n=number, of=len(pages)), rows=tuple(filter(None, rows)))
