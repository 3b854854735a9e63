"""The `single` narrator, for capable models: one call imagines the turn, and the referee judges it afterwards."""

from bot.turn.single.narrator import SingleNarrator

__all__ = ["SingleNarrator"]
