"""The mode of a table."""

from bot.modes.caves import CaveMode
from bot.modes.classic import ClassicMode
from bot.modes.mode import Mode
from bot.modes.story import StoryMode
from bot.modes.zmachine.mode import ZMachineMode
from bot.store.records import ModeName
from bot.store.table import Table

CLASSIC_MODES: dict[ModeName, ClassicMode] = {"classic": CaveMode(), "zmachine": ZMachineMode()}
STORY = StoryMode()


def classic_mode(table: Table) -> ClassicMode | None:
    return CLASSIC_MODES.get(table.campaign.mode)


def mode_of(table: Table) -> Mode:
    return classic_mode(table) or STORY
