"""Fights, settled by code: `begin` one, then `play_round` until it has a result."""

from bot.game.combat.health_bars import Bar, intents, standing, statuses_of
from bot.game.combat.legal_moves import check_move, targets
from bot.game.combat.props import Prop, bystanders, props_for
from bot.game.combat.rounds import begin, begin_encounter, play_round
from bot.game.combat.stunts import LASTING, leave_marks

__all__ = [
    "LASTING",
    "Bar",
    "Prop",
    "begin",
    "begin_encounter",
    "bystanders",
    "check_move",
    "intents",
    "leave_marks",
    "play_round",
    "props_for",
    "standing",
    "statuses_of",
    "targets",
]
