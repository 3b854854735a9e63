"""Small files in other tools' formats."""

import base64
import io
import json
import struct
import zipfile
import zlib

from bot.worldfiles.importing.formats import import_world

FERRY = "{{user}} owes the ferryman a quillwort."
JPEG = b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(40) + b"\xff\xd9"


def saved(value):
    return json.dumps(value, ensure_ascii=False, indent=1).encode()


def world_of(value, filename="riverlands.json"):
    return import_world(saved(value), filename).world


def world_info(*entries, **fields):
    entries = entries or [{"key": ["ferry", "/punts?/i"], "keysecondary": [], "content": FERRY, "selective": True}]
    return {"entries": {str(number): entry for number, entry in enumerate(entries)}} | fields


def bare_card(**fields):
    return {
        "name": "Isolde",
        "description": "{{char}} maps rivers, and café tables.",
        "first_mes": "Mind the ink!",
    } | fields


def card(version=2, **fields):
    book = {
        "entries": [{"keys": ["ferry"], "content": FERRY, "enabled": True, "insertion_order": 5, "use_regex": True}]
    }
    return {"spec": f"chara_card_v{version}", "data": bare_card(character_book=book) | fields}


def story_cards():
    return [
        {"keys": "ferry, punt ,", "value": FERRY, "type": "item", "title": "Ferry", "description": "script data"},
        {"keys": "Mossford", "entry": "Moss grows on every roof.", "type": "location", "title": "Mossford"},
        {"keys": "Odo", "value": "He never sleeps.", "type": "character", "title": "Odo"},
    ]


def novelai(*entries, **fields):
    entries = entries or [{"keys": ["ferry", "Rome, Italy"], "text": FERRY, "enabled": True, "forceActivation": False}]
    return {"lorebookVersion": 5, "entries": list(entries)} | fields


def scenario(**fields):
    context = [{"text": "A heron stands for mayor."}, {"text": "[ Style: dry ]"}]
    told = {"title": "The Election", "description": "A comedy.", "prompt": "The ballot box drifts past."}
    return {"scenarioVersion": 3, **told, "context": context, "lorebook": novelai()} | fields


def story(**content):
    about = {"title": "The Election", "description": "A comedy.", "textPreview": "The ballot box drifts past. It si"}
    written = {"context": scenario()["context"], "lorebook": novelai()}
    fragments = [{"data": "", "origin": "root"}, {"data": "The ballot box "}, {"data": "drifts past."}]
    return {
        "storyContainerVersion": 1,
        "metadata": about,
        "content": written | (content or {"story": {"fragments": fragments}}),
    }


def risu(*entries):
    usual = {"secondkey": "", "insertorder": 100, "mode": "normal", "alwaysActive": False, "selective": False}
    entries = entries or [{"key": "punt, ferry", "comment": "Ferry", "content": FERRY}]
    return {"type": "risu", "ver": 1, "data": [usual | entry for entry in entries]}


def agnai_book(*entries):
    entries = entries or [{"name": "Ferry", "keywords": ["ferry"], "entry": FERRY, "priority": 0, "enabled": True}]
    return {"kind": "memory", "name": "Fens", "description": "", "entries": list(entries)}


def agnai_card(**fields):
    persona = {"kind": "wpp", "attributes": {"job": ["mapper"], "likes": ["ink", "fog"]}}
    told = {"name": "Isolde", "description": "My first upload.", "greeting": "Mind the ink!", "scenario": "Rain."}
    return {"kind": "character", **told, "persona": persona, "sampleChat": "", "characterBook": agnai_book()} | fields


YAML_CARD = f"""# Saved from a chat app
name: Isolde
greeting: |-
  *Isolde looks up.*
  Mind the ink, {{{{user}}}}!
context: "{{{{char}}}} maps rivers, and café tables."
example_dialogue: |
  You: Hello.
  Isolde: North is a rumour.
scenario: null
character_book:
  entries:
    - keys: [ferry]
      content: "{FERRY}"
      enabled: true
      sticky: 0
"""


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def text_chunk(keyword, value, kind=b"tEXt"):
    text = base64.b64encode(saved(value))
    bodies = {b"tEXt": text, b"zTXt": b"\0" + zlib.compress(text), b"iTXt": b"\1\0en\0\0" + zlib.compress(text)}
    return chunk(kind, keyword + b"\0" + bodies[kind])


def png(*chunks):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + b"".join(chunks) + chunk(b"IEND", b"")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


VALUES = {
    "world-info": world_info(),
    "card-v1": bare_card(),
    "card-v2": card(2),
    "card-v3": card(3),
    "lorebook-v3": {"spec": "lorebook_v3", "data": card()["data"]["character_book"]},
    "story-cards": story_cards(),
    "novelai": novelai(),
    "scenario": scenario(),
    "story": story(),
    "risu": risu(),
    "agnai-book": agnai_book(),
    "agnai-card": agnai_card(),
}
FILES = {name: saved(value) for name, value in VALUES.items()} | {
    "yaml": YAML_CARD.encode(),
    "png": png(text_chunk(b"chara", card(), b"zTXt")),
    "charx": zipped({"card.json": saved(card(3)), "assets/icon.png": png()}),
}
