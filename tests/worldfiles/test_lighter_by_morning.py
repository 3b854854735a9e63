"""Walkthroughs of the survival story, in which what is dropped and what is saved decide the ending."""

import pytest

from bot.game.changes import Intent
from bot.game.names import named
from bot.game.party.kit import completed
from bot.game.plot import conclusions, endings
from bot.game.world import Calling
from bot.text.catalogue import words_for
from bot.turn import choices, leads
from bot.worldfiles.library import bundled_worlds
from bot.worldfiles.solver import solve
from tests.worldfiles.plots import CHAMPION, Solo

WRITTEN = bundled_worlds()["lighter-by-morning"]
WORLD = completed(WRITTEN.but(callings=(Calling.model_validate(CHAMPION),)))
GOOD = {ending.name for ending in WORLD.endings if not ending.loss}
LOSS = "The Sun Is on Time"

THE_LIST = ("Ask the captain for the list", "> Lemon House", "Tell Baltasar the soil must go")
SOIL = (*THE_LIST, "Drop the soil")
CABINS = (*THE_LIST, "Ask Liesl what else weighs ten tonnes", "Cut the cabins loose")
CABLES = ("> Trim Room", "Check the cables against the books")
HOOD = ("> Wet Lab", "Ask Sunniva what is under the keel")
DOWN = ("> Torn Balloon", "> Keel Walk")
TEMUR = ("> Tally Deck", "Tell the captain it is alive", "> Boat Dock", "Put the choice to Temur")
KEEL = (*CABLES, *HOOD, *DOWN, *TEMUR)
FLOAT = ("Ask Pilar what the twelve want", "Give the creature the balloon")
KEEP = ("Ask Tare for a fourth way", "Keep it, and drop all else, Tare too")
CLAMPS = ("> Clamp Ring", "Break the Stevedore's grip")
NUMBER = ("> Tally Deck", "Give the captain the number")


class Crew(Solo):
    def __init__(self, dead=""):
        super().__init__(WORLD, dead)

    def play(self, *moves):
        """Each is the label of something that the world offers, or "> " and a place to go to."""
        for move in moves:
            if move.startswith("> "):
                self.do(Intent(do="go", target=move[2:]))
                assert self.state.place == move[2:]
            else:
                self.do(self.offers[move])
        return self

    @property
    def offers(self):
        return {choice.text: choice.intent for choice in choices.from_world(words_for(), WORLD, self.state)}

    @property
    def plans(self):
        return [choice.text for choice in leads.verdicts(WORLD, self.state)]

    @property
    def told(self):
        return endings.text_of(WORLD, self.state)

    def wait(self, turns):
        for _ in range(turns):
            self.do(Intent(do="wait"))
        return self


def test_every_ending_is_proved_and_nothing_is_fragile():
    report = solve(WRITTEN)

    assert report.solvable
    assert all(ending.reachable for ending in report.endings)
    assert (report.fragile, report.faults, report.warnings) == ((), (), ())


@pytest.mark.parametrize(
    ("ten_tonnes", "balloon", "ending", "afterwards"),
    [
        (SOIL, FLOAT, "Something Violet", "Baltasar stands a lemon twig"),
        (CABINS, FLOAT, "Two Gardens", "the first lemon in Rhen's boot"),
        (SOIL, ["Tie the balloon to the town"], "Three Degrees", "She gets two hundred and six"),
        (CABINS, [FLOAT[0], "Launch the twelve children"], "Twelve for Certain", "one message for Rhen"),
        (CABINS, KEEP, "The Weight of the Container", "Rhen decided, and so Rhen carries"),
    ],
)
def test_what_is_dropped_and_saved_decides_the_ending(ten_tonnes, balloon, ending, afterwards):
    crew = Crew().play(*ten_tonnes, *KEEL, *balloon, *CLAMPS, *NUMBER)

    assert crew.ending == ending
    assert afterwards in crew.told
    assert ("first lemon" in crew.told) == (ten_tonnes == CABINS and balloon != KEEP)


def test_a_choice_shuts_out_its_rivals():
    crew = Crew().play(*CABINS[:-1])
    assert crew.plans == ["Drop the soil", "Cut the cabins loose"]
    assert crew.play("Drop the soil").plans == []
    assert len(crew.play(*KEEL, FLOAT[0], KEEP[0]).plans) == 4
    assert crew.play("Launch the twelve children").plans == []


def test_the_creature_cannot_have_the_balloon_until_the_children_are_asked():
    crew = Crew().play(*SOIL, *KEEL)

    crew.do(Intent(do="accuse", target=FLOAT[1]))

    assert not conclusions.is_drawn(crew.state, named(FLOAT[1], WORLD.conclusions))
    assert any("they have not been asked" in event.what for event in crew.events)


def test_the_keel_can_be_found_before_the_list_is_asked_for():
    crew = Crew().play(*CABLES, *HOOD, "Read the notebook under the cot", "> Tally Deck", *SOIL, *TEMUR, *FLOAT)

    assert crew.play(*DOWN, *CLAMPS, *NUMBER).ending == "Something Violet"


def test_the_cooler_saves_gaspard():
    story = (*SOIL, *KEEL, *FLOAT, *CLAMPS)

    assert "Gaspard is one of the four" in Crew().play(*story, *NUMBER).told
    assert "the bed was Gaspard's" in Crew().play(*story, "> Sick Bay", "Rebuild the failing cooler", *NUMBER).told


def test_a_lone_hero_who_works_for_it_can_claim_the_seed_but_not_the_voices_too():
    chores = ("Talk a man out of his cello", "> Galley", "Unbolt the bread oven", "> Cabin Stair")
    crew = Crew().play(*chores, "Collect what people have hidden", "> Tally Deck", *SOIL, *KEEL, *FLOAT, *CLAMPS)
    crew.play("> Keel Walk", "Knock out the spare anchor pins", "> Stores Cage")

    for claim in ("Seed Claim", "Voice Claim"):
        crew.do(Intent(do="buy", target=claim))

    assert "The seed stayed aboard" in crew.play(*NUMBER).told
    assert "Nobody claimed the voices" in crew.told


def test_the_needle_waits_for_the_plot_and_then_sinks_the_town():
    crew = Crew().wait(10)
    assert not any(crew.state.ticks.values())

    crew.play(*CABINS).wait(45)
    assert not crew.ending
    assert named("Gaspard Ilunga", crew.state.npcs).place == named("Sick Bay", crew.state.sites).id

    assert crew.wait(13).ending == LOSS
    assert "The boat got away" in crew.told


@pytest.mark.parametrize("dead", ["", *(person.name for person in WORLD.people)])
def test_the_first_button_leads_to_a_good_ending_whoever_is_dead(dead):
    crew = Crew(dead)

    while not crew.ending and crew.state.turn < 50:
        crew.do(crew.buttons[0].intent)

    assert crew.ending in GOOD
