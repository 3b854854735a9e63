"""Shorthand for long games."""

from bot.llm.chat import Reply
from bot.table.commands import book
from tests.harness import ScriptedModel

UPLOAD_LIMIT = 10**7


class EchoingModel(ScriptedModel):
    """Its summaries and chapters repeat what they read, so whatever leaks into one can be seen coming out."""

    fault = None

    async def complete(self, request, on_text=None):
        if not request.smart:
            return await super().complete(request, on_text)
        self.requests.append(request)
        if self.fault:
            raise self.fault
        read = request.messages[-1].content.rpartition("\n\n")[0]
        text = f"Echo {len(self.requests)}\n\n" + " ".join(line for line in read.splitlines() if "quillwort" in line)
        return Reply(f"{text} So it went.", text, {})


async def walk(game, turns):
    for _ in range(turns):
        await game.act("Rhen", "walk on")


def side_calls(game, kind):
    """The texts of the calls for a "chapter" or a "summary"."""
    calls = (request.messages for request in game.model.requests if request.smart)
    return [messages[-1].content for messages in calls if kind in messages[0].content.split("\n")[0]]


async def novel(game):
    async with game.call(book.novel, game.visitor("Mira"), UPLOAD_LIMIT) as (_, files):
        return {path.name: path.read_bytes() for path in files}
