"""Discord's markup on its way in, and invites and direction controls on their way out."""

import io
import json
from urllib.parse import parse_qs, urlsplit

import discord
import pytest

from bot.game.state import Hero
from bot.game.world import Calling
from bot.terminal.screen import Screen
from bot.text.card import Block, Button, Card, Line
from bot.text.catalogue import words_for
from bot.ui.account import invite_link
from bot.ui.embeds import embed_of, view_of
from bot.ui.forms import hero_form

BAIT = "discord.gg/x\u202e\u2067"
BAITED = Card(
    title=BAIT,
    blocks=(Block(heading=BAIT, lines=tuple(Line(label=BAIT, text=BAIT, style=s) for s in ("plain", "code"))),),
    status=BAIT,
    footer=BAIT,
    rows=((Button(label=BAIT, verb="choose", ref="1"),),),
)


@pytest.fixture
def chat_actions():
    return True


def is_harmless(sent):
    text = json.dumps(sent, ensure_ascii=False)
    return "discord.gg" in text and not any(live in text for live in ("discord.gg/", "\u202e", "\u2067"))


async def test_no_part_of_a_message_or_a_form_goes_out_live():
    hero, calling = Hero.model_construct(name=BAIT, calling="", looks=BAIT), Calling(name=BAIT, description=BAIT)

    assert is_harmless(embed_of(BAITED, 0).to_dict())
    assert is_harmless(view_of(BAITED, 0).to_components())
    assert is_harmless(hero_form(words_for(), "", hero, [calling]).to_dict())


def test_a_terminal_gets_no_direction_controls():
    Screen(out := io.StringIO()).print(BAITED)

    assert "discord.gg/x" in out.getvalue()
    assert not {"\u202e", "\u2067"} & set(out.getvalue())


async def test_a_suggestion_is_harmless_and_still_names_its_hero(server):
    await server.start()
    await server.slash(server.mira, "join", name=BAIT)

    [choice] = await server.rhen.autocomplete(server.channel, "table host", "player", "")

    assert is_harmless(choice)
    assert "is now the host" in await server.slash(server.rhen, "table host", player=choice["value"])


@pytest.mark.parametrize("way", ["act", "form", "chat", "fix", "pin", "looks"])
async def test_every_kind_of_markup_reaches_the_model_as_a_name(server, way):
    await server.start()
    await server.slash(server.mira, "join", name="Wren")
    await server.slash(server.mira, "leave")
    role = server.guild.create_role("Bards")
    typed = (
        f"<@{server.mira.id}> <@!{server.odo.id}> <@&{role.id}> <#{server.channel.id}> <a:grin:1> <t:0:R> </gm set:2>"
    )

    if way == "act":
        await server.act(server.rhen, typed)
    elif way == "form":
        await server.submit(server.rhen, await server.click(server.rhen, "something else"), action=typed)
    elif way == "chat":
        await server.rhen.send(server.channel, typed)
    elif way == "fix":
        await server.slash(server.rhen, "fix", instruction=typed)
    else:
        if way == "pin":
            await server.slash(server.rhen, "pin", note=typed)
        else:
            await server.submit(server.rhen, await server.slash(server.rhen, "join"), name="Rhen", looks=typed)
        await server.act(server.rhen, "wait")

    assert "Wren Odo Bards #table :grin: 1970-01-01 00:00 UTC /gm set" in server.model.last_prompt


async def test_a_subcommands_option_is_named_too_but_a_ban_keeps_its_mention(server):
    await server.start()

    assert "Odo owes a debt" in await server.slash(
        server.rhen, "gm set", what="fact", value=f"{server.odo.mention} owes a debt"
    )
    await server.slash(server.rhen, "table ban", player=server.odo.mention)
    assert "banned" in await server.act(server.odo, "knock")


async def test_what_cannot_be_named_or_is_closed_to_the_writer_gives_nothing_away(server):
    shut = {server.rhen: discord.PermissionOverwrite(view_channel=False)}
    secret = server.guild.create_text_channel("surprise-party", overwrites=shut)
    await server.start()

    await server.act(server.rhen, f"ask <@5> of <@&6> in <#{secret.id}> at <t:99999999999999999>")

    assert "ask someone of a role in a channel at some time" in server.model.last_prompt


def test_the_invite_asks_to_react_only_where_messages_are_actions():
    plain, chat = (int(parse_qs(urlsplit(invite_link(7, on)).query)["permissions"][0]) for on in (False, True))

    assert discord.Permissions(plain ^ chat) == discord.Permissions(add_reactions=True)
    assert not discord.Permissions(chat).create_public_threads
