"""Starting a story and playing it, by command, button and form."""

import discord

from tests.cogs.server import buttons, text_of
from tests.harness import CHOICES

PACK = {"op": "start_combat", "enemies": [{"name": "Grey Wolf", "threat": 0.4}, {"name": "Red Fox", "threat": 0.3}]}


async def test_start_posts_one_scene_whose_buttons_carry_the_choices(server):
    assert "You play Rhen" in await server.start()

    [scene] = server.public
    assert [button.label for button in buttons(scene)] == [
        *CHOICES,
        "Ask Cuthbert where the dead are",
        "Do something else…",
    ]
    assert "#" not in text_of(scene)


async def test_start_seats_mentioned_friends_under_their_nicknames_and_no_bots_or_strangers(server):
    nicknamed, robot = server.member("wren_1987", nick="Wren"), server.member("Dicebot", bot=True)

    await server.start(server.mira, nicknamed, server.mira, robot, server.env.create_user("Stranger"))

    party = await server.slash(server.odo, "party")
    assert [party.text.count(name) for name in ("Rhen", "Mira", "Wren", "Dicebot", "Stranger")] == [1, 1, 1, 0, 0]
    assert not server.pinged


async def test_a_second_start_links_to_the_scene(server):
    await server.start()

    [pointer] = (await server.slash(server.mira, "start")).messages

    assert buttons(pointer)[0].url.endswith(f"/{server.guild.id}/{server.channel.id}/{server.scene.id}")
    assert len(server.public) == 1


async def test_a_round_shows_who_has_acted_and_closes_when_everyone_has(server):
    await server.start(server.mira, server.odo)

    assert "Waiting for Mira and Odo" in await server.click(server.rhen, "Ring the bell")
    await server.wait(3)
    assert "✅ Ready: Rhen\n⏳ Waiting for Mira and Odo\n⏱️ <t:" in text_of(server.scene)
    await server.slash(server.mira, "say", words="Wait for me")
    await server.act(server.mira, "climb the fence", "The fence holds.")
    await server.click(server.odo, "Pass")

    for shown in ("Rhen: Ring the bell", "Mira: climb the fence", "Mira: “Wait for me”", "The fence holds."):
        assert shown in text_of(server.scene)


async def test_a_round_closes_at_its_deadline_without_the_idle(server):
    await server.start(server.mira)
    await server.act(server.rhen, "knock", "The door opens.")

    await server.wait(59)
    assert "The door opens." not in server.text
    await server.wait(1)
    assert "The door opens." in server.text


async def test_a_stale_button_is_answered_privately_and_leaves_its_scene_alone(server):
    await server.start()
    old = server.scene
    await server.click(server.rhen, "Ring the bell")
    before = server.text

    assert "moved on" in await server.click(server.rhen, "Open the gate", old)
    assert "moved on" in await server.click(server.rhen, "Do something else", old)
    assert server.text == before


async def test_buttons_and_open_forms_work_after_a_restart(server):
    await server.start(server.mira)
    form = await server.click(server.rhen, "Do something else")

    await server.restart()
    await server.submit(server.rhen, form, action="juggle the spoons")
    await server.click(server.mira, "Ring the bell")

    assert "Rhen: juggle the spoons" in text_of(server.scene)
    assert "Mira: Ring the bell" in text_of(server.scene)


async def test_opening_the_form_buys_time_to_type(server):
    await server.start(server.mira)
    await server.click(server.rhen, "Ring the bell")
    form = await server.click(server.mira, "Do something else")

    await server.wait(90)
    await server.submit(server.mira, form, action="write slowly")

    assert "Mira: write slowly" in text_of(server.scene)
    assert "Rhen: Ring the bell" in text_of(server.scene)


async def test_a_thread_has_a_story_of_its_own(server):
    await server.start()
    parent = server.channel
    server.channel = server.thread(parent)

    await server.slash(server.mira, "start")
    await server.act(server.mira, "whistle", "An echo answers.")

    assert "An echo answers." in server.text
    server.channel = parent
    assert "Turn 1" in text_of(server.scene)
    assert "Mira" not in await server.slash(server.rhen, "party")


async def test_questions_help_and_sheets_leave_no_trace_in_the_channel(server):
    await server.start()
    before = server.text

    assert "Nothing more is known." in await server.slash(server.rhen, "ooc", question="Who is Dimity?")
    assert "Nothing more is known." in await server.act(server.mira, "ooc: where are we?")
    assert "How to play" in await server.slash(server.odo, "help")
    assert "HP 26/26" in await server.slash(server.rhen, "sheet")
    assert "Dimity Orrocks" in await server.slash(server.odo, "party")
    assert "The Empty Chairs" in await server.slash(server.odo, "journal")
    assert "tokens" in await server.slash(server.ada, "usage")
    assert server.text == before


async def test_the_safety_card_hides_the_scene_and_names_nobody(server):
    server.model.will_reply("Spiders everywhere.")
    await server.start(server.mira)

    await server.slash(server.mira, "x")

    assert "Spiders" not in server.text
    assert "Mira" not in server.text
    assert "Move on" in await server.click(server.rhen, "Move on")


async def test_a_fight_asks_its_questions_in_one_private_message_and_updates_one_public_one(server):
    await server.start()
    await server.act(server.rhen, "whistle", "Two beasts answer.", state_ops=[PACK])
    fight, count = server.scene, len(server.public)

    abilities = await server.click(server.rhen, "Ability")
    targets = await server.click(server.rhen, "Shield Bash", abilities)
    receipt = await server.click(server.rhen, "Red Fox", targets)

    assert abilities.messages[0].id == receipt.messages[0].id
    assert not receipt.messages[0].components
    assert (server.scene.id, len(server.public)) == (fight.id, count)
    assert "round 2" in text_of(server.scene)
    assert "Shield Bash" in text_of(server.scene)


async def test_play_by_post_pings_only_the_awaited_players_who_want_it(server):
    await server.start(server.mira, server.odo)
    await server.slash(server.rhen, "settings", round_seconds=3600)
    await server.slash(server.odo, "settings", pings=False)

    await server.act(server.rhen, f"wave at {server.ada.mention} and @everyone")
    await server.wait(3599)
    assert server.pinged == [{server.mira.id}]
    await server.wait(1)
    assert server.pinged == [{server.mira.id}, {server.rhen.id, server.mira.id}]


async def test_colossal_cave_answers_in_a_code_block_with_no_model(server):
    await server.start(world="colossal-cave")
    await server.click(server.rhen, "No")
    await server.submit(server.mira, await server.click(server.mira, "Type"), action="enter")

    assert "```\nYOU ARE INSIDE A BUILDING" in server.scene.embeds[0].description
    assert not server.model.requests


async def test_every_command_fits_what_discord_accepts(server):
    tree = server.bot.tree
    for command in tree.walk_commands():
        parameters = command.parameters if isinstance(command, discord.app_commands.Command) else []
        for described in (command, *parameters):
            assert 1 < len(described.description) <= 100, (command.qualified_name, described.name)
        assert len(parameters) <= 25
    assert {command.name for command in await tree.fetch_commands()} == {c.name for c in tree.get_commands()}
