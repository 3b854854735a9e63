"""The forms that players fill in. A submission is routed by its id, like a click."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord

from bot.game.party.roster import MAX_DETAIL, MAX_HERO_NAME, MAX_PRONOUNS
from bot.game.state import Hero
from bot.game.world import Calling
from bot.table.commands.history import MAX_NARRATION
from bot.table.commands.play import MAX_ACTION
from bot.text.catalogue import Words
from bot.ui.controls import Control
from bot.ui.fitting import clip

MAX_OPTIONS, MAX_OPTION = 25, 100
FIGHT = "fight"  # marks the form of a move, which must not become a story action if the fight ends first
ACT, HERO, HEIR, NARRATION = "act-form", "hero-form", "heir-form", "narration-form"


def _form(title: str, control: Control, fields: Mapping[str, discord.ui.Item[Any]]) -> discord.ui.Modal:
    form = discord.ui.Modal(title=title, custom_id=control.custom_id)
    for label, field in fields.items():
        form.add_item(discord.ui.Label(text=label, component=field))
    form.stop()
    return form


def _text(
    name: str, limit: int, default: str = "", required: bool = False, hint: str = ""
) -> discord.ui.TextInput[Any]:
    return discord.ui.TextInput(
        custom_id=name,
        max_length=limit,
        default=clip(default, limit) or None,
        required=required,
        placeholder=hint or None,
        style=discord.TextStyle.paragraph if limit >= MAX_DETAIL else discord.TextStyle.short,
    )


def action_form(words: Words, scene_id: str, fighting: bool) -> discord.ui.Modal:
    field = _text("action", MAX_ACTION, required=True, hint=words("form.action_hint"))
    return _form(words("form.act"), Control(ACT, scene_id, FIGHT * fighting), {words("form.action"): field})


def narration_form(words: Words, scene_id: str, narration: str) -> discord.ui.Modal:
    field = _text("narration", MAX_NARRATION, narration, required=True)
    return _form(words("form.edit"), Control(NARRATION, scene_id), {words("form.narration"): field})


def hero_form(
    words: Words, name: str, hero: Hero | None, callings: Sequence[Calling], anew: bool = False
) -> discord.ui.Modal:
    """With `anew`, it is for the hero who takes the place of one who retires."""
    current = hero.calling.casefold() if hero else ""
    options = [
        discord.SelectOption(
            label=clip(calling.name, MAX_OPTION) or "…",
            description=clip(calling.description, MAX_OPTION) or None,
            default=calling.name.casefold() == current,
        )
        for calling in callings[:MAX_OPTIONS]
    ]
    fields: dict[str, discord.ui.Item[Any]] = {
        words("form.name"): _text("name", MAX_HERO_NAME, hero.name if hero else name, required=True),
        words("form.calling"): discord.ui.Select(custom_id="calling", options=options, required=False),
        words("form.pronouns"): _text(
            "pronouns", MAX_PRONOUNS, hero.pronouns if hero else "", hint=words("form.pronouns_hint")
        ),
        words("form.looks"): _text("looks", MAX_DETAIL, hero.looks if hero else "", hint=words("form.looks_hint")),
        words("form.past"): _text("past", MAX_DETAIL, hero.past if hero else ""),
    }
    return _form(words("form.heir" if anew else "form.hero"), Control(HEIR if anew else HERO), fields)


def _inputs(components: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    for component in components:
        yield from _inputs([component["component"]] if "component" in component else component.get("components", []))
        if "custom_id" in component:
            yield component


def submitted(data: Mapping[str, Any]) -> dict[str, str]:
    """What was typed or picked in each field of a form."""
    fields = _inputs(data.get("components", []))
    return {field["custom_id"]: field.get("value") or next(iter(field.get("values") or []), "") for field in fields}
