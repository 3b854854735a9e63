import pytest

from bot.game.changes import Correct, Forget
from bot.game.refusal import RefusalError
from bot.table.commands import heroes, history, lobby
from tests.exports.reading import GOLD, inspect


def amend(**patch):
    return {"op": "update_npc", "npcName": "Cuthbert Loame", "patch": patch}


async def test_a_warm_relationship_and_a_stale_place_are_traced_across_a_reset_and_removed(game):
    await game.open()
    await game.act("Rhen", "flatter the reeve", state_ops=[amend(relationship=10)])
    kitchen = [{"op": "move_to", "locationName": "Quillwort Kitchen"}, amend(fact="Waits in the Quillwort Kitchen")]
    await game.act("Rhen", "go inside", state_ops=kitchen)
    await game.act("Rhen", "sit a while")
    old = (await game.table()).campaign.id[:6]
    await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    assert "Regard for the party: +10" in game.model.last_prompt
    assert "Quillwort Kitchen" in game.model.last_prompt

    warmth, place = await inspect(game, word="cuthbert"), await inspect(game, word="Quillwort Kitchen")

    carried = "/reset-scenario continue, which carried it over from turn {0} of the archived campaign {1}. "
    carried += "There it came from the model's op in turn {0}."
    assert f"Cuthbert Loame, relationship: +10\n↳ Set by {carried.format(2, old)}" in warmth
    assert "/gm set what:relationship name:Cuthbert Loame value:0" in warmth
    assert "Payload 1 (normal, turn 1), in the section “people”" in place
    assert f"Put there by: {carried.format(3, old)}" in place
    assert "Holds it, in: people" in place
    assert "/gm forget phrase:Quillwort Kitchen" in place

    await game.do("Rhen", history.correct, Correct(subject="relationship", name="Cuthbert Loame", value="0"))
    await game.do("Rhen", history.correct, Forget(phrase="Quillwort Kitchen"))
    await game.act("Rhen", "greet Cuthbert")

    assert "Regard for the party" not in game.model.last_prompt
    assert "Quillwort" not in game.model.last_prompt
    assert "Does not hold it" in await inspect(game, word="Quillwort Kitchen")


async def test_a_fact_is_followed_through_several_resets(game):
    await game.open()
    await game.act("Rhen", "flatter the reeve", state_ops=[amend(relationship=10)])
    first = (await game.table()).campaign.id[:6]
    for _ in range(2):
        await game.confirm("Rhen", lobby.ask_to_reset, "continue")

    assert f"from turn 2 of the archived campaign {first}" in await inspect(game, word="Cuthbert")


async def test_a_turn_shows_its_sections_verdicts_audit_and_change_in_state(game):
    await game.open()
    await game.act("Rhen", "walk on")
    for _ in range(2):  # a refused op earns a retelling
        game.model.will_reply("Rhen finds 7 gold.", state_ops=[GOLD, {"op": "spend_gold", "amount": 900}])
    await game.act("Rhen", "dig")
    await game.act("Rhen", "walk on")

    text = await inspect(game, 3)

    assert "Turn 3" in text
    assert "(from turns 1–2)" in text
    assert '✅ Applied: {"op": "add_gold", "amount": 7}' in text
    assert '❌ Refused: {"op": "spend_gold", "amount": 900}' in text
    assert "refused (noted): spend_gold: Rhen has 22 gold, and that takes 900." in text
    assert "Rhen, gold: 15 → 22" in text
    assert "Turn 4" in await inspect(game)


async def test_each_author_of_a_word_is_named_with_its_cure(game):
    await game.open()
    charm = {"op": "add_item", "item": {"name": "Teasel Charm", "kind": "misc"}}
    await game.act("Rhen", "hum of quillwort", "A marmot watches.", state_ops=[charm])
    await game.do("Rhen", history.pin, "Rhen wears a cerise scarf")
    await game.do("Rhen", history.correct, Correct(subject="fact", value="The vizier lied"))
    await game.do("Rhen", heroes.join, heroes.Details(name="Rhen", looks="freckled"))
    await game.act("Rhen", "walk on", "An axolotl yawns.")

    expected = {
        "quillwort": ("“actions”", "Put there by: a player's action in turn 2", "/gm forget phrase:quillwort"),
        "marmot": ("“history”", "Put there by: the model's prose in turn 2", "history (from turn 2)"),
        "teasel": ("Put there by: the model's op in turn 2", "/gm set what:item name:Rhen value:Teasel Charm x0"),
        "cerise": ("Put there by: a pin, added after turn 2", "/pin remove:1"),
        "vizier": ("Put there by: a command after turn 2", "/gm forget phrase:vizier"),
        "freckled": ("Put there by: a command after turn 2", "/join"),
        "Pinch": ("Payload 1 ", "Put there by: the world's own text", "No command removes"),
        "axolotl": ("No prompt has held it", "the model's prose in turn 3", "/gm forget phrase:axolotl"),
        "zeppelin": ("No prompt has held it", "Does not hold it"),
    }
    for word, parts in expected.items():
        text = await inspect(game, word=word)
        assert all(part in text for part in parts), text


async def test_a_word_from_an_undone_turn_is_told_apart_from_its_return(game):
    await game.open()
    await game.act("Rhen", "pick quillwort")
    await game.confirm("Rhen", history.ask_to_undo)
    await game.act("Rhen", "walk on", "Quillwort grows here.")
    await game.act("Rhen", "sit down")

    discarded, standing = (await inspect(game, word="quillwort")).split("as it stands")

    assert "not in the story" in discarded
    assert "a player's action in turn 2" in discarded
    assert "the model's prose in turn 2" in standing


@pytest.mark.parametrize(
    ("turn", "word", "reason"),
    [(0, "", "no_such_turn"), (2**63, "", "no_such_turn"), (None, " ", "word_length"), (1, "x" * 61, "word_length")],
)
async def test_a_bad_turn_or_word_is_refused(game, turn, word, reason):
    await game.open()

    with pytest.raises(RefusalError) as caught:
        await inspect(game, turn, word)

    assert caught.value.reason == reason


async def test_a_word_that_a_summary_made_up_is_laid_at_its_door(game):
    game.model.side_reply = "The Walk\n\nThe party walked on, and an axolotl followed them all the way."
    await game.open()
    while "axolotl" not in game.model.last_prompt and (await game.state()).turn < 40:
        await game.act("Rhen", "walk on")

    assert "Put there by: the model's summary" in await inspect(game, word="axolotl")
