"""What players may look up. Nothing here reads a person's mind or aim, or a secret."""

from bot.game.audience import texts
from bot.game.heroes import abilities_of, xp_needed
from bot.game.items import Stack
from bot.game.people import companion
from bot.game.plot import adventure
from bot.game.state import Ally, Hero, State
from bot.store.table import Table
from bot.table.cards import journal
from bot.table.cards.fight import gauge
from bot.table.cards.whereabouts import place_line
from bot.text.card import Block, Card, Line, block
from bot.text.catalogue import Words
from bot.text.icons import EMOJI

BAG_LISTED = 60
PEOPLE_LISTED = 25
FINISHED_LISTED = 8
CANON_LISTED = 10


def _stack(words: Words, stack: Stack) -> str:
    item = stack.item
    name = words.counted(item.name, stack.qty)
    stats = [
        words(f"sheet.gives_{stat}", n=n) for stat in ("attack", "defence", "heal", "mp") if (n := getattr(item, stat))
    ]
    notes = [*stats, *texts(stack.marks)]
    return f"{EMOJI[item.icon]} {name}" + (f" ({', '.join(notes)})" if notes else "")


def sheet_card(table: Table, hero: Hero) -> Card:
    words = table.words
    skills = [f"{words(f'skill.{skill}')} {bonus:+d}" for skill, bonus in hero.skills.items() if bonus]
    numbers: list[Line | str] = [
        Line(label=gauge(hero.hp, hero.max_hp), text=words("sheet.health", **dict(hero))),
        words("sheet.means", **dict(hero)),
        words("sheet.stats", attack=hero.attack, defence=hero.defence, xp=hero.xp, needed=xp_needed(hero.level)),
        " · ".join(skills),
    ]
    abilities = [
        Line(label=words("sheet.ability", name=ability.name, cost=ability.cost) + ":", text=ability.description)
        for ability in abilities_of(table.world, hero)
    ]
    carried = [_stack(words, stack) for stack in hero.bag if not stack.equipped]
    if len(carried) > BAG_LISTED:
        carried = [*carried[-BAG_LISTED:], words("sheet.more", count=len(carried) - BAG_LISTED)]
    return Card(
        title=words("sheet.title", name=hero.name, level=hero.level, calling=hero.calling),
        blocks=(
            block(*numbers),
            block(*filter(None, (hero.pronouns, hero.looks, hero.past, *texts(hero.marks)))),
            block(*abilities, heading=words("sheet.abilities")),
            block(*(_stack(words, stack) for stack in hero.bag if stack.equipped), heading=words("sheet.gear")),
            block(*carried, heading=words("sheet.bag")),
        ),
        footer="" if hero.calling_settled else words("sheet.may_change"),
    )


def party_card(table: Table, viewer: str = "") -> Card:
    words, state, blocks = table.words, table.known_to(viewer).whole, []
    if table.classic:  # nobody has a sheet there
        return Card(title=words("party.title"), blocks=(block(*(table.name_of(seat.hero) for seat in table.seated)),))
    for seat in (seat for seat in table.seated if state.has_hero(seat.hero)):
        hero = state.hero(seat.hero)
        marks = [words("party.level", level=hero.level, calling=hero.calling)]
        if seat.hero == table.campaign.host:
            marks.append(words("party.host"))
        if seat.status == "away":
            marks.append(words("party.away"))
        blocks.append(_member(table, hero, " · ".join(marks), "sheet.vitals"))
    if ally := state.companion:
        role = own.role if (own := companion(table.world, state)) else ""
        blocks.append(_member(table, ally, role, "party.companion"))
    return Card(title=words("party.title"), blocks=tuple(blocks))


def _member(table: Table, member: Hero | Ally, about: str, numbers_key: str) -> Block:
    lines = (table.words(numbers_key, **dict(member)), place_line(table, member.id))
    return block(Line(label=f"{member.name}:", text=about), *filter(None, lines))


def journal_card(table: Table, state: State) -> Card:
    """The newest of the journal, short enough for a prompt. Players get all of it, from `journal.page_card`."""
    finished = [quest for quest in state.quests if quest.status != "active"][-FINISHED_LISTED:]
    people = tuple(npc.but(facts=npc.facts[-1:]) for npc in journal.people(state)[:PEOPLE_LISTED])
    lately = {"canon": state.canon[-CANON_LISTED:], "clues": state.clues[-CANON_LISTED:]}
    newest = state.but(quests=(*adventure.active(state), *finished), npcs=people, **lately)
    return journal.card_of(table, journal.sections(table, newest))


def help_card(words: Words) -> Card:
    topics = ("play", "rounds", "hero", "fights", "care", "host", "admin")
    blocks = (block(Line(label=words(f"help.{topic}.label"), text=words(f"help.{topic}.text"))) for topic in topics)
    return Card(title=words("help.title"), blocks=tuple(blocks))
