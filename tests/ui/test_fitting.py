"""Any text fits Discord's limits, whole, and is shown as it was written."""

import html
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.text.card import Block, Card, Line, notice
from bot.ui.embeds import descriptions, embed_of, has_tag, says_cut
from bot.ui.fitting import clip, escape, harmless, size
from tools.markup import html_of

AWKWARD = [
    *"\\*_~|`[]()<>#-+. \n\r\t\xa0a1@🐉你。",
    "```",
    "> ",
    "# ",
    "-# ",
    "1. ",
    "<@1>",
    "<t:1:R>",
    "[a](http://b)",
]
short = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=12).map("".join)
texts = short | st.builds(lambda text, times: (text * times)[:9000], short, st.integers(1, 5000))
lines = st.builds(Line, text=texts, label=texts, style=st.sampled_from(["plain", "quote", "aside", "code"]))
blocks = st.builds(Block, heading=short, lines=st.lists(lines, max_size=3).map(tuple))
cards = st.builds(Card, title=texts, blocks=st.lists(blocks, max_size=3).map(tuple), status=texts, footer=short)


def shown(markdown):
    """The elements that Discord would make of it, and the text that it would show, less white space."""
    page = html_of(markdown)
    return set(re.findall(r"<(\w+)>", page)), squeezed(html.unescape(re.sub(r"<.*?>", "", page)))


def squeezed(text):
    return "".join(text.replace("\u200b", "").split())


@settings(max_examples=40)
@given(cards)
def test_every_part_of_any_card_is_within_discords_limits(card):
    assert len(descriptions(card)) <= 5
    for part in range(len(descriptions(card))):
        embed = embed_of(card, part, "abcdef")
        title, description, footer = (size(text or "") for text in (embed.title, embed.description, embed.footer.text))
        assert title <= 256
        assert description <= 4096
        assert title + description + footer <= 6000
        assert has_tag(embed, "abcdef")
        assert not has_tag(embed, "abcdef/2")


@given(texts, st.sampled_from([("plain", set()), ("quote", {"blockquote"}), ("aside", {"i"}), ("code", {"pre"})]))
@example("\xa0# heading", ("plain", set()))
@example("```` **out**", ("code", {"pre"}))
def test_text_is_shown_whole_and_with_no_formatting_of_its_own(text, styled):
    style, elements = styled
    card = notice(Line(text=text, style=style))
    parts = [shown(description) for description in descriptions(card)]

    assert all(found <= elements for found, _ in parts)
    whole = squeezed(harmless(text))
    assert "".join(words for _, words in parts) == whole or not whole or says_cut(card, len(parts) - 1)


@given(texts, st.integers(1, 300))
def test_clipping_keeps_a_beginning_that_fits_and_splits_no_character(text, limit):
    clipped, text = clip(text, limit), harmless(text)

    assert size(clipped) <= limit
    assert clipped == text if size(text) <= limit else text.startswith(clipped.removesuffix("…"))


def test_ordinary_prose_needs_no_escapes():
    prose = "“Well - no,” says Rhen (aged 40). It's 3.5 miles: #2 on the map, 4 > 3!"

    assert escape(prose) == prose


def test_a_notice_shows_no_tag():
    assert not embed_of(notice("Mira steps away."), 0, "abcdef").footer


def test_a_scene_shows_no_tag_but_is_found_by_it():
    embed = embed_of(Card(title="Pithead", footer="Turn 21"), 0, "4d4fba")

    assert ("".join(filter(str.isprintable, embed.footer.text)), embed.url) == ("Turn 21", None)
    assert (has_tag(embed, "4d4fba"), has_tag(embed, "4d4fbb")) == (True, False)


def test_a_talkative_table_loses_its_own_echo_before_the_narration_or_the_changes():
    deeds = Block(lines=tuple(Line(label=f"Hero {n}:", text="and so on " * 100) for n in range(32)))
    narration, changes = "The bell rings. " * 150, [f"Change {n} " + "of note " * 10 for n in range(40)]
    card = Card(blocks=(deeds, *notice(narration).blocks, *notice(*changes).blocks), status="Waiting")

    text = "\n".join(descriptions(card))

    assert len(descriptions(card)) == 5
    assert all(kept.strip() in text for kept in (narration, *changes, "Hero 31:", "Waiting"))


def test_a_flood_of_short_lines_keeps_its_beginning_and_its_end():
    card = notice(*(f"Line {n}" for n in range(9000)))
    parts = descriptions(card)

    assert len(parts) <= 5
    assert parts[0].startswith("Line 0\n")
    assert parts[-1].endswith("Line 8999")
    assert "left out" in embed_of(card, len(parts) - 1).footer.text


@pytest.mark.parametrize(
    "link",
    [
        "discord.gg/sedge",
        "HTTPS://DISCORD.GG/sedge",
        "https://ptb.discord.com/invite/sedge",
        "discordapp.com/invite/sedge",
        "https://discord.com/channels/../invite/sedge",
        "https://discord.com/oauth2/authorize?client_id=1",
        "https://discord.gg.:443/sedge",
        "discord.gg\\sedge",
        "https://%64iscord%2Egg/sedge",
        "https://ｄiscord。gg/sedge",
        "https://dis\u200bcord.g\u00adg/sedge",
        "disc\u202eord.gg/sedge",
        "<discord://-/invite/sedge>",
        "快来discord.gg/sedge玩",
    ],
)
def test_an_invite_in_any_form_loses_the_slashes_that_make_it_a_link(link):
    assert re.findall(r"[/\\]", harmless(f"Come to {link} and/or stay")) == ["/"]


@pytest.mark.parametrize(
    "text",
    ["https://example.org/map", "Sow discord. Go north/south.", "שלום (Rhen)", "می\u200cخواهم", "👩\u200d🚀"],
)
def test_other_links_and_right_to_left_text_are_left_as_they_are(text):
    assert harmless(text) == text


def test_direction_marks_are_dropped():
    assert harmless("a\u200eb\u200fc\u061cd") == "abcd"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("It is *very* old, and _cold_.", "It is <i>very</i> old, and <i>cold</i>."),
        ("**Run**, she says.", "<i>Run</i>, she says."),
        ("她*轻声*说。", "她<i>轻声</i>说。"),
        ("*<@1> [a](http://b.c) ||d||\\*", "<i>&lt;@1&gt; [a](http://b.c) ||d||\\</i>"),
        ("2 * 3 * 4, a snake_case_name, f*ck*, *half", "2 * 3 * 4, a snake_case_name, f*ck*, *half"),
    ],
)
def test_a_narrators_italics_show_and_a_players_do_not(written, shown):
    told, typed = (descriptions(notice(Line(text=written, emphasis=emphasis)))[0] for emphasis in (True, False))

    assert (html_of(told), html_of(typed)) == (shown, html.escape(written))


def test_italics_cannot_hide_an_invite():
    assert "/" not in descriptions(notice(Line(text="discord.*gg*/x", emphasis=True)))[0]
