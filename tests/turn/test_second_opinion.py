"""Where the embedded model is weak, the embedding model has a say."""

import pytest

from bot.llm.chat import Origin, Token
from bot.turn.listening.verbs import learn_kinds
from tests.turn.listeners import guided_game, say, scene, torn


@pytest.fixture
async def game(tmp_path):
    async with guided_game(tmp_path) as running:
        await running.open()
        running.model.origin = lambda tier="": Origin("embedded", "small", "")
        yield running


def readings_asked_for(game):
    return sum(request.odds for request in game.model.requests)


async def test_a_line_that_is_like_table_talk_is_not_played_on_a_narrow_lead(game):
    await say(game, "brb afk sorry guys", torn("act", "", "ooc", share=0.45))
    assert ((await game.state()).turn, readings_asked_for(game)) == (1, 1)


async def test_a_way_of_speaking_is_changed_with_no_second_reading(game):
    await say(game, "thank you so much, thanks", torn("talk", " Cuthbert Loame", "praise", share=0.45))
    assert ((await game.state()).npcs[0].relationship, readings_asked_for(game)) == (5, 1)


async def test_a_gift_goes_to_the_one_whom_the_line_names(game):
    await say(game, "Dimity, my tonic is yours", "give 1 Healing Tonic to Cuthbert Loame")
    assert [stack.name for stack in (await game.state()).companion.bag] == ["Healing Tonic"]


async def test_taking_a_ware_at_the_end_of_a_journey_is_never_free(game):
    asked = await say(game, "inn, dumpling", "go The Spare Chair; take 1 dumpling")
    [buy, steal, _] = (button.label for row in asked.rows for button in row)
    assert (buy.endswith("buy Dumpling"), steal.endswith("steal Dumpling")) == (True, True)


async def test_plain_shopping_is_not_asked_about(game):
    await say(game, "i'll buy one please, pay for it at the inn", "go The Spare Chair; take 1 dumpling")
    assert (await game.hero("Rhen")).gold == 11


async def test_a_risk_that_is_like_a_challenge_of_the_place_is_that_challenge(game):
    challenge = (await game.table()).world.places[0].challenges[0]
    alike = {text.replace("{hero}", "I") for text in (challenge.name, challenge.success, challenge.failure)}
    embed = game.model.embedder.embed
    game.model.embedder.embed = lambda texts: embed(["a speech" if text in alike else text for text in texts])
    del game.model.origin
    await say(game, "a speech", "try charm")
    assert (await scene(game)).acts[0].intent.target == challenge.name


async def test_a_thing_that_was_not_typed_stands_if_the_line_is_most_like_it(game):
    tonic = next(stack.item for stack in (await game.hero("Rhen")).bag if stack.name == "Healing Tonic")
    del game.model.origin
    forced = [Token("drop", 1.0), Token(" 1 ", 1.0), Token("Healing Tonic", 0.001)]
    assert (await say(game, f"I drop this. {tonic.description}", forced)).receipt
    assert [stack.name for stack in (await game.state()).here.bag] == ["Healing Tonic"]


async def test_the_next_readings_prompt_is_begun_while_the_scene_is_read(game):
    await say(game, "go Crock Lane")
    await game.parts.warmer.tasks.idle()
    warmed = [request.messages for request in game.model.requests if request.options == ("ok",)][-1]
    await say(game, "wait")
    read = [request.messages for request in game.model.requests if request.odds][-1]
    assert (read[:-1], read[-1].content.startswith(warmed[-1].content)) == (warmed[:-1], True)
    assert "Crock Lane" in warmed[-1].content


async def test_nothing_is_spent_on_the_embedding_models_word_alone(game):
    asked = await say(
        game,
        "i drop it, put it down and leave it",
        torn("look", "", "drop", 0.45),
        [Token("drop", 1.0), Token(" 1 Healing Tonic", 1.0)],
    )
    assert "Put down Healing Tonic" in [button.label for row in asked.rows for button in row]
    assert (await game.state()).turn == 1


async def test_stealing_what_is_not_on_sale_is_rolled_like_any_risk(game):
    await say(game, "pry a shutter off", "steal 1 shutter")
    assert ([check.skill for check in (await scene(game)).checks], (await scene(game)).rulings) == (["finesse"], ())


async def test_of_several_risks_in_a_line_the_one_with_an_obstacle_is_rolled(game):
    del game.model.origin
    await say(game, "hm", "steal 1 spoon; try might; challenge Give the Supper toast")
    assert [step.target for step in (await scene(game)).acts[0].steps] == ["Give the Supper toast"]


@pytest.mark.parametrize(("vote", "shown"), [("A", 1), ("B", 1), ("N", 0)])
async def test_the_language_model_settles_a_close_call_between_answers(game, vote, shown):
    async def all_equally_alike(texts):
        return [[1.0, 0.0] if text == "zzz" else [0.72, 0.0] for text in texts]

    game.model.embedder.embed, game.model.vote = all_equally_alike, vote
    del game.model.origin
    await say(game, "zzz", "ask Dimity Orrocks")
    assert len([act.intent.answer for act in (await scene(game)).acts if act.intent.answer]) == shown


async def test_a_further_step_that_the_model_was_not_sure_of_is_dropped(game):
    ran_on = [Token("wait", 1.0), Token(";", 0.55), Token(" go", 0.4), Token(" Crock Lane", 1.0)]
    await say(game, "i wait", ran_on)
    assert [step.do for step in (await scene(game)).acts[0].steps] == ["wait"]


async def test_a_further_step_that_the_model_was_sure_of_is_played(game):
    both = [Token("wait", 1.0), Token(";", 0.9), Token(" go", 0.9), Token(" Crock Lane", 1.0)]
    await say(game, "i wait, then off to crock lane", both)
    assert (await game.state()).place == "Crock Lane"


@pytest.mark.parametrize(("line", "shown"), [("i sit down", False), ("shield bash the table", True)])
async def test_the_model_sees_abilities_only_when_the_line_may_mean_one(game, line, shown):
    await say(game, line, "act")
    [read] = (request.messages[-1].content for request in game.model.requests if request.odds)
    assert ("Shield Bash" in read) == shown


async def at_the_pit_gate(game):
    for place in ("Propped Orchard", "Drying Pans", "Pithead"):
        await say(game, f"go {place}")
    assert (await game.state()).place == "Pithead"
    return next(place for place in (await game.table()).world.places if place.name == "Dry Sea").barred


@pytest.mark.parametrize("misread", ["act", "try might", "challenge Free the rusted winding wheel"])
async def test_an_idea_that_is_like_a_barred_way_is_a_try_at_that_way(game, misread):
    await say(game, await at_the_pit_gate(game), misread)
    assert [(step.do, step.target) for step in (await scene(game)).acts[0].steps] == [("bypass", "Dry Sea")]


async def test_an_idea_that_is_like_no_obstacle_is_not_played_as_one(game):
    await say(game, "i juggle", "challenge Give the Supper toast")
    assert [(step.do, step.target) for step in (await scene(game)).acts[0].steps] == [("try", "")]


@pytest.mark.parametrize(("kind", "forced"), [("alter", True), ("act", False)])
async def test_a_deed_of_the_kind_that_leaves_a_trace_must_be_given_one(game, kind, forced):
    embed, centre = game.model.embedder.embed, (await learn_kinds(game.model.embedder)).centres[kind]

    async def typical_of_its_kind(texts):
        return [centre] if texts == ["zzz"] else await embed(texts)

    game.model.embedder.embed = typical_of_its_kind
    await say(game, "zzz", "act")
    [told] = (request for request in game.model.turns if request.grammar)
    assert ("Trace" in told.grammar, '"none"' in told.grammar) == (forced, False)


async def test_a_risk_is_not_turned_into_a_journey_on_the_embedding_models_word(game):
    await say(game, "lets go head to walk over to", torn("try", " might", "go", share=0.2))
    assert readings_asked_for(game) == 1


async def test_a_lead_in_that_stops_at_a_comma_is_a_whole_sentence(game):
    await say(game, "talk Cuthbert Loame", told="Cuthbert Loame looks up,")
    assert (await scene(game)).narration == "Cuthbert Loame looks up."


async def test_an_idea_against_what_cannot_be_forced_is_told_as_a_failure(tmp_path):
    async with guided_game(tmp_path) as game:
        await game.open(world="lighter-by-morning")
        await say(game, "go Galley")
        await say(game, "bypass Voice Room by might", told="Rhen heaves at the seal.")
        assert (await scene(game)).narration == "Rhen heaves at the seal."
        assert "The attempt fails" in game.model.turns[-1].messages[-1].content
        assert (await scene(game)).rulings[0].startswith("No trick")


async def test_a_lead_in_that_says_back_its_instruction_is_told_again(game):
    game.model.replies = ["Cuthbert Loame is about to say.", "Cuthbert Loame looks up."]
    await game.act("Rhen", "talk Cuthbert Loame")
    assert (await scene(game)).narration == "Cuthbert Loame looks up."


@pytest.mark.parametrize(("answer", "shown"), [("yes", False), ("no", True)])
async def test_the_embedded_model_is_asked_only_whether_a_banned_topic_is_shown(game, answer, shown):
    await game.store.tables.set_server("1", {"banned_topics": "spiders"})
    await say(game, "I stay put and wait", "wait", answer, told="Rhen sees eight legs.")

    assert ("eight legs" in game.text) == shown
    assert any(request.messages[-1].content.endswith("any of these: spiders?") for request in game.model.requests)
