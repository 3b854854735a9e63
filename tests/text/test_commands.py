"""What Discord is told of the slash commands."""

from typing import Literal

import discord
import pytest
from discord import app_commands

from bot.app import COGS
from bot.text.catalogue import Language, find_language, languages
from bot.ui.localisation import CatalogueTranslator, slots
from tests.cogs.server import Server


def every_slot():
    return [slot for cog in COGS for command in cog.__cog_app_commands__ for slot in slots(command)]


def parts(payload):
    yield payload
    for part in (*payload.get("options", ()), *payload.get("choices", ())):
        yield from parts(part)


@app_commands.command(description="Brew a drink")
@app_commands.describe(tea="How strong", milk="How much")
async def brew(interaction: discord.Interaction, tea: Literal["light", "dark"], milk: Literal["light", "none"]):
    """Never run."""


async def payload_of(command, *among):
    tree = app_commands.CommandTree(discord.Client(intents=discord.Intents.none()))
    tree.add_command(command)
    return await command.get_translated_payload(tree, CatalogueTranslator(tree, among))


def test_every_command_line_belongs_to_a_command():
    known = {slot.key for slot in every_slot()}
    given = [(language.code, key) for language in languages() for key in language.lines if key.startswith("command.")]

    assert [(code, key) for code, key in given if key not in known] == []


def test_chinese_has_every_description_and_choice():
    lines = find_language("zh", languages()).lines

    assert [slot.key for slot in every_slot() if slot.kind != "name" and slot.key not in lines] == []


async def test_the_synced_commands_are_described_in_chinese_and_keep_their_names(tmp_path, caplog):
    async with Server(tmp_path / "game.sqlite3") as server:
        synced = {command["name"]: command for command in server.env.backend.commands[None].values()}

    assert synced["start"]["description"] == "Begin a story in this channel"
    assert synced["start"]["description_localizations"]["zh-CN"] == "在本频道开始一个故事"
    for part in (part for command in synced.values() for part in parts(command)):
        if "description" in part:
            assert part["description_localizations"]["zh-CN"]
            assert "zh-CN" not in part.get("name_localizations", {})
        else:
            assert part["name_localizations"]["zh-CN"]
    assert "is not translated" not in caplog.text


async def test_a_language_serves_each_locale_that_it_claims_and_may_rename():
    lines = {
        "language.names": "es-ES, es-419",
        "command.brew.name": "preparar",
        "command.brew.option.tea.name": "té",
        "command.brew.option.tea.choice.light": "suave",
        "command.brew.option.milk.choice.light": "poca",
    }

    payload = await payload_of(brew, Language("es", lines))

    tea, milk = payload["options"]
    assert payload["name_localizations"] == {"es-ES": "preparar", "es-419": "preparar"}
    assert payload["description_localizations"] == {}
    assert tea["name_localizations"]["es-ES"] == "té"
    assert [option["choices"][0]["name_localizations"]["es-ES"] for option in (tea, milk)] == ["suave", "poca"]


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("command.brew.option.tea.description", "a" * 101),
        ("command.brew.option.tea.choice.dark", "a" * 101),
        ("command.brew.name", "Preparar"),
        ("command.brew.name", "fazer chá"),
        ("command.brew.name", "a" * 33),
        ("command.brew.option.tea.name", "milk"),
    ],
)
async def test_a_line_that_discord_would_refuse_is_logged_and_costs_only_itself(key, line, caplog):
    payload = await payload_of(brew, Language("pt-BR", {key: line, "command.brew.description": "b" * 100}))

    assert payload["description_localizations"] == {"pt-BR": "b" * 100}
    assert str(payload).count("pt-BR") == 1
    assert key in caplog.text


async def test_a_language_that_takes_a_command_over_8000_characters_leaves_it_in_english(caplog):
    many = Literal[tuple("abcdefghijklmnopqrstuvwxy")]

    @app_commands.command(description="Pick four")
    async def pick(interaction: discord.Interaction, a: many, b: many, c: many, d: many):
        """Never run."""

    keys = [slot.key for slot in slots(pick) if slot.kind == "choice"]
    # Each fits alone, but Discord adds up the longest variant of every choice.
    first, second = (dict.fromkeys(half, "x" * 100) for half in (keys[:50], keys[50:]))

    payload = await payload_of(pick, Language("de", first), Language("fr", second))

    assert [locale for part in parts(payload) for locale in part.get("name_localizations", {})] == ["de"] * 50
    assert "/pick is not translated into fr" in caplog.text
