"""What a player types in a fight is read by the model, unless it is just the name of a move."""

import pytest

from bot.game import people
from bot.game.world import Ability
from bot.llm.chat import ModelError
from bot.text.card import plain_text
from bot.turn.listening.moves import commanded
from tests.table.shorthand import OGRE, path
from tests.turn.listeners import WordEmbedder


async def move_for(game, typed, *readings):
    await game.open()
    await game.act("Rhen", "pick a fight", state_ops=[OGRE])
    game.model.readings, game.model.requests = list(readings), []
    await game.act("Rhen", typed)
    return next(turn.record.change for turn in await path(game) if turn.kind == "combat").moves["h1"]


@pytest.mark.parametrize(
    ("typed", "reading", "kind"),
    [
        ("attack without mercy", "attack", "attack"),
        ("me rindo, hablemos", "parley", "parley"),
        ("drink something, quick", "use Healing Tonic", "item"),
        ("I won't run, I kick sand at it", "blind", "stunt"),
        ("flee? never", "no idea", "stunt"),
        ("drink the tonic", ModelError("auth"), "stunt"),
    ],
)
async def test_the_model_says_what_a_move_means_and_a_failure_spends_nothing(game, typed, reading, kind):
    assert (await move_for(game, typed, reading)).kind == kind
    assert typed in game.model.requests[0].messages[-1].content


@pytest.mark.parametrize(("typed", "kind"), [("Attack!", "attack"), ("defend", "defend"), ("healing tonic", "item")])
async def test_the_bare_name_of_a_move_needs_no_model(game, typed, kind):
    assert (await move_for(game, typed)).kind == kind
    assert not [request for request in game.model.requests if request.options]


async def in_a_fight(game, typed, *readings):
    await game.open()
    await game.act("Rhen", "pick a fight", state_ops=[OGRE])
    game.model.readings = list(readings)
    return await game.act("Rhen", typed)


async def test_a_doubtful_move_that_would_spend_something_is_asked_about(game):
    asked = await in_a_fight(game, "tonic, maybe", "use Healing Tonic\ndefend")
    assert [row[0].label for row in asked.rows] == ["Healing Tonic", "Defend"]
    assert (await game.state()).fight.round == 0
    await game.press("Rhen", "Defend", asked)
    assert (await path(game))[-1].record.change.moves["h1"].kind == "defend"


async def test_a_question_in_a_fight_is_free(game):
    game.model.embedder = WordEmbedder()
    answer = await in_a_fight(game, "How hurt is the enemy?", "question")
    fight = (await game.state()).fight
    assert (f"HP {fight.foes[0].hp}/" in plain_text(answer), fight.round) == (True, 0)


async def test_a_question_that_matches_nothing_gets_the_foes_and_what_can_be_tried(game):
    answer = plain_text(await in_a_fight(game, "how do I hurt this thing?", "question"))
    assert all(text in answer for text in ("Ogre: HP", "Defend against"))


CELLAR = [
    {"op": "move_to", "locationName": "Cellar", "description": "Casks are stacked to the roof."},
    {"op": "mark", "on": "Cellar", "note": "The floor is slick with oil."},
]


@pytest.mark.parametrize(
    ("answer", "using"),
    [
        ("The floor is slick with oil.", "The floor is slick with oil."),
        ("the surroundings", "Cellar"),
        ("nothing", ""),
        ("Cannon", ""),
        (ModelError("auth"), ""),
    ],
)
async def test_a_stunt_is_read_as_a_trick_and_what_it_uses(game, answer, using):
    await game.open()
    await game.act("Rhen", "go down", state_ops=CELLAR)
    await game.act("Rhen", "pick a fight", state_ops=[OGRE])
    game.model.readings = ["trip", answer]
    receipt = plain_text(await game.act("Rhen", "shove it over"))
    move = (await path(game))[-1].record.change.moves["h1"]
    assert (move.trick, move.using) == ("trip", using)
    assert "knock a foe down" in receipt
    assert using in receipt
    assert ".." not in receipt


async def test_a_bystander_can_be_called_on(game):
    await game.open()
    npc = people.nearby(await game.state())[0]
    await game.act("Rhen", "pick a fight", state_ops=[OGRE])
    game.model.readings = [f"call {npc.name}"]
    await game.act("Rhen", "help me, you there")
    answers = [event.who for event in (await path(game))[-1].record.events if event.kind.startswith("help")]
    assert answers == [npc.id]


async def test_an_ability_that_a_level_brought_can_be_typed(game):
    await game.open()
    table = await game.table()
    state = table.state.with_(table.state.hero("h1").but(learnt=(Ability(name="Haymaker"),)))
    assert commanded(table.words, table.world, state, "h1", "haymaker").what == "Haymaker"
