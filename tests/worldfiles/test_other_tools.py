"""Risu's, Agnai's, NovelAI's and AI Dungeon's files, and cards in other spellings."""

import pytest

from bot.worldfiles.importing.formats import import_world
from bot.worldfiles.importing.markup import prose
from bot.worldfiles.lore.triggers import constant, triggered
from tests.worldfiles import files
from tests.worldfiles.files import FILES, card, saved, world_info, world_of
from tests.worldfiles.test_importing import error_of


@pytest.mark.parametrize(
    ("name", "known_as"),
    [
        ("scenario", "NovelAI scenario"),
        ("story", "NovelAI story"),
        ("risu", "Risu lorebook"),
        ("agnai-book", "Agnai memory book"),
        ("agnai-card", "Agnai character"),
        ("yaml", "V1 character card (YAML)"),
    ],
)
def test_a_format_is_named_and_nothing_of_it_is_left_out(name, known_as):
    imported = import_world(FILES[name])

    assert (imported.format, imported.entries, imported.notes) == (known_as, 1, ())


@pytest.mark.parametrize("value", [files.scenario(), files.story(), files.story(document="1BQA")])
def test_a_scenario_or_story_gives_its_text_memory_and_style(value):
    world = world_of(value)

    assert (world.name, world.premise, world.tone) == ("The Election", "A comedy.", "[ Style: dry ]")
    assert (world.opening, constant(world)) == ("The ballot box drifts past.", ["A heron stands for mayor."])


def test_a_story_whose_text_is_packed_says_what_is_missing():
    assert "Export it as a scenario" in import_world(saved(files.story(document="1BQA"))).notes[0]


def test_a_scenarios_question_has_the_same_answer_wherever_it_is_asked():
    prompt = "%{\n1#boat[Pike]Your boat\n}\nThe ${boat} leaves ${town[Mossford]:Where from?} with ${cargo}."
    value = files.scenario(prompt=prompt, context=[{"text": "${town} floods."}])
    world = world_of(value | {"placeholders": [{"key": "cargo", "defaultValue": "eels"}]})

    assert (world.opening, constant(world)) == ("The Pike leaves Mossford with eels.", ["Mossford floods."])


def test_risu_has_second_keys_an_order_and_folders():
    book = files.risu(
        {"key": "\uf000folder:1", "mode": "folder", "comment": "Places", "content": ""},
        {"key": "mill", "comment": "Mill", "content": "Low.", "folder": "\uf000folder:1"},
        {"key": "mill", "secondkey": "red, old", "selective": True, "content": "High.", "insertorder": 200},
        {"key": "", "alwaysActive": True, "content": "Always."},
    )
    imported = import_world(saved(book))

    world = imported.world
    assert (triggered(world, "windmills"), triggered(world, "old mill")) == (["Low."], ["High.", "Low."])
    assert (constant(world), world.lore[0].kind, imported.notes) == (["Always."], "place", ())


def test_agnai_keys_are_whole_words_with_wildcards_and_go_by_priority():
    entries = [("Low.", ["ferr*", "b?g"], 1, 9), ("High.", ["ferry"], 2, 0)]
    book = files.agnai_book(*({"entry": t, "keywords": k, "priority": p, "weight": w} for t, k, p, w in entries))
    world = world_of(book)

    found = [triggered(world, text) for text in ("Ferry", "ferryman", "a bog", "bogs are transferred")]
    assert found == [["High.", "Low."], ["Low."], ["Low."], []]


@pytest.mark.parametrize(
    ("fields", "mind"),
    [
        ({}, "job: mapper\nlikes: ink, fog"),
        ({"kind": None, "persona": {"kind": "text", "attributes": {"text": ["{{char}} maps."]}}}, "Isolde maps."),
    ],
)
def test_an_agnai_character_is_its_persona_and_not_its_authors_note(fields, mind):
    world = world_of(files.agnai_card(**fields))

    assert (world.companion.mind, world.opening, world.premise) == (mind, "Mind the ink!", "Rain.")
    assert "upload" not in world.model_dump_json()


def test_a_card_is_the_same_in_camel_case():
    snake = saved(card(mes_example="{{char}}: Hm.", system_prompt="Obey.")).decode()
    camel = snake
    for name in ("first_mes", "mes_example", "character_book", "insertion_order", "system_prompt"):
        first, second = name.split("_")
        camel = camel.replace(name, first + second.title())

    assert import_world(camel.encode()) == import_world(snake.encode())


def test_a_yaml_card_is_read_and_its_words_stay_words():
    world = import_world(FILES["yaml"]).world

    assert world.opening == "Isolde looks up.\nMind the ink, {hero}!"
    assert (world.companion.mind, world.companion.lines) == (
        "Isolde maps rivers, and café tables.",
        ("North is a rumour.",),
    )
    assert [import_world(f"name: {name}\ngreeting: Hm.".encode()).world.name for name in ("No", "007")] == ["No", "007"]


@pytest.mark.parametrize(
    ("keys", "calls", "does_not"),
    [
        ("Mossford#[t=5l=5]", "to MOSSFORD", "t=5l=5"),
        ("(Moss(| )ford)|old ford#[t=5]", "moss ford", "a ford"),
        ("(Moss(| )ford)|old ford#[t=5]", "the bold fords", "moss"),
        ("ferry, night|dusk#[m]", "At dusk,\nthe ferry", "the ferry"),
        ("Rome\\, Italy#[m]", "Rome, Italy", "Italy or Rome"),
        ("mos{1,2}ford#[m]", "Mosford", "mos"),
        ("ferry,night\npunt#[m]", "a punt", "night"),
        ("(riverside (inn|tavern)|eel)", "riverside inn", "inn"),
        ("ferry, punt", "a punt", "boat"),
    ],
)
def test_keys_for_ai_dungeons_script_are_patterns(keys, calls, does_not):
    world = world_of([{"keys": keys, "entry": "Lore."}, {"keys": " #[t=1]", "entry": "<<●>>"}])

    assert (triggered(world, calls), triggered(world, does_not), constant(world)) == (["Lore."], [], [])


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("weir, /mos{1,2}ford/i, punt", ("weir", "/mos{1,2}ford/i", "punt")),
        (r"/a\/b,c/,/d,e/", (r"/a\/b,c/", "/d,e/")),
        ("/me, and/or, 渡口，渡船,", ("/me", "and/or", "渡口", "渡船")),
    ],
)
def test_a_comma_splits_keys_but_not_a_pattern(written, keys):
    assert world_of(world_info({"key": written, "content": "Lore."})).lore[0].keys == keys


@pytest.mark.parametrize(
    ("greeting", "expected"),
    [
        (
            "<p>Gates creak<br/>Odo waves</p><p>Tea &amp; <strong>toast</strong></p>",
            "Gates creak\nOdo waves\n\nTea & toast",
        ),
        ('<style>p {color: red}</style><!-- a > b --><font title="a>b">Hm.</font><img src=x>', "Hm."),
        ("<ul><li>Rope</li><li>Eel</li></ul><status>Wet</status>", "Rope\nEel\n\nWet"),
        ("# Dawn\n---\n**Odo** _waves_ at [you](https://example.org).", "Dawn\n\nOdo waves at you."),
        ("<sighs> 2 * 3 < 7, bread&notes, a_b_c <3", "<sighs> 2 * 3 < 7, bread&notes, a_b_c <3"),
    ],
)
def test_a_greeting_loses_its_markup_and_none_of_its_words(greeting, expected):
    assert prose(greeting) == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (saved({"entries": [{"key": ["a"], "body": "Lost."}]}), "entries #1 > content is missing"),
        (saved(files.risu({"content": "A", "alwaysActive": "often"})), "data #1 > alwaysActive must be true or false"),
        (saved(files.scenario(lorebook={"entries": [{"text": []}]})), "lorebook > entries #1 > text must be text"),
        (saved(files.agnai_card(persona={"attributes": {"job": {"a": 1}}})), "persona > attributes > job must be"),
        (b"name: Odo\ngreeting: *waves* Hello", "Line 2 (`greeting: *waves* Hello`) is not valid YAML"),
        (b"name: Odo\ncontext: {{char}} is wet\ngreeting: Hm.", "Line 2 "),
        (b'name: Odo\ngreeting: "Hm.\ncontext: Wet.', "Line 2 "),
        (b"name: Odo\ngreeting: Odo says: hm", "Put | after the field's colon"),
        (b"name: Odo\ngreeting: |\n\tHm.", "spaces, not tabs"),
        ("name: Odo\ngreeting:\u00a0Hm.\ncontext: Wet.".encode(), "non-breaking"),
        (b"name: " + b"[" * 5000, "nested too deep"),
        (b"name: Isle\npremise: Fog: thick.\ndescription: Wet.", "a world is written in TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_line_or_field(data, expected):
    assert expected in error_of(data)
