"""Walkthroughs of the default world, by the real rules, to each of its endings."""

import pytest

from bot.game.changes import Intent
from bot.game.plot import adventure, endings
from bot.game.world import Calling
from bot.text.catalogue import words_for
from bot.turn import choices, leads
from bot.worldfiles.library import bundled_worlds
from tests.worldfiles.plots import CHAMPION, Solo

WORLD = bundled_worlds()["late-for-supper"]
SURE_HANDED = Calling.model_validate(CHAMPION | {"skills": CHAMPION["skills"] | {"finesse": 20}})
TO_THE_KEY = (
    "Ask Cuthbert where the dead are",
    "> Long Dormitory",
    "Search the Long Dormitory",
    "> Propped Orchard",
    "Ask the orchard child about the beds",
    "> Weigh House",
    "Puzzle out the salt ledgers",
    "> Trestle Square",
    "Ask Cuthbert about the rose salt",
)
TO_THE_LAMP = ("> Patience Hall", "Speak to Keziah in Patience Hall")
TO_THE_BELL = ("> Patience Hall", "Tell Keziah it is time to make a fuss")


class Guest(Solo):
    def __init__(self, dead=""):
        super().__init__(WORLD.model_copy(update={"callings": (SURE_HANDED,)}), dead)

    @property
    def offered(self):
        return {each.text: each.intent for each in choices.from_world(words_for(), self.world, self.state, ["h1"])}

    @property
    def last_words(self):
        return endings.text_of(self.world, self.state)

    def play(self, *moves):
        """Each is the label of something on offer, or "> Place" for a journey."""
        for move in moves:
            if move.startswith("> "):
                self.go(move[2:])
            else:
                self.do(self.offered[move])
        return self

    def go(self, place):
        """A journey stops at each place that is new."""
        for _ in WORLD.places:
            if self.state.place != place:
                self.do(Intent(do="go", target=place))
        assert self.state.place == place

    def has(self, item):
        return sum(stack.qty for stack in self.state.hero("h1").bag if stack.name == item)


@pytest.mark.parametrize("dead", ["", *(person.name for person in WORLD.people)])
def test_the_first_button_leads_straight_to_supper_whoever_has_died(dead):
    guest = Guest(dead)
    while not guest.ending and guest.state.turn < 26:
        assert adventure.leads(guest.world, guest.state)
        guest.do(guest.buttons[0].intent)

    assert guest.ending == "The Empty Chairs"


def test_the_wave_can_be_sent_home_with_no_fight():
    guest = Guest().play(*TO_THE_KEY, "> Drying Pans", "Search Drying Pans", "Work out where the brine is going")
    guest.play(*TO_THE_LAMP, "> Undershore")
    assert "Call the wave home with the shell" not in guest.offered

    guest.play("Read the marks of the oldest tide", "Call the wave home with the shell")
    assert "Break the Last Wave" not in guest.offered

    assert guest.play(*TO_THE_BELL).ending == "The Tide Goes Home"
    assert "to get to Rhen" in guest.last_words


def test_a_party_that_ignores_the_reeve_can_go_down_through_the_cellar_and_pickle_the_wave():
    guest = Guest().play("> Pithead", "Free the rusted winding wheel", "> Crock Lane")
    assert "Go to Sourdrop" not in guest.offered

    guest.play(
        "Wrestle the vinegar mother", "Ask Zillah what frightened Mother", "Tell Hesper where the Late have gone"
    )
    guest.play("Go to Sourdrop", "> Patience Hall", "Speak to Keziah in Patience Hall")
    guest.play("> Undershore", "Pickle the Last Wave", *TO_THE_BELL)

    assert (guest.ending, guest.has("Pit Key")) == ("A Great Deal of Fuss", 0)
    assert "Rhen's name on the label" in guest.last_words
    assert "Hesper and her father" in guest.last_words


def test_the_late_can_be_left_their_pride():
    guest = Guest().play(*TO_THE_KEY, *TO_THE_LAMP, "> Undershore", "Break the Last Wave")

    assert guest.play("Leave the Late to finish in secret").ending == "No Trouble at All"
    assert "left him to say it" in guest.last_words


def test_the_town_can_be_given_up_to_save_everyone_in_it():
    guest = Guest().play(*TO_THE_KEY, "Name Cuthbert before the town", *TO_THE_LAMP, "Move Pinch up the hill")
    assert guest.has("Pit Key") == 1

    assert guest.play("> The Spare Chair", "Lead Pinch uphill behind the soup").ending == "One Bell for Up"
    assert "Because Rhen said it aloud" in guest.last_words


def test_the_roof_waits_until_the_party_knows_where_the_dead_are_and_then_falls_at_dawn():
    guest = Guest().play(*TO_THE_KEY[:4])
    assert not guest.state.ticks

    began = guest.play("Ask the orchard child about the beds").state.turn
    while not guest.ending and guest.state.turn < 100:
        guest.do(Intent(do="wait"))

    assert (guest.ending, guest.state.turn - began) == ("Cold Soup", 60)


def test_a_sharp_player_has_the_key_in_four_turns_but_not_on_a_guess():
    accuse = Intent(do="accuse", target="Cuthbert Loame")
    hasty, sharp = Guest(), Guest().play("> Weigh House", "Search Weigh House", "Puzzle out the salt ledgers")
    hasty.do(accuse)
    sharp.do(accuse)

    assert (hasty.has("Pit Key"), sharp.has("Pit Key")) == (0, 1)


def test_blaming_the_tax_man_costs_time_and_is_remembered():
    guest = Guest().play(*TO_THE_KEY[:6], "Blame the tax assessor")
    assert guest.state.ticks == {"clock1": 5}

    guest.play(*TO_THE_KEY[6:], *TO_THE_LAMP, "> Undershore", "Break the Last Wave", *TO_THE_BELL)
    assert "Rhen receives a tax demand" in guest.last_words


def test_a_confession_leaves_no_button_to_accuse_its_maker_beside_the_plans():
    guest = Guest().play(*TO_THE_KEY, *TO_THE_LAMP, "> Undershore")
    offered = [choice.text for choice in leads.verdicts(guest.world, guest.state)]

    assert ("Move Pinch up the hill" in offered, "Name Cuthbert before the town" in offered) == (True, False)


def test_a_far_errand_is_no_button_at_the_shore():
    guest = Guest().play("> Crock Lane", "Talk to Zillah Capers")
    assert "Mother Has Got Out" in [quest.name for quest in adventure.active(guest.state)]

    guest.play("> Trestle Square", *TO_THE_KEY, *TO_THE_LAMP, "> Undershore")
    own = choices.suggested(["Call the wave", "Search the tideline", "Sing"])
    shown = [choice.text for choice in choices.with_leads(words_for(), guest.world, guest.state, own)]
    assert not {"Go to Sourdrop", "Go to Crock Lane"} & {*shown, *[*guest.offered][:3]}


def test_beside_a_models_suggestions_the_way_on_is_the_plots_and_not_an_older_errands():
    guest = Guest().play("> Crock Lane", "Talk to Zillah Capers", "> Trestle Square", *TO_THE_KEY[:3])
    guest.play("> Propped Orchard", TO_THE_KEY[4], "> Trestle Square")

    own = choices.suggested(["Sing", "Dance", "Sleep"])
    assert choices.with_leads(words_for(), guest.world, guest.state, own)[-1].text == "Go to Weigh House"


def test_the_pear_is_in_the_bag_from_the_tree_to_the_table():
    guest = Guest().play("> Propped Orchard")
    guest.do(Intent(do="talk", target="Osbert Nuttall"))
    guest.play("Pick the one pear unbruised")
    assert guest.has("First Pear") == 1

    guest.play("> The Spare Chair", "Ask Ottoline to poach the pear")
    assert (guest.has("First Pear"), guest.has("Poached Pear")) == (0, 1)

    guest.play("> Propped Orchard", "Bring the dish to Osbert")
    assert (guest.has("Poached Pear"), guest.has("Pruning Hook")) == (0, 1)


@pytest.mark.parametrize("ended", [False, True])
def test_cuthbert_is_told_who_holds_the_roof_only_while_they_hold_it(ended):
    guest = Guest().play(*TO_THE_KEY, *TO_THE_LAMP)
    while ended and not guest.ending and guest.state.turn < 40:
        guest.do(guest.buttons[0].intent)
    guest.go("Trestle Square")

    assert bool(guest.ending) == ended
    assert ("Tell Cuthbert who holds the roof" in guest.offered) != ended
