"""Every language against English, and English against the code."""

import ast
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import bot
import cogs
from bot.game.events import FightKind, StoryKind
from bot.text.catalogue import ENGLISH, find_language, is_english, languages, read_languages, words_for

LINES = {language.code: language.lines for language in languages()}
TRANSLATIONS = [code for code in LINES if code != ENGLISH]
TERMS = {"money", "Money", "magic"}  # any line may use them
REASON_AT = {
    "RefusalError": 0,
    "resolve": 2,
    "surely": 2,
    "clamp": 0,
    "Throttle": 2,
}  # the argument that is a refusal's reason


def blanks(line):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(line) if name is not None and name not in TERMS}


def texts_in(node):
    if isinstance(node, ast.IfExp):
        return texts_in(node.body) | texts_in(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) and isinstance(node.value, str) else set()


def reasons_in_the_source():
    reasons = set()
    for path in (path for package in (bot, cogs) for path in Path(package.__file__).parent.rglob("*.py")):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            name = ast.unparse(call.func).rpartition(".")[2]
            given = [call.args[REASON_AT[name]]] if name in REASON_AT and len(call.args) > REASON_AT[name] else []
            reasons.update(*map(texts_in, given))
    return reasons


def add_folder(root, code, text):
    (root / code).mkdir()
    (root / code / "story.toml").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_has_no_key_that_english_lacks(code):
    assert [key for key in LINES[code] if key not in LINES[ENGLISH] and not key.startswith("command.")] == []


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_keeps_each_lines_blanks_and_leaves_empty_lines_empty(code):
    pairs = {key: (line, LINES[ENGLISH][key]) for key, line in LINES[code].items() if key in LINES[ENGLISH]}

    assert [key for key, (line, english) in pairs.items() if blanks(line) != blanks(english)] == []
    assert [key for key, (line, english) in pairs.items() if bool(line) != bool(english)] == []


def test_chinese_has_every_english_line():
    assert [key for key in LINES[ENGLISH] if key not in LINES["zh"]] == []


def test_every_refusal_has_an_english_line():
    reasons = reasons_in_the_source()

    assert {"no_campaign", "too_fast", "no_such_hero", "steps_left"} <= reasons
    assert sorted(reason for reason in reasons if f"refusal.{reason}" not in LINES[ENGLISH]) == []


def test_every_kind_of_event_has_an_english_line():
    assert [
        kind for kind in (*get_args(StoryKind), *get_args(FightKind)) if f"event.{kind}" not in LINES[ENGLISH]
    ] == []


def test_no_two_languages_claim_one_name():
    for language in languages():
        assert [name for name in language.names if find_language(name, languages()) != language] == []


@pytest.mark.parametrize(
    "name",
    ["中文", "简体中文", "汉语", "Chinese", " simplified  CHINESE ", "Mandarin", "zh", "zh-CN", "zh_CN", "zh-Hans"],
)
def test_chinese_is_found_by_its_names(name):
    assert words_for(name)("button.retry") == "重试"
    assert not is_english(name)


@pytest.mark.parametrize("name", ["", "English", "en-GB", "en_US"])
def test_english_is_found_by_its_names(name):
    assert is_english(name)


@pytest.mark.parametrize("name", ["Klingon", "../en", "__pycache__", ","])
def test_a_language_with_no_folder_gets_english_words_but_is_not_english(name):
    assert words_for(name)("button.retry") == "Retry"
    assert not is_english(name)


def test_a_new_folder_is_found_by_its_own_name_and_those_it_claims(tmp_path):
    add_folder(tmp_path, "pt", '[language]\nnames = "português, pt-BR"')
    add_folder(tmp_path, "pt-BR", '\ufeff[language]\nnames = "Brasileiro"')
    add_folder(tmp_path, "es-419", '[button]\nretry = "Reintentar"')
    (tmp_path / "__pycache__").mkdir()

    found = read_languages(tmp_path)

    assert [language.code for language in found] == ["es-419", "pt", "pt-BR"]
    named = [find_language(name, found).code for name in ("pt_br", "brasileiro", "Português", "es-419")]
    assert named == ["pt-BR", "pt-BR", "pt", "es-419"]


def test_a_broken_file_is_named(tmp_path):
    add_folder(tmp_path, "fr", "[button]\nretry = Réessayer")

    with pytest.raises(ValueError, match=r"fr/story\.toml.*line 2"):
        read_languages(tmp_path)
