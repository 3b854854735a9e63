"""/whisper and the game master's private word, under both narrators."""

import asyncio
import io
from dataclasses import replace

import pytest

from bot.exports.novel import book_of
from bot.exports.payloads import write_payloads
from bot.exports.transcript import write_transcript
from bot.game.changes import Act, Correct, Forget, Story, Whisper
from bot.game.view import view_of
from bot.table.commands import (
    book,
    heroes,
    history,
    levels,
    lobby,
    mapping,
    ooc,
    rolling,
    safety_card,
    typed,
    whispers,
)
from bot.terminal.screen import Screen
from bot.terminal.session import Session
from bot.text.card import plain_text
from bot.turn.briefing import brief_for
from tests.harness import Game
from tests.privacy.searching import forget, handed_out, holding, stored
from tests.table.shorthand import OGRE, break_model, gold, refused
from tests.turn.listeners import guided_game

TRIED, TOLD = "palm the quillwort ring", "The quillwort ring slides up her sleeve."
RING = {"op": "add_item", "target": "Mira", "item": {"name": "Quillwort Ring"}, "private": True}
SECRET = {"whispers": [{"target": "Mira", "text": TOLD}], "state_ops": [RING]}


def within_reach(game, name, works=True):
    """What a player is sent in private from now on, as if they had just used a command."""
    inbox = []

    async def follow_up(card):
        inbox.append(plain_text(card))
        return works

    game.parts.private_replies.note(game.channel, game.visitor(name).user_id, follow_up)
    return inbox


async def whispered(game, **reply):
    await game.open("Rhen", "Mira")
    inbox = within_reach(game, "Mira")
    await game.do("Mira", whispers.whisper, TRIED)
    await game.act("Rhen", "watch the road", **SECRET | reply)
    return inbox


async def written(game, write):
    await write(game.store, await game.table(), out := io.StringIO())
    return out.getvalue()


async def open_to_rhen(game):
    """All that he can read, and all that is sent to a model whose answer he could read."""
    cards = [await game.do("Rhen", command) for command in (heroes.journal, heroes.party, heroes.sheet, book.recap)]
    await game.do("Rhen", ooc.ask, "What has Mira been up to?")
    shown = [*game.cards, *(page.card for page in game.display.edits), *cards]
    texts = [card.model_dump_json() for card in shown]
    texts += [message.content for request in game.model.requests if request.smart for message in request.messages]
    novel = await book_of(game.store, await game.table())
    return "\n".join([*texts, str(novel), await written(game, write_transcript)]).lower()


async def test_a_whisper_reaches_its_player_in_one_call_and_nobody_else_in_any_way(game):
    [private] = await whispered(game)
    assert len(game.model.turns) == 2
    for n in range(12):  # past a chapter and a summary
        await game.act("Mira", f"wait {n}")
        await game.act("Rhen", f"wait {n}")
        await game.wait(30)

    assert all(text in private for text in (TRIED, TOLD, "gets Quillwort Ring"))
    assert TOLD in plain_text(await game.do("Mira", heroes.journal))
    assert "Quillwort Ring" in plain_text(await game.do("Mira", heroes.sheet))
    assert TOLD in game.model.last_prompt
    assert "quillwort" not in await open_to_rhen(game)
    assert "private" not in game.text
    assert TRIED in await written(game, write_payloads)


@pytest.mark.parametrize(
    "careless",
    [
        {"mark": "Mira tucks the quillwort away."},
        {"mark": "Nobody misses the Quillwort Ring."},
        {"choices": ["Ask about the quillwort", "Open the gate"], "companion_line": "Nice quillwort."},
        {"state_ops": [RING | {"private": False}, gold(9, "Mira")]},
        {"state_ops": [{"op": "mark", "on": "Trestle Square", "note": "Mira took the quillwort from here."}]},
        {"state_ops": [{"op": "remove_item", "target": "Mira", "itemName": "Quillwort Ring", "private": True}]},
        {
            "whispers": [{"target": "Mira", "text": "Quillwort the fence winks."}],
            "new_entities": {"npcs": [{"name": "Quillwort"}]},
        },
    ],
)
async def test_a_model_that_is_careless_twice_still_gives_nothing_away(game, careless):
    await game.open("Rhen", "Mira")
    party = plain_text(await game.do("Rhen", heroes.party))
    game.model.will_reply(**SECRET | careless)
    await game.do("Mira", whispers.whisper, TRIED)
    await game.act("Rhen", "watch the road", **SECRET | careless)

    assert "tugs at Rhen" in plain_text(next(card for card in game.cards[::-1] if card.tone == "story"))
    assert "quillwort" not in await open_to_rhen(game)
    assert plain_text(await game.do("Rhen", heroes.party)) == party


async def test_a_secret_gain_that_is_told_in_other_words_is_retold(game):
    game.model.claims = [{"kind": "gains", "who": "Mira", "what": "trinket", "quote": "pockets a trinket"}]
    await whispered(game, mark="Mira pockets a trinket.")

    assert "tell it only in whispers" in game.model.last_prompt
    assert "trinket" not in await open_to_rhen(game)


async def test_nothing_is_streamed_in_a_round_with_a_whisper_and_no_hidden_thing_afterwards(game):
    await whispered(game)
    table, streamed = await game.table(), []
    for unseen in ((), (Whisper(hero="h2", act=Act(heroes=("h2",), text="slip it off")),)):
        brief = await brief_for(game.store, table, table.head, Story(present=table.present, whispers=unseen))
        game.model.will_reply(
            narrative="Dust blows. The Quillwort Ring glints. Rhen nods. " + "And " + " ".join(map(str, range(60)))
        )
        client = game.parts.models.for_table(table, "normal")
        await game.narrator.tell(brief, client, lambda scene: streamed.append(scene().narration))

    assert (streamed[0], streamed[-1]) == ("Dust blows. Rhen nods.", "")


async def test_an_unasked_word_waits_behind_a_button_that_names_nobody(game):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "look about")
    await game.act("Rhen", "watch the road", **SECRET)
    await game.restart()

    assert "Mira" not in plain_text(game.cards[-1])
    assert TOLD in plain_text(await game.press("Mira", "for me"))
    assert "nothing private" in plain_text(await game.press("Rhen", "for me"))
    assert "nothing private" in plain_text(await game.press("Stranger", "for me"))
    assert "quillwort" not in await open_to_rhen(game)


@pytest.mark.parametrize("trouble", ["expired", "refused", "restart"])
async def test_the_button_stands_in_for_a_follow_up_that_cannot_be_sent(game, trouble):
    await game.open("Rhen", "Mira")
    inbox = within_reach(game, "Mira", works=trouble != "refused")
    game.clock.time += 15 * 60 * (trouble == "expired")
    await game.do("Mira", whispers.whisper, TRIED)
    if trouble == "restart":
        await game.restart()
    await game.act("Rhen", "watch the road", **SECRET)

    assert len(inbox) == (trouble == "refused")
    assert TOLD in plain_text(await game.press("Mira", "for me"))


@pytest.mark.parametrize("way", ["undo", "x"])
async def test_a_whisper_goes_with_its_scene(game, way):
    await game.open("Rhen", "Mira")
    await game.do("Mira", whispers.whisper, TRIED)
    await game.act("Rhen", "watch the road", **SECRET)

    await (game.confirm("Rhen", history.ask_to_undo) if way == "undo" else game.do("Mira", safety_card.safety_card))

    with refused("whisper_gone"):
        await game.press("Mira", "for me")
    await game.act("Mira", "go on")
    await game.act("Rhen", "go on")
    assert "quillwort" not in f"{game.model.last_prompt} {await game.hero('Mira')}".lower()


async def test_a_retelling_answers_the_same_whisper_again(game):
    inbox = await whispered(game)
    game.model.will_reply(whispers=[{"target": "Mira", "text": "It will not budge."}])

    await game.do("Rhen", history.regenerate)

    assert TRIED in game.model.last_prompt
    assert "It will not budge." in inbox[1]
    assert [secret.text for secret in (await game.hero("Mira")).secrets] == ["It will not budge."]


async def test_the_host_can_strike_out_a_secret(game):
    await whispered(game)

    await game.do("Rhen", history.correct, Forget(phrase="sleeve"))

    assert not (await game.hero("Mira")).secrets


@pytest.mark.parametrize("way", ["failure", "undo", "fight"])
async def test_a_whisper_that_is_never_played_is_never_shown(game, way):
    await game.open("Rhen", "Mira")
    await game.act("Mira", "look about")
    if way == "fight":
        game.model.hold()
    await game.act("Rhen", "look about", state_ops=[OGRE] * (way == "fight"))
    await game.do("Mira", whispers.whisper, TRIED)

    if way == "failure":
        break_model(game)
        await game.act("Rhen", "watch the road")
    await (game.confirm("Rhen", history.ask_to_undo) if way == "undo" else game.release())

    assert ("Send them again" in game.text) == (way != "failure")
    assert "quillwort" not in await open_to_rhen(game)


async def test_bad_whispers_are_refused(game):
    await game.open()
    for text, reason in ((" ", "blank"), ("a" * 1001, "too_long")):
        with refused(reason):
            await game.do("Rhen", whispers.whisper, text)
    await game.act("Rhen", "poke it", state_ops=[OGRE])
    with refused("whisper_in_a_fight"):
        await game.do("Rhen", whispers.whisper, TRIED)


@pytest.fixture
async def guided(tmp_path):
    async with guided_game(tmp_path) as running:
        await running.open("Rhen", "Mira")
        yield running


async def test_a_small_model_tells_a_whisper_in_a_call_that_the_open_scene_never_sees(guided):
    inbox = within_reach(guided, "Mira")
    guided.model.readings, guided.model.replies = ["take quillwort ring", "wait"], ["Mira palms the quillwort ring."]
    receipt = await guided.do("Mira", whispers.whisper, TRIED)
    await guided.act("Rhen", "watch the road")

    assert "pick up" in plain_text(receipt)
    assert all(text in inbox[0] for text in ("Mira palms", "gets Quillwort Ring"))
    assert "watch the road" in guided.model.last_prompt
    assert "quillwort" not in f"{guided.model.last_prompt.lower()} {await open_to_rhen(guided)}"


async def test_what_is_asked_unseen_is_heard_by_one_hero_and_moves_no_quest(guided):
    inbox, step = within_reach(guided, "Mira"), (await guided.table()).world.quests[0].steps[0]
    await guided.do("Mira", whispers.whisper, f"talk {step.target}")
    await guided.press("Rhen", "Pass")

    assert all(text in inbox[0] for text in (step.text, "Only you know this"))
    assert step.text[:40] in plain_text(await guided.do("Mira", heroes.journal))
    assert step.text[:40].lower() not in await open_to_rhen(guided)
    assert "A quiet moment passes." in guided.text
    assert (await guided.state()).quests[0].step == 0


async def test_a_journey_is_refused_before_it_costs_the_round(guided):
    with refused("not_unseen"):
        await guided.do("Mira", whispers.whisper, "go The Spare Chair")

    assert not (await guided.table()).actions


async def test_an_open_question_never_lists_a_hidden_thing_but_a_private_one_does(guided):
    await guided.do("Mira", whispers.whisper, "take quillwort ring")
    await guided.press("Rhen", "Pass")
    question = "What is in my bag?"

    guided.model.readings = ["question", "question"]
    assert "Quillwort" in plain_text(await guided.act("Mira", question))
    in_chat = replace(guided.visitor("Mira"), overheard=True)
    answer = plain_text(await guided.call(typed.act, in_chat, question))
    await guided.call(typed.act, replace(in_chat, request_id="ooc"), f"ooc: {question}")

    assert "Mira carries" in answer
    assert "quillwort" not in f"{answer.lower()} {await open_to_rhen(guided)}"


async def test_forget_me_erases_what_she_whispered_and_what_she_was_told(game):
    await game.open("Rhen", "Zelphine")
    await game.do("Zelphine", whispers.whisper, "hum my voxglim lullaby")
    await game.act("Rhen", "watch the road", whispers=[{"target": "Zelphine", "text": "The kwyjibo stirs."}])
    await game.do("Zelphine", whispers.whisper, "feed the gruzzle")

    await forget(game, "Zelphine")

    assert not holding(stored(game) | await handed_out(game), ["elphin", "oxglim", "wyjibo", "ruzzle"])


async def test_a_small_model_tells_a_whisper_to_a_hero_who_stands_apart(guided):
    await guided.act("Mira", "go The Spare Chair")
    await guided.act("Rhen", "search")
    inbox = within_reach(guided, "Mira")

    await guided.do("Mira", whispers.whisper, "take quillwort ring")
    await guided.act("Rhen", "look")

    assert "gets Quillwort Ring" in inbox[0]
    assert "Trestle Square" not in inbox[0]
    assert "quillwort" not in await open_to_rhen(guided)


async def test_two_whispers_in_a_round_each_reach_their_own_player(game):
    await game.open("Rhen", "Mira")
    his, hers = within_reach(game, "Rhen"), within_reach(game, "Mira")
    mark = {"op": "mark", "on": "Trestle Square", "note": "A chalk gruzzle.", "private": True}
    told = [*SECRET["whispers"], {"target": "Rhen", "text": "The chalk squeaks."}]
    game.model.will_reply(whispers=told, state_ops=[mark, RING])

    await game.do("Mira", whispers.whisper, TRIED)
    await game.do("Rhen", whispers.whisper, "draw a gruzzle")

    assert [("gruzzle." in text, "Quillwort" in text) for text in (*his, *hers)] == [(True, False), (False, True)]
    assert "gruzzle" not in plain_text(await game.do("Mira", heroes.journal)) + game.text


async def test_the_terminal_prints_it_after_the_scene(tmp_path):
    screen = Screen(out := io.StringIO())
    async with Game(tmp_path / "game.sqlite3", display=screen) as game:
        await game.open()
        game.model.will_reply("The street is empty.", whispers=[{"target": "Rhen", "text": TOLD}])

        await Session(game.parts, screen, game.visitor("Rhen")).enter(f"/whisper {TRIED}")

    assert out.getvalue().index("is empty") < out.getvalue().index("For your eyes only") < out.getvalue().index(TOLD)


async def test_an_open_action_that_replaces_a_whisper_does_not_repeat_it(game):
    await game.open("Rhen", "Mira")
    await game.do("Mira", whispers.whisper, TRIED)

    receipt = plain_text(await game.act("Mira", "think better of it"))
    await game.act("Rhen", "watch the road")

    assert "This replaces" in receipt
    assert "quillwort" not in receipt + game.model.last_prompt


async def test_a_stop_between_a_turn_and_its_follow_up_leaves_the_button(game):
    await game.open("Rhen", "Mira")
    sending = asyncio.Event()

    async def never_arrives(card):
        sending.set()
        await asyncio.Future()

    game.parts.private_replies.note(game.channel, game.visitor("Mira").user_id, never_arrives)
    await game.do("Mira", whispers.whisper, TRIED)
    game.model.will_reply(**SECRET)
    await game.call(typed.act, game.visitor("Rhen"), "watch the road")
    await sending.wait()

    await game.restart()
    await game.restart()

    assert game.text.count("something private") == 1
    assert TOLD in plain_text(await game.press("Mira", "for me"))


async def test_a_follow_up_that_arrived_leaves_no_button_after_a_restart(game):
    await whispered(game)
    await game.restart()
    assert "something private" not in game.text


async def test_neither_a_ruling_nor_a_correction_gives_away_hidden_money(game):
    await whispered(game, state_ops=[gold(9, "Mira") | {"private": True}])
    overspent = {"state_ops": [gold(-99, "Mira")]}
    game.model.will_reply(**overspent)
    await game.act("Mira", "buy the inn")
    await game.act("Rhen", "wait", **overspent)
    assert "Mira has 15 gold, and that takes 99" in game.text

    await game.do("Rhen", history.correct, Correct(subject="gold", name="Mira", value="30"))

    assert "Gold 30" in plain_text(await game.do("Rhen", heroes.party))


async def test_a_host_cannot_feel_for_a_hidden_thing_with_a_correction(game):
    await whispered(game)
    with refused("not_held"):
        await game.do("Rhen", history.correct, Correct(subject="item", name="Mira", value="Ring x0"))


async def test_taking_up_a_hidden_weapon_is_answered_in_private(game):
    await whispered(game, state_ops=[RING | {"item": {"name": "Quillwort Pin", "kind": "weapon", "stats": {"atk": 1}}}])

    assert "Quillwort Pin" in plain_text(await game.do("Mira", heroes.equip, "Quillwort Pin"))
    assert "quillwort" not in await open_to_rhen(game)


@pytest.mark.parametrize("change", ["retire", "continue"])
async def test_a_secret_stays_its_players_through_a_new_hero_and_a_new_campaign(game, change):
    await whispered(game)
    if change == "retire":
        await game.do("Mira", heroes.join, heroes.Details(name="Kit"), anew=True)
        game.model.heroes = ["Rhen", "Kit"]
    else:
        await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    await game.wait(24 * 3600)
    await game.do("Mira", rolling.roll, "d20+finesse")
    await game.do("Rhen", levels.assist, (await game.state()).name_of("h2"))
    await game.act("Mira", "walk on")

    assert "Previously" in game.text
    assert "quillwort" not in await open_to_rhen(game) + plain_text(await game.do("Rhen", mapping.legend)).lower()
    assert TOLD in plain_text(await game.do("Mira", heroes.journal))


async def test_forget_me_erases_a_whisper_whose_scene_was_hidden(game):
    await whispered(game, whispers=[{"target": "Mira", "text": "A voxglim winks."}])
    await game.do("Rhen", safety_card.safety_card)

    await forget(game, "Mira")

    assert holding(stored(game), ["oxglim"]) == {}


async def test_hiding_a_scene_refunds_an_unseen_purchase_unseen(game):
    await whispered(game, state_ops=[gold(-5, "Mira") | {"private": True}, RING])
    party = plain_text(await game.do("Rhen", heroes.party))
    assert (await game.hero("Mira")).gold == 10

    await game.do("Rhen", safety_card.safety_card)

    assert ((await game.hero("Mira")).gold, plain_text(await game.do("Rhen", heroes.party))) == (15, party)


async def test_what_a_person_saw_of_a_whisper_is_never_recalled_as_open_knowledge(game):
    seen = {"fact": "Caught Mira palming the quillwort ring.", "secret": True}
    await whispered(game, state_ops=[{"op": "update_npc", "npcName": "Cuthbert Loame", "patch": seen, "private": True}])

    table = await game.table()
    story = Story(present=("h1", "h2"), acts=(Act(heroes=("h1",), text="who was palming a quillwort ring?"),))
    brief = await brief_for(game.store, table, table.head, story)

    [recalled] = [section.text for section in brief.memories(500) if "quillwort" in section.text]
    assert f"{seen['fact']} (secret)" in recalled


SHARING = [{"op": "share", "target": "Mira", "what": what} for what in ("secret1", "Quillwort Ring")]


async def test_a_hero_who_tells_their_own_secret_is_told_in_the_open_and_keeps_it_no_longer(game):
    await whispered(game)
    calls = len(game.model.turns)
    await game.act("Mira", "come clean")
    await game.act("Rhen", "listen", narrative=f"Rhen listens as Mira tells it. {TOLD}", state_ops=SHARING)

    mira = await game.hero("Mira")
    assert f"Mira, secret1: {TOLD}" in game.model.last_prompt
    assert (TOLD in game.text, "Mira no longer hides Quillwort Ring" in game.text, len(game.model.turns)) == (
        True,
        True,
        calls + 1,
    )
    assert (mira.secrets, mira.bag[-1].audience) == ((), None)


async def test_no_other_player_can_have_a_secret_shared(game):
    await whispered(game)
    await game.press("Mira", "Pass")
    reply = {"narrative": f"Rhen insists. {TOLD}", "state_ops": SHARING}
    game.model.will_reply(**reply)
    await game.act("Rhen", "Mira tells us everything", **reply)

    assert ("uillwort" in game.text, "secret" in game.text, len((await game.hero("Mira")).secrets)) == (False, False, 1)


async def test_only_the_whisperer_sees_how_a_whisper_changed_someones_regard(game):
    cooling = {"op": "update_npc", "npcName": "Cuthbert Loame", "patch": {"relationship": -8}, "private": True}
    await whispered(game, state_ops=[cooling])

    state = await game.state()
    assert [view_of(state, viewer=hero).state.npcs[0].relationship for hero in ("", "h1", "h2")] == [0, 0, -8]


async def test_owning_up_to_a_sum_does_not_give_away_a_friend_who_spent_as_much_unseen(game):
    await whispered(game, state_ops=[gold(5, "Mira") | {"private": True}])
    await game.do("Rhen", whispers.whisper, "feed the poor box")
    alms = {"whispers": [{"target": "Rhen", "text": "It clinks."}], "state_ops": [gold(-5, "Rhen") | {"private": True}]}
    await game.act("Mira", "wait", **alms)
    await game.act("Mira", "come clean")
    await game.act("Rhen", "listen", state_ops=[{"op": "share", "target": "Mira", "what": "gold"}])

    state = await game.state()
    assert [[hero.gold for hero in each.heroes] for each in (state, view_of(state).state)] == [[10, 20], [15, 20]]


@pytest.mark.parametrize("what", ["secret1", "gold"])
async def test_a_secret_gift_is_kept_from_the_prose_until_its_giver_owns_up(game, what):
    gift = {"op": "move_item", "itemName": "gold", "qty": 5, "from": "Mira", "to": "Rhen", "private": True}
    await whispered(game, state_ops=[gift])
    await game.act("Mira", "come clean")
    await game.act("Rhen", "listen", state_ops=[{"op": "share", "target": "Mira", "what": what}])

    assert "gold 20. The others think that it is 15, so never state the sum" in game.model.last_prompt
    assert [hero.gold for hero in view_of(await game.state()).state.heroes] == [20, 10]


async def test_a_hero_can_tell_where_they_hid_a_thing(game):
    stash = {"op": "move_item", "itemName": "Quillwort Ring", "from": "Mira", "to": "Trestle Square", "private": True}
    await whispered(game, state_ops=[RING, stash])
    assert view_of(await game.state()).state.here.bag == ()
    await game.act("Mira", "say where it is")
    await game.act("Rhen", "listen", state_ops=SHARING)

    assert [stack.name for stack in view_of(await game.state()).state.here.bag] == ["Quillwort Ring"]


async def test_a_clue_that_was_found_unseen_is_everyones_once_it_is_told(game):
    await whispered(game, state_ops=[{"op": "reveal_clue", "target": "Mira", "clue": "clue1", "private": True}])
    assert view_of(await game.state()).state.clues == ()
    await game.act("Mira", "tell all")
    await game.act("Rhen", "listen", state_ops=SHARING[:1])

    assert [found.id for found in view_of(await game.state()).state.clues] == ["clue1"]


async def test_a_hero_sees_their_own_secret_money_in_the_party_list(game):
    await game.open("Rhen", "Mira")
    await game.do("Mira", whispers.whisper, TRIED)
    await game.act(
        "Rhen", "watch", whispers=SECRET["whispers"], state_ops=[gold(7) | {"target": "Mira", "private": True}]
    )

    shown = [plain_text(await game.do(name, heroes.party)) for name in ("Mira", "Rhen")]
    assert ["Gold 22" in each for each in shown] == [True, False]


async def test_a_whisperer_is_told_in_time_that_they_cannot_travel_unseen(game):
    await game.open("Rhen", "Mira")

    assert "cannot go elsewhere" in plain_text(await game.do("Mira", whispers.whisper, "I slip off to the inn"))
    assert "cannot go elsewhere" not in plain_text(await game.act("Mira", "I walk to the inn"))


async def test_no_later_button_has_a_word_that_only_a_secret_has_used(game):
    await whispered(game, whispers=[{"target": "Mira", "text": "A number is pencilled inside the drawer."}])
    await game.act("Mira", "stretch")
    choices = ["Ask about the pencilled number", "Open the drawer", "Dance a jig"]
    await game.act("Rhen", "look", narrative="Mira stretches. Rhen sees a drawer.", choices=choices)

    offered = {button.label for row in game.cards[-1].rows for button in row}
    assert [choice in offered for choice in choices] == [False, True, True]
