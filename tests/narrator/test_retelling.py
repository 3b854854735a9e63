"""A sentence is kept only as far as it keeps to its fact."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.llm.chat import Request
from bot.llm.grammars import grammar_for
from bot.lore.library import bundled_worlds
from bot.narrator.brief import Brief
from bot.narrator.guided.deeds import deed_of, the
from bot.narrator.guided.facts import REFUSALS, Fact
from bot.narrator.guided.retelling import RETOLD, Retelling
from bot.rules.changes import Story
from bot.rules.heroes import new_hero
from bot.rules.state import State
from bot.store.records import Options, ServerOptions

WORLD = bundled_worlds()["late-for-supper"]
HEROES = tuple(new_hero(WORLD, name[0], name, WORLD.callings[0]) for name in ("Rhen", "Mira"))
BRIEF = Brief(WORLD, State(heroes=HEROES), 1, Story(present=("R", "M")), Options(), ServerOptions())
CLIMB, ASK = {"deed": "climb the wall"}, {"what": "Odo Marsh", "deed": "ask Odo the way"}


def retold(prose, *facts):
    retelling = Retelling(BRIEF, facts, "Mill Yard. Sacks and dust.")
    return [*retelling.told(prose).values()]


@pytest.mark.parametrize(
    ("kind", "blanks", "draft", "kept"),
    [
        ("success", CLIMB, "Rhen climbs the wall of the Mill Yard with a grin.", ...),
        ("success", CLIMB, "Rhen climbs the wall, but slips and falls.", "Rhen climbs the wall."),
        ("success", CLIMB, "Rhen sits on a sack.", None),
        ("success", CLIMB, "Rhen climbs the wall with Mira.", None),
        ("success", CLIMB, "Rhen climbs the wall, and Rachel claps.", "Rhen climbs the wall."),
        ("success", CLIMB, "Rhen climbs the wall and finds a hidden door.", "Rhen climbs the wall."),
        ("success", CLIMB, 'Rhen climbs the wall and cries "Hooray!"', None),
        ("success", CLIMB, "Rhen climbs the wall and", None),
        ("failure", CLIMB, "Rhen tries to climb the wall, but it is too smooth.", ...),
        ("failure", CLIMB, "Rhen tries to climb the wall, but it is mossy.", None),
        ("failure", CLIMB, "Rhen tries to climb the wall, but finally manages it.", None),
        ("failure", CLIMB, "Rhen tries to climb the wall, but falls bleeding.", None),
        ("failure_hurt", CLIMB, "Rhen tries to climb the wall, but falls bleeding.", ...),
        ("cost", CLIMB, "Rhen manages to climb the wall, but nearly slips.", ...),
        ("cost", CLIMB, "Rhen manages to climb the wall, but cannot reach the top.", None),
        (
            "failure",
            CLIMB,
            "Rhen tries to climb the wall, but she slips and falls.",
            "Rhen tries to climb the wall, but they slip and fall.",
        ),
        (
            "failure",
            CLIMB,
            "Rhen tries to climb the wall, but his foot slips on the ivy.",
            "Rhen tries to climb the wall, but their foot slips.",
        ),
        ("success", CLIMB, "Rhen climbs the wall, a hand on their gun.", "Rhen climbs the wall."),
        ("success", CLIMB, "Rhen climbs the wall, her boots crunching on gravel.", "Rhen climbs the wall."),
        ("success", CLIMB, "Rhen climbs the wall, a long, curved blade drawn.", "Rhen climbs the wall."),
        ("moved", {"what": "the Weather Desk"}, "Rhen makes for the mill yard, nodding at the desk.", None),
        ("asked", ASK, "Rhen asks Odo the way, and he says it is north.", "Rhen asks Odo the way."),
        (
            "moved",
            {"what": "the Lemon House"},
            "Rhen makes for the Lemon House, a mansion.",
            "Rhen makes for the Lemon House.",
        ),
        ("moved", {"what": "the Sponsor's Lounge"}, "Rhen makes for the Sponsor's Lounge.", ...),
        ("moved", {"what": "the Lemon House"}, "Rhen makes for the yard.", None),
        (
            "begun",
            {"deed": "search the place"},
            "Rhen rummages in the sacks, but finds nothing.",
            "Rhen rummages in the sacks.",
        ),
        ("found_nothing", {"deed": "search the place"}, "Rhen rummages in the sacks, but finds nothing.", ...),
        ("found_nothing", {"deed": "search the place"}, "Rhen rummages in the sacks, but finds a key.", None),
    ],
)
def test_what_is_kept_of_a_sentence(kind, blanks, draft, kept):
    assert retold(draft, Fact(("R",), kind, **blanks)) == {...: [draft], None: []}.get(kept, [kept])


def test_a_heros_own_pronouns_are_kept_and_others_are_not():
    brief = replace(BRIEF, state=State(heroes=(HEROES[0].but(pronouns="she/her"),)))
    retelling = Retelling(brief, [Fact(("R",), "success", **CLIMB)], "")
    told = [[*retelling.told(f"Rhen climbs the wall, {own} jaw set firm.").values()] for own in ("her", "his")]
    assert told == [["Rhen climbs the wall, her jaw set firm."], ["Rhen climbs the wall."]]


PIECES = st.sampled_from(["Rhen", "Mira", "she", "her", "but", "and", "on", "climb", *' ,.;…"\n{}\\1我'])
SCRAPS = st.lists(PIECES, max_size=20).map(" ".join) | st.text(max_size=30)


@given(typed=SCRAPS, prose=SCRAPS)
def test_whatever_is_typed_and_written_every_hero_is_told_of(typed, prose):
    facts = Fact(("R",), "failure", deed=deed_of(typed, ["Rhen"])), Fact(("M",), "waited")
    retelling = Retelling(BRIEF, facts, "")
    retelling.so_far(prose)
    narration = retelling.narration(retelling.told(prose))
    assert "Rhen" in narration
    assert "Mira" in narration


def test_a_flourish_is_not_heard_twice():
    facts = Fact(("R",), "waited"), Fact(("M",), "moved", "Crock Lane")
    prose = "Rhen waits and watches, eyes scanning the yard. Mira makes for Crock Lane, eyes scanning the way."
    assert retold(prose, *facts)[1] == "Mira makes for Crock Lane."


def test_a_preview_ends_with_the_sentence_being_written_and_the_plain_fact_fills_a_gap():
    facts = Fact(("R",), "on_sale"), Fact(("M",), "success", **CLIMB), Fact(("R",), "moved", "Crock Lane")
    retelling = Retelling(BRIEF, facts, "")
    assert retelling.so_far("") == ""
    assert retelling.so_far("Mira cli") == "Rhen looks over the wares, but that is not among them. Mira cli"
    assert retelling.so_far("Mira naps. Rhen ma").endswith("climb the wall, and it comes off beautifully. Rhen ma")


def test_dots_in_a_deed_do_not_split_its_frame():
    assert Retelling(BRIEF, [Fact(("R",), "dared", deed="hum… on")], "").frames == (("Rhen starts to hum… on, ",),)


def test_a_grammar_opens_each_sentence_and_turns_a_failure():
    frames = Retelling(BRIEF, [Fact(("R", "M"), "failure", **CLIMB), Fact(("M",), "waited")], "").frames
    root = grammar_for(Request((), 9, frames=frames)).splitlines()[0]
    assert root == 'root ::= "Rhen and Mira try to " clause ", but " rest "." " " "Mira " rest "."'


@pytest.mark.parametrize("heroes", [("R",), ("R", "M")])
def test_every_kind_of_fact_has_whole_wordings_that_name_its_heroes(heroes):
    for kind in {*RETOLD, *REFUSALS, "wishful", "refused", "overruled", "overruled_fight", "followed", "odd_cost"}:
        for wording in Fact(heroes, kind, "Odo", "sing").fill(BRIEF, f"fact.{kind}"):
            assert BRIEF.names(heroes) in wording
            assert wording.endswith(".")


@pytest.mark.parametrize(
    ("typed", "deed"),
    [
        ("I try to tie my boots.", "tie their boots"),
        ("ok, lift the folder", "lift the folder"),
        ("can we check the well?", "check the well"),
        ("I go say hello to odo marsh", "say hello to Odo Marsh"),
        ("*climbs the wall and sings*", "climb the wall and sing"),
        ("Rhen jumps onto the table!", "jump onto the table"),
        ("im gonna quietly yodel, lol", "yodel"),
        ("defenestrate the soup", "defenestrate the soup"),
        ("Odo, seen anything strange lately?", ""),
        ("anything odd lying around here?", ""),
        ("on to the mill, I need to stock up", ""),
        ("je danse sur la table", ""),
        ("我爬上墙", ""),
        ("hm", ""),
        ("", ""),
    ],
)
def test_typed_words_as_a_deed(typed, deed):
    assert deed_of(typed, ["Rhen", "Odo Marsh"]) == deed


def test_a_place_takes_the_article_that_its_world_gives_it():
    names = ("Long Dormitory", "Crock Lane", "The Spare Chair")
    assert [the(WORLD, name) for name in names] == ["the Long Dormitory", "Crock Lane", "The Spare Chair"]
