import sqlite3
from contextlib import closing

import pytest

from bot.game.changes import Correct, Forget, Story
from bot.store.memory.passages import MAX_LENGTH, split
from bot.store.records import Record
from bot.table.commands import history, lobby, safety_card
from bot.turn.briefing import brief_for

PASSWORD = "The ferry password is quillwort."


async def test_other_forms_of_a_word_and_other_languages_find_their_passage(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", "The thieves hid a locket in the well. A carter mends his wheel.")
    await game.act("Rhen", "listen", "老船夫低声说，渡口的暗号是青苔。雨还在下。")
    await game.act("Rhen", "listen", "Паромщик прячет ключ под лодкой.")
    await game.act("Rhen", "listen", "The ferryman names his toll at last. He wants a fat grey goose.")

    assert "locket" in await recalled("look for lockets")
    assert "goose" in await recalled("what did the ferryman charge")
    assert "под лодкой" in await recalled("где ключ?")
    assert "青苔" in await recalled("我想起暗号")
    assert await recalled("juggle") == ""


async def test_a_rare_word_outweighs_many_everyday_ones(game):
    await game.open()
    await game.act("Rhen", "listen", "Quillwort grows beside the sluice gate.")
    for n in range(12):
        await game.act("Rhen", "wait", f"There is something about this place, thinks traveller {n}.")
    table = await game.table()

    question = "is there something about this quillwort?"
    brief = await brief_for(game.store, table, table.head, Story(present=table.present), question=question)

    assert "sluice gate" in "".join(section.text for section in brief.memories(100))


async def test_a_role_finds_what_was_told_of_the_person_by_name(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", "Harl waves.", new_entities={"npcs": [{"name": "Harl", "role": "boatman"}]})
    await game.act("Rhen", "listen", "Harl keeps a tame otter aboard.")

    assert "otter" in await recalled("greet our boatman")


async def test_quotes_and_operators_stay_text(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", PASSWORD)
    for hostile in ('ferry" OR "x', "NOT ferry", "words: ferry*", "NEAR(ferry", "^ferry - {a}", "ferry\0 '; --"):
        assert "quillwort" in await recalled(hostile)
    for empty in ('"', "*", "AND", "()", "\ud800", "🎲"):
        assert await recalled(empty) == ""


async def test_a_discarded_turn_and_an_earlier_campaign_are_not_recalled(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", PASSWORD)
    game.model.will_reply("The ferry password is sedge.")
    await game.do("Rhen", history.regenerate)
    found = await recalled("the ferry password")
    assert "sedge" in found
    assert "quillwort" not in found

    await game.confirm("Rhen", history.ask_to_undo)
    assert await recalled("the ferry password") == ""

    await game.act("Rhen", "listen", PASSWORD)
    await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    assert await recalled("the ferry password") == ""


async def test_a_hidden_scene_and_a_struck_phrase_are_not_recalled(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", f"{PASSWORD} The ferry is blue.")
    await game.act("Rhen", "poke the spiders", "Spiders pour from the ferry.")
    await game.do("Rhen", safety_card.safety_card)
    await game.do("Rhen", history.correct, Forget(phrase="quillwort"))

    found = await recalled("spiders, and the blue ferry's password")

    assert "blue" in found
    assert "quillwort" not in found
    assert "piders" not in found


async def test_a_changed_fact_comes_as_it_now_stands(game, recalled):
    await game.open()
    moved = {"op": "update_npc", "npcName": "Harl", "patch": {"location": "Gannet Cove"}}
    told = "Harl buries the Varn chalice under the elm."
    await game.act("Rhen", "listen", told, new_entities={"npcs": [{"name": "Harl"}]}, state_ops=[moved])
    await game.act("Rhen", "listen", "The Varn chalice now sits in the dovecote.")
    await game.do("Rhen", history.correct, Correct(subject="whereabouts", name="Harl", value="Tern Point"))

    assert "Tern Point" in await recalled("who was at Gannet Cove?")
    assert "Gannet" not in await recalled("who was at Gannet Cove?")
    found = await recalled("dig under the elm")
    assert found.index("under the elm") < found.index("dovecote")

    await game.do("Rhen", history.correct, Correct(subject="alive", name="Harl", value="no"))
    assert "Now dead: Harl" in await recalled("dig under the elm")


async def test_facts_outlive_their_place_in_the_state(game, recalled):
    await game.open()
    for fact in ("breeds quillwort", "a", "b", "c", "d"):
        await game.do("Rhen", history.correct, Correct(subject="fact", name="Cuthbert", value=fact))

    assert "quillwort" not in (await game.state()).model_dump_json()
    assert "Cuthbert Loame: breeds quillwort" in await recalled("who breeds plants?")


async def test_lore_is_recalled_without_its_key_and_secrets_are_not_indexed(game):
    await game.open()
    world = (await game.table()).world
    entry = next(entry for entry in world.lore if "beholden" in entry.text)
    assert "beholden" not in game.model.last_prompt

    await game.act("Rhen", "why put them to bed so as not to be beholden?")

    assert entry.text in game.model.last_prompt
    with closing(sqlite3.connect(game.path)) as db:
        indexed = " ".join(text for (text,) in db.execute("SELECT text FROM passage"))
    assert world.secrets
    assert not [part for secret in world.secrets for part in split(secret.text) if part in indexed]


async def test_a_rewritten_turn_is_recalled_and_the_index_keeps_no_old_word(game, recalled):
    await game.open()
    await game.act("Rhen", "listen", PASSWORD)
    table, erasures = await game.table(), game.store.erasures
    reworded = Record.model_validate_json(table.story.record.model_dump_json().replace("quillwort", "sedge"))

    await erasures.begin("1", game.clock.now())
    await erasures.conclude(*await erasures.unfinished())
    await erasures.replace_turns(table.campaign.id, [table.story.but(record=reworded)])
    assert await erasures.clean_file()

    with closing(sqlite3.connect(game.path)) as db:
        blocks = b"".join(block for (block,) in db.execute("SELECT block FROM recall_data"))
    assert "sedge" in await recalled("the ferry password")
    assert b"illwort" not in blocks


@pytest.mark.parametrize("prose", ["word " * 500, "字" * 2000, '"' + "Never closed. " * 100])
def test_any_prose_splits_into_short_passages_and_loses_nothing(prose):
    passages = split(prose)
    assert max(map(len, passages)) <= MAX_LENGTH
    assert "".join(passages).replace(" ", "") == prose.replace(" ", "")


async def test_a_passage_that_another_holds_is_not_recalled_beside_it(game, recalled):
    await game.open()
    step = (await game.table()).world.quests[0].steps[0]
    await game.act("Rhen", "ask", step.text, state_ops=[{"op": "talk", "npcName": step.target}])

    assert (await recalled("had they overslept, grey as lard?")).count("grey as lard") == 1
