import pytest

from bot.game.changes import Story
from bot.turn.briefing import brief_for
from tests.memory.playing import EchoingModel


@pytest.fixture
def echoing(game):
    game.model = game.parts.models.model = EchoingModel()
    return game


@pytest.fixture
def recalled(game):
    """Puts a question, and returns what is recalled for it, of recent turns too. No turn is played."""

    async def ask(question):
        table = await game.table()
        brief = await brief_for(game.store, table, table.head, Story(present=table.present), question=question)
        return "\n".join(section.text for section in brief.memories(500))

    return ask
