"""A world as a file, and the format as a JSON Schema."""

import json

import tomli_w

from bot.game.world import World


def write_world(world: World) -> bytes:
    """TOML that reads back as the same world. Fields at their defaults are left out."""
    fields = {"format": world.format} | world.model_dump(mode="json", exclude_defaults=True)
    return tomli_w.dumps(fields, multiline_strings=True).encode()


def schema() -> str:
    """What docs/world.schema.json holds."""
    described = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | World.model_json_schema()
    return json.dumps(described, indent=1) + "\n"
