"""Simulate fights with the generic kit, and report how often the party wins.

Run `python -m benchmarks.fights`. It exits with 1 if a target is missed for any party size, level or enemy count.
"""

import argparse
import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from bot.game.combat import begin, play_round, statuses_of
from bot.game.dice import Dice
from bot.game.fight import Move, Trick
from bot.game.heroes import abilities_of, new_hero
from bot.game.ledger import Ledger
from bot.game.party import kit
from bot.game.party.roster import outfit
from bot.game.state import Ally, Hero, State
from bot.game.world import Ability, Companion, Enemy, World

SIZES, LEVELS, COUNTS, THREATS = range(1, 9), (1, 5, 10), range(1, 5), (0.6, 1.0, 1.5)
COMBINATIONS = len(SIZES) * len(LEVELS) * len(COUNTS) * len(THREATS)
STYLES: tuple[Literal["fierce", "careful", "healer"], ...] = ("fierce", "careful", "healer")
WORLD = kit.completed(World(name="Arena", premise="A place to fight."))
ROTATION: tuple[Trick, ...] = ("burn", "blind", "crush", "trip", "disarm", "distract")
TACTICS_LEAD = 20  # points by which sensible play must beat pressing Attack, at threat 1.0

Policy = Callable[[World, State, Hero], Move]


@dataclass(frozen=True)
class Setup:
    """Whatever is not given here is rolled from the seed: callings, kinds of enemy and the companion's style."""

    size: int
    level: int
    count: int
    threat: float
    companion: bool
    seed: str
    calling: str = ""


@dataclass(frozen=True)
class Record:
    setup: Setup
    won: bool
    rounds: int


def always_attack(world: World, state: State, hero: Hero) -> Move:
    return Move(kind="attack")


def always_parley(world: World, state: State, hero: Hero) -> Move:
    return Move(kind="parley", words="let us talk")


def always_stunt(world: World, state: State, hero: Hero) -> Move:
    return Move(kind="stunt", words="something daring")


def one_trick(trick: Trick) -> Policy:
    return lambda world, state, hero: Move(kind="stunt", words=trick, trick=trick)


def varied_tricks(world: World, state: State, hero: Hero) -> Move:
    """A new trick in each round, and no abilities, items or props."""
    assert state.fight is not None
    trick = ROTATION[(state.fight.round + state.heroes.index(hero)) % len(ROTATION)]
    return Move(kind="stunt", words=trick, trick=trick)


def sensible(world: World, state: State, hero: Hero) -> Move:
    """Rules of thumb on what the fight's message shows, with no looking ahead and no talk between players."""
    assert state.fight is not None
    fight = state.fight
    foes = [foe for foe in fight.foes if foe.hp]
    weakest = min(foes, key=lambda foe: foe.hp)
    ready = [ability for ability in abilities_of(world, hero) if ability.cost <= hero.mp]
    nearly_won = sum(foe.hp for foe in foes) <= hero.attack
    if not nearly_won:
        if 2 * sum(foe.aim == hero.id for foe in foes) >= min(len(foes), 2) and hero.hp < 0.7 * hero.max_hp:
            return Move(kind="defend")
        cures = [ability for ability in ready if ability.effect in ("heal", "mend")]
        party = [*state.heroes, state.companion] if cures else []
        if low := sum(friend.hp < 0.35 * friend.max_hp for friend in party if friend):
            return Move(kind="ability", what=cures[-1 if low > 2 else 0].name)
        tonic = next((stack for stack in hero.bag if stack.item.heal), None)
        if tonic and hero.hp < 0.3 * hero.max_hp:
            return Move(kind="item", what=tonic.name)

    def worth(ability: Ability) -> float:
        if ability.effect == "sweep":
            return ability.power * len(foes)
        if ability.effect == "protect":
            return ability.power + (0.8 if hero.hp > 0.7 * hero.max_hp and fight.round else 0)
        if ability.effect == "rally":
            return ability.power + (0 if "inspired" in statuses_of(fight, hero.id) else 0.2 * len(state.heroes))
        fresh = ability.status and ability.status not in statuses_of(fight, weakest.id)
        return ability.power + (0.4 if fresh else 0)

    best = max((ability for ability in ready if ability.effect not in ("heal", "mend")), key=worth, default=None)
    return Move(kind="ability", what=best.name) if best and worth(best) > 1 else Move(kind="attack")


def simulate(setup: Setup, policy: Policy) -> Record:
    """One fight from full health. Every policy meets the same party and foes. Talking them down counts as a win."""
    dice = Dice(setup.seed)
    world = WORLD.but(companion=Companion(name="Friend", style=dice.pick(STYLES))) if setup.companion else WORLD
    callings = [calling for calling in world.callings if setup.calling in ("", calling.name)]
    heroes = tuple(new_hero(world, f"h{n}", f"Hero {n}", dice.pick(callings), setup.level) for n in range(setup.size))
    enemies: list[Enemy] = [dice.pick(world.enemies).but(threat=setup.threat / setup.count) for _ in range(setup.count)]
    book = Ledger(world, State(heroes=heroes, companion=Ally(name="Friend") if setup.companion else None))
    for hero in heroes:
        outfit(book, hero)
    present = [hero.id for hero in heroes]
    begin(book, enemies, present, dice)
    while book.state.fighting:
        moves = {hero.id: policy(world, book.state, hero) for hero in book.state.heroes if hero.hp}
        play_round(book, moves, present, dice)
    assert book.state.fight is not None
    return Record(setup, book.state.fight.result in ("won", "parleyed"), book.state.fight.round)


def grid(fights: int, seed: str) -> list[Setup]:
    cells = itertools.cycle(itertools.product((False, True), SIZES, LEVELS, COUNTS, THREATS))
    return [
        Setup(size, level, count, threat, companion, f"{seed}:{number}")
        for number, (companion, size, level, count, threat) in enumerate(itertools.islice(cells, fights))
    ]


def win_rate(records: Iterable[Record]) -> float:
    return 100 * statistics.fmean(record.won for record in records)


def report_row(label: str, played: Sequence[Record], plain: Sequence[Record]) -> bool:
    """Print one group's figures, and say whether they meet the targets."""
    easy, even, hard = ([record for record in played if record.setup.threat == threat] for threat in THREATS)
    rounds = statistics.median(record.rounds for record in even)
    attacking = [win_rate(record for record in plain if record.setup.threat == threat) for threat in THREATS]
    met = win_rate(easy) >= 93 and win_rate(hard) >= 30 and 70 <= win_rate(even) <= 90
    met = met and 3 <= rounds <= 5 and win_rate(even) - attacking[1] >= TACTICS_LEAD
    rates = " | ".join(f"{rate:.0f}%" for rate in (win_rate(easy), win_rate(even), win_rate(hard), *attacking))
    print(f"| {label} | {rates} | {rounds:g} |{'' if met else ' MISSED'}")
    return met


def report_targets(setups: Sequence[Setup]) -> bool:
    played, plain = ([simulate(setup, policy) for setup in setups] for policy in (sensible, always_attack))
    print("| Group | 0.6 | 1.0 | 1.5 | Attack 0.6 | Attack 1.0 | Attack 1.5 | Rounds at 1.0 |\n" + "|---" * 8 + "|")
    met = [report_row("all", played, plain)]
    for axis, label in (("size", "heroes"), ("level", "level"), ("count", "enemies"), ("companion", "companion")):
        for value in sorted({getattr(setup, axis) for setup in setups}):
            groups = ([record for record in run if getattr(record.setup, axis) == value] for run in (played, plain))
            met.append(report_row(f"{label}: {value}", *groups))
    print()
    for threat in THREATS:
        report_spread([record for record in played if record.setup.threat == threat])
    return all(met)


def report_spread(records: Sequence[Record]) -> None:
    """At one threat, how the combinations of party size, level and enemy count differ."""
    cells = defaultdict(list)
    for record in records:
        cells[record.setup.size, record.setup.level, record.setup.count].append(record)
    rates = sorted(map(win_rate, cells.values()))
    rounds = sorted(statistics.median(record.rounds for record in cell) for cell in cells.values())
    low, *_, high = statistics.quantiles(rates, n=10)
    print(
        f"At {records[0].setup.threat}, {len(cells)} combinations of about {len(records) // len(cells)} fights: "
        f"wins {rates[0]:.0f}% to {rates[-1]:.0f}%, four in five of them {low:.0f}% to {high:.0f}%, "
        f"median rounds {rounds[0]:g} to {rounds[-1]:g}."
    )


def report_callings(fights: int, seed: str) -> bool:
    """Parties of one calling at threat 1.0. False if one calling is best in every column."""
    trials = {
        "Alone, 1 foe": (1, 1, sensible),
        "Alone, 4 foes": (1, 4, sensible),
        "Three, 1 foe": (3, 1, sensible),
        "Three, 4 foes": (3, 4, sensible),
        "Alone, only parley": (1, 1, always_parley),
    }
    print(f"\n| Calling | {' | '.join(trials)} |\n" + "|---" * (len(trials) + 1) + "|")
    table = []
    for name in (calling.name for calling in WORLD.callings):
        row = []
        for size, count, policy in trials.values():
            setups = (Setup(size, LEVELS[n % 3], count, 1.0, False, f"{seed}:{n}", name) for n in range(fights))
            row.append(win_rate(simulate(setup, policy) for setup in setups))
        table.append(row)
        print(f"| {name} | " + " | ".join(f"{rate:.0f}%" for rate in row) + " |")
    return [max(column) for column in zip(*table, strict=True)] not in table


def report_spam(setups: Sequence[Setup]) -> None:
    print()
    policies = {"Only parleys": always_parley, "Only plain stunts": always_stunt, "Varied tricks": varied_tricks}
    for label, policy in (policies | {f"Only {trick}": one_trick(trick) for trick in get_args(Trick) if trick}).items():
        rates = (win_rate(simulate(setup, policy) for setup in setups if setup.threat == threat) for threat in THREATS)
        print(f"{label}: " + ", ".join(f"{rate:.0f}% at {t}" for rate, t in zip(rates, THREATS, strict=True)) + ".")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=10_000, help="for each way of playing; at least 576")
    parser.add_argument("--seed", default="report")
    parser.add_argument("--spread", type=int, metavar="N", help="only threat 1.0, with N fights for each combination")
    options = parser.parse_args()
    if options.fights < 2 * COMBINATIONS:
        parser.error("--fights must be at least 576, one for each combination")
    if options.spread:
        even = (setup for setup in grid(options.spread * COMBINATIONS, options.seed) if setup.threat == 1)
        report_spread([simulate(setup, sensible) for setup in even])
        return 0
    setups = grid(options.fights, options.seed)
    met = [report_targets(setups), report_callings(options.fights // 30, options.seed)]
    report_spam(setups[:1152])
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
