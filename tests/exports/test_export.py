import gzip
from dataclasses import replace

import pytest

from bot.exports.markdown import escape, fenced
from bot.game.changes import Correct
from bot.game.refusal import RefusalError
from bot.llm.chat import ModelError
from bot.table.commands import campaigns, history, lobby, logs, play, safety_card
from bot.text.card import plain_text
from bot.text.catalogue import words_for
from tests.exports.reading import GOLD, ROOMY, WOLF, download, payloads, transcript

FIELDS = """provider mode model base_url system_message user_message context_text estimated_system_tokens
estimated_user_tokens estimated_total_tokens created_at messages response ops usage message_id variant_id source
selected error"""


async def refusal(work):
    with pytest.raises(RefusalError) as caught:
        await work
    return caught.value.reason


async def test_a_payload_is_what_was_sent_and_points_to_its_message(game):
    await game.open()
    await game.do("Rhen", history.pin, "Rhen wears a red scarf")
    await game.act("Rhen", "dig by the quillwort", "Rhen finds 7 gold.", state_ops=[GOLD])

    payload = (await payloads(game))[-1]

    assert set(payload) == set(FIELDS.split())
    sent = [{"role": message.role, "content": message.content} for message in game.model.turns[-1].messages]
    assert payload["messages"] == sent
    assert (payload["system_message"], payload["user_message"]) == (sent[0]["content"], sent[-1]["content"])
    assert "red scarf" in payload["context_text"]
    assert "Trestle Square" in payload["context_text"]
    assert not any(word in payload["context_text"] for word in ("quillwort", "state_ops", "drifts by"))
    assert [op["verdict"] for op in payload["ops"]] == ["applied"]
    assert "Rhen finds 7 gold." in plain_text(game.display.messages[payload["message_id"]].card)


async def test_exports_follow_the_selected_path_and_keep_failures(game):
    await game.open()
    game.model.replies.append(ModelError("garbled", "nonsense", "half a reply"))
    await game.act("Rhen", "search the ditch", "A marmot watches.")
    game.model.will_reply("A crow watches.")
    await game.do("Rhen", history.regenerate, "no marmots")

    failed, *told = (await payloads(game))[1:]
    assert (failed["response"], failed["selected"]) == ("half a reply", False)
    assert "nonsense" in failed["error"]
    assert [(p["source"], p["selected"]) for p in told] == [("normal", False), ("fix", True)]
    assert "marmot" not in await transcript(game)

    await game.press("Rhen", "◀")
    assert [p["selected"] for p in (await payloads(game))[1:]] == [False, True, False]
    assert "marmot" in await transcript(game)
    assert "crow" not in await transcript(game)


async def test_the_transcript_has_speakers_fights_and_corrections_but_no_hidden_scene(game):
    await game.open()
    await game.do("Rhen", play.say, "Good evening.")
    await game.act("Rhen", "whistle (twice), loudly!", "A wolf answers.", state_ops=[WOLF])
    while (await game.state()).fighting:
        await game.press("Rhen", "Attack")
    await game.do("Rhen", history.correct, Correct(subject="gold", value="40"))
    await game.act("Rhen", "lift the stone", "Spiders pour out.")
    await game.do("Rhen", safety_card.safety_card)

    text = await transcript(game)

    expected = ["Good evening.", "**Rhen:** whistle (twice), loudly!", "**Narrator:** Cloud", "A wolf answers."]
    expected += ["### Fight, round 1", "Grey Wolf", "Victory", "Correction: Rhen gold → 40", "## Turn 4"]
    for part in expected:
        _, found, text = text.partition(part)
        assert found, part
    whole = await transcript(game)
    assert not any(word in whole for word in ("Spiders", "lift the stone", "start_combat"))


async def test_markup_in_names_actions_and_replies_stays_text(game):
    await game.open("Rhen", "<b>*Mo*")
    await game.act("<b>*Mo*", "<script>alert(1)</script>")
    await game.act("Rhen", "[go](http://example.com)", "\n# Turn 99\n```")

    text = await transcript(game)

    assert "<" not in text
    assert r"**&lt;b>\*Mo\*:** &lt;script>alert(1)&lt;/script>" in text
    assert r"\[go](http://example.com)" in text
    assert "\n# Turn 99" not in text
    assert "```" not in text


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("It's 3.5 o'clock - salt & pepper (#2), snake_case!", "It's 3.5 o'clock - salt & pepper (#2), snake_case!"),
        ("_so_ ~~no~~ &amp; a\\*", r"\_so\_ \~\~no\~\~ &amp;amp; a\\\*"),
        ("1. one\n    - two\r===", "1\\. one  \n\\- two  \n\\==="),
    ],
)
def test_only_what_could_be_markup_is_escaped(text, escaped):
    assert escape(text) == escaped


async def test_the_classic_engines_text_is_kept_verbatim_in_a_fence(game):
    await game.open(world="colossal-cave")
    await game.act("Rhen", "no")
    answer = (await game.table()).head.record.scene.narration.removesuffix("\n")

    assert "\n" in answer
    assert f"**Rhen:** no\n\n```text\n{answer}\n```" in await transcript(game)
    assert answer.splitlines()[0] in (await download(game, "report"))["report.html"].decode()
    assert await refusal(game.do("Rhen", logs.inspect)) == "classic_has_no_prompt"


def test_nothing_inside_a_fence_can_close_it():
    assert fenced("a\n```\nb") == "````text\na\n```\nb\n````"


async def test_odd_characters_break_neither_a_file_nor_its_lines(game):
    await game.open()
    game.model.replies.append(ModelError("garbled", "nonsense", "one\u2028two \ud83d"))
    await game.act("Rhen", "look around")

    assert (await payloads(game))[1]["response"] == "one\u2028two \ud83d"
    assert b"two" in (await download(game, "report"))["report.html"]


async def test_an_archived_campaign_is_exported_but_only_on_its_own_server(game):
    await game.open()
    await game.act("Rhen", "hum the quillwort song")
    old = (await game.table()).campaign.id
    await game.confirm("Rhen", lobby.ask_to_reset, "fresh")

    assert list((await game.do("Rhen", campaigns.offered, words_for(), "export", "archived")).values()) == [old]
    assert "quillwort" in await transcript(game, old)
    assert "quillwort" not in await transcript(game)

    stranger = replace(game.visitor("Rhen"), guild_id="2", channel_id="200")
    assert await game.call(campaigns.offered, stranger, words_for(), "export", "") == {}
    assert await refusal(game.call(logs.export, stranger, ROOMY, None, old).__aenter__()) == "no_such_campaign"


async def test_a_host_who_is_no_admin_is_refused(game):
    assert await refusal(download(game)) == "nothing_logged"
    await game.open("Mira", seed=None)

    assert await refusal(download(game, name="Mira")) == "admins_only"
    assert await refusal(game.do("Mira", logs.inspect)) == "admins_only"
    assert await refusal(game.do("Mira", campaigns.offered, words_for(), "export", "")) == "admins_only"


async def test_play_goes_on_during_an_export_which_then_leaves_nothing_behind(game):
    await game.open()
    async with game.call(logs.export, game.visitor("Rhen"), ROOMY) as export:
        assert [path.name for path in export.files] == ["transcript.md", "payloads.jsonl"]
        assert "Spoilers" in plain_text(export.card)
        assert await refusal(download(game)) == "exporting"
        await game.act("Rhen", "walk on")
        assert (await game.state()).turn == 2

    assert not export.files[0].parent.exists()
    assert "walk on" in await transcript(game)


async def test_what_is_over_the_limit_is_compressed_or_split_and_loses_nothing(game):
    await game.open()
    await game.act("Rhen", "walk on")
    whole = (await download(game, "payloads"))["payloads.jsonl"]

    packed = await download(game, "payloads", limit=len(whole) - 1)
    assert gzip.decompress(packed["payloads.jsonl.gz"]) == whole

    parts = await download(game, "payloads", limit=3000)
    assert len(parts) > 1
    assert max(map(len, parts.values())) <= 3000
    assert b"".join(gzip.decompress(parts[name]) for name in sorted(parts)) == whole
