"""Code settles the typed actions that it can, and the model is asked only about the rest."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import intents as benchmark
from bot.narrator.guided import GuidedNarrator
from bot.rules.changes import Intent
from tests.harness import Game, ScriptedModel

TUNING = Path(benchmark.__file__).parent / "data" / "typed-actions-tuning.jsonl"


def case(place, text, bag=("Pear Cordial", "Moon Pearl")):
    return benchmark.Case(world="late-for-supper", place=place, bag=bag, text=text, do="try")


def model_that_says(*answers):
    model = ScriptedModel()
    model.replies += answers
    return model


@pytest.mark.parametrize(
    ("typed", "answers", "intent"),
    [
        ("I ask the reeve about the dead", [], Intent(do="talk", target="Cuthbert Loame")),
        ("lets head to the inn", [], Intent(do="go", target="The Spare Chair")),
        ("give a toast", [], Intent(do="try", target="Give the Supper toast")),
        ("climb a lantern pole", [], Intent(do="try", skill="might")),
        ("have a word with granny", [], Intent(do="talk", target="Dimity Orrocks")),
        ("go to the moon", ["none"], Intent(do="try")),
        ("hotwire the clock", [], Intent(do="try")),
        ("buscar pistas", ["search"], Intent(do="search")),
        ("wibble", ["I am not sure."], Intent(do="try")),
        ("vamos a la posada", ["go", "The Spare Chair"], Intent(do="go", target="The Spare Chair")),
        ("我问Dimity发生了什么", ["talk"], Intent(do="talk", target="Dimity Orrocks")),
        (
            "hago un brindis por los muertos",
            ["perform", "Give the Supper toast"],
            Intent(do="try", target="Give the Supper toast"),
        ),
        ("ich tanze auf dem Tisch", ["perform", "none"], Intent(do="try", skill="charm")),
    ],
)
async def test_typed_actions_are_understood_by_code_or_by_short_questions(tmp_path, typed, answers, intent):
    async with Game(tmp_path / "game.sqlite3", narrator=GuidedNarrator()) as game:
        await game.open()
        game.model.replies += [*answers, "Rhen gets on with it."]
        await game.act("Rhen", typed)
        assert (await game.table()).story.record.scene.acts[0].intent == intent
        assert sum(bool(request.options) for request in game.model.requests) == len(answers)


@pytest.mark.parametrize(
    ("typed", "do", "target"),
    [
        ("ok so i walk over and ask the blacksmith about zillah", "talk", "Hesper Clough"),
        ("tlak to zilah", "talk", "Zillah Capers"),
        ('"Hesper, who took your hammer?"', "talk", "Hesper Clough"),
        ("ask zillah if i can steady the crocks", "talk", "Zillah Capers"),
        ("ask zillah about the pickled egg", "talk", "Zillah Capers"),
        ("ask zillah for a pickled egg", "buy", "Pickled Egg"),
        ("talk to Tuppence", "talk", "Tuppence Yarrow"),
        ("smelling salts pls", "buy", "Smelling Salts"),
        ("sell the pearl", "sell", "Moon Pearl"),
        ("drink my potion", "use", "Pear Cordial"),
        ("catch the jars", "try", "Steady the tower of crocks"),
        ("look at the crocks", "search", ""),
        ("punch the vinegar thing", "fight", ""),
        ("punch hesper", "fight", "Hesper Clough"),
        ("sneak past the vinegar mother", "try", ""),
        ("dont attack, just look around", "search", ""),
        ("before we leave I take a nap", "rest", ""),
        ("back to the weighhouse", "go", "Weigh House"),
        ("go to the orchard", "go", "Propped Orchard"),
    ],
)
async def test_code_alone_reads_the_verb_with_its_object(typed, do, target):
    result = await benchmark.understand(case("Crock Lane", typed), None)
    assert (result.intent.do, result.intent.target, result.seconds) == (do, target, [])


async def test_the_model_is_offered_only_what_can_be_done_here():
    model = model_that_says("try", "try")
    await benchmark.understand(case("Weigh House", "wibble", bag=()), model)
    await benchmark.understand(case("Crock Lane", "wibble"), model)
    bare, market = model.requests
    assert set(market.options) - set(bare.options) == {"buy", "sell", "use"}
    assert bare.messages == market.messages  # so that a server's cache holds wherever the party is


@given(
    st.text(max_size=40) | st.lists(st.sampled_from('ask to the " , ? go zillah buy and rake'.split())).map(" ".join)
)
async def test_any_text_comes_to_an_intent_in_at_most_two_questions(typed):
    result = await benchmark.understand(case("Crock Lane", typed), None)
    assert len(result.seconds) <= 2
    assert result.intent.target or result.intent.do not in ("go", "talk", "use")


async def test_code_alone_gets_nine_in_ten_of_the_tuning_set():
    results = await benchmark.run(benchmark.load(TUNING), None)
    assert sum(result.right and not result.seconds for result in results) >= 0.9 * len(results)


def test_the_benchmark_names_a_bad_line_without_showing_it(tmp_path):
    path = tmp_path / "actions.jsonl"
    path.write_text(f"{case('Crock Lane', 'wait').model_dump_json()}\n{case('Atlantis', 'swim').model_dump_json()}")
    with pytest.raises(ValueError, match=r"^line 2 needs") as raised:
        benchmark.load(path)
    assert "swim" not in str(raised.value)
