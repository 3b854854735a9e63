"""Conditions, effects, conclusions, clocks and endings, on the world that the manual builds."""

import pytest

from bot.game import places
from bot.game.changes import Act, Intent, Rest, Story
from bot.game.conditions import When, holds
from bot.game.names import named
from bot.game.plot import adventure, endings, topics
from bot.game.retraction import retraction
from bot.game.rules import apply, carried_over
from bot.game.view import view_of
from tests.game import valley
from tests.game.valley import fight, gain, hand, held, kinds, lose, move, npc, quest, verdicts
from tests.worldfiles.lighthouse import lighthouse

SEARCH, COAX = {"op": "search"}, {"op": "attempt", "challenge": "Coax the lamp alight"}


def ask(number):
    return {"op": "reveal_clue", "clue": f"topic{number}"}


def accuse(who, target=None):
    return {"op": "accuse", "who": who, "target": target}


class Tale:
    def __init__(self, *changes, more="", heroes=("Rhen",)):
        self.world = lighthouse(*changes, more=more)
        self.state = valley.party(*heroes, world=self.world)

    def turn(self, *ops, **story):
        outcome = valley.turn(self.state, *ops, world=self.world, **story)
        self.state = outcome.state
        return outcome

    def turns(self, *ops):
        return [self.turn(op) for op in ops][-1]

    @property
    def ticks(self):
        return self.state.ticks.get("clock1", 0)

    @property
    def clues(self):
        return [line.partition(":")[0] for _, line in adventure.known_clues(self.world, self.state)]

    def person(self, name):
        return named(name, self.state.npcs)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"knows": ["A", "the b"]}, True),
        ({"knows": ["A", "C"]}, False),
        ({"any": {"knows": ["C", "B"]}}, True),
        ({"not": {"knows": ["C", "B"]}}, False),
        ({"not": {"knows": "C", "has": "A"}}, True),
        ({"any": [{"knows": ["A", "C"]}, {"has": "A"}]}, False),
        ({"all": [{"any": {"knows": ["A", "C"]}}, {"not": [{"knows": ["A", "C"]}]}]}, True),
    ],
)
def test_all_any_and_not_mean_what_the_manual_says(written, expected):
    assert holds(When.model_validate(written), {"knows:a", "knows:b"}) is expected


def test_a_clue_counts_once_by_whichever_way_it_comes():
    story = Tale()
    story.turns(ask(1), move("Sea Cave"))

    assert kinds(story.turn(SEARCH)).count("clue_learned") == 1
    assert story.clues == ["Oily Boots", "Salvage Deal"]


def test_a_topic_needs_its_speaker_and_its_condition_and_a_named_clue_has_no_op_of_its_own():
    story = Tale()

    assert verdicts(story.turn(move("Cottage"), ask(2))) == ["applied", "will_not_say"]
    assert verdicts(story.turn(ask(1), {"op": "reveal_clue", "clue": "Oily Boots"})) == ["will_not_say", "no_such_clue"]
    assert story.clues == []


def test_a_topic_can_be_heard_again_but_pays_once():
    story = Tale(('then.learn = "Oily Boots"', "then.gold = 7"))

    assert "said" in kinds(story.turns(ask(1), ask(1)))
    assert story.state.heroes[0].gold == 22


@pytest.mark.parametrize("patches", [[{"alive": False}], [{"relationship": -25}] * 2])
def test_what_a_dead_or_hostile_person_knew_turns_up_at_their_home(patches):
    story = Tale()
    story.turns(*(npc("Odo", **patch) for patch in patches))

    assert "traced" in kinds(story.turn(SEARCH))
    assert story.clues == ["Oily Boots"]


def test_a_sharp_player_solves_it_early_and_only_once():
    story = Tale()

    assert "concluded" in kinds(story.turns(ask(1), accuse("wick")))
    assert (story.ticks, verdicts(story.turn(accuse("Wick")))) == (2, ["concluded_already"])


@pytest.mark.parametrize(("who", "mistaken"), [("Wick", False), ("Odo", True)])
def test_the_unproven_and_the_innocent_cost_the_same_and_only_one_is_a_mistake(who, mistaken):
    story = Tale(more='[[endings]]\nname = "Run Out"\nloss = true\nwhen.mistakes = 1\ntext = "Go."')

    assert "denied" in kinds(story.turn(accuse(who)))
    assert (story.ticks, story.person(who).relationship, story.state.ending == "due") == (4, -25, mistaken)


def test_a_theory_waits_for_a_clue_and_a_wrong_one_brings_its_effects():
    story = Tale()

    assert verdicts(story.turn(accuse("Blame the gulls"))) == ["no_such_suspect"]
    assert "mistaken" in kinds(story.turns(ask(1), accuse("Blame the gulls")))
    assert (story.ticks, story.person("Odo").relationship) == (6, -50)


def test_two_heroes_who_accuse_one_person_pay_once():
    story = Tale(heroes=("Rhen", "Mira"))

    assert verdicts(story.turn(accuse("Odo", "Rhen"), accuse("Odo", "Mira"))) == ["applied", "nothing_to_do"]
    assert story.ticks == 4


def test_turns_journeys_and_the_partys_rest_move_a_clock_and_talk_does_not():
    story = Tale(('name = "The Boat"', 'name = "The Boat"\ntravel = 2'), heroes=("Rhen", "Mira"))
    story.turn(move("Cottage"))
    for hero in ("h1", "h2"):
        story.state = apply(story.world, story.state, Rest(hero=hero), 1).state
    story.turn(idle=True)
    chat = Story(present=("h1",), acts=(Act(heroes=("h1",), text="brb", intent=Intent(do="chat")),))
    story.state = apply(story.world, story.state, chat, 1).state
    assert story.ticks == 6

    story.turn(move("Jetty"), idle=True)
    assert story.ticks == 9


def test_a_stage_changes_people_and_shuts_a_way_that_can_still_be_left():
    story = Tale(("at = 12", "at = 2"), ('name = "Sea Cave"', 'name = "Sea Cave"\nwhen.not.stage = "Fog"'))
    before = story.turn(move("Sea Cave")).state
    fog = story.turn()

    assert [e.what for e in fog.events if e.kind == "stage_announced"] == [story.world.clocks[0].stages[0].text]
    hidden = apply(story.world, fog.state, retraction(story.world, before, fog.state, fog.events, "Foe"), 1).state
    assert named("Wick", hidden.npcs).place == "place1"
    assert "npc_met" in kinds(story.turn(move("Jetty")))
    assert [mark.text for mark in story.state.here.marks] == ["Fog hides the water."]
    assert verdicts(story.turn(move("Sea Cave"))) == ["barred"]


def test_an_idea_sets_a_clock_back_once_in_a_stage_and_never_past_one():
    story, idea = Tale(("at = 12", "at = 6")), {"op": "attempt", "on": "the boat"}
    story.turns(*[SEARCH] * 4, idea)

    assert story.ticks == 2
    assert verdicts(story.turn(idea)) == ["cannot_be_delayed"]
    story.turns(*[SEARCH] * 4, idea)
    assert story.ticks == 7


def test_an_unknown_clock_runs_unseen():
    story = Tale(('name = "The Boat"', 'name = "The Boat"\nknown.knows = "Oily Boots"'))

    assert not any(kind.startswith("clock") for kind in kinds(story.turn(accuse("Wick"))))
    assert "clock_shown" in kinds(story.turn(ask(1)))


def test_the_clock_can_lose_the_story_and_then_stops():
    story = Tale(("at = 12", "at = 1"), ("at = 30", "at = 2"))
    story.turns(SEARCH, SEARCH)

    assert "story_lost" in kinds(story.turn(phase="epilogue"))
    assert (story.turn().state.ending, endings.reached(story.world, story.state).name) == ("told", "Wreck")


def test_an_epilogue_names_the_hero_who_did_it():
    story = Tale(heroes=("Rhen", "Mira"))
    story.turns(SEARCH, move("Sea Cave"), SEARCH, move("Lamp Room"), COAX | {"target": "Mira"})

    assert (story.state.ending, story.state.companion.name) == ("due", "Moth")
    assert endings.text_of(story.world, story.state).split("\n\n") == [
        "The boat comes home. Somebody ashore is sorry to see it.",
        "The lamp still blushes whenever Mira sails by.",
    ]


def test_an_epilogue_credits_the_deed_that_sets_it_apart():
    both = '[[epilogues]]\nwhen = { knows = "Salvage Deal", done = "Coax the lamp alight" }\ntext = "Thanks, {hero}."\n'
    known = '[[epilogues]]\nwhen.knows = "Salvage Deal"\ntext = "{hero} knew."\n'
    story = Tale(more=both + known * 3, heroes=("Rhen", "Mira"))
    story.turns(SEARCH, move("Sea Cave"), SEARCH, move("Lamp Room"), COAX | {"target": "Mira"})

    assert endings.text_of(story.world, story.state).split("\n\n")[2:4] == ["Thanks, Mira.", "Rhen knew."]


def test_a_quest_whose_reason_has_passed_is_not_left_unfinished():
    waiting = (
        '[[quests]]\nname = "{}"\n{}\nsteps = [{{ goal = "Call", do = "visit", target = "Cottage", text = "Hm." }}]\n'
    )
    more = waiting.format("Moot", 'when.not.knows = "Salvage Deal"') + waiting.format("Open", "")
    story = Tale(more=more)
    story.turns(SEARCH)
    assert {"Moot", "Open"} <= {quest.name for quest in story.state.quests}
    story.turns(move("Sea Cave"), SEARCH, move("Lamp Room"), COAX)
    story.turn(phase="epilogue")

    assert [quest.name for quest in story.state.quests if quest.status == "unfinished"] == ["Open"]


def test_a_quest_for_what_the_party_learnt_another_way_counts_as_done_at_the_end():
    step = 'goal = "Call", do = "visit", target = "Cottage", text = "Hm.", then.learn = "Salvage Deal"'
    story = Tale(more=f'[[quests]]\nname = "Moot"\nwhen.not.knows = "Salvage Deal"\nsteps = [{{ {step} }}]')
    story.turns(SEARCH, move("Sea Cave"), SEARCH, move("Lamp Room"), COAX)
    story.turn(phase="epilogue")

    assert [quest.status for quest in story.state.quests if quest.name == "Moot"] == ["completed"]


def test_the_model_cannot_make_or_destroy_what_the_plot_asks_for_or_skip_its_step():
    story = Tale()
    story.turns(SEARCH, move("Lamp Room"))
    skipped = story.turn(gain("Oil Can"), quest("Light the Lamp", stepDone=True))
    assert verdicts(skipped) == ["comes_with_quest", "not_yet"]

    found = story.turns(move("Sea Cave"), SEARCH)
    assert held(carried_over(story.world, found.state, story.world, ""), "Oil Can") == 0
    assert (held(story.turn(lose("Oil Can")), "Oil Can"), story.state.here.bag[0].name) == (0, "Oil Can")


@pytest.mark.parametrize(
    "op", [hand("Oil Can", "Rhen", "Odo"), lose("Oil Can"), {"op": "reveal_clue", "clue": "clue3"}]
)
def test_a_thing_is_given_by_any_op_that_hands_it_over(op):
    story = Tale(('do = "bring"', 'do = "give"'), ('target = "Lamp Room"', 'target = "Odo"'))
    story.turns(move("Sea Cave"), SEARCH, move("Jetty"), op)

    assert story.state.quests[0].step == 1
    assert not any(named("Oil Can", holder.bag) for holder in story.state.holders)


def test_a_person_who_joins_keeps_their_topics_and_goes_home_when_replaced():
    story = Tale(('item = "Brass Key"', 'item = "Brass Key"\nthen.join = "Odo"'), more='[[companions]]\nname = "Odo"')
    story.turns(SEARCH, move("Cottage"), ask(1))
    assert (story.state.companion.name, story.person("Odo").place, story.clues[-1]) == ("Odo", "", "Oily Boots")

    story.turns(move("Sea Cave"), SEARCH, move("Lamp Room"))
    assert (story.state.companion.name, story.person("Odo").place) == ("Moth", "place1")


@pytest.mark.parametrize("heroes", [("Rhen",), ("Rhen", "Mira", "Tam")])
def test_foes_come_with_their_condition_and_have_the_hp_that_was_written(heroes):
    foes = 'encounter = { name = "Nip", text = "Claws.", enemies = ["Crab"], when.knows = "Oily Boots" }'
    story = Tale(
        ('name = "Jetty"', f'name = "Jetty"\n{foes}'), more='[[enemies]]\nname = "Crab"\nhp = 41', heroes=heroes
    )
    assert places.danger(story.state, story.world.places[0]) is None

    fought = story.turns(ask(1), fight("Nip")).state.fight
    assert (fought.encounter, fought.foes[0].hp, fought.foes[0].max_hp) == ("Nip", 41, 41)


def test_no_stage_comes_in_the_turn_that_wins():
    story = Tale(("at = 12", "at = 2"), ('when.done = "Light the Lamp"\nwhen.concluded', "when.concluded"))
    won = story.turns(ask(1), accuse("Wick"))

    assert (story.state.ending, story.ticks, "stage_reached" in kinds(won)) == ("due", 2, False)


def test_after_one_miss_the_rounds_other_answers_wait_whether_right_or_wrong():
    story = Tale(heroes=("Rhen", "Mira", "Tam"))
    story.turn(ask(1))
    missed = story.turn(accuse("Odo", "Rhen"), accuse("Blame the gulls", "Mira"), accuse("Wick", "Tam"))

    assert (verdicts(missed), story.ticks) == (["applied", "one_miss", "one_miss"], 5)
    assert [each for each in story.state.done if each.startswith("mistake")] == ["mistake:odo"]
    assert "concluded" in kinds(story.turn(accuse("Wick", "Tam")))


def test_a_secret_waits_for_a_quiet_turn():
    story = Tale(more='[[secrets]]\nname = "Moths"\nhint = "Dust."\ntext = "It was moths."\nwhen.has = "Brass Key"')
    turns = [story.turn(op) for op in (SEARCH, move("Cottage"), move("Jetty"))]

    assert ["secret_revealed" in kinds(each) for each in turns] == [False, False, True]


def test_a_mark_that_the_world_leaves_elsewhere_is_known_once_a_hero_comes_by():
    story = Tale(
        more='[[places]]\nname = "Dune"\nlinks = ["Jetty"]\nthen.mark = { on = "Jetty", note = "A boat is in." }'
    )
    away = story.turn(move("Dune"))
    assert (view_of(away.state).state.sites[0].marks, "marked" in kinds(away)) == ((), False)

    back = story.turn(move("Jetty"))
    assert ([mark.text for mark in view_of(back.state).state.here.marks], "marked" in kinds(back)) == (
        ["A boat is in."],
        True,
    )


def test_an_epilogue_may_leave_a_thing_anywhere():
    story = Tale()
    story.turns(SEARCH, move("Sea Cave"), SEARCH, move("Lamp Room"), COAX)

    assert verdicts(story.turn(hand("Brass Key", "Rhen", "Cottage"), phase="epilogue")) == ["applied"]


def test_what_an_answer_earns_goes_to_whoever_asked_and_not_to_a_friend_elsewhere():
    topic = (
        '[[people]]\nname = "Hob"\nplace = "Jetty"\ntopics = [{ name = "Ask", says = "Yes.", then.learn = "Aye" }]\n'
    )
    step = '{ goal = "Learn", do = "achieve", when.knows = "Aye", text = "So.", item = "Brass Key" }'
    more = f'{topic}[[clues]]\nname = "Aye"\ntext = "It is so."\n[[quests]]\nname = "Q"\nsteps = [{step}]'
    story = Tale(more=more, heroes=("Rhen", "Mira"))
    story.turn(move("Cottage") | {"target": "Rhen"})
    [asked] = (each.id for each in topics.numbered(story.world) if each.speaker == "Hob")
    story.turn({"op": "reveal_clue", "target": "Mira", "clue": asked})

    assert [bool(named("Brass Key", hero.bag)) for hero in story.state.heroes] == [False, True]


WITNESS = """
[[quests]]
name = "The Witness"
[[quests.steps]]
goal = "Look in at the Cottage"
do = "visit"
target = "Cottage"
text = "Shut."
[[quests.steps]]
goal = "Ask Odo what he saw"
do = "talk"
target = "Odo"
text = "Odo tells all."
then.learn = "Oily Boots"
"""


@pytest.mark.parametrize(
    "ops",
    [
        (ask(1), move("Cottage")),
        (move("Cottage"), move("Jetty"), ask(1)),
        (ask(1), npc("Odo", alive=False), move("Cottage")),
    ],
)
def test_a_step_is_done_once_its_person_has_told_its_clue_and_is_not_told_again(ops):
    story = Tale(more=WITNESS)

    assert "Odo tells all." not in str(story.turns(*ops).events)
    assert named("The Witness", story.state.quests).status == "completed"


@pytest.mark.parametrize(
    ("more", "ops"), [(WITNESS, (move("Sea Cave"), SEARCH)), (f'{WITNESS}item = "Oil Can"', (ask(1),))]
)
def test_a_step_waits_if_its_clue_came_from_elsewhere_or_it_has_a_thing_to_give(more, ops):
    story = Tale(more=more)
    story.turns(*ops, move("Cottage"))

    assert ("Oily Boots" in story.clues, named("The Witness", story.state.quests).status) == (True, "active")


def test_a_hero_on_a_journey_can_ask_and_search_at_a_known_place_but_not_at_a_new_one():
    story = Tale()
    story.turn(move("Cottage"))

    assert verdicts(story.turn(ask(1))) == ["will_not_say"]
    assert verdicts(story.turn(ask(1), {"op": "reveal_clue", "clue": "clue1"}, move("Sea Cave"))) == ["applied"] * 3
    fresh = Tale()
    assert verdicts(fresh.turn({"op": "reveal_clue", "clue": "clue2"}, move("Cottage")))[0] == "no_such_clue"
