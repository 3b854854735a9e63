"""The host's and the admins' commands, and who may use them."""

import discord

from tests.cogs.server import buttons, text_of

HOST_COMMANDS = {
    "regenerate": {},
    "fix": {"instruction": "shorter"},
    "undo": {},
    "pin": {"note": "Mira is queen"},
    "end": {},
    "gm set": {"what": "gold", "value": "999", "name": "Mira"},
    "gm forget": {"phrase": "Cloud"},
    "gm edit": {},
    "settings": {"round_seconds": 5},
    "table go": {},
    "table pause": {},
    "table resume": {},
    "table kick": {"player": "Rhen"},
    "table ban": {"player": "Rhen"},
    "table lock": {},
    "table host": {"player": "Mira"},
}
ADMIN_COMMANDS = {"reset-scenario": {"mode": "fresh"}, "settings": {"banned_topics": "soup"}, "usage": {}}


async def test_a_player_may_use_none_of_the_hosts_commands_nor_the_host_an_admins(server):
    await server.start(server.mira)
    before = server.text

    for command, options in HOST_COMMANDS.items():
        assert "That is for the host, Rhen" in await server.slash(server.mira, command, **options), command
    for command, options in ADMIN_COMMANDS.items():
        assert "That is for admins" in await server.slash(server.rhen, command, **options), command
    assert server.text == before


async def test_red_buttons_and_forms_check_authority_again_when_they_are_used(server):
    await server.start()
    await server.act(server.rhen, "knock")
    await server.slash(server.mira, "join", name="Mira")
    end, undo, edit = [await server.slash(server.rhen, command) for command in ("end", "undo", "gm edit")]

    await server.slash(server.rhen, "table host", player="Mira")
    before = server.text

    assert "That is for the host, Mira" in await server.click(server.rhen, "End", end)
    assert "That is for the host, Mira" in await server.click(server.rhen, "Undo", undo)
    assert "That is for the host, Mira" in await server.submit(server.rhen, edit, narration="I win.")
    assert server.text == before


async def test_the_admin_role_counts_until_it_is_cleared(server):
    keepers = server.guild.create_role("Keepers")
    keeper = server.member("Kit", roles=[keepers])
    await server.start()
    await server.slash(server.ada, "settings", admin_role=keepers)
    asked = await server.slash(keeper, "reset-scenario", mode="fresh")

    await server.slash(server.ada, "settings", clear="admin_role")

    assert "That is for admins" in await server.click(keeper, "Reset", asked)


async def test_admins_decide_who_starts_stories_and_where(server):
    tellers, allowed = server.guild.create_role("Tellers"), server.channel
    teller = server.member("Kit", roles=[tellers])
    await server.slash(server.ada, "settings", start_role=tellers, start_here=True)

    assert "You need a role" in await server.start()
    assert "Only an admin may set the seed" in await server.slash(teller, "start", seed=1)
    server.channel = server.guild.create_text_channel("general")
    assert "cannot be started in this channel" in await server.slash(teller, "start")
    server.channel = server.thread(allowed)
    assert "begins" in await server.slash(teller, "start")


async def test_end_asks_first_with_a_red_button_and_resume_brings_the_story_back(server):
    await server.start()

    asked = await server.slash(server.rhen, "end")
    assert [button.style for button in buttons(asked.messages[0])] == [discord.ButtonStyle.danger]
    assert "has ended" not in server.text
    assert not (await server.click(server.rhen, "End", asked)).messages[0].components
    assert "use /start" in await server.act(server.rhen, "knock")

    await server.slash(server.rhen, "table resume")
    await server.act(server.rhen, "knock", "It opens.")
    assert "It opens." in text_of(server.scene)


async def test_a_reset_keeps_the_heroes_or_not_as_its_mode_says(server):
    await server.start()
    await server.slash(server.rhen, "gm set", what="gold", value="77", name="Rhen")

    for mode, gold in (("continue", "Gold 77"), ("fresh", "Gold 15")):
        server.model.will_reply(f"A {mode} dawn.")
        await server.click(server.ada, "Reset", await server.slash(server.ada, "reset-scenario", mode=mode))
        assert f"A {mode} dawn." in text_of(server.scene)
        assert gold in await server.slash(server.rhen, "sheet")


async def test_a_turn_is_retold_flipped_and_undone(server):
    await server.start()
    await server.act(server.rhen, "knock", "A maid answers.")

    server.model.will_reply("A goose answers.")
    await server.slash(server.rhen, "regenerate")
    assert "A goose answers." in text_of(server.scene)
    await server.slash(server.rhen, "fix", instruction="no birds at all")
    assert "no birds at all" in server.model.last_prompt
    await server.click(server.rhen, "◀")
    assert "A goose answers." in text_of(server.scene)

    await server.click(server.rhen, "Undo", await server.slash(server.rhen, "undo"))
    assert "Turn 1" in text_of(server.scene)
    assert "Turn 2 is undone" in server.text


async def test_the_narration_is_rewritten_inline_or_in_a_form_that_outlives_a_restart(server):
    await server.start()
    await server.slash(server.rhen, "gm edit", text="It rains.")
    form = await server.slash(server.rhen, "gm edit")
    assert form.form["components"][0]["component"]["value"] == "It rains."

    await server.restart()
    await server.submit(server.rhen, form, narration="It snows.\n\nHard.")

    assert "It snows.\n\nHard." in text_of(server.scene)


async def test_pins_settings_and_forgetting_reach_the_next_prompt(server):
    server.model.will_reply("A zeppelin looms.")
    await server.start()

    await server.slash(server.rhen, "pin", note="Rhen wears a tea cosy")
    await server.slash(server.rhen, "pin", note="Rhen has hiccups")
    await server.slash(server.rhen, "pin", remove=2)
    await server.slash(server.rhen, "gm forget", phrase="zeppelin")
    shown = await server.slash(server.ada, "settings", style="like a shipping forecast", banned_topics="dentistry")
    await server.act(server.rhen, "knock")

    assert "like a shipping forecast" in shown
    kept = [word in server.model.last_prompt for word in ("tea cosy", "forecast", "dentistry", "hiccups", "zeppelin")]
    assert kept == [True, True, True, False, False]


async def test_the_host_pauses_resumes_and_hurries_a_round(server):
    await server.start(server.mira)
    await server.slash(server.rhen, "table pause")
    assert "paused" in await server.act(server.rhen, "knock", "It opens.")
    await server.wait(600)
    await server.slash(server.rhen, "table resume")
    assert "It opens." not in server.text

    await server.slash(server.rhen, "table go")

    assert "It opens." in server.text


async def test_the_host_locks_kicks_and_bans_by_name_or_mention(server):
    await server.start(server.mira)

    await server.slash(server.rhen, "table lock")
    await server.slash(server.rhen, "table kick", player="Mira")
    assert "locked" in await server.click(server.mira, "Ring the bell")
    await server.slash(server.rhen, "table lock", lift=True)
    assert "✅ Mira" in await server.click(server.mira, "Ring the bell")

    await server.slash(server.rhen, "table ban", player=server.odo.mention)
    assert "banned" in await server.click(server.odo, "Ring the bell")
    await server.slash(server.rhen, "table ban", player=server.odo.mention, lift=True)
    assert "✅ Odo" in await server.click(server.odo, "Ring the bell")
