"""Seeded worlds that use every condition and effect, and a hero who plays them by the real rules."""

import random

from bot.game.changes import Act, Begin, Clash, Correct, Enlist, Intent, Story
from bot.game.fight import Move
from bot.game.names import key, named
from bot.game.party import kit
from bot.game.plot import topics
from bot.game.plot.endings import reached
from bot.game.rules import apply
from bot.game.state import State
from bot.game.world import World
from bot.store.records import Options, ServerOptions
from bot.text.catalogue import words_for
from bot.turn import choices
from bot.turn.brief import Brief
from bot.turn.guided.planning import plan
from bot.worldfiles.solver.rules import Rule

PLACES = ["Quay", "Mill", "Crypt", "Tower", "Orchard"]
PEOPLE = ["Anka", "Brom", "Cleo"]
CLUES = ["Ash", "Blood", "Coin", "Dust"]
THINGS = ["Lantern", "Rope"]
# A hero who passes every roll and wins every fight, as the solver's does.
CHAMPION = {"name": "Champion", "hp": 900, "attack": 900, "skills": dict.fromkeys(("might", "wits", "charm"), 20)}


def plot(seed, harsh):
    """In a `harsh` one, things are lost, ways shut, people leave or die, and a clock runs out."""
    dice = random.Random(seed)
    pick = dice.choice

    def test():
        gentle = [("knows", CLUES), ("knows", CLUES), ("has", THINGS), ("friendly", PEOPLE), ("visited", PLACES)]
        gentle += [("done", ["Climb", "Rats", "Errand"]), ("concluded", ["Accuse Brom"])]
        kind, names = pick(gentle + [("stage", ["Dusk"]), ("companion", ["Cleo"]), ("dead", PEOPLE)] * harsh)
        return {kind: pick(names)}

    def when():
        return pick([test(), test(), {"any": [test(), test()]}, *[{"not": test()}] * harsh])

    def then():
        gentle = [{"learn": pick(CLUES)}, {"learn": pick(CLUES)}, {"gain": pick(THINGS)}, {"befriend": pick(PEOPLE)}]
        rough = [{"lose": pick(THINGS)}, {"kill": pick(PEOPLE)}, {"anger": pick(PEOPLE)}, {"join": "Cleo"}]
        rough += [{"move": {"who": pick(PEOPLE), "to": pick([*PLACES, ""])}}, {pick(["hasten", "delay"]): "Night"}]
        return pick(gentle) | (pick(rough) if harsh and dice.random() < 0.4 else {})

    def part(**fields):
        return fields | {"then": then()} | ({"when": when()} if dice.random() < 0.3 else {})

    places = [
        part(name=name, links=[pick(PLACES[:n]), pick(PLACES[:n])]) if n else {"name": name}
        for n, name in enumerate(PLACES)
    ]
    for place in places:
        place["finds"] = [part(text="Found.") for _ in range(dice.randrange(3))]
    pick(places)["challenges"] = [part(name="Climb", skill="might", success="Up.", failure="Down.")]
    pick(places)["encounter"] = part(name="Rats", text="Rats.", enemies=["Giant Rat"])
    pick(places[1:])["needs"] = pick(["", *THINGS])
    deeds = [("visit", pick(PLACES)), ("search", pick(PLACES)), ("talk", pick(PEOPLE)), ("pass", "Climb")]
    steps = [{"do": do, "target": target} for do, target in (*deeds, ("win", "Rats"))]
    steps += [{"do": "bring", "target": pick(PLACES), "thing": "Rope"}, {"do": "achieve", "when": test()}]
    steps += [{"do": "give", "target": pick(PEOPLE), "thing": "Lantern"}] * harsh
    steps = [
        step | {"goal": f"Step {n}", "text": "Done.", "then": then()} for n, step in enumerate(dice.sample(steps, 2))
    ]
    stages = [{"name": "Dusk", "at": 6, "then": then()}, {"name": "Dark", "at": pick([12, 40])}]
    fields = {
        "name": "Plot",
        "premise": "Something is afoot.",
        "callings": [CHAMPION],
        "places": places,
        "people": [
            {"name": name, "place": pick(PLACES), "topics": [part(asks=[f"{n}?"], says="Hm.") for n in range(2)]}
            for name in PEOPLE
        ],
        "companions": [{"name": "Cleo"}],
        "items": [{"name": name, "kind": "quest"} for name in THINGS],
        "clues": [{"name": name, "text": f"{name}."} for name in CLUES],
        "quests": [{"name": "Errand", "giver": pick(["", "Anka"]), "steps": steps}],
        "conclusions": [
            {"name": "Accuse Brom", "accuses": "Brom", "evidence": CLUES[:3], "enough": 2, "text": "Yes."},
            *[{"name": "Blame the wind", "wrong": True, "evidence": "Ash", "text": "No.", "then": then()}] * harsh,
        ],
        "clocks": [{"name": "Night", "travel": pick([0, 1]), "stages": stages}] * harsh,
        "endings": [
            {"name": "Best", "when": {"done": "Errand", "all": [when()]}, "text": "Best."},
            {"name": "Good", "when": {"concluded": "Accuse Brom", "all": [when()]}, "text": "Good."},
            *[{"name": "Lost", "loss": True, "when": {"stage": "Dark"}, "text": "Lost."}] * harsh,
        ],
    }
    return kit.completed(World.model_validate(fields))


class Solo:
    """One hero, whose every choice goes through the guided narrator's planning and the referee."""

    def __init__(self, world, dead=""):
        self.world, self.state, self.events = world, State(), []
        self.change(Begin())
        self.change(Enlist(hero="h1", name="Rhen"))
        if dead:
            self.change(Correct(subject="alive", name=dead, value="no"))
        self.change(Story(phase="opening", present=("h1",)))

    def change(self, change):
        outcome = apply(self.world, self.state, change, 1)
        self.state = outcome.state
        self.events += outcome.events

    @property
    def ending(self):
        return ending.name if (ending := reached(self.world, self.state)) else ""

    @property
    def buttons(self):
        words = words_for()
        return choices.offer(words, self.world, self.state, choices.from_world(words, self.world, self.state, ["h1"]))

    def do(self, intent):
        story = Story(present=("h1",), acts=(Act(heroes=("h1",), text="…", intent=intent),))
        deeds = plan(Brief(self.world, self.state, 1, story, Options(), ServerOptions()))
        self.change(story.but(ops=tuple(op for deed in deeds for op in deed.ops)))
        while self.state.fighting:
            self.change(Clash(present=("h1",), moves={"h1": Move(kind="attack")}))
        if self.state.fight:
            self.change(Story(phase="aftermath", present=("h1",)))

    def press_at_random(self, seed, turns):
        dice = random.Random(seed)
        while not self.ending and self.state.turn < turns:
            self.do(dice.choice(self.buttons).intent)
        return self.ending

    def follow(self, play, way):
        """Take the solver's moves, and return the ending. One that it could not make on arriving was only a journey."""
        now = play.start
        for rule in way:
            if self.ending or not play.can(now, rule) or rule.place not in (None, *play.in_reach(now)):
                continue
            if rule.place and rule.place != key(self.state.place):
                self.do(Intent(do="go", target=named(rule.place, self.world.places).name))
                now = play.after(now, Rule("go", place=rule.place), timed=True)
            before, now = now, play.after(now, rule, timed=True)
            for _ in range(0 if self.ending or rule.kind == "go" else now.turns - before.turns):
                self.do(self._intent(rule))
        return self.ending

    def _intent(self, rule):
        if rule.kind == "ask":
            speaker = next(each.speaker for each in topics.numbered(self.world) if each.id == rule.target)
            return Intent(do="ask", target=speaker, topic=rule.target)
        if rule.kind == "give":
            thing = next(each for each in rule.needs if each.startswith("has:")).removeprefix("has:")
            return Intent(do="give", target=thing, to=rule.target)
        return Intent(do=rule.kind, target="" if rule.kind in ("fight", "wait") else rule.target)
