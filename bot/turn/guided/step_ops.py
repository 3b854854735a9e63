"""The ops that settle one step of a reading."""

from string import capwords
from typing import assert_never

from bot.game import ops, people, places
from bot.game.changes import Act, Intent
from bot.game.checks import aids_in, check_for
from bot.game.dice import Dice, Result, Skill
from bot.game.names import Fit, Named, key, matching, named, resolve
from bot.game.ops import Op
from bot.game.party import aid
from bot.game.plot import adventure
from bot.game.referee.ideas import SCRAPE
from bot.game.referee.thing_ops import is_money
from bot.game.refusal import RefusalError
from bot.game.state import Holder, Npc, State
from bot.turn.brief import Brief, aid_ops
from bot.turn.listening.surroundings import left_here

REGARD = {"praise": 5, "give": 5, "take": -5, "insult": -15, "threaten": -15, "fight": -25}
STRAY_THREAT = 0.6  # of an enemy that the party goes looking for


def ops_for(brief: Brief, state: State, act: Act, intent: Intent) -> list[Op]:  # noqa: C901  (one case a verb)
    """`state` is where the step is taken. Heroes who choose alike share a roll, and each pay their own way."""
    first, target = act.heroes[0], intent.target
    match intent.do:
        case "go":
            return _journey(brief, state, target)
        case "fight":
            return _attack(brief, state, act, intent)
        case "search":
            return [ops.Deed(op="search", target=first)]
        case "look":  # a clue that the plot needs does not hang on a player's choice of word
            needed = adventure.waiting_on(brief.world, state, "search", state.place)
            return [ops.Deed(op="search", target=first)] if needed else []
        case "talk" | "ask" | "praise" | "insult" | "threaten" | "persuade" | "deceive":
            return _speech(brief, state, act, intent)
        case "accuse":
            return [ops.Accuse(op="accuse", target=first, who=target)]
        case "try":
            return [ops.Attempt(op="attempt", target=first, challenge=target, skill=intent.skill)]
        case "bypass":
            return [ops.Attempt(op="attempt", target=first, on=target, skill=intent.skill)]
        case "buy" | "sell":
            return [ops.Trade(op=intent.do, target=hero, item_name=target, qty=intent.count) for hero in act.heroes]
        case "give" | "drop":
            return _parting(brief, state, first, intent)
        case "take":
            return _taking(brief, state, first, intent)
        case "steal":
            return _theft(brief, state, act, target)
        case "use":
            return [op for hero in act.heroes for op in _use(state, hero, target)]
        case "cast" | "help":
            if intent.do == "cast":
                aid.affordable(brief.world, state.hero(first), target)
            return aid_ops(act, intent)
        case "rest":
            return [ops.Deed(op="rest", target=hero) for hero in act.heroes]
        case "wait" | "deed" | "question" | "chat":
            return []
        case "boast":
            raise RefusalError("wishful", name=brief.names(act.heroes))
        case _:
            assert_never(intent.do)


def _result(brief: Brief, act: Act, skill: Skill) -> Result:
    return check_for(brief.state, brief.seed, act, skill, aids_in(brief.aid, act)).result


def _journey(brief: Brief, state: State, target: str) -> list[Op]:
    """The party passes through places that it knows, and stops at the first that it does not."""
    world = brief.world
    if goal := named(target, world.places):
        stop = places.first_stop(world, state, goal)
        if not places.is_open(state, stop):
            raise RefusalError("barred", name=stop.name, why=stop.barred)
        target = stop.name
    elif not matching(target, places.every_site(world, state), Fit.SURE):
        raise RefusalError("no_such_place", name=target)
    return [ops.MoveTo(op="move_to", location_name=target)]


def _remembered(brief: Brief, state: State, hero: str, who: str, deed: str, thing: str = "") -> list[Op]:
    """What a deed does to someone's regard. The same kindness twice earns nothing more."""
    fact, shift = brief.words(f"memory.{deed}", hero=state.name_of(hero), thing=thing), REGARD.get(deed, 0)
    if state.ally and named(who, [state.ally]):
        patch = ops.NpcPatch(relationship=1 if deed == "give" else -(shift < 0))
        return [ops.UpdateNpc(op="update_npc", npc_name=state.ally.id, patch=patch)] if patch.relationship else []
    npc = named(who, people.nearby(state))
    if npc is None or (shift > 0 and any(old.text == fact for old in npc.facts)):
        return []
    patch = ops.NpcPatch(relationship=shift, fact=fact, secret=False)
    return [ops.UpdateNpc(op="update_npc", npc_name=npc.id, patch=patch)]


def _speech(brief: Brief, state: State, act: Act, intent: Intent) -> list[Op]:
    hero, who, do = act.heroes[0], intent.target, intent.do
    if named(who, state.heroes):  # their own player answers
        return []
    if intent.topic:
        return [ops.RevealClue(op="reveal_clue", target=hero, clue=intent.topic)]
    talk = ops.Talk(op="talk", target=hero, npc_name=who, aside=do != "talk")
    if do not in ("persuade", "deceive") or not named(who, people.nearby(state)):
        return [talk, *(_remembered(brief, state, hero, who, do) if do in REGARD else [])]
    caught = do == "deceive" and _result(brief, act, "charm") == "failure"
    attempt = ops.Attempt(op="attempt", target=hero, on=who, skill="charm")
    return [talk, attempt, *(_remembered(brief, state, hero, who, do) if caught else [])]


def _parting(brief: Brief, state: State, hero: str, intent: Intent) -> list[Op]:
    name, held = intent.target, named(intent.target, state.hero(hero).bag)
    lead = adventure.waiting_on(brief.world, state, "give", intent.to)
    if lead and key(lead.step.thing) == key(name):  # whoever in the party holds it
        return [ops.RevealClue(op="reveal_clue", target=hero, clue=lead.clue.id)]
    count = min(intent.count, held.qty) if held else intent.count
    move = ops.MoveItem(op="move_item", by=hero, item_name=name, qty=count, giver=hero, to=state.at)
    if intent.do == "drop":
        return [move]
    company: list[Holder] = [*people.nearby(state), *state.members]
    taker = resolve(intent.to, company, "not_here", Fit.SURE)
    return [move.model_copy(update={"to": taker.name}), *_thanks(brief, state, hero, taker, name)]


def _thanks(brief: Brief, state: State, hero: str, taker: Holder, name: str) -> list[Op]:
    """Trifles are to be had for nothing, so all of them together count as one kindness."""
    if is_money(brief.world, name):
        return _remembered(brief, state, hero, taker.name, "give", brief.words.money) if isinstance(taker, Npc) else []
    if not named(name, brief.world.items):
        return _remembered(brief, state, hero, taker.name, "praise")
    return [] if named(name, taker.bag) else _remembered(brief, state, hero, taker.name, "give", name)


def _taking(brief: Brief, state: State, hero: str, intent: Intent) -> list[Op]:
    """What lies here or was given away is taken back. A loose thing that the world has no price on is just taken."""
    name = intent.target
    if found := left_here(state, name):
        keeper, left = found
        move = ops.MoveItem(
            op="move_item", item_name=left.id, qty=min(intent.count, left.qty), giver=keeper.id, to=hero
        )
        missed = named(left.name, brief.world.items)
        return [move, *(_remembered(brief, state, hero, keeper.name, "take", left.name) if missed else [])]
    if named(name, state.hero(hero).bag):
        return []
    if ware := named(name, adventure.wares(brief.world, state)):
        raise RefusalError("on_sale", options=f"{ware.name} ({ware.price})")
    if matching(name, brief.world.items, Fit.SURE) or is_money(brief.world, name):
        raise RefusalError("not_there", name=name)
    living: list[Named] = [*people.everyone(brief.world, state), *state.members, *brief.world.enemies]
    if named(name, (*living, *brief.world.places)) or matching(name, people.nearby(state), Fit.SURE):
        raise RefusalError("wishful", name=state.name_of(hero))
    return [ops.AddItem(op="add_item", target=hero, item=ops.ItemSpec(name=capwords(name)))]


def _theft(brief: Brief, state: State, act: Act, name: str) -> list[Op]:
    hero = act.heroes[0]
    owners: list[Npc] = [npc for npc in people.nearby(state) if named(name, adventure.stock_of(brief.world, npc))]
    if not owners:
        raise RefusalError("not_there", name=name)
    seen = _result(brief, act, "finesse") != "success"
    theft = ops.Steal(op="steal", target=hero, item_name=name)
    return [theft, *(_remembered(brief, state, hero, owners[0].name, "steal") if seen else [])]


def _use(state: State, hero: str, name: str) -> list[Op]:
    """A hero who is well may still eat and drink. A thing that is no remedy and no new gear is only handled."""
    held = named(name, state.hero(hero).bag)
    if held and (held.equipped or not (held.item.slot or held.item.usable)):
        return []
    return [ops.UseItem(op="use_item", target=hero, item_name=name, anyway=True)]


def _attack(brief: Brief, state: State, act: Act, intent: Intent) -> list[Op]:
    world, hero, target = brief.world, act.heroes[0], intent.target
    if victim := named(target, state.heroes):
        if brief.story.harm_between_heroes and _result(brief, act, "might") == "failure":
            return [ops.Attempt(op="attempt", target=hero, skill="might")]
        return [ops.ByAmount(op="damage", target=victim.id, amount=SCRAPE, by=hero)]
    if offence := _remembered(brief, state, hero, target, "fight"):
        return offence
    if encounter := places.danger(state, places.here(world, state)):
        foe = ops.EnemySpec(name=encounter.name)
    elif world.enemies and not any(place.encounter for place in world.places):
        foe = ops.EnemySpec(name=Dice(brief.seed, state.beat, "stray").pick(world.enemies).name, threat=STRAY_THREAT)
    else:
        raise RefusalError("nothing_to_fight")
    return [ops.StartCombat(op="start_combat", enemies=(foe,))]
