"""Starting a fight, and playing a round of it."""

from collections.abc import Mapping, Sequence

from bot.game.combat import blows, flight, helpers, morale, parley, stunts, tactics
from bot.game.combat.battlefield import Battlefield, Fighter
from bot.game.combat.foe_strength import MAX_THREAT
from bot.game.combat.legal_moves import check_move, fight_in
from bot.game.combat.spoils import conclude
from bot.game.dice import Dice
from bot.game.fight import MAX_FOE_ABILITIES, MAX_FOES, MAX_ROUNDS, Fight, FightResult, Foe, Move
from bot.game.heroes import abilities_of
from bot.game.ledger import Ledger
from bot.game.names import MAX_NAME, key, named, one_line
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION
from bot.game.world import Encounter, Enemy

MAX_LOOT = 8
VIGOUR_SWING = 20  # per cent, either way


def begin(book: Ledger, enemies: Sequence[Enemy], present: Sequence[str], dice: Dice, encounter: str = "") -> None:
    """Start a fight with the first four enemies. Refused during another, or with nobody on one side."""
    if book.state.fighting:
        raise RefusalError("fight_under_way")
    if not enemies or not any(hero.hp and hero.id in present for hero in book.state.heroes):
        raise RefusalError("nobody_to_fight")
    enemies = enemies[:MAX_FOES]
    easing = min(1.0, MAX_THREAT / sum(enemy.threat for enemy in enemies))
    foes = []
    for number, (enemy, name) in enumerate(zip(enemies, _distinct_names(enemies), strict=True), 1):
        known = (named(ability, book.world.abilities) for ability in enemy.abilities)
        abilities = tuple(ability.name for ability in known if ability)[:MAX_FOE_ABILITIES]
        threat, loot = enemy.threat * easing, enemy.loot[:MAX_LOOT]
        # Unhurt, at a size that the field then scales to the party.
        foe = Foe(id=f"e{number}", name=name, hp=1, max_hp=1, threat=threat, abilities=abilities, loot=loot)
        foes.append(foe.but(written_hp=enemy.hp))
    # Without a roll for the whole fight, a large party's many dice would make its outcome certain from the start.
    vigour = 1 + (dice.roll(2 * VIGOUR_SWING + 1) - VIGOUR_SWING - 1) / 100
    fight = Fight(foes=tuple(foes), encounter=encounter, began=book.state.turn, vigour=vigour)
    Battlefield(book, fight, present, dice).save()
    book.note("fight_begun", what=", ".join(foe.name for foe in foes))


def begin_encounter(book: Ledger, encounter: Encounter, present: Sequence[str], dice: Dice) -> None:
    enemies = [named(name, book.world.enemies) or Enemy(name=name) for name in encounter.enemies]
    begin(book, enemies, present, dice, encounter.name)


def play_round(book: Ledger, moves: Mapping[str, Move], present: Sequence[str], dice: Dice) -> None:
    """Play one round, and settle the fight if that ends it. Refused if no fight is under way.

    A hero with no move defends, and one whose move can no longer be made attacks.
    """
    fight = fight_in(book.state)
    if not any(hero.id in present for hero in book.state.heroes):
        conclude(book, "fled", dice)
        return
    field = Battlefield(book, fight.but(round=fight.round + 1), present, dice)
    for hero in book.state.heroes:
        stance = fight.stance(hero.id)
        if (hero.id in present) != bool(stance and stance.present):
            book.note("fight_joined" if hero.id in present else "fight_left", hero.id)
    for fighter in field.heroes:
        fighter.stance = fighter.stance.but(rounds=fighter.stance.rounds + 1)
    chosen = {
        hero.id: _feasible(book, hero.id, moves[hero.id]) for hero in field.heroes if hero.hp and hero.id in moves
    }
    helpers.friends_step_in(field)
    result = _play(field, chosen)
    field.save()
    if result:
        conclude(book, result, dice)


def _distinct_names(enemies: Sequence[Enemy]) -> list[str]:
    plain = [one_line(enemy.name, MAX_NAME) or "Foe" for enemy in enemies]
    keys = [key(name) for name in plain]
    taken, names = set(keys), []
    for name in plain:
        if keys.count(key(name)) > 1:
            name = next(f"{name} {n}" for n in range(1, 2 * MAX_FOES) if key(f"{name} {n}") not in taken)
            taken.add(key(name))
        names.append(name)
    return names


def _feasible(book: Ledger, hero_id: str, move: Move) -> Move:
    """The move, or the move without its target, or a plain attack."""
    for attempt in (move, move.but(target="")):
        try:
            return check_move(book.world, book.state, hero_id, attempt)
        except RefusalError:
            continue
    return Move(kind="attack")


def _play(field: Battlefield, moves: dict[str, Move]) -> FightResult | None:
    # A guard is up from the start of the round, or a slow hero could never answer a wind-up.
    for hero in field.heroes:
        hero.defending = hero.id not in moves or moves[hero.id].kind == "defend"
    if flight.run(field, moves):
        return "fled"
    if ally := field.find(COMPANION):
        ally.defending = tactics.companion_defends(field, ally)
    talking = any(move.kind == "parley" for move in moves.values())  # the companion lets a hero have their say first
    for fighter in sorted(field.everyone, key=lambda one: (talking and one.id == COMPANION, -one.stance.initiative)):
        if fighter.hp and not field.decided and _take_turn(field, fighter, moves.get(fighter.id)):
            return "parleyed"
    helpers.helpers_act(field)
    for fighter in (*field.foes, *field.friends(field.heroes[0])):
        if fighter.conditions and not field.decided:
            blows.wear_off(field, fighter)
    if not field.decided:
        morale.check_nerve(field)
    if field.decided:
        return "won" if any(hero.hp for hero in field.heroes) else "lost"
    if field.fight.round >= MAX_ROUNDS:
        return "fled"
    for fighter, foe in zip(field.foes, field.fight.foes, strict=True):
        tactics.plan(field, fighter, foe.abilities)
    return None


def _take_turn(field: Battlefield, fighter: Fighter, move: Move | None) -> bool:
    """True if the foes stand down."""
    if fighter.foe:
        tactics.foe_acts(field, fighter)
    elif fighter.conditions.pop("stunned", None):
        field.book.note("status_held", fighter.id, "stunned")
    elif fighter.id == COMPANION:
        tactics.companion_acts(field, fighter)
    elif move is None or move.kind == "defend":
        blows.defend(field, fighter)
    elif move.kind == "attack":
        blows.attack(field, fighter, move.target)
    elif move.kind == "ability":
        _use_ability(field, fighter, move)
    elif move.kind == "item":
        _use_item(field, fighter, move)
    elif move.kind == "stunt":
        stunts.stunt(field, fighter, move)
    elif move.kind == "call":
        helpers.call(field, fighter, move)
    elif move.kind == "parley":
        return parley.parley(field, fighter, move)
    elif fighter.defending:
        field.book.note("outvoted", fighter.id)
    return False


def _use_ability(field: Battlefield, hero: Fighter, move: Move) -> None:
    """Healing that nobody needs by now becomes an attack, and costs nothing."""
    ability = named(move.what, abilities_of(field.book.world, field.book.state.hero(hero.id)))
    assert ability is not None
    if ability.effect in ("heal", "mend") and not ability.status and blows.patient(field, hero).health == 1:
        blows.attack(field, hero)
    else:
        hero.mp -= ability.cost
        blows.use(field, hero, ability, move.target)


def _use_item(field: Battlefield, hero: Fighter, move: Move) -> None:
    """An item that would do nothing by now is kept, and the hero attacks."""
    bag = field.book.state.hero(hero.id).bag
    stack = named(move.what, bag)
    assert stack is not None
    item = stack.item
    target = field.find(move.target) or hero
    if not move.target and item.heal and hero.health == 1:
        target = blows.patient(field, hero)
    mp = min(item.mp, target.max_mp - target.mp)
    if not blows.restore(target, item.heal) and not mp:
        blows.attack(field, hero)
        return
    target.mp += mp
    field.book.take(hero.id, stack)
    field.book.note("took_item" if target is hero else "gave_item", hero.id, item.name, whom=target.id)
