"""What counts as a player's name or words in other text."""

import pytest

from bot.game.state import Hero, Npc, State
from bot.privacy.authorship import ALWAYS, Authorship
from bot.privacy.redaction import PlayerRedactor
from bot.privacy.traces import traces_in

BEFORE = ["An old lantern burns, and they will see. The inn is shut.", "Cuthbert Loame", "Odo", "我们走吧"]
BODY = {"calling": "", "hp": 1, "max_hp": 1, "mp": 0, "max_mp": 0, "base_attack": 0, "base_defence": 0, "skills": {}}


def redactor(*names, typed="", heroes=(), people=(), things=(), before=(), since=()):
    evidence = Authorship("h1", names=dict.fromkeys(names, 5), typed={typed: 5}, narration=set(since))
    evidence.played, evidence.titles = {5, 6}, {"Cuthbert Loame", "Odo", *heroes, *people, *things}
    evidence.note([*BEFORE, *(f"The {n}th: 我们" for n in range(10))], ALWAYS)
    evidence.note(before, 1)
    evidence.note([*since, *evidence.titles], 6)
    made = PlayerRedactor(traces_in(evidence, "N", None), "123456789", "h1")
    party = [Hero(id=f"h{n}", name=name, **BODY) for n, name in enumerate([names[-1], *heroes], 1)]
    made.stand_at(State(heroes=party, npcs=[Npc(id=f"person{n}", name=name) for n, name in enumerate(people)]))
    return made


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Mira", "Mira's admiral saw MIRA, mira and a mirage.", "N's admiral saw N, N and a mirage."),
        ("Mira Voss", "Mira Voss, or Voss, or mira.", "N, or N, or N."),
        ("xX_Mira99_Xx", "Mira nods at xX_Mira99_Xx.", "N nods at N."),
        ("Zoë", "Zoe and ZOË.", "N and N."),
        ("Al", "Al also has ale.", "N also has ale."),
        ("Don", "Don't, Don.", "Don't, N."),
        ("Will", "Will says he will.", "N says he will."),
        ("Old Wystan", "Old Wystan is old. Old men like Wystan.", "N is old. Old men like N."),
        ("A", "A door.", "A door."),
        ("The", "The door, the key.", "The door, the key."),
        ("Cuthbert", "Cuthbert is Cuthbert Loame.", "N is Cuthbert Loame."),
        ("Cuthbert Vex", "Cuthbert greets Vex.", "Cuthbert greets N."),
        ("Odo 2", "Odo 2 greets Odo.", "N greets Odo."),
        ("[a-z]+ \\1", "Then [a-z]+ \\1 left.", "Then N left."),
        ("🦊", "🦊 grins.", "N grins."),
        ("...", "Wait...", "Wait..."),
        ("王小明", "王小明笑了，小明明天走。", "N笑了，N明天走。"),
        ("明", "明天走。", "明天走。"),
        ("我们", "我们到了。", "我们到了。"),
        ("Mira", "看Mira走了。", "看N走了。"),
        ("Mira", "Ask <@123456789>, not <@1234567890>.", "Ask N, not <@1234567890>."),
    ],
)
def test_a_name_is_replaced_and_nothing_else_is(name, text, left):
    assert redactor(name, people=BEFORE[1:3]).text(text) == left
    assert redactor(name, people=BEFORE[1:3]).text(left) == left


def test_a_word_that_the_narrator_writes_without_a_capital_is_an_ordinary_one():
    assert redactor("Rose", since=["The sun rose."]).text("Rose rose.") == "N rose."
    assert redactor("rose", since=["Then rose waves."]).text("Then rose waves.") == "Then N waves."


def test_a_name_that_another_has_now_is_theirs_but_a_person_named_after_the_hero_is_renamed():
    made = redactor("Wystan", "Ebba", "Mira", heroes=["Mira 2", "Wystan"], people=["Ebba", "Mira's Ghost"])

    assert made.text("Mira, Mira 2, Wystan, Ebba and Mira's Ghost.") == "N, Mira 2, Wystan, Ebba and N's Ghost."


def test_a_thing_is_renamed_only_if_it_was_named_after_them_while_they_played():
    things = ["Mira's Debt", "A Letter to Mira Voss", "Mira的剑", "Mira Tooth", "Voss's Ferry"]
    made = redactor("Mira Voss", things=things, before=["Voss's Ferry"])

    assert [*map(made.text, things)] == ["N's Debt", "A Letter to N", "N的剑", "Mira Tooth", "Voss's Ferry"]


def test_a_field_that_names_a_hero_is_read_as_the_rules_read_it():
    made = redactor("Old Will", heroes=["Will"])

    assert [made.hero(name) for name in ("old will", "old", "Will", "Rhen", "")] == ["N", "N", "Will", "Rhen", ""]


@pytest.mark.parametrize(
    ("typed", "text", "left"),
    [
        ("I shout: the moon owes me money", "She shouts, “The moon owes me money!”", "She shouts, “…!”"),
        ("tell him that my sister lives in far Leeds now", "Oh: my sister lives in far Leeds, eh?", "Oh: …, eh?"),
        ("open the door", "They open the door.", "They open the door."),
        ("zanzibar quokka", 'She says "Zanzibar quokka!" twice.', 'She says "…" twice.'),
        ("zanzibar", 'She says "Zanzibar!" twice.', 'She says "…" twice.'),
        ("我的奶奶养过很多蜜蜂", "她说奶奶养过很多蜜蜂。", "她说…。"),
        ("打开大门", "他们打开大门。", "他们打开大门。"),
    ],
)
def test_words_are_blanked_where_text_quotes_them_unless_the_story_had_them_first(typed, text, left):
    assert redactor("Mira", typed=typed, since=[text]).text(text) == left
    assert redactor("Mira", typed=typed, before=[text]).text(text) == text
