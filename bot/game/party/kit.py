"""The generic callings, abilities, items and enemies that any world can lean on."""

from bot.game.items import Item
from bot.game.names import N, key
from bot.game.world import Ability, Calling, Enemy, World

# fmt: off
CALLINGS = (
    Calling(
        name="Warden", description="A tough protector who takes the blows meant for others.",
        hp=26, mp=14, attack=5, defence=3, speed=0, skills={"might": 3, "finesse": 0, "wits": 1, "charm": 1},
        abilities=("Shield Bash", "Stand Guard", "Cleave", "Crushing Blow"),
        gear=("Iron Sword", "Chain Shirt", "Healing Tonic"),
    ),
    Calling(
        name="Rogue", description="A quick striker who hits first and hits hard.",
        hp=22, mp=12, attack=7, defence=2, speed=6, skills={"might": 0, "finesse": 3, "wits": 1, "charm": 1},
        abilities=("Backstab", "Venom Blade", "Feint", "Deathblow"),
        gear=("Long Dagger", "Leather Jerkin", "Healing Tonic"),
    ),
    Calling(
        name="Mage", description="A frail caster whose spells scorch one foe or freeze a crowd.",
        hp=20, mp=20, attack=6, defence=1, speed=2, skills={"might": 0, "finesse": 1, "wits": 3, "charm": 1},
        abilities=("Firebolt", "Frost Wave", "Siphon", "Thunderstorm"),
        gear=("Ash Staff", "Travel Cloak", "Healing Tonic"),
    ),
    Calling(
        name="Bard", description="A healer and talker who keeps friends standing and foes in doubt.",
        hp=24, mp=18, attack=6, defence=2, speed=3, skills={"might": 0, "finesse": 1, "wits": 1, "charm": 3},
        abilities=("Soothing Song", "Cutting Words", "Battle Hymn", "Healing Chorus"),
        gear=("Short Bow", "Leather Jerkin", "Healing Tonic"),
    ),
)

ABILITIES = (
    Ability(name="Shield Bash", description="A hard hit that may stun.", power=1.25, cost=5, status="stunned"),
    Ability(name="Stand Guard", description="Hit, raise your guard and draw the foes' blows.",
            effect="protect", power=0.8, cost=4),
    Ability(name="Cleave", description="One swing at every foe.", effect="sweep", power=0.6, cost=6, level=3),
    Ability(name="Crushing Blow", description="A great hit that leaves the foe exposed.",
            power=1.6, cost=7, status="exposed", level=6),
    Ability(name="Backstab", description="A hit where it hurts most.", power=1.6, cost=4),
    Ability(name="Venom Blade", description="A cut that poisons.", power=1.1, cost=3, status="poisoned"),
    Ability(name="Feint", description="A sly hit that leaves the foe exposed.",
            power=1.2, cost=3, status="exposed", level=3),
    Ability(name="Deathblow", description="Everything you have, in one strike.", power=2.2, cost=8, level=6),
    Ability(name="Firebolt", description="Sets one foe burning.", power=1.7, cost=5, status="burning"),
    Ability(name="Frost Wave", description="Bitter cold hits every foe.", effect="sweep", power=0.75, cost=7),
    Ability(name="Siphon", description="Hurts a foe and heals you.", effect="drain", power=1.4, cost=5, level=3),
    Ability(name="Thunderstorm", description="Lightning hits every foe hard.",
            effect="sweep", power=0.95, cost=11, level=6),
    Ability(name="Soothing Song", description="Heals a friend, even a fallen one.", effect="heal", power=1.5, cost=5),
    Ability(name="Cutting Words", description="A jeer that wounds and weakens.", power=1.5, cost=4, status="weakened"),
    Ability(name="Battle Hymn", description="Hit, and inspire the whole party.",
            effect="rally", power=1.0, cost=6, level=3),
    Ability(name="Healing Chorus", description="Heals the whole party a little.",
            effect="mend", power=0.5, cost=10, level=6),
    # For companions.
    Ability(name="Power Strike", description="A hit with full weight behind it.", power=1.6, cost=5),
    Ability(name="First Aid", description="Heals a friend, even a fallen one.", effect="heal", power=1.5, cost=5),
    # For enemies.
    Ability(name="Slash", description="A wide, heavy cut.", power=1.1),
    Ability(name="Bite", description="Teeth, sunk deep.", power=1.1),
    Ability(name="Claw", description="Tears a guard open.", power=0.9, status="exposed"),
    Ability(name="Smash", description="A blow that may stun.", power=0.9, status="stunned"),
    Ability(name="Poison Bite", description="Fangs that poison.", power=0.8, status="poisoned"),
    Ability(name="Fire Breath", description="Flame over several heroes.", effect="sweep", power=0.8, status="burning"),
    Ability(name="Tail Sweep", description="Hits several heroes.", effect="sweep"),
    Ability(name="Life Drain", description="Feeds on the living.", effect="drain", power=0.9),
    Ability(name="Hex", description="A curse that saps strength.", power=0.9, status="weakened"),
    Ability(name="Howl", description="A lunge, and a cry that stirs the pack.", effect="rally", power=0.8),
)

ITEMS = (
    Item(name="Iron Sword", description="Plain and well kept.", kind="weapon", icon="sword", price=20, attack=2),
    Item(name="Long Dagger", description="Quiet and keen.", kind="weapon", icon="dagger", price=20, attack=2),
    Item(name="Ash Staff", description="Warm to the touch.", kind="weapon", icon="staff", price=20, attack=2),
    Item(name="Short Bow", description="Light enough to run with.", kind="weapon", icon="bow", price=12, attack=1),
    Item(name="Chain Shirt", description="Heavy, and worth it.", kind="armor", icon="plate-armor", price=25, defence=2),
    Item(name="Leather Jerkin", description="Scuffed but sound.",
         kind="armor", icon="leather-armor", price=12, defence=1),
    Item(name="Travel Cloak", description="Thick wool.", kind="armor", icon="cloak", price=10, defence=1),
    Item(name="Bandage", description="Clean linen.", kind="consumable", icon="bandage", price=5, heal=6),
    Item(name="Healing Tonic", description="Bitter, and quick to work.",
         kind="consumable", icon="potion", price=10, heal=12),
    Item(name="Mana Draught", description="Clears the head.", kind="consumable", icon="potion", price=12, mp=10),
    Item(name="Elixir", description="Restores body and mind.",
         kind="consumable", icon="potion", price=35, heal=30, mp=10),
    Item(name="Steel Sword", description="A smith's best work.", kind="weapon", icon="sword", price=60, attack=4),
    Item(name="Yew Longbow", description="As tall as its archer.", kind="weapon", icon="bow", price=60, attack=4),
    Item(name="Runed Staff", description="It hums before a storm.", kind="weapon", icon="staff", price=60, attack=4),
    Item(name="Scale Coat", description="Turns most blades.", kind="armor", icon="plate-armor", price=60, defence=4),
    Item(name="Warding Charm", description="Blows seem to slide past.", icon="amulet", price=30, defence=1),
)

ENEMIES = (
    Enemy(name="Giant Rat", description="Bold with hunger.", threat=0.3, abilities=("Bite",)),
    Enemy(name="Wolf", description="Lean and patient.", threat=0.4, abilities=("Bite", "Howl")),
    Enemy(name="Bandit", description="Wants your purse.", threat=0.5, abilities=("Slash",), loot=("Bandage",)),
    Enemy(name="Giant Spider", description="Drops from above.", threat=0.6, abilities=("Poison Bite",)),
    Enemy(name="Wraith", description="A cold that walks.",
          threat=0.8, abilities=("Life Drain", "Hex"), loot=("Mana Draught",)),
    Enemy(name="Ogre", description="Slow, huge and angry.", threat=1.0, abilities=("Smash",), loot=("Healing Tonic",)),
)

# For a hero who takes the place of one who has died, until their player names them.
NAMES = ("Arlo", "Bryn", "Cael", "Dara", "Emrys", "Fenna", "Ilka", "Joren", "Kesi", "Lio", "Noor", "Sabin", "Tavi")
# fmt: on


def completed(world: World) -> World:
    """The world with the kit's callings and enemies if it has none, and every ability and item that it lacks."""
    return world.but(
        callings=world.callings or CALLINGS,
        enemies=world.enemies or ENEMIES,
        abilities=_topped_up(world.abilities, ABILITIES),
        items=_topped_up(world.items, ITEMS),
    )


def _topped_up(own: tuple[N, ...], kit: tuple[N, ...]) -> tuple[N, ...]:
    taken = {key(thing.name) for thing in own}
    return (*own, *(thing for thing in kit if key(thing.name) not in taken))
