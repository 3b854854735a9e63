import json
import sys
import zlib

import pytest

from bot.worldfiles.importing.fitting import fitted
from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.importing.intake import MAX_ENTRIES
from bot.worldfiles.importing.sandbox import import_safely
from bot.worldfiles.library import bundled_worlds, id_of
from bot.worldfiles.lore.triggers import constant, triggered
from bot.worldfiles.macros import Macros
from bot.worldfiles.reader import MAX_BYTES, MAX_DEPTH, WorldError
from bot.worldfiles.writer import write_world
from tests.worldfiles import files
from tests.worldfiles.files import FILES, VALUES, card, novelai, png, saved, text_chunk, world_info, world_of, zipped
from tests.worldfiles.samples import SMALL, edited

TOLD = "The hero owes the ferryman a quillwort."


def error_of(data):
    with pytest.raises(WorldError) as caught:
        import_world(data)
    return str(caught.value)


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"card-v1"}))
def test_each_formats_lore_is_told_only_when_mentioned(name):
    world = import_world(FILES[name], "wrong.docx").world

    assert triggered(world, "Hail the Ferry!") == [TOLD]
    assert triggered(world, "Wait.") == []
    assert TOLD not in constant(world)


@pytest.mark.parametrize("data", [*FILES.values(), SMALL.encode()], ids=[*FILES, "toml"])
def test_export_then_import_gives_the_same_world(data):
    world = import_world(data, "riverlands").world

    assert import_world(write_world(world), "other.toml").world == world


@pytest.mark.parametrize("world", bundled_worlds().values(), ids=list(bundled_worlds()))
def test_a_bundled_world_survives_export_and_needs_no_cutting(world):
    assert import_world(write_world(world)).world == world == fitted(world)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_resaved_file_gives_the_same_world(encoding):
    for name in VALUES:
        resaved = FILES[name].decode().replace("\n", "\r\n").encode(encoding)
        assert import_world(resaved, "a.TXT") == import_world(FILES[name], "a.json")


def test_field_names_and_keywords_may_be_in_any_letter_case():
    shouted = edited(("[[people]]", "[[People]]"), ("premise =", "Premise ="), ('"charm"', '"Charm"'))

    assert import_world(shouted).world == import_world(SMALL.encode()).world
    assert triggered(world_of({"Entries": [{"KEY": ["ferry"], "Content": "Wet."}]}), "ferry") == ["Wet."]


@pytest.mark.parametrize(
    "data",
    [
        *(png(text_chunk(b"chara", card(), kind)) for kind in (b"tEXt", b"zTXt", b"iTXt")),
        png(text_chunk(b"ccv3", card(3)), text_chunk(b"chara", card(name="Older"))),
        files.JPEG + zipped({"card.json": saved(card(3)), "../../outside.png": b"x"}),
        zipped({"Isolde/Card.JSON": saved(card(3)), "Isolde/a.png": b"x"}),
    ],
    ids=["tEXt", "zTXt", "iTXt", "ccv3-wins", "behind-a-jpeg", "in-a-folder"],
)
def test_a_card_is_the_same_in_any_wrapping(data):
    assert import_world(data).world == world_of(card())


def test_a_card_becomes_a_companion_a_premise_and_an_opening():
    examples = "<START>\n{{user}}: Hello.\n{{char}}: *blots a map* North is a rumour."
    greeting = "*{{Char}} waves at <USER>.*\r\n![map](picture.png)Come in!"
    value = card(3, nickname="Izzy", personality="Dry.", scenario="{{user}} hires <BOT>.", system_prompt="Obey.")
    value["data"] |= {"mes_example": examples, "first_mes": greeting}

    imported = import_world(saved(value))

    world = imported.world
    assert (world.name, world.premise) == ("Isolde", "The hero hires Izzy.")
    assert world.opening == "Izzy waves at {hero}.\nCome in!"
    assert (world.companion.mind, world.companion.lines) == ("Dry.", ("North is a rumour.",))
    assert constant(world) == ["Izzy maps rivers, and café tables."]
    assert "Obey" not in world.model_dump_json()
    assert "system prompt" in imported.notes[0]


def test_the_oldest_cards_field_names_are_read():
    world = world_of({"char_name": "Odo", "char_persona": "Wet.", "char_greeting": "Hm.", "world_scenario": "Rain."})

    assert (world.name, world.companion.mind, world.opening, world.premise) == ("Odo", "Wet.", "Hm.", "Rain.")


@pytest.mark.parametrize(
    ("settings", "calls", "does_not"),
    [
        ({}, "long live the KING!", "not to my liking, nor the kings'"),
        ({"matchWholeWords": False}, "to my liking", "kin"),
        ({"caseSensitive": True}, "the king", "the King"),
        ({"extensions": {"case_sensitive": True, "match_whole_words": False}}, "liking", "King"),
        ({"key": ["old king"]}, "bold kings", "old, king"),
        ({"key": ["<ISTJ-H>"]}, "a <istj-h> type", "ISTJ"),
        ({"key": ["渡船"]}, "我们坐渡船过河", "我们坐船"),
        ({"key": ["Odo’s"]}, "odo's hat", "odo"),
        ({"key": ["/k[iy]ngs?$/"]}, "two kyngs", "two Kyngs"),
        ({"key": ["/KING/i"]}, "liking", "queen"),
        ({"key": ["k.ng"], "use_regex": True}, "k.ng", "king"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 0}, "old king", "king"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 1}, "old king", "old red king"),
        ({"keysecondary": ["red", "old"], "selectiveLogic": 2}, "king", "old king"),
        ({"keysecondary": ["red", "old"], "extensions": {"selectiveLogic": 3}}, "old red king", "old king"),
        ({"keysecondary": ["red"], "selective": False}, "king", "red"),
        ({"content": "@@exclude_keys chess, cards\n@@depth 4\n\nLore."}, "king", "king of cards"),
    ],
)
def test_world_info_keys_mean_what_they_do_in_sillytavern(settings, calls, does_not):
    world = world_of(world_info({"key": ["king"], "content": "Lore.", "selective": True} | settings))

    assert (triggered(world, calls), triggered(world, does_not)) == (["Lore."], [])


def test_higher_order_comes_first_and_a_cards_priority_outranks_it():
    entries = [{"keys": ["a"], "content": str(n), "insertion_order": n, "priority": 10} for n in (1, 3, 2)]
    by_priority = [entry | {"priority": -entry["insertion_order"]} for entry in entries]

    assert triggered(world_of({"entries": entries}), "a") == ["3", "2", "1"]
    assert triggered(world_of({"entries": by_priority}), "a") == ["1", "2", "3"]


def test_what_could_never_be_told_is_left_out_and_named():
    book = world_info(
        {"key": ["a"], "content": "Always.", "constant": True},
        {"key": ["a"], "content": "Off.", "constant": True, "disable": True, "comment": "Spoiler"},
        {"key": ["a"], "content": "Never.", "probability": 0},
        {"key": [], "content": "Adrift.", "comment": "No keys"},
        {"key": ["a"], "content": "{{// a remark}}"},
        {"key": ["/(a|aa)+$/", "/(/", "/(x{999}){999}/", "b"], "content": "Kept{{getvar::x}}.", "sticky": 2},
    )

    imported = import_world(saved(book))

    assert [(entry.keys, entry.text) for entry in imported.world.lore] == [((), "Always."), (("b",), "Kept.")]
    assert (imported.entries, imported.enabled) == (6, 4)
    notes = "\n".join(imported.notes)
    for named in ("off: 2 (Spoiler, #3)", "(No keys)", "no text: 1", "too long: 3", "(getvar)", "(timed effects)"):
        assert named in notes


def test_story_cards_match_anywhere_and_keep_their_spaces():
    world = world_of(files.story_cards())

    assert [bool(triggered(world, text)) for text in ("ferryman", "Punt away", "a punter")] == [True, True, False]
    assert "script data" not in world.model_dump_json()


def test_novelai_keys_are_whole_and_may_be_joined():
    book = novelai(
        {"keys": ["Rome, Italy", "ai"], "text": "Low."},
        {"keys": ["ferry & night", "/Ai/"], "text": "High.", "contextConfig": {"budgetPriority": 900}},
        {"keys": [], "text": "Always.", "forceActivation": True},
        {"keys": ["ai"], "text": "Shelved.", "category": "c"},
        categories=[{"id": "c", "name": "Old", "enabled": False}],
    )
    world = world_of(book)

    assert constant(world) == ["Always."]
    assert triggered(world, "Ai!") == ["High.", "Low."]
    assert triggered(world, "At night,\nthe Ferry") == ["High."]
    assert triggered(world, "aiming at Rome by ferry") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{USER}} waits. {{ user }} greets {{char}}, <user>.", "The hero waits. The hero greets Odo, the hero."),
        ("{{random:{{char}},{{char}}}} {{pick::a, b::a, b}} {{roll:2d1+1}}", "Odo a, b 3"),
        ("a{{// b}}{{hidden_key:c}}{{setvar::x::{{user}}}}<START>", "a"),
        ("${character.name} of ${1#town[Mossford]Your town}", "The hero of Mossford"),
        ("{hero} finds {{ a box", "{hero} finds { a box"),
        ("bad\x00\ud800 bytes", "bad bytes"),
    ],
)
def test_macros_are_settled(text, expected):
    assert Macros("Odo").expand(text) == expected


def test_macros_pasted_into_a_world_file_are_settled_too():
    world = import_world(edited(("Nobody knows", "{{char}} tells {{user}}"))).world

    assert world.premise.endswith("Gull tells the hero why.")


@pytest.mark.parametrize(
    ("name", "filename", "expected"),
    [
        (None, "../../My Book.v2.JSON", "my-book-v2"),
        ("../Miller's  Café/", "x", "millers-café"),
        ("が 한글", "x", "が-한글"),
    ],
)
def test_an_id_is_the_name_or_the_files_stem_with_hyphens(name, filename, expected):
    assert id_of(world_of(world_info(name=name), filename).name) == expected


def test_long_and_wordless_names_get_short_ids_of_their_own():
    ids = {id_of(name) for name in ("🐉", "🐸", "a" * 50, "a" * 51)}

    assert len(ids) == 4
    assert max(map(len, ids)) == 40


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b" \n", "empty"),
        (b'{\n"entries": [,]}', "Line 2, column 13"),
        (saved({"weather": "fine"}), "not a world, a lorebook or a character card"),
        (saved(world_info({"key": {"a": 1}})), "entries #1 > key must be a list of words"),
        (saved(card(character_book={"entries": [{"enabled": "maybe"}]})), "#1 > enabled must be true or false"),
        (saved({"entries": [{}] * (MAX_ENTRIES + 1)}), "the limit is 20,000"),
        (b'{"entries":[],"x":' + b"[" * MAX_DEPTH + b"]" * MAX_DEPTH + b"}", "nested too deep"),
        (b"[" * 100_000 + b"{", "nested too deep"),
        (b"a" + b".a" * 100_000 + b"=1", "nested too deep"),
        (b'// exported today\n{"entries": {}}', "delete any comment"),
        (png(), "holds no character card"),
        (files.JPEG, "holds no character card"),
        (FILES["charx"][:-30], "damaged"),
        (zipped({"a.txt": b"", "b.txt": b""}), "no card.json"),
        (SMALL.encode() + b'[[lore]]\ntext="x"\nregex=true\nkeys=["/(a|aa)+$/"]', "lore #1 has the pattern"),
        (SMALL.encode() + b'[[places]]\nname="x"\n' * 200, "places may have at most 200"),
        (edited(('"Odo"', json.dumps("O" * 101))), "people #1 > name may have at most 100 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained(data, expected):
    assert expected in error_of(data)


@pytest.mark.parametrize("name", ["Odo", "Gull"])
@pytest.mark.parametrize(
    ("topics", "expected"),
    [
        ('{ asks = ["Why?"] }', "topics #1 > says is missing"),
        ('{ asks = ["Why?"], says = " " }', "topics #1 > says is empty"),
        ('{ asks = "Why?", says = "Tides." }', 'topics #1 > asks must be a list, such as asks = ["one", "two"]'),
        ('{ asks = ["Why?", ""], says = "Tides." }', "topics #1 > asks #2 is empty"),
        (f'{{ asks = ["{"y" * 201}"], says = "Tides." }}', "asks #1 may have at most 200 characters"),
        (f'{{ asks = {list("abcdefghijk")}, says = "Tides." }}', "asks may have at most 10 entries"),
        (f'{{ says = "{"y" * 20_001}" }}', "says may have at most 20,000 characters"),
        ('{ says = "Tides." },' * 41, "topics may have at most 40 entries"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_topic_is_explained(name, topics, expected):
    assert expected in error_of(edited((f'name = "{name}"', f'name = "{name}"\ntopics = [{topics}]')))


def test_what_unpacks_past_the_limit_is_refused():
    spaces = b" " * (MAX_BYTES + 1)

    assert "over 20 MB" in error_of(zipped({"card.json": spaces}))
    assert "over 20 MB" in error_of(png(files.chunk(b"zTXt", b"chara\0\0" + zlib.compress(spaces, 1))))


def test_the_child_process_is_stopped_at_its_deadline():
    with pytest.raises(WorldError, match="too much time or memory"):
        import_safely(FILES["card-v1"], "a", seconds=0.001)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_child_process_is_held_to_its_memory():
    with pytest.raises(WorldError, match="too much time or memory"):
        import_safely(b'{"x":[' + b'{"a":0},' * 900_000 + b"0]}", "a", memory=100 * 2**20)
