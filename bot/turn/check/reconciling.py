"""What follows from a passage's claims: an op for each change that had none, and a fault for what cannot be so."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import assert_never

from bot.game import people, places
from bot.game.events import Event, Outcome
from bot.game.names import Fit, ends_alike, is_named_in, key, matching, same_name, share_in
from bot.game.ops import AddItem, ByAmount, ItemSpec, MoveItem, MoveTo, NpcPatch, Op, RemoveItem, RevealClue, UpdateNpc
from bot.game.party.groups import named_in
from bot.game.party.roster import UNNAMED
from bot.game.plot import adventure
from bot.game.referee.thing_ops import is_money
from bot.game.state import Hero
from bot.turn.brief import Brief
from bot.turn.check.claims import Claim
from bot.turn.check.faults import Fault

USUAL_WOUND, USUAL_HEALING = 2, 4  # where the passage gives no number
# Outside a round nobody has acted, and the prose ranges over things that were settled before.
CHECKED = {"opening": ("acts", "banned"), "aftermath": ("acts", "travels", "banned"), "epilogue": ("banned",)}
LATELY = 2  # scenes, from which a hero may be carrying something that no op made a thing
MONEY = {"gains": ("gold_gained",), "loses": ("gold_spent", "gold_lost")}


def reconcile(brief: Brief, outcome: Outcome, claims: Iterable[Claim]) -> tuple[list[tuple[Claim, Op]], list[Fault]]:
    """`outcome` is what the reply's own ops came to."""
    checked = CHECKED.get(brief.story.phase)
    distinct = {(c.kind, key(c.who), key(c.what), c.amount): c for c in claims if checked is None or c.kind in checked}
    reading = _Reading(brief, outcome, [*distinct.values()])
    ops: dict[Op, Claim] = {}
    faults = []
    for claim in sorted(distinct.values(), key=lambda claim: claim.kind != "gains"):  # a gain may explain a loss
        found = reading.settle(claim)
        if isinstance(found, Fault):
            faults.append(found)
        elif found:
            ops.setdefault(found, claim)
    return [(claim, op) for op, claim in ops.items()], faults


def _names(claim: Claim, event: Event) -> bool:
    return bool(event.what and matching(claim.what, [ItemSpec(name=event.what)]))


def _accounted_for(events: Sequence[Event], claims: Iterable[Claim]) -> set[int]:
    """The events that claims name, by identity. A hero may get a thing twice, and a claim of one covers only one."""
    found = set()
    for claim in claims:
        counted = Counter[tuple[str, str]]()
        for event in (event for event in events if _names(claim, event)):
            if counted[event.kind, event.who] < max(1, claim.amount):
                found.add(id(event))
            counted[event.kind, event.who] += max(1, event.amount)
    return found


class _Reading:
    def __init__(self, brief: Brief, outcome: Outcome, claims: list[Claim]) -> None:
        self._brief, self._before, self._after = brief, brief.state, outcome.state
        self._events, self._checks, self._claims = outcome.events, outcome.checks, claims
        self._claimed = _accounted_for(outcome.events, claims)
        self._handed_over: list[str] = []
        refused = (v.op for v in outcome.verdicts if v.verdict == "refused" and isinstance(v.op, dict))
        self._refused = [str(op.get("itemName", "")) for op in refused]  # things that the referee would not let go

    def settle(self, claim: Claim) -> Op | Fault | None:
        """None for a claim that the turn's events bear out, or that concerns nothing that the game keeps."""
        hero = self._hero(claim.who)
        match claim.kind:
            case "gains" | "loses":
                if not hero or not claim.what:
                    return self._shared_money(claim)
                return self._money(claim, hero) if self._is_money(claim, hero) else self._thing(claim, hero)
            case "hurt" | "healed":
                return self._health(claim, hero) if hero else None
            case "travels":
                others = [*people.everyone(self._brief.world, self._after), *filter(None, [self._after.companion])]
                alone = not hero and matching(claim.who, others, Fit.SURE)  # any other name is the party's
                return None if alone else self._journey(claim, hero if key(claim.who) not in UNNAMED else None)
            case "dies":
                return self._death(claim, hero)
            case "acts":
                found = matching(claim.who, self._before.npcs, Fit.SURE)
                dead = found and not hero and not any(npc.alive for npc in found)
                return Fault("acts", found[0].name, claim.quote) if dead else None
            case "decides":
                return Fault("decides", hero.name, claim.quote) if hero else None
            case "banned":
                return Fault("banned", claim.what, claim.quote) if self._brief.server.banned_topics else None
            case _:
                assert_never(claim.kind)

    def _hero(self, name: str) -> Hero | None:
        """With no name, or as "you", it is the hero who acted first."""
        story, state = self._brief.story, self._before
        if key(name) in UNNAMED:
            return state.hero((*story.acting, *story.present)[0]) if story.present else None
        found = matching(name, [*state.members, *state.npcs], Fit.MAYBE)
        return found[0] if len(found) == 1 and isinstance(found[0], Hero) else None

    def _of(self, hero: Hero, *kinds: str) -> list[Event]:
        return [event for event in self._events if event.kind in kinds and event.who == hero.id]

    def _transfers(self, claim: Claim, hero: Hero, *kinds: str) -> list[Event]:
        return [e for e in self._events if e.kind in kinds and hero.id == (e.whom if claim.kind == "gains" else e.who)]

    def _is_money(self, claim: Claim, hero: Hero) -> bool:
        """By its name or, as with "silver coins", by being the very sum that changed hands."""
        what = claim.what.strip("0123456789 ")
        sums = [event.amount for event in self._of(hero, *MONEY[claim.kind]) if event.amount > 1]
        the_sum = claim.amount in sums and not matching(what, hero.bag)
        return the_sum or is_money(self._brief.world, what) or key(what) == key(self._brief.words.money)

    def _money_moved(self, claim: Claim, hero: Hero) -> list[Event]:
        return self._of(hero, *MONEY[claim.kind]) + self._transfers(claim, hero, "gold_given")

    def _money(self, claim: Claim, hero: Hero) -> Op | Fault | None:
        events = self._money_moved(claim, hero)
        if not events and claim.amount > 0:
            name = "add_gold" if claim.kind == "gains" else "spend_gold"
            return ByAmount.model_validate({"op": name, "target": hero.id, "amount": claim.amount, "by": hero.id})
        everyone = sum(event.amount for event in self._events if event.kind in MONEY[claim.kind])
        most = max(everyone, sum(event.amount for event in events))
        return Fault("sum", hero.name, claim.quote) if not events or claim.amount > most else None

    def _shared_money(self, claim: Claim) -> Fault | None:
        """Of several heroes at once. It does not say who has how much, so no op can follow from it."""
        heroes = [*map(self._before.hero, named_in(self._before, claim.who))]
        if len(heroes) < 2 or not claim.what or not self._is_money(claim, heroes[0]):
            return None
        backed = any(self._money_moved(claim, hero) for hero in heroes)
        return None if backed else Fault("sum", claim.who, claim.quote)

    def _thing(self, claim: Claim, hero: Hero) -> Op | Fault | None:
        """The passage may call a thing by another name than its op does, so any event of the kind can bear it out."""
        gains = claim.kind == "gains"
        events = self._of(hero, *(("item_gained",) if gains else ("item_lost", "item_used")))
        events += self._transfers(claim, hero, "item_given", "item_taken" if gains else "item_left")
        if any(_names(claim, event) for event in events):
            return None
        spare = [event for event in events if id(event) not in self._claimed]
        if spare and not matching(claim.what, hero.bag, Fit.MAYBE):
            self._claimed.add(id(spare[0]))
            return None
        return self._gain(claim, hero) if gains else self._loss(claim, hero)

    def _gain(self, claim: Claim, hero: Hero) -> Op | None:
        """A thing comes from whoever the hero is dealing with, or from the place, before it is made anew."""
        world, state, qty = self._brief.world, self._before.seen_by(hero.id), max(1, claim.amount)
        partners = [other for other in state.heroes if other.id != hero.id and self._are_dealing(hero, other)]
        has_it = matching(claim.what, hero.bag, Fit.MAYBE)
        for holder in (*partners, *(() if has_it else (*people.nearby(state), *filter(None, [state.here])))):
            if held := matching(claim.what, holder.bag, Fit.SURE):
                self._handed_over.append(held[0].id)
                return MoveItem(op="move_item", item_name=held[0].id, giver=holder.id, to=hero.id, qty=qty)
        for clue in adventure.clues_in(world, places.here(world, state)):
            if same_name(clue.source.item, claim.what) and not adventure.is_found(self._after, clue):
                return RevealClue(op="reveal_clue", target=hero.id, clue=clue.id)
        return None if has_it else AddItem(op="add_item", target=hero.id, item=ItemSpec(name=claim.what, qty=qty))

    def _are_dealing(self, one: Hero, other: Hero) -> bool:
        pairs = product(self._brief.story.acts, ((one, other), (other, one)))
        return any(doer.id in act.heroes and is_named_in(act.text, named.name) for act, (doer, named) in pairs)

    def _loss(self, claim: Claim, hero: Hero) -> Op | Fault | None:
        """An op for what the hero lacks would undo the turn's other ops, which is right only for a sale."""
        held = [each for each in matching(claim.what, hero.bag, Fit.SURE) if ends_alike(claim.what, each.name)]
        if held and (held[0].id in self._handed_over or any(matching(name, held, Fit.SURE) for name in self._refused)):
            return None
        gained = [c.what for c in self._claims if c.kind == "gains" and self._hero(c.who) is hero]
        paid = [event for event in self._of(hero, "gold_gained") if not event.what]  # and not by a quest
        sold = paid or any(is_money(self._brief.world, what) for what in gained)
        if held or sold or any(same_name(what, claim.what) for what in gained):
            name = held[0].id if held else claim.what
            return RemoveItem(op="remove_item", target=hero.id, item_name=name, qty=max(1, claim.amount))
        bought = self._of(hero, "gold_spent")  # and used up on the spot
        scenery = any(share_in(past.scene.narration, claim.what) == 1 for past in self._brief.history[-LATELY:])
        return (
            None
            if bought or (scenery and not self._was_kept(claim)) or matching(claim.what, hero.bag)
            else Fault("lacks", hero.name, claim.quote)
        )

    def _was_kept(self, claim: Claim) -> bool:
        """Whether the game keeps track of such a thing, so that it is no mere scenery."""
        held = (stack.item for holder in self._before.holders for stack in holder.bag)
        return bool(matching(claim.what, (*self._brief.world.items, *held)))

    def _health(self, claim: Claim, hero: Hero) -> Op | None:
        if claim.kind == "healed":
            backed = self._of(hero, "healed", "rested") or hero.hp == hero.max_hp
            return None if backed else ByAmount(op="heal", target=hero.id, amount=max(0, claim.amount) or USUAL_HEALING)
        if self._of(hero, "damaged") or self._after.fighting or hero.hp <= 1:
            return None
        # "A sword" does not say whose. With no cause, the referee asks whether another hero's action names this one.
        known = matching(claim.what, [*self._before.heroes, *self._after.npcs], Fit.SURE)
        by = known[0].name if known else hero.name if self._is_own_mishap(claim, hero) else ""
        return ByAmount(op="damage", target=hero.id, amount=max(0, claim.amount) or USUAL_WOUND, by=by)

    def _is_own_mishap(self, claim: Claim, hero: Hero) -> bool:
        """Their own roll went badly, and the words name no other hero."""
        others = (other.name for other in self._before.heroes if other.id != hero.id)
        slipped = any(check.hero == hero.id and check.result != "success" for check in self._checks)
        return slipped and not any(is_named_in(f"{claim.what} {claim.quote}", name) for name in others)

    def _journey(self, claim: Claim, hero: Hero | None) -> Op | Fault | None:
        going = (hero.id,) if hero else self._brief.story.present
        meant = matching(claim.what, places.every_site(self._brief.world, self._after))
        if not claim.what or any(site.id in map(self._after.place_of, going) for site in meant):
            return None
        if all(self._after.place_of(each) == self._before.place_of(each) for each in going):
            return MoveTo(op="move_to", target=hero.id if hero else "", location_name=claim.what)
        return None  # it may have passed through there

    def _death(self, claim: Claim, hero: Hero | None) -> Op | Fault | None:
        if member := hero or next(iter(matching(claim.who, self._before.members, Fit.SURE)), None):
            return (
                None
                if isinstance(member, Hero) and self._before.hero(member.id).dead
                else Fault("dies", member.name, claim.quote)
            )
        found = matching(claim.who, people.everyone(self._brief.world, self._after), Fit.SURE)
        if len(found) != 1 or not found[0].alive:
            return None
        at_hand = {"", *(side.place_of(h) for side in (self._before, self._after) for h in self._brief.story.present)}
        if found[0].place not in at_hand and not same_name(claim.who, found[0].name):
            return None
        return UpdateNpc(op="update_npc", npc_name=claim.who, patch=NpcPatch(alive=False))
