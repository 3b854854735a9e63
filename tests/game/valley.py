"""A small world for the referee's tests, and short ways to write ops and turns."""

from collections import Counter

from bot.game.changes import Act, Begin, Enlist, Story
from bot.game.items import Item
from bot.game.names import named
from bot.game.party import kit
from bot.game.rules import apply
from bot.game.state import State
from bot.game.world import Arc, Challenge, Companion, Encounter, Find, Person, Place, Quest, Secret, Step, World
from bot.text.catalogue import words_for
from bot.text.events import changes

SEED = 7
WORLD = kit.completed(
    World(
        name="Reed Valley",
        premise="The mill has stopped.",
        companion=Companion(name="Pip Tansy"),
        arc=Arc(quest="The Still Wheel"),
        places=(
            Place(
                name="Green",
                links=("Old Mill", "Fen"),
                finds=(Find(text="{hero} finds a purse.", gold=6, item="Tin Whistle"),),
                challenges=(Challenge(name="Work the pump", skill="might", success="Up.", failure="Stuck.", xp=9),),
            ),
            Place(name="Old Mill", links=("Vault",)),
            Place(name="Vault", needs="Brass Key", barred="It is locked."),
            Place(name="Fen", encounter=Encounter(name="Eels", text="Eels rise.", enemies=("Eel",), ambush=True)),
        ),
        people=(
            Person(name="Oda Finch", place="Green", sells=("Elixir",)),
            Person(name="Bram Finch", place="Old Mill"),
        ),
        items=(Item(name="Brass Key", kind="quest"), Item(name="Tin Whistle")),
        quests=(
            Quest(
                name="The Still Wheel",
                gold=100,
                steps=(
                    Step(goal="Ask Oda", do="talk", target="Oda Finch", text="Oda sighs.", item="Brass Key"),
                    Step(goal="Search the mill", do="search", target="Old Mill", text="A wedge jams the wheel."),
                ),
            ),
        ),
        secrets=(Secret(name="Pip's debt", hint="Pip avoids the mill.", text="Pip jammed the wheel.", bond=25),),
    )
)
IDS = {"Rhen": "h1", "Mira": "h2", "Tam": "h3"}


def party(*names, world=WORLD):
    """The state after the opening. Rhen is a Warden, with an Iron Sword; Mira a Rogue; Tam a Mage."""
    state = apply(world, State(), Begin(), SEED).state
    for n, name in enumerate(names or ("Rhen",), 1):
        state = apply(world, state, Enlist(hero=f"h{n}", name=name, party=("h1", "h2")), SEED).state
    return apply(world, state, Story(phase="opening", present=tuple(h.id for h in state.heroes)), SEED).state


def turn(state, *ops, acts=None, world=WORLD, **story):
    """One story turn. Unless `acts` gives texts by hero, every hero does something of their own."""
    everyone = tuple(hero.id for hero in state.heroes)
    texts = {IDS[name]: text for name, text in acts.items()} if acts else dict.fromkeys(everyone, "look about")
    made = tuple(Act(heroes=(who,), text=text) for who, text in texts.items())
    outcome = apply(world, state, Story(**{"present": everyone, "acts": made, "ops": ops} | story), SEED)
    check_told(outcome)
    return outcome


def check_told(outcome):
    """Every event, clamp and refusal of every test can be put into words, in both languages."""
    for words in (words_for("en"), words_for("zh")):
        changes(words, outcome.state, outcome.events)
        for verdict in (verdict for verdict in outcome.verdicts if verdict.verdict != "applied"):
            assert words.refusal(verdict)
            assert f"ruling.{verdict.reason}" not in words.lines or words(f"ruling.{verdict.reason}", **verdict.details)


def hero(outcome, name="Rhen"):
    return named(name, getattr(outcome, "state", outcome).heroes)


def held(outcome, item, name="Rhen"):
    stack = named(item, hero(outcome, name).bag)
    return stack.qty if stack else 0


def verdicts(outcome):
    """Each op's reason if it was refused, or else its verdict."""
    return [v.reason if v.verdict == "refused" else v.verdict for v in outcome.verdicts]


def kinds(outcome):
    return [event.kind for event in outcome.events]


def golds(outcome):
    return [each.gold for each in outcome.state.heroes]


def wealth(state):
    """All that there is, wherever it lies."""
    goods = Counter({"gold": sum(each.gold for each in state.heroes)})
    for stack in (stack for holder in state.holders for stack in holder.bag):
        goods[stack.name] += stack.qty
    return goods


def among(*names, state=None):
    """The state once these people have been met."""
    return turn(state or party(), npcs=tuple({"name": name} for name in names)).state


def by(op, amount, target=None):
    return {"op": op, "amount": amount, "target": target}


def gain(name, target=None, **item):
    return {"op": "add_item", "target": target, "item": {"name": name, **item}}


def lose(name, target=None, qty=1):
    return {"op": "remove_item", "target": target, "itemName": name, "qty": qty}


def hand(name, giver, to, qty=1, **more):
    return {"op": "move_item", "itemName": name, "from": giver, "to": to, "qty": qty, **more}


def mark(on, note, **more):
    return {"op": "mark", "on": on, "note": note, **more}


def npc(name, **patch):
    return {"op": "update_npc", "npcName": name, "patch": patch}


def new_quest(title, **quest):
    return {"op": "add_quest", "quest": {"title": title, **quest}}


def quest(title, **fields):
    return {"op": "update_quest", "questTitle": title, **fields}


def move(place):
    return {"op": "move_to", "locationName": place}


def fight(*names, **enemy):
    return {"op": "start_combat", "enemies": [{"name": name, **enemy} for name in names]}
