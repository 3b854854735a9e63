"""People who join a fight on the party's side. They strike from its edge, so foes neither hit them nor grow."""

from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.combat.blows import attack
from bot.game.combat.parley import roll_typed_move
from bot.game.combat.props import bystanders
from bot.game.facts import FRIENDLY
from bot.game.fight import MAX_HELPERS, Move, Stance
from bot.game.people import COLD

HELPER_POWER = 0.4  # of an ordinary hero's attack


def friends_step_in(field: Battlefield) -> None:
    """A friend needs no asking."""
    for npc in bystanders(field.book.state, field.heroes[0].id):
        if npc.relationship >= FRIENDLY:
            _join(field, npc.id)


def call(field: Battlefield, hero: Fighter, move: Move) -> None:
    """Anyone else takes a charm roll, and someone who is cold to the party needs a clean success."""
    if move.target in field.fight.helpers or len(field.fight.helpers) >= MAX_HELPERS:  # as of this very round
        attack(field, hero)
        return
    cold = any(npc.id == move.target and npc.relationship <= COLD for npc in field.book.state.npcs)
    result = roll_typed_move(field, hero, move, "charm", clean=cold)
    if result == "success" or (result == "cost" and not cold):
        _join(field, move.target)
    else:
        field.book.note("help_refused", move.target)


def helpers_act(field: Battlefield) -> None:
    for npc in field.book.state.npcs:
        if npc.id in field.fight.helpers and npc.alive and not field.decided:
            attack(field, Fighter(npc.id, 1, 1, field.party.attack * HELPER_POWER, Stance(id=npc.id), {}))


def _join(field: Battlefield, who: str) -> None:
    if len(field.fight.helpers) < MAX_HELPERS:
        field.fight = field.fight.but(helpers=(*field.fight.helpers, who))
        field.book.note("helper_joined", who)
