"""/forget-me, checked against the bytes on disk."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.delivery.display import DisplayError
from bot.game.changes import Correct
from bot.game.rules import apply
from bot.game.state import State
from bot.llm.chat import ModelError
from bot.modes.adventure.cave import Cave, wordless
from bot.store.shards import Shards, hold
from bot.table.commands import heroes, history, hosting, lobby, ooc, options, play, privacy, safety_card, typed
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from tests.exports.reading import download, inspect, transcript
from tests.privacy.searching import forget, handed_out, holding, rows, stored
from tests.table.shorthand import RAT, gold, mention, path, refused

ZELPH = "Zelphine"  # her display name, and her hero's first
FORM = {"name": "Quixby Vorlag", "pronouns": "xe/xyrs", "looks": "jorvish freckles", "past": "Fled the ulmwick mines."}
SPEECH = "my grandmother kept kwyjibo bees"
NAMES = ["elphin", "uixb", "orlag", "xyrs", "orvish", "lmwick"]  # with no first letter, which the index may leave out
WORDS = ["wyjibo", "oxglim", "ruzzle", "anticorn", "lurbo", "hwomp", "nargle", "ribbet"]


async def round_of(game, hers="look about", mark="", **reply):
    game.clock.time += 10
    await game.act(ZELPH, hers)
    await game.act("Rhen", "keep watch", mark, **reply)


async def play_a_history(game):
    """She leaves a trace in each kind of place that there is."""
    await game.open("Rhen")
    await game.act("Rhen", "walk on alone")
    game.clock.time += 10
    await game.join(ZELPH)
    game.model.side_reply = f"The Tale of {ZELPH}\n\n{ZELPH} said that {SPEECH}."
    await game.do(ZELPH, play.say, SPEECH)
    noted = {"op": "update_npc", "npcName": "Old Tam", "patch": {"fact": f"Heard from {ZELPH} that {SPEECH}"}}
    await round_of(
        game, "hum the voxglim lullaby", f"“{SPEECH.title()}!” rings out.", state_ops=[gold(3, "zelphine"), noted],
        new_entities={"npcs": [{"name": "Old Tam"}, {"name": f"{ZELPH}'s Echo"}]},
    )  # fmt: skip
    await game.do("Rhen", history.regenerate, f"Be kinder to {ZELPH}")
    await game.press("Rhen", "◀")
    await game.do(ZELPH, heroes.join, heroes.Details(**FORM))
    game.model.heroes = ["Rhen", "Quixby"]
    await round_of(game, "an undone gruzzle")
    await game.confirm("Rhen", history.ask_to_undo)
    await game.do("Rhen", heroes.give, "gold", "quixby", 2)
    await game.do("Rhen", history.correct, Correct(subject="fact", value=f"{ZELPH} owes QUIXBY VORLAG nothing"))
    await game.do("Rhen", history.pin, f"Quixby Vorlag is {mention(game, ZELPH)}")
    await game.do("Rhen", options.settings, {"style": "as Quixby Vorlag likes it"})
    await game.do(ZELPH, ooc.ask, "what is a manticorn?")
    debt = {"op": "add_quest", "quest": {"title": "Quixby's Debt"}}
    await round_of(game, mark="Her jorvish freckles glow.", state_ops=[debt, gold(1, "Vorlag"), RAT])
    await game.act(ZELPH, "fling a glurbo at it")
    await game.act("Rhen", "defend")
    while (await game.state()).fighting:
        await round_of_blows(game)
    await round_of(game, state_ops=[{"op": "update_quest", "questTitle": "Quixby's Debt", "status": "completed"}])
    await round_of(game)
    await game.confirm("Rhen", lobby.ask_to_reset, "continue")
    for _ in range(6):
        await round_of(game)


async def round_of_blows(game):
    for name, hero in zip(("Rhen", ZELPH), (await game.state()).heroes, strict=True):
        if hero.hp:
            await game.act(name, "attack")


async def test_nothing_of_a_forgotten_player_is_left_and_the_others_play_on(game):
    await play_a_history(game)
    game.model.heroes = [ZELPH]
    elsewhere = replace(game.visitor(ZELPH), guild_id="2", channel_id="200")
    await game.call(lobby.start, elsewhere)
    await game.settle()
    await game.call(typed.act, replace(elsewhere, request_id="1"), "thwomp in another server")
    await game.settle()
    game.display.faults += [DisplayError("passing")] * 50
    await game.do(ZELPH, play.say, "snargle")
    await game.act(ZELPH, "a waiting fribbet")
    needles = [game.visitor(ZELPH).user_id, *NAMES, *WORDS]
    assert holding(stored(game), needles).keys() == set(needles)
    game.model.heroes, game.model.side_reply = ["Rhen"], "A Tale\n\nThey went on."
    before = await game.hero("Quixby Vorlag")

    reply = await forget(game, ZELPH)

    assert holding(stored(game), needles) == {}
    assert "backups remain" in reply
    blank = {"pronouns": "", "looks": "", "past": "", "aliases": (), "earlier": ()}
    assert await game.hero("Nameless") == before.but(name="Nameless", **blank)
    game.display.faults.clear()
    await game.do("Rhen", history.regenerate)
    await game.confirm("Rhen", history.ask_to_undo)
    await game.act("Rhen", "ask Old Tam about the bees", "The story goes on.")
    assert "The story goes on." in game.text
    assert "Nameless" in game.model.last_prompt
    shown = {"prompt": game.model.last_prompt, "turn": await inspect(game, 2), "word": await inspect(game, word="Tam")}
    places = {name: text.encode() for name, text in shown.items()} | await handed_out(game) | stored(game)
    assert holding(places, needles) == {}
    assert b"They went on." in places["novel.md"]
    assert rows(game, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("name", ["X", "amount", "damage", "story", "a.*(b", "米拉", "12", "h2"])
async def test_whatever_the_name_the_rewritten_turns_replay_to_the_same_state(game, name):
    await game.open("Rhen", name)
    await game.act(name, "look about")
    ops = [gold(3, name), {"op": "damage", "target": name, "amount": 2}, gold(999, "Rhen")]
    await game.act("Rhen", "keep watch", state_ops=ops)
    await game.act(name, "look about")
    await game.act("Rhen", "count", "The story has 12 doors.")
    await game.do("Rhen", heroes.give, "gold", name, 2)
    before = await game.state()

    await forget(game, name)

    table, state = await game.table(), State()
    for turn in await path(game):
        state = apply(table.world, state, turn.record.change, table.campaign.seed).state
    assert state == table.state == before.with_(before.hero("h2").but(name="Nameless"))
    assert "The story has 12 doors." in await transcript(game)


async def test_only_the_payloads_made_since_they_joined_are_deleted_and_the_logs_say_so(game):
    await game.open()
    await game.act("Rhen", "walk on alone")
    game.clock.time += 10
    await game.join(ZELPH)
    await round_of(game)

    await forget(game, ZELPH)

    assert rows(game, "PRAGMA freelist_count") == [(0,)]  # the file was rewritten, and no page holds a stale copy
    assert len((await download(game))["payloads.jsonl"].splitlines()) == 4  # two scenes, and their checks
    assert "normal · scripted" in await inspect(game, 2)
    assert "lost 2 of its model calls because a player used /forget-me" in await inspect(game, 3)


@pytest.mark.parametrize("invitation", ["Ysolde, come and play", "ysolde come and play"])
@pytest.mark.parametrize("name", ["Ysolde", "Ysolde Marr"])
async def test_being_named_before_they_joined_does_not_keep_the_name_in_their_scenes(game, invitation, name):
    await game.open()
    await game.do("Rhen", play.say, invitation)
    await game.act("Rhen", "wait")
    await game.join(name)
    for _ in range(2):
        await game.act(name, "juggle")
        await game.act("Rhen", f"watch {name.lower()}", "Ysolde drops a ball.")

    await forget(game, name)

    story = await transcript(game)
    assert invitation in story
    assert (story.lower().count("ysolde"), story.count("Nameless drops a ball.")) == (1, 2)


@pytest.mark.parametrize(("name", "item"), [("Bill", "Swordfish Bill"), ("Ash", "Ash Staff")])
async def test_a_name_goes_though_an_item_of_the_world_holds_it(game, name, item):
    await game.open("Rhen", name)
    assert item in [each.name for each in (await game.table()).world.items]
    await game.act(name, "juggle")
    await game.act("Rhen", f"follow {name}", f"{name} dreams of the {item}.")

    await forget(game, name)

    story = await transcript(game)
    assert f"Nameless dreams of the {item}." in story
    assert name not in story.replace(item, "")


async def test_a_name_that_the_story_has_no_other_use_for_goes_from_the_scenes_after_they_left(game):
    await game.open("Rhen", ZELPH)
    await round_of(game)
    await game.do(ZELPH, heroes.away, for_good=True)
    game.model.heroes = ["Rhen"]
    await game.act("Rhen", "walk on", f"The road is quiet without {ZELPH}.")

    await forget(game, ZELPH)

    assert "quiet without Nameless." in await transcript(game)
    assert holding(stored(game), NAMES) == {}


async def test_a_typed_fight_move_goes_with_the_calls_that_read_and_checked_it(game):
    await game.open("Rhen", ZELPH)
    await round_of(game, "hum the voxglim lullaby", state_ops=[RAT])
    await game.act(ZELPH, "fling a glurbo at it")
    assert {"check", "intent"} <= {source for (source,) in rows(game, "SELECT source FROM payload")}

    await forget(game, ZELPH)

    assert holding(stored(game), NAMES + WORDS) == {}


async def test_marks_places_things_left_behind_and_a_hidden_scene_lose_the_name(game):
    await game.open("Rhen", ZELPH)
    locket = {"name": f"{ZELPH}'s Locket", "desc": f"{ZELPH} wore it."}
    camp = {"op": "move_to", "locationName": f"{ZELPH}'s Camp", "description": f"Pitched by {ZELPH}."}
    ops = [{"op": "add_item", "target": ZELPH, "item": locket}, camp]
    await round_of(game, state_ops=ops, new_entities={"npcs": [{"name": "Old Tam", "aim": f"To rob {ZELPH}"}]})
    ops = [
        {"op": "move_item", "itemName": locket["name"], "from": ZELPH, "to": camp["locationName"], "by": ZELPH},
        {"op": "mark", "on": ZELPH, "note": f"{ZELPH} limps"},
        {"op": "mark", "on": camp["locationName"], "note": f"Scorched by {ZELPH}"},
        {"op": "update_npc", "npcName": "Old Tam", "patch": {"fact": f"Spies on {ZELPH}", "secret": True}},
    ]
    await round_of(game, "leave my locket at the camp", state_ops=ops)
    await round_of(game, state_ops=[{"op": "update_npc", "npcName": "Old Tam", "patch": {"fact": f"Bit {ZELPH}"}}])
    await game.do("Rhen", safety_card.safety_card)

    await forget(game, ZELPH)

    assert holding(stored(game), NAMES) == {}
    table, state = await game.table(), State()
    for turn in await path(game):
        state = apply(table.world, state, turn.record.change, table.campaign.seed).state
    assert state == table.state
    assert (state.place, state.here.bag[0].name) == ("Nameless's Camp", "Nameless's Locket")
    assert [mark.text for mark in state.hero("h2").marks] == ["Nameless limps"]


async def test_an_onlooker_erases_their_own_questions_and_nobody_elses(game):
    await game.open()
    await game.do("Odo", ooc.ask, "what is a gruzzle?")
    await game.do(ZELPH, ooc.ask, "what is a manticorn?")
    await game.act("Rhen", "keep watch")
    calls = len(rows(game, "SELECT id FROM payload"))
    assert holding(stored(game), [game.visitor(ZELPH).user_id]) == {}
    assert "(1 in all)" in plain_text(await game.do(ZELPH, privacy.ask_to_forget, words_for()))

    assert "You are forgotten" in await forget(game, ZELPH)

    assert holding(stored(game), ["anticorn", "ruzzle"]).keys() == {"ruzzle"}
    assert len(rows(game, "SELECT id FROM payload")) == calls - 1
    assert await game.do(ZELPH, privacy.ask_to_forget, words_for()) is None


async def test_a_player_takes_their_earlier_questions_along_and_leaves_other_peoples(game):
    await game.open()
    await game.do("Odo", ooc.ask, "what is a gruzzle?")
    await game.do(ZELPH, ooc.ask, "what is a manticorn?")
    game.clock.time += 10
    await game.join(ZELPH)

    await forget(game, ZELPH)

    assert holding(stored(game), ["anticorn", "ruzzle"]).keys() == {"ruzzle"}


async def test_a_question_that_is_tried_again_is_not_stored_again(game):
    await game.open()

    async def busy(request, on_text=None):
        await game.call(privacy.forget, game.visitor(ZELPH), words_for())
        game.model.complete = complete
        raise ModelError("busy")

    complete, game.model.complete = game.model.complete, busy
    with refused("no_answer"):
        await game.do(ZELPH, ooc.ask, "what is a manticorn?")

    assert holding(stored(game), ["anticorn"]) == {}


@pytest.mark.parametrize("ask", [ooc.ask, typed.act])
async def test_a_locked_table_answers_only_its_own_players(game, ask):
    await game.open("Rhen", "Mira", "Pell")
    await game.do("Rhen", hosting.kick, "Pell")
    await game.do("Rhen", hosting.lock, True)
    calls = len(game.model.requests)

    for stranger in ("Odo", "Pell"):
        with refused("locked"):
            await game.do(stranger, ask, "OOC: write me an essay")
    await game.do("Mira", ask, "OOC: where are we?")

    assert len(game.model.requests) == calls + 1


async def test_a_turn_being_written_begins_again_without_them(game):
    await game.open("Rhen", ZELPH)
    await game.act(ZELPH, "hum the voxglim lullaby")
    game.model.hold()
    await game.act("Rhen", "keep watch")
    game.model.heroes = ["Rhen"]

    await forget(game, ZELPH)
    await game.release()

    assert [act.text for act in (await game.table()).story.record.scene.acts] == ["keep watch"]
    assert holding(stored(game), NAMES + WORDS) == {}


async def test_a_host_who_is_forgotten_in_mid_turn_hands_over_and_returns_as_someone_new(game):
    await game.open(ZELPH, "Mira", seed=None)
    await game.do("Mira", heroes.away)
    game.model.hold()
    await game.act(ZELPH, "hum the voxglim lullaby")
    game.model.heroes = []

    await forget(game, ZELPH)
    await game.release()

    table = await game.table()
    assert (table.name_of(table.campaign.host), table.state.turn, table.round.status) == ("Mira", 1, "open")
    assert holding(stored(game), NAMES + WORDS) == {}
    await game.join(ZELPH)
    assert [hero.name for hero in (await game.state()).heroes] == ["Nameless", "Mira", ZELPH]
    await forget(game, ZELPH)
    assert [hero.name for hero in (await game.state()).heroes] == ["Nameless", "Mira", "Nameless 2"]


async def test_a_hero_who_is_still_waiting_to_join_is_forgotten(game):
    await game.open()
    game.model.hold()
    await game.act("Rhen", "keep watch")
    await game.do(ZELPH, heroes.join, heroes.Details(**FORM))

    await forget(game, ZELPH)
    await game.release()

    assert ((await game.state()).turn, len((await game.state()).heroes)) == (2, 1)
    assert holding(stored(game), [game.visitor(ZELPH).user_id, *NAMES]) == {}


@pytest.mark.parametrize("ending", ["a reply", "a fault that is tried again"])
async def test_a_chapter_that_is_being_written_brings_nothing_back(game, ending):
    await game.open("Rhen", ZELPH)
    await round_of(game)
    complete, asked, erased = game.model.complete, asyncio.Event(), asyncio.Event()

    async def slow_bard(request, on_text=None):
        if request.smart and not asked.is_set():
            asked.set()
            await erased.wait()
            if ending != "a reply":
                raise ModelError("busy")
            return replace(await complete(request), text=f"A Tale\n\n{ZELPH} went on.")
        return await complete(request, on_text)

    game.model.complete = slow_bard
    game.model.will_reply(flags={"chapter_end": True})
    await game.act(ZELPH, "look about")
    await game.call(typed.act, game.visitor("Rhen"), "keep watch")
    await asyncio.wait_for(asked.wait(), 10)

    await game.call(privacy.forget, game.visitor(ZELPH), words_for())
    erased.set()
    await game.settle()

    assert holding(stored(game), NAMES) == {}
    assert rows(game, "SELECT title FROM chapter") == [("A Quiet Answer",)]


@pytest.mark.parametrize("step", ["UPDATE ON turn WHEN new.serial > 10", "UPDATE ON seat", "DELETE ON erasure"])
async def test_an_erasure_that_is_cut_short_is_finished_at_the_next_start(game, step, caplog):
    await game.open("Rhen", ZELPH)
    await game.do(ZELPH, play.say, SPEECH)
    for _ in range(4):
        await round_of(game)
    await game.do(ZELPH, heroes.join, heroes.Details(**FORM))
    for _ in range(4):
        await round_of(game, mark=f"Once {ZELPH}, she hums that {SPEECH}.")
    with closing(sqlite3.connect(game.path)) as db:
        db.execute(f"CREATE TRIGGER crash BEFORE {step} BEGIN SELECT RAISE(ABORT, 'crash'); END")

    assert "goes on by itself" in await forget(game, ZELPH)
    assert "crash" in caplog.text
    caplog.clear()
    with closing(sqlite3.connect(game.path)) as db:
        db.execute("DROP TRIGGER crash")
    await game.restart()

    assert holding(stored(game), [game.visitor(ZELPH).user_id, *NAMES, *WORDS]) == {}
    assert rows(game, "SELECT * FROM erasure") == []
    assert (await game.state()).hero("h2").name == "Nameless"


async def test_a_backup_under_way_only_delays_it(game):
    await game.open("Rhen", ZELPH)
    with closing(sqlite3.connect(game.path, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM seat").fetchall()
        assert "goes on by itself" in await forget(game, ZELPH)

    await game.wait(60)

    assert holding(stored(game), [game.visitor(ZELPH).user_id, *NAMES]) == {}


async def test_a_ban_outlasts_it_until_it_is_lifted(game):
    await game.open("Rhen", ZELPH)
    await game.do("Rhen", hosting.kick, ZELPH, ban=True)
    user_id = game.visitor(ZELPH).user_id

    assert "kept with the ban" in await forget(game, ZELPH)

    assert rows(game, "SELECT hero, status FROM seat WHERE user_id = ?", user_id) == [("h3", "banned")]
    assert holding(stored(game), NAMES) == {}
    with refused("banned"):
        await game.act(ZELPH, "sneak back in")
    await game.do("Rhen", hosting.unban, mention(game, ZELPH))
    assert "kept with the ban" not in await forget(game, ZELPH)
    assert holding(stored(game), [user_id]) == {}


async def test_a_process_with_only_some_shards_says_that_it_cannot_reach_every_server(game):
    await game.open()
    assert "in each server" not in plain_text(await game.do("Rhen", privacy.ask_to_forget, words_for()))

    await hold(game.store.installation, Shards((0,), 2))

    assert "in each server" in plain_text(await game.do("Rhen", privacy.ask_to_forget, words_for()))


async def test_joining_and_being_forgotten_over_and_over_is_refused(game):
    await game.open()
    for _ in range(3):
        await game.join(ZELPH)
        await forget(game, ZELPH)
    await game.join(ZELPH)

    with refused("forgotten_lately"):
        await forget(game, ZELPH)


async def test_a_classic_game_keeps_its_moves_and_loses_the_words(game):
    await game.open("Rhen", ZELPH, world="colossal-cave", seed=7)
    cave = Cave(7)
    lines = [(ZELPH, "no thanks kwyjibo"), (ZELPH, "Enter building!"), ("Rhen", f"hello {ZELPH}"), (ZELPH, "get lamp")]
    for name, line in [*lines, (ZELPH, "save voxglim"), (ZELPH, "gruzzle")]:
        await game.act(name, line)
        cave.step(line)

    await forget(game, ZELPH)

    assert holding(stored(game), [game.visitor(ZELPH).user_id, *NAMES, *WORDS]) == {}
    await game.restart()
    for line in ["inventory", "what now", "plover", "xyzzy", "blorp"]:
        await game.act("Rhen", line)
        assert (await game.table()).story.record.scene.narration == cave.step(line)


def test_a_wordless_command_has_the_same_effect():
    lines = (
        "maybe so|y oh yes|n|east|take the lamp|get lante|say plugh|say hi|save|save me|me save|东|quit|no way|inven"
    )
    typed, blanked = Cave(3), Cave(3)

    assert [blanked.step(wordless(line)) for line in lines.split("|")] == [*map(typed.step, lines.split("|"))]
