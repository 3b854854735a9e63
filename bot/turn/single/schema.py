"""The JSON schema of a turn's reply."""

from functools import cache
from typing import get_args

from bot.asking.shapes import FLAG, TEXT, WHOLE, Schema, listed, one_of, record
from bot.game.dice import SKILLS
from bot.game.items import ItemKind

OPEN = ("move_to", "start_combat", "accuse", "add_quest", "update_quest", "companion_mood", "help")  # never private


@cache
def reply_schema(accuse: bool = False, idle: bool = False, whispers: bool = False, lull: bool = False) -> Schema:
    """Only a world with conclusions needs `accuse`, one with clocks `idle`, and one with a secret due `lull`."""
    stats, effect = record(**{"atk": WHOLE, "def": WHOLE}), record(heal=WHOLE, mp=WHOLE)
    kind = one_of(*get_args(ItemKind))
    item = record(name=TEXT, desc=TEXT, iconTag=TEXT, kind=kind, stats=stats, effect=effect, qty=WHOLE)
    status = one_of("active", "completed", "failed")
    patch = record(relationship=WHOLE, alive={"type": ["boolean", "null"]}, location=TEXT, fact=TEXT, secret=FLAG)
    enemy = record(name=TEXT, desc=TEXT, abilityIds=listed(TEXT), threat={"type": "number"})
    amounts = one_of("damage", "heal", "restore_mp", "add_gold", "spend_gold", "gain_xp")
    ops = [
        record(op=amounts, target=TEXT, amount=WHOLE, by=TEXT),
        record(op=one_of("add_item"), target=TEXT, item=item),
        record(op=one_of("remove_item", "buy", "sell"), target=TEXT, itemName=TEXT, qty=WHOLE, by=TEXT),
        record(op=one_of("use_item"), target=TEXT, itemName=TEXT, on=TEXT),
        record(op=one_of("move_item"), itemName=TEXT, qty=WHOLE, **{"from": TEXT, "to": TEXT}, by=TEXT),
        record(op=one_of("mark"), on=TEXT, note=TEXT, remove=FLAG),
        record(op=one_of("reveal_clue"), target=TEXT, clue=TEXT),
        record(op=one_of("attempt"), target=TEXT, challenge=TEXT, on=TEXT, skill=one_of(*SKILLS)),
        record(op=one_of("rest"), target=TEXT),
        record(op=one_of("help"), target=TEXT, whom=TEXT),
        record(op=one_of("use_ability"), target=TEXT, ability=TEXT, on=TEXT),
        record(op=one_of("add_quest"), quest=record(title=TEXT, desc=TEXT, giverNpcName=TEXT)),
        record(op=one_of("update_quest"), questTitle=TEXT, status=status, note=TEXT),
        record(op=one_of("update_npc"), npcName=TEXT, patch=patch),
        record(op=one_of("move_to"), target=TEXT, locationName=TEXT, description=TEXT),
        record(op=one_of("start_combat"), target=TEXT, enemies=listed(enemy)),
        record(op=one_of("companion_mood"), mood=TEXT),
        *[record(op=one_of("accuse"), target=TEXT, who=TEXT)] * accuse,
    ]
    if whispers:
        ops = [
            op if op["properties"]["op"]["enum"][0] in OPEN else record(**op["properties"], private=FLAG) for op in ops
        ]
        ops.append(record(op=one_of("share"), target=TEXT, what=TEXT))
    return record(
        narrative=TEXT,
        companion_line=TEXT,
        choices=listed(TEXT),
        **({"whispers": listed(record(target=TEXT, text=TEXT))} if whispers else {}),
        state_ops=listed({"anyOf": ops}),
        checks=listed(record(hero=TEXT, skill=one_of(*SKILLS))),
        new_entities=record(
            npcs=listed(record(name=TEXT, role=TEXT, mind=TEXT, aim=TEXT, importance=WHOLE, location=TEXT))
        ),
        scene_image_prompt=TEXT,
        flags=record(**dict.fromkeys(["chapter_end", *["idle"] * idle, *["lull"] * lull], FLAG)),
    )
