"""The bundled mystery, played by the real rules: sharply, carelessly, and by the first button."""

import pytest

from bot.game.changes import Intent
from bot.game.names import named
from bot.game.plot import conclusions, endings
from bot.game.world import Calling
from bot.text.catalogue import words_for
from bot.turn import choices
from bot.worldfiles.library import bundled_worlds
from tests.worldfiles.plots import CHAMPION, Solo

WORLD = bundled_worlds()["nine-seconds-of-canary"]
TIBOR, KLINGLE, LYMAN, DOLORES = SUSPECTS = ("Tibor Halasz", "Buford Klingle", "Lyman Purcell", "Dolores Fenske")
BY_THE_POLICE = "How the Commodore Died"


class Sleuth(Solo):
    def __init__(self, dead=""):
        lucky = CHAMPION | {"skills": CHAMPION["skills"] | {"finesse": 20}}
        super().__init__(WORLD.but(callings=(Calling(**lucky),)), dead)

    def go(self, *places):
        for place in places:
            self.do(Intent(do="go", target=place))
            assert self.state.place == place

    def press(self, *labels):
        for label in labels:
            self.do(self.every_button[label])

    def accuse(self, name):
        self.do(Intent(do="accuse", target=name))

    def search(self):
        self.do(Intent(do="search"))

    def wait(self, turns):
        for _ in range(turns):
            self.do(Intent(do="wait"))

    def follow_the_first_button(self, until=lambda: False):
        while not (self.ending or until()):
            assert self.state.turn < 30
            self.do(self.buttons[0].intent)

    def hear_the_alibis(self):
        self.press("Ask Tibor what he heard", "Ask to see Dunphy's notebook")

    def knows(self, clue):
        return any(event.kind == "clue_learned" and event.whom == clue for event in self.events)

    @property
    def every_button(self):
        """A scene shows a few of these at a time."""
        return {choice.text: choice.intent for choice in choices.from_world(words_for(), self.world, self.state)}

    @property
    def verdicts(self):
        return [each.name for each in conclusions.offered(self.world, self.state)]

    @property
    def last_words(self):
        return endings.text_of(self.world, self.state)


def test_a_sharp_ear_catches_the_forger_before_any_button_would():
    rhen = Sleuth()
    rhen.go("Weather Desk")
    rhen.press("Ask Lyman what he heard")
    rhen.go("Marble Lobby", "Censor's Booth")
    rhen.press("Search the Censor's Booth")
    assert rhen.verdicts == []

    rhen.accuse("Lyman")

    assert rhen.ending == "By and By"
    assert "Rhen has caught a murderer" in rhen.last_words


def test_the_radio_proof_can_be_had_downstairs_without_a_fight():
    rhen = Sleuth()
    rhen.hear_the_alibis()
    rhen.go("Switchboard")
    rhen.press("Sneak a cord back in")
    rhen.go("Lunch Counter", "Prop Cage")
    rhen.press("Ask Ike about tonight's breakages", "Accuse Lyman Purcell")

    assert rhen.ending == "The Only Listener"
    assert "cannery" in rhen.last_words


def test_the_canary_and_the_mop_closet_tell_what_the_booth_does():
    rhen = Sleuth()
    rhen.press("Ask Tibor what he heard")
    rhen.go("Switchboard", "Mop Closet")
    rhen.search()
    rhen.go("Marble Lobby", "Censor's Booth", "Lunch Counter")
    rhen.press("Offer to take the canary his supper")
    rhen.go("Censor's Booth")

    assert rhen.knows("The Letters")
    assert rhen.knows("The Knee Button")
    assert not named("Lettuce Leaf", rhen.state.heroes[0].bag)


def test_all_four_suspects_get_their_buttons_in_the_same_turn():
    rhen = Sleuth()

    rhen.follow_the_first_button(until=lambda: rhen.verdicts)

    assert [name for name in rhen.verdicts if name.startswith("Accuse")] == [f"Accuse {name}" for name in SUSPECTS]


def test_a_hunch_gets_the_same_answer_whether_it_is_right_or_wrong():
    answers = set()
    for name in SUSPECTS:
        rhen = Sleuth()
        rhen.hear_the_alibis()
        rhen.events.clear()
        rhen.accuse(name)
        assert not rhen.ending
        assert conclusions.proposals(rhen.world, rhen.state) == []
        answers.add((*(event.kind for event in rhen.events), *(e.what for e in rhen.events if e.kind == "announced")))
    assert len(answers) == 1


@pytest.mark.parametrize("dead", ["", *(person.name for person in WORLD.people)])
def test_the_first_button_leads_to_a_good_ending_whoever_is_dead(dead):
    rhen = Sleuth(dead)

    rhen.follow_the_first_button()

    assert rhen.ending == ("Dead Air" if dead == LYMAN else BY_THE_POLICE)


def test_trusting_the_lieutenants_test_costs_time_and_the_front_page():
    rhen = Sleuth()
    rhen.follow_the_first_button(until=lambda: rhen.verdicts)
    before = rhen.state.ticks["clock1"]

    rhen.press("Clear the one who said drowned")
    assert rhen.state.ticks["clock1"] == before + 10
    rhen.press("Accuse Lyman Purcell")

    assert rhen.ending == "Page Six"


def test_accusing_everyone_who_got_the_answer_wrong_loses_the_case():
    rhen = Sleuth()
    rhen.follow_the_first_button(until=lambda: rhen.verdicts)

    rhen.press(f"Accuse {KLINGLE}", f"Accuse {DOLORES}")
    assert not rhen.ending
    rhen.press(f"Accuse {TIBOR}")

    assert rhen.ending == "The Hook"
    assert "a new character named Rhen" in rhen.last_words
    assert "cannery" not in rhen.last_words


@pytest.mark.parametrize(("turns", "found"), [(0, True), (22, False)])
def test_the_stamps_are_there_until_they_are_burnt(turns, found):
    rhen = Sleuth()
    rhen.hear_the_alibis()
    rhen.go("Censor's Booth")
    rhen.search()
    rhen.wait(turns)
    rhen.go("Marble Lobby", "Weather Desk")
    rhen.search()
    rhen.search()

    assert rhen.knows("Six Kinds of Stamp") == found
    assert ("Name Lyman as the forger" in rhen.verdicts) == found


def test_the_bridge_waits_for_the_first_alibi_and_then_comes_down():
    rhen = Sleuth()
    rhen.wait(5)
    assert not rhen.state.ticks
    rhen.press("Ask Tibor what he heard")

    rhen.wait(34)
    rhen.go("Lunch Counter")
    rhen.press("Have Nunzio not discuss the plot")
    assert rhen.knows("The Washtub")
    rhen.wait(27)
    assert not rhen.ending
    assert {named(name, rhen.state.npcs).place for name in SUSPECTS} == {"place1"}
    rhen.wait(1)

    assert rhen.ending == "Fair and Warmer"
    assert "a postcard comes for Rhen" in rhen.last_words
