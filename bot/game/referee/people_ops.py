"""The ops that change a person, or the companion."""

from bot.game import people, places
from bot.game.audience import EVERYONE, GAME_MASTER, Audience
from bot.game.ledger import Ledger
from bot.game.names import Fit, Named, best_fits, doubt, is_named_in, matching, same_name
from bot.game.ops import CompanionMood, NpcPatch, Op, UpdateNpc
from bot.game.party import groups
from bot.game.plot import quest_log
from bot.game.referee.allowance import (
    MAX_BOND_SHIFT,
    MAX_RELATIONSHIP_SHIFT,
)
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, Ally, Hero, Npc


def _member_named(book: Ledger, name: str) -> Hero | Ally | None:
    fit, members = best_fits(name, book.state.members)
    ally = people.companion(book.world, book.state)
    others = [npc for npc in people.everyone(book.world, book.state) if not ally or npc.name != ally.name]
    return members[0] if fit > max(Fit.MENTION, best_fits(name, others)[0]) else None


def moves_the_companion(book: Ledger, op: Op | None) -> bool:
    return isinstance(op, UpdateNpc) and bool(op.patch.location) and isinstance(_member_named(book, op.npc_name), Ally)


def _send_companion(referee: Referee, location: str) -> None:
    """To a hero, or to where one ends the turn. Any other words, such as "by the fire", move nobody."""
    book, state, playing = referee.book, referee.book.state.whole, referee.story.playing
    meant = [site.id for site in matching(location, places.every_site(book.world, state), Fit.SURE)]
    meant = meant or [state.place_of(hero) for hero in groups.named_in(state, location)]
    if not meant or state.at in meant or referee.story.phase == "epilogue":
        return
    goal = next((place for place in map(state.place_of, playing) if place in meant), None)
    if goal is None or state.fighting:
        raise RefusalError("companion_stays", name=state.name_of(COMPANION), place=state.place)
    book.state = groups.gathered(state.but(at=goal), playing)
    if goal != referee.start.at:
        book.note("companion_went", COMPANION, book.state.place)


def update_npc(referee: Referee, op: UpdateNpc) -> None:
    book, patch = referee.book, op.patch
    if member := _member_named(book, op.npc_name):
        if member.id != COMPANION:
            raise RefusalError("not_a_person", name=member.name)
        if patch.alive is False:
            raise RefusalError("not_for_companion")
        if patch.location:
            _send_companion(referee, patch.location)
        return book.shift_bond(_regard(referee, patch, MAX_BOND_SHIFT, COMPANION))
    npc = people.find_npc(book, op.npc_name, Fit.SURE if patch.alive is False else Fit.MAYBE)
    if patch.alive is False:
        known = next((old for old in referee.before.npcs if old.id == npc.id), npc.but(aliases=()))  # no new alias
        foes: tuple[Named, ...] = (*book.world.enemies, *(referee.before.fight.foes if referee.before.fight else ()))
        a_foe = any(same_name(op.npc_name, foe.name.rstrip("0123456789 ")) for foe in foes)  # "Bandit", by their Leader
        here = not a_foe and (not npc.place or referee.is_at_hand(npc.place))
        if not people.is_beyond_doubt(op.npc_name, known, here):
            raise doubt(op.npc_name, [npc])
    npc = referee.involve(npc)
    if not npc.alive and (patch.alive or patch.relationship or patch.location):
        raise RefusalError("dead", name=npc.name)
    npc = people.warm(book, npc, _regard(referee, patch, MAX_RELATIONSHIP_SHIFT, npc.id))
    if patch.fact:
        npc = people.remember(book, npc, patch.fact, _audience(referee, npc, patch))
    if patch.location:
        npc = _move(referee, npc, patch)
    if patch.alive is False and npc.alive:
        quest_log.kill(book, npc)
    return None


def _move(referee: Referee, npc: Npc, patch: NpcPatch) -> Npc:
    """A move is as secret as the fact that comes with it, unless it brings them to the party."""
    book, site = referee.book, places.whereabouts(referee.book, patch.location)
    secret = bool(patch.secret or (patch.fact and _audience(referee, npc, patch) == GAME_MASTER))
    hiding = secret and site.id != book.state.at and (npc.hiding or site.id != npc.place)
    moved = referee.involve(people.amend(book, npc, place=site.id, hiding=hiding))
    if (site.id, hiding) != (npc.place, npc.hiding):
        book.note("npc_moved", npc.id, site.name, audience=GAME_MASTER if hiding else people.witnesses(moved))
    return moved


def _regard(referee: Referee, patch: NpcPatch, limit: int, who: str) -> int:
    if (shift := referee.allowance.draw(patch.relationship, limit, ("regard", who))) != patch.relationship:
        referee.clamp("regard_limit", name=referee.book.state.name_of(who))
    return shift


def _audience(referee: Referee, npc: Npc, patch: NpcPatch) -> Audience:
    """Where a reply does not say, a fact is a secret unless its subject is a walk-on, with nothing to hide."""
    if patch.secret is not None:
        return GAME_MASTER if patch.secret else EVERYONE
    concerns_a_hero = any(is_named_in(patch.fact, hero.name) for hero in referee.book.state.heroes)
    walk_on = not (people.written(referee.book.world, npc) or npc.mind or npc.aim or concerns_a_hero)
    return EVERYONE if walk_on else GAME_MASTER


def set_mood(referee: Referee, op: CompanionMood) -> None:
    if not referee.book.state.companion:
        raise RefusalError("no_companion")
    referee.book.change(COMPANION, mood=op.mood)
    referee.book.note("mood_changed", COMPANION, op.mood)
