"""What follows from a passage's claims: an op for each change that had none, and a fault for what cannot be so."""

from collections.abc import Iterable
from typing import assert_never

from bot.game import people, places
from bot.game.events import Event, Outcome
from bot.game.names import Fit, key, matching
from bot.game.ops import AddItem, ByAmount, ItemSpec, MoveItem, MoveTo, NpcPatch, Op, RemoveItem, UpdateNpc
from bot.game.party import UNNAMED
from bot.game.referee.thing_ops import is_money
from bot.game.state import Hero
from bot.turn.brief import Brief
from bot.turn.check.claims import Claim
from bot.turn.check.faults import Fault

USUAL_WOUND, USUAL_HEALING = 2, 4  # where the passage gives no number
# Outside a round nobody has acted, and the prose ranges over things that were settled before.
CHECKED = {"opening": ("acts", "banned"), "aftermath": ("acts", "travels", "banned"), "epilogue": ("banned",)}
MONEY = {"gains": ("gold_gained",), "loses": ("gold_spent", "gold_lost")}


def reconcile(brief: Brief, outcome: Outcome, claims: Iterable[Claim]) -> tuple[list[tuple[Claim, Op]], list[Fault]]:
    """`outcome` is what the reply's own ops came to."""
    checked, reading = CHECKED.get(brief.story.phase), _Reading(brief, outcome)
    ops: dict[Op, Claim] = {}
    faults = []
    for claim in (claim for claim in dict.fromkeys(claims) if checked is None or claim.kind in checked):
        found = reading.settle(claim)
        if isinstance(found, Fault):
            faults.append(found)
        elif found:
            ops.setdefault(found, claim)
    return [(claim, op) for op, claim in ops.items()], faults


class _Reading:
    def __init__(self, brief: Brief, outcome: Outcome) -> None:
        self._brief, self._before, self._after = brief, brief.state, outcome.state
        self._events = outcome.events
        self._claimed: list[Event] = []

    def settle(self, claim: Claim) -> Op | Fault | None:
        """None for a claim that the turn's events bear out, or that concerns nothing that the game keeps."""
        hero = self._hero(claim.who)
        match claim.kind:
            case "gains" | "loses":
                is_gold = is_money(self._brief.world, claim.what) or key(claim.what) == key(self._brief.words.money)
                return (self._money if is_gold else self._thing)(claim, hero) if hero and claim.what else None
            case "hurt" | "healed":
                return self._health(claim, hero) if hero else None
            case "travels":
                alone = not hero and matching(claim.who, self._before.npcs, Fit.SURE)  # any other name is the party's
                return None if alone else self._journey(claim)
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

    def _money(self, claim: Claim, hero: Hero) -> Op | Fault | None:
        events = self._of(hero, *MONEY[claim.kind]) + self._transfers(claim, hero, "gold_given")
        if not events and claim.amount > 0:
            name = "add_gold" if claim.kind == "gains" else "spend_gold"
            return ByAmount.model_validate({"op": name, "target": hero.id, "amount": claim.amount, "by": hero.id})
        everyone = sum(event.amount for event in self._events if event.kind in MONEY[claim.kind])
        most = max(everyone, sum(event.amount for event in events))
        return Fault("sum", hero.name, claim.quote) if not events or claim.amount > most else None

    def _thing(self, claim: Claim, hero: Hero) -> Op | None:
        """The passage may call a thing by another name than its op does, so any event of the kind can bear it out."""
        gains = claim.kind == "gains"
        events = self._of(hero, *(("item_gained",) if gains else ("item_lost", "item_used")))
        events += self._transfers(claim, hero, "item_given", "item_taken" if gains else "item_left")
        held = matching(claim.what, hero.bag, Fit.MAYBE)
        named = [event for event in events if matching(claim.what, [ItemSpec(name=event.what)])]
        if backing := named or [event for event in events if event not in self._claimed and not held]:
            self._claimed.append(backing[0])
            return None
        qty = max(1, claim.amount)
        if not gains:
            return RemoveItem(op="remove_item", target=hero.id, item_name=held[0].id if held else claim.what, qty=qty)
        for holder in (*self._before.heroes, *people.nearby(self._before), *filter(None, [self._before.here])):
            if holder.id == hero.id and held:  # they have it already
                return None
            if not isinstance(holder, Hero) and (lying := matching(claim.what, holder.bag, Fit.SURE)):
                return MoveItem(op="move_item", item_name=lying[0].id, giver=holder.id, to=hero.id, qty=qty)
        return AddItem(op="add_item", target=hero.id, item=ItemSpec(name=claim.what, qty=qty))

    def _health(self, claim: Claim, hero: Hero) -> Op | None:
        if claim.kind == "healed":
            backed = self._of(hero, "healed", "rested") or hero.hp == hero.max_hp
            return None if backed else ByAmount(op="heal", target=hero.id, amount=max(0, claim.amount) or USUAL_HEALING)
        if self._of(hero, "damaged") or self._after.fighting or hero.hp <= 1:
            return None
        return ByAmount(op="damage", target=hero.id, amount=max(0, claim.amount) or USUAL_WOUND, by=claim.what)

    def _journey(self, claim: Claim) -> Op | Fault | None:
        meant = matching(claim.what, places.every_site(self._brief.world, self._after))
        if not claim.what or any(site.id == self._after.at for site in meant):
            return None
        if self._after.at == self._before.at:
            return MoveTo(op="move_to", location_name=claim.what)
        return None  # it may have passed through there

    def _death(self, claim: Claim, hero: Hero | None) -> Op | Fault | None:
        if member := hero or next(iter(matching(claim.who, self._before.members, Fit.SURE)), None):
            return Fault("dies", member.name, claim.quote)
        found = matching(claim.who, people.everyone(self._brief.world, self._after), Fit.SURE)
        if len(found) != 1 or not found[0].alive:
            return None
        return UpdateNpc(op="update_npc", npc_name=found[0].id, patch=NpcPatch(alive=False))
