"""When a hero retires or dies, the player's next takes over their id, level, purse and bag, and gets nothing new."""

from collections.abc import Container
from typing import Literal

from bot.game.heroes import new_hero
from bot.game.ledger import Ledger
from bot.game.refusal import RefusalError
from bot.game.state import MAX_EARLIER, Earlier, Hero, State
from bot.game.world import Calling

SETTLING_TURNS = 5  # before a hero who took another's place can retire in turn


def check_may_retire(state: State, hero: Hero) -> None:
    if state.has_part_in_fight(hero.id):
        raise RefusalError("retire_in_a_fight")
    if hero.life and (wait := hero.since + SETTLING_TURNS - state.turn) > 0:
        raise RefusalError("only_just_joined", name=hero.name, turns=wait)


def hand_over(book: Ledger, old: Hero, fate: Literal["retired", "died"], name: str, calling: Calling) -> None:
    """Retiring is no cure, so the newcomer is then as tired as the old hero was."""
    state = book.state
    gone = Earlier(name=old.name, until=state.turn, fate=fate, pronouns=old.pronouns)
    heir = new_hero(book.world, old.id, name, calling, old.level).but(
        **{field: getattr(old, field) for field in ("place", "bag", "gold", "secret_gold", "secrets", "rested")},
        earlier=(*old.earlier, gone)[-MAX_EARLIER:],
        life=old.life + 1,
        since=state.turn,
        spotlight=state.turn,
    )
    if fate == "retired":
        mp = heir.max_mp * old.mp // old.max_mp if old.max_mp else heir.max_mp
        heir = heir.but(xp=old.xp, hp=max(1, heir.max_hp * old.hp // old.max_hp), mp=mp)
        book.note("retired", old.id, old.name)
    book.state = state.with_(heir).but(  # what the old hero did stays theirs
        credits={deed: old.name if who == old.id else who for deed, who in state.credits.items()},
        clues=tuple(clue.but(finder=old.name) if clue.finder == old.id else clue for clue in state.clues),
    )
    book.note("took_over", old.id, old.name, old.level)


def leave_the_fallen(book: Ledger, present: Container[str]) -> None:
    """With death on: heroes who are down when the party loses or flees do not get up."""
    fight = book.state.fight
    if fight is None or fight.result not in ("lost", "fled"):
        return
    for event in [e for e in book.events if e.kind == "got_up" and e.who in present]:
        book.events.remove(event)
        book.change(event.who, hp=0, dead=True)
        book.note("hero_died", event.who, book.state.name_of(event.who))
