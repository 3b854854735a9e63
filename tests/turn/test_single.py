"""What the `single` narrator makes of a reply. The known kinds of bad one are in tests/llm/test_bad_replies.py."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.asking.model_client import UnreadableError
from bot.game.changes import Intent
from bot.game.names import named
from bot.game.scene import Choice
from bot.memory.bard import read_chapter
from bot.table.commands import ooc
from bot.text.card import plain_text
from bot.text.debris import cleaned
from bot.turn import choices
from bot.turn.choices import distinct
from bot.turn.single.proposal import narrative_so_far, read_proposal
from tests.table.shorthand import gold


def suggested(scene):
    """The model's own choices, without the one that code adds."""
    return [choice.text for choice in scene.choices if not choice.intent]


async def answer(game, *replies):
    """Play a turn with these replies, and return its scene."""
    await game.open("Rhen")
    game.model.replies += replies
    await game.act("Rhen", "look about")
    return (await game.table()).story.record.scene


async def test_replies_with_no_targets_and_few_fields_are_accepted_as_they_stand(game):
    opening = {
        "narrative": "Frost furs the trestles. You stand in the square while a shutter bangs somewhere uphill.",
        "companion_line": "Hear that? Nobody’s latched it.",
        "choices": ["Climb the hill", "Try the inn", "Look under the tables", "Find the reeve"],
        "state_ops": [
            {"op": "add_quest", "quest": {"title": "The Loose Shutter", "desc": "Who left?", "giverNpcName": "none"}}
        ],
        "new_entities": {"npcs": []},
        "scene_image_prompt": "A frosty square at dawn, with no faces.",
        "flags": {"chapter_end": False},
    }
    later = {
        "narrative": "You scramble onto the wall. Far off, a lamp gutters and goes out.",
        "choices": ["Stay put", "Drop down", "Wave"],
        "state_ops": [
            {"op": "companion_mood", "mood": "uneasy"},
            {"op": "update_quest", "questTitle": "The Loose Shutter", "status": "active", "note": "A lamp went out."},
            {"op": "add_item", "item": {"name": "Grey Quill", "desc": "Wet.", "iconTag": "misc", "kind": "quest"}},
        ],
    }
    game.model.replies.append(json.dumps(opening, indent=2))
    scene = await answer(game, json.dumps(later, ensure_ascii=False))
    state = await game.state()
    assert (len(game.model.turns), scene.narration, state.companion.mood) == (2, later["narrative"], "uneasy")
    assert named("Loose Shutter", state.quests).note == "A lamp went out."
    assert named("Grey Quill", state.heroes[0].bag)
    assert suggested(scene) == later["choices"]


@pytest.mark.parametrize(
    "reply",
    ["", "{", "[]", '{"choices":["Go"]}', '{"narrative":7}', '{"narrative":' + "[" * 5000,
     '{"narrative":"Pay.","state_ops":[{"op":"heal"},{"amount":1'],
    ids=lambda reply: reply[:20],
)  # fmt: skip
def test_a_reply_with_no_whole_narrative_is_not_made_into_a_turn(reply):
    with pytest.raises(UnreadableError):
        read_proposal(reply)


def test_what_cannot_be_stored_is_left_out():
    assert read_proposal('{"narrative":"Half \\ud83d a pair\\u0000.",}').narrative == "Half  a pair."


@given(st.text(st.characters(categories=["L", "P", "So"], exclude_characters="<["), max_size=20), st.booleans())
def test_a_preview_is_always_the_beginning_of_the_narrative(narrative, escaped):
    reply = json.dumps({"narrative": narrative, "choices": ["Secret"]}, ensure_ascii=escaped)
    assert all(narrative.startswith(narrative_so_far(reply[:end])) for end in range(len(reply)))
    assert narrative_so_far(reply) == cleaned(narrative)


@pytest.mark.parametrize(
    ("own", "do", "target", "idea", "repeats"),
    [
        ("Search Stores Cage", "search", "", "Search the racks for more", True),
        ("搜索仓库", "search", "", "搜一搜货架", True),
        ("Ask Sunniva what the flashes mean", "ask", "Sunniva Rao", "Ask Sunniva about the flashes", True),
        ("Climb up and light the homing lamp", "try", "Lamp", "Light the homing lamp", True),
        ("Ask Sunniva what the flashes mean", "ask", "Sunniva Rao", "Ask Wen about the flashes", False),
        ("Ask Tibor what he heard", "talk", "Tibor Halasz", "Unlock Tibor's handcuffs", False),
        ("Search the sound effects table", "search", "", "Dig through the effects table", True),
        ("Tell Gaspard the voices are staying", "talk", "Gaspard Ilunga", "Tell Gaspard the voices stay", True),
        ("Offer to take the canary his supper", "ask", "Stavros Mink", "Offer to take the bird his supper", True),
        ("Ask Wen about the Voice Claim", "talk", "Wen Okonedo", "Ask Wen about the cello", False),
        ("Go to Trim Room", "go", "Trim Room", "Go to the Voice Room", False),
        ("Go to Transmitter Roof", "go", "Transmitter Roof", "Follow the wire to the roof", True),
        ("Ask Fenwick what his figures show", "ask", "Fenwick Quoit", "Ask Fenwick about himself", True),
        ("Ask about the figures", "ask", "Fenwick Quoit", "Ask about a bed for the night", False),
    ],
)
def test_a_suggestion_that_rewords_one_of_codes_choices_is_left_out(own, do, target, idea, repeats):
    both = [Choice(text=own, intent=Intent(do=do, target=target)), Choice(text=idea)]
    assert choices.distinct(both) == both[: 2 - repeats]


async def test_too_few_choices_are_topped_up_and_too_many_cut(game):
    assert len((await answer(game, {"choices": ["Wait", "wait!", "", 7]})).choices) == 3
    await game.act("Rhen", "sit", choices=["Sing", "Dance", "Sleep", "state_ops"])
    assert suggested((await game.table()).story.record.scene) == ["Sing", "Dance", "Sleep"]
    await game.act("Rhen", "walk", choices=[f"Door {n}" for n in range(9)])
    assert len((await game.table()).story.record.scene.choices) == 4


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("One.<br>Two.<BR />Three.", "One.\nTwo.\nThree."),
        ("<p>One.</p><p>Two.</p>", "One.\n\nTwo."),
        (r"She says \"go\".\n\nRhen goes.", 'She says "go".\n\nRhen goes.'),
        ("Rhen waits.<|im_end|>", "Rhen waits."),
        ("Rhen waits.\nnull", "Rhen waits."),
        ("Rhen waits. " + "The bell rings. " * 40 + "Dusk falls.", "Rhen waits. The bell rings. Dusk falls."),
        ("Rhen waits。" + "钟声响了。" * 40, "Rhen waits。钟声响了。"),
        ("Rhen counts " + "and on " * 50 + "to dusk.", "Rhen counts and on and on and on to dusk."),
        ("<em>Rhen</em> says &quot;go&quot;.<eos>", 'Rhen says "go".'),
        ('<p class="a">One.</p><span style="color:red">Two</span>&lt;br&gt;Three.', "One.\nTwo\nThree."),
        (r"Rhen\u2019s caf&eacute;\\nOdo&#8217;s inn &#0; \ud83d", "Rhen’s café\nOdo’s inn &#0; \\ud83d"),
        ("Rhen (h1) hails Odo (person2).", "Rhen hails Odo."),
        ("<think>Odo did it.</think>Rhen waits.", "Rhen waits."),
        ("“Who goes there?”\n“Nobody.”\nRhen frowns.",) * 2,
        ("Rhen asks Odo.\n“No.”\nAnd Sefa?\n“No.”\nAnd Tam?\n“No.”\nAnd Wick?\n“No.”",) * 2,
        ("Knock. Knock. Knock. Rhen has 1000000000000 thoughts, and 2 < 3.",) * 2,
    ],
    ids=lambda text: text[:20],
)
async def test_debris_is_cleared_from_the_prose(game, written, shown):
    assert (await answer(game, {"narrative": written})).narration == shown


@pytest.mark.parametrize("nothing", ["null", "None", "N/A", " undefined ", "[object Object]"])
async def test_a_models_word_for_nothing_is_not_spoken_or_offered(game, nothing):
    scene = await answer(game, {"companion_line": nothing, "choices": ["Sing", "Dance", "Sleep", nothing]})
    assert (scene.companion_line, suggested(scene)) == ("", ["Sing", "Dance", "Sleep"])


async def test_debris_is_cleared_from_what_ops_write_down(game):
    ops = [
        {"op": "move_to", "target": "null", "locationName": "Heron Ford", "description": "null"},
        {"op": "mark", "on": "Heron Ford", "note": "Flooded.<br>Deep."},
        {"op": "add_quest", "quest": {"title": "Wade", "desc": "None"}},
        {"op": "add_item", "item": {"name": "undefined"}},
    ]
    await answer(game, {"state_ops": ops}, {"state_ops": ops})
    state = await game.state()
    assert (state.here.description, state.here.marks[0].text, state.quests[-1].description) == (
        "",
        "Flooded. Deep.",
        "",
    )
    assert "undefined" not in game.text


async def test_debris_is_cleared_from_an_answer_and_from_a_chapter(game):
    await game.open("Rhen")
    game.model.side_reply = "The Ford\n\nRhen waits.<br>" + "The bell rings. " * 20 + "Dusk falls.<|im_end|>"
    shown = plain_text(await game.do("Rhen", ooc.ask, "what now?")), read_chapter(game.model.side_reply)[1]
    assert all(text.split()[-7:] == "Rhen waits. The bell rings. Dusk falls.".split() for text in shown)


async def test_the_system_message_is_fixed_and_roles_alternate(game):
    await answer(game, {"state_ops": [gold(5), {"op": "move_to", "locationName": "Weigh House"}]})
    await game.join("Mira")
    await game.act("Mira", "wave")
    await game.act("Rhen", "walk")
    assert len({request.messages[0] for request in game.model.turns}) == 1
    assert [message.role for message in game.model.turns[-1].messages] == ["system", *["user", "assistant"] * 2, "user"]


def test_a_suggestion_that_rewords_one_of_codes_buttons_is_dropped():
    own = [
        Choice(text="Ask Odessa about the button", intent=Intent(do="talk", target="Odessa Tull")),
        Choice(text="Go to Transmitter Roof", intent=Intent(do="go", target="Transmitter Roof")),
    ]
    again = [Choice(text="Ask Odessa about Verna's button"), Choice(text="Unlock the Transmitter Roof")]
    again.append(Choice(text="Ask about the button"))
    fresh = [Choice(text="Ask Odessa about the pass"), Choice(text="Go to the lobby")]

    assert distinct([*own, *again, *fresh]) == [*own, *fresh]
