import json
import random
from itertools import count

import pytest

from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError, Reply
from bot.table.commands import worlds
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from bot.worldfiles.assembly import assembled
from bot.worldfiles.checks import problems
from bot.worldfiles.drafting import FORMS, PARTS
from bot.worldfiles.furnishing import stock
from bot.worldfiles.importing import import_world
from bot.worldfiles.writer import write_world
from tests.harness import Game, ScriptedModel


class Drafter(ScriptedModel):
    """Answers each form with `write(number, fields)`."""

    def __init__(self, write):
        super().__init__()
        self.write, self.numbers = write, count(1)

    async def complete(self, request, on_text=None):
        self.requests.append(request)
        text = self.write(next(self.numbers), request.schema["required"])
        return Reply(text, text)


def able(number, fields):
    return json.dumps({field: "charm" if field == "skill" else f"Own {field} {number}." for field in fields})


def fails_after(calls):
    def write(number, fields):
        if number > calls:
            raise ModelError("auth")
        return able(number, fields)

    return write


async def create(game):
    return plain_text(await game.do("Rhen", worlds.create, words_for(), "Otters run a bank. {{user}} robs it."))


async def test_an_able_model_writes_the_whole_world(tmp_path):
    async with Game(tmp_path / "db", model=Drafter(able)) as game:
        await game.store.tables.set_server("1", {"banned_topics": "spiders"})
        reply = await create(game)
        world = await game.store.worlds.get("1", "own-name-1")

    assert "/start world:own-name-1" in reply
    assert "stock" not in reply
    things = (*world.places, *world.people, *world.enemies, *world.quests, world.companion)
    assert all(thing.name.startswith("Own name") for thing in things)
    assert (world.arc.quest, world.arc.ending) == ("Own name 3", "Own ending 3.")
    assert problems(world) == []
    assert "spiders" in game.model.requests[-1].messages[0].content


@pytest.mark.parametrize(
    "write",
    [
        lambda number, fields: "I would be happy to help!",
        lambda number, fields: json.dumps(dict.fromkeys(fields, "Late for Supper")),
        lambda number, fields: json.dumps(dict.fromkeys(fields, f"{{{{char}}}} {number} " + "goes on and " * 90))[:700],
        lambda number, fields: json.dumps({"name": [1], "description": {"a": None}}),
        fails_after(2),
    ],
    ids=["chatter", "one-name", "cut-off", "wrong-types", "fails-midway"],
)
async def test_a_weak_model_still_yields_sound_worlds_that_replace_none(tmp_path, write):
    async with Game(tmp_path / "db", model=Drafter(write)) as game:
        await create(game)
        game.model.numbers = count(1)
        await create(game)
        drafted = [await game.store.worlds.get("1", listing.id) for listing in await game.store.worlds.listed("1")]

    assert len(drafted) == 2
    for world in drafted:
        imported = import_world(write_world(world))
        assert (imported.world, imported.problems) == (world, ())
        assert world.name != "Late for Supper"


async def test_a_model_that_gives_nothing_is_reported_and_nothing_is_kept(tmp_path):
    async with Game(tmp_path / "db", model=Drafter(fails_after(0))) as game:
        with pytest.raises(RefusalError) as caught:
            await create(game)

        assert "LLM_API_KEY" in words_for().refusal(caught.value)
        assert await game.store.worlds.listed("1") == []


def test_names_that_clash_with_stock_or_each_other_are_repaired():
    spare = stock()
    names = [thing.name for thing in (*spare.places, *spare.people, *spare.enemies, *spare.places[1].challenges)]
    names += ["Senna, again", "A Trader", "x" * 80]
    chance = random.Random(1)
    for _ in range(150):
        answers = {}
        for part, form in chance.sample(PARTS, chance.randrange(len(PARTS) + 1)):
            fields = ["name", *chance.sample(FORMS[form], 2)]
            answers.setdefault(part, []).append({field: chance.choice(names) for field in fields})

        assert problems(assembled("Otters.", answers)) == [], answers
