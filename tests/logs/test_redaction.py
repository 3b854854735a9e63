"""What counts as a player's name or words in other text."""

import pytest

from bot.engine.privacy.quotes import phrases_in
from bot.engine.privacy.redaction import Backdrop, Redactor
from bot.engine.privacy.traces import Traces
from bot.rules.world import World

WORLD = {"name": "Vale", "premise": "An old lantern burns.", "people": [{"name": "Cuthbert Loame"}, {"name": "Odo"}]}
BACKDROP = Backdrop(World.model_validate(WORLD | {"places": [{"name": "Lantern Inn"}]}))


def redactor(*names, typed="", heroes=(), people=(), when=5):
    traces = Traces(alias="N", names=names, phrases=dict.fromkeys(phrases_in(typed), 5))
    made = Redactor(traces, "123456789", BACKDROP)
    made.stand_at(when, names[-1], heroes, people)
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
        ("Lantern", "Lantern lifts a lantern at the Lantern Inn.", "N lifts a lantern at the Lantern Inn."),
        ("Old Will", "Old Will is old. Old men like Will.", "N is old. Old men like N."),
        ("A", "A door.", "A door."),
        ("Cuthbert", "Cuthbert greets Cuthbert Loame.", "N greets Cuthbert Loame."),
        ("Cuthbert Vex", "Cuthbert greets Vex.", "Cuthbert greets N."),
        ("Odo", "Odo is the world's own.", "Odo is the world's own."),
        ("[a-z]+ \\1", "Then [a-z]+ \\1 left.", "Then N left."),
        ("🦊", "🦊 grins.", "N grins."),
        ("...", "Wait...", "Wait..."),
        ("王小明", "王小明笑了，小明明天走。", "N笑了，N明天走。"),
        ("明", "明天走。", "明天走。"),
        ("Mira", "看Mira走了。", "看N走了。"),
        ("Mira", "Ask <@123456789>, not <@1234567890>.", "Ask N, not <@1234567890>."),
    ],
)
def test_a_name_is_replaced_and_nothing_else_is(name, text, left):
    assert redactor(name).text(text) == left
    assert redactor(name).text(left) == left


def test_a_name_that_another_has_now_is_theirs_but_a_person_named_after_the_hero_is_renamed():
    made = redactor("Wystan", "Ebba", "Mira", heroes=["Mira 2", "Wystan"], people=["Ebba", "Mira's Ghost"])

    assert made.text("Mira, Mira 2, Wystan, Ebba and Mira's Ghost.") == "N, Mira 2, Wystan, Ebba and N's Ghost."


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
        ("我的奶奶养过很多蜜蜂", "她说奶奶养过很多蜜蜂。", "她说…。"),
        ("打开大门", "他们打开大门。", "他们打开大门。"),
    ],
)
def test_words_are_blanked_where_later_text_quotes_them(typed, text, left):
    assert redactor("Mira", typed=typed).text(text) == left
    assert redactor("Mira", typed=typed, when=4).text(text) == text
