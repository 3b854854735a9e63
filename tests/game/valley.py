"""A small world for the referee's tests, and short ways to write ops and turns."""

from bot.game import kit
from bot.game.changes import Act, Begin, Enlist, Story
from bot.game.items import Item
from bot.game.names import named
from bot.game.rules import apply
from bot.game.state import State
from bot.game.world import Arc, Companion, Person, Place, Quest, Secret, Step, World

SEED = 7
WORLD = kit.completed(
    World(
        name="Reed Valley",
        premise="The mill has stopped.",
        companion=Companion(name="Pip Tansy"),
        arc=Arc(quest="The Still Wheel"),
        places=(
            Place(name="Green", links=("Old Mill",)),
            Place(name="Old Mill", links=("Vault",)),
            Place(name="Vault", needs="Brass Key", barred="It is locked."),
        ),
        people=(
            Person(name="Oda Finch", place="Green", sells=("Elixir",)),
            Person(name="Bram Finch", place="Old Mill"),
        ),
        items=(Item(name="Brass Key", kind="quest"),),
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
    return apply(world, state, Story(**{"present": everyone, "acts": made, "ops": ops} | story), SEED)


def hero(outcome, name="Rhen"):
    return named(name, getattr(outcome, "state", outcome).heroes)


def held(outcome, item, name="Rhen"):
    stack = named(item, hero(outcome, name).bag)
    return stack.qty if stack else 0


def verdicts(outcome):
    """Each op's reason if it was refused, or else its verdict."""
    return [v.reason if v.verdict == "refused" else v.verdict for v in outcome.verdicts]


def by(op, amount, target=None):
    return {"op": op, "amount": amount, "target": target}


def gain(name, target=None, **item):
    return {"op": "add_item", "target": target, "item": {"name": name, **item}}


def lose(name, target=None, qty=1):
    return {"op": "remove_item", "target": target, "itemName": name, "qty": qty}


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
