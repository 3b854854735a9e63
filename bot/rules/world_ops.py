"""The ops that change the world around the heroes."""

from typing import assert_never

from bot.rules import combat, people, plot, travel
from bot.rules.allowance import MAX_BOND_SHIFT, MAX_ENEMIES, MAX_RELATIONSHIP_SHIFT, MAX_THREAT, MIN_THREAT, Allowance
from bot.rules.changes import Story
from bot.rules.dice import Dice
from bot.rules.fight import MAX_FOE_ABILITIES
from bot.rules.ledger import Ledger
from bot.rules.names import key, matching, named, resolve
from bot.rules.ops import AddQuest, CompanionMood, MoveTo, StartCombat, UpdateNpc, UpdateQuest
from bot.rules.refusal import RefusalError
from bot.rules.state import COMPANION, Errand
from bot.rules.world import Encounter, Enemy


def start_encounter(book: Ledger, encounter: Encounter, present: tuple[str, ...], dice: Dice) -> None:
    enemies = [named(name, book.world.enemies) or Enemy(name=name) for name in encounter.enemies]
    combat.begin(book, enemies, present, dice, encounter.name)


class WorldOps:
    """Each method applies an op and says whether it applied in full, or raises `RefusalError`."""

    def __init__(self, book: Ledger, story: Story, allowance: Allowance, dice: Dice) -> None:
        self._book, self._story, self._allowance, self._dice = book, story, allowance, dice
        self._set_out_from = book.state.region

    def apply(self, op: AddQuest | UpdateQuest | UpdateNpc | MoveTo | StartCombat | CompanionMood) -> bool:
        match op:
            case AddQuest():
                return self._add_quest(op)
            case UpdateQuest():
                return self._update_quest(op)
            case UpdateNpc():
                return self._update_npc(op)
            case MoveTo():
                return self._move(op)
            case StartCombat():
                return self._start_combat(op)
            case CompanionMood():
                if not self._book.state.companion:
                    raise RefusalError("no_companion")
                self._book.change(COMPANION, mood=op.mood)
                self._book.note("mood_changed", COMPANION, op.mood)
                return True
            case _:
                assert_never(op)

    def _add_quest(self, op: AddQuest) -> bool:
        spec = op.quest
        if written := named(spec.title, self._book.world.quests):
            quest = Errand(name=written.name, description=written.description, giver=written.giver)
        else:
            givers = matching(spec.giver_npc_name, self._book.state.npcs)
            quest = Errand(name=spec.title, description=spec.desc, giver=givers[0].name if len(givers) == 1 else "")
        plot.take_up(self._book, quest)
        return True

    def _update_quest(self, op: UpdateQuest) -> bool:
        book = self._book
        quest = resolve(op.quest_title, book.state.quests, "no_such_quest")
        if quest.status != "active":
            raise RefusalError("quest_over", name=quest.name)
        if op.note:
            quest = plot.revise(book, quest, note=op.note)
            book.note("quest_noted", who=quest.name, what=op.note)
        heroes = tuple(dict.fromkeys((*self._story.acting, *self._story.present)))
        step = plot.step_of(book.world, quest)
        if op.status == "failed" and key(quest.name) == key(book.world.arc.quest):
            raise RefusalError("main_quest", name=quest.name)
        if step and op.status != "failed" and (op.step_done or op.status == "completed"):
            # A secret or the ending may hang on one of the world's quests, so it goes a step a turn, on the spot.
            place = plot.place_of(book.world, book.state, step)
            if place and place.name not in (book.state.region, self._set_out_from):
                raise RefusalError("step_elsewhere", name=place.name)
            if not self._allowance.draw(1, 1, ("step", quest.name)):
                raise RefusalError("over_limit")
            if step.do in ("pass", "win"):
                book.mark(travel.mark_of(step.do, step.target))
            plot.advance(book, quest, heroes)
            return op.status == "active" or not named(quest.name, plot.active(book.state))
        if op.status != "active":
            # A secret may hang on the bond, so a heap of invented quests raises it only once.
            bonding = op.status == "completed" and bool(self._allowance.draw(1, 1, ("quest bond",)))
            plot.finish(book, quest, op.status, heroes, bonding)
        return True

    def _update_npc(self, op: UpdateNpc) -> bool:
        book, patch = self._book, op.patch
        companion = book.state.companion
        called = key(op.npc_name) == COMPANION or (companion and matching(op.npc_name, [companion]))
        if companion and called and not named(op.npc_name, book.state.npcs):
            if patch.alive is False:
                raise RefusalError("not_for_companion")
            shift = self._allowance.draw(patch.relationship, MAX_BOND_SHIFT, ("bond",))
            book.shift_bond(shift)
            return shift == patch.relationship
        npc = people.find_npc(book, op.npc_name)
        if not npc.alive and (patch.alive or patch.relationship or patch.location):
            raise RefusalError("dead", name=npc.name)
        shift = self._allowance.draw(patch.relationship, MAX_RELATIONSHIP_SHIFT, ("relationship", npc.name))
        npc = people.warm(book, npc, shift)
        if patch.fact:
            npc = people.remember(book, npc, patch.fact)
        if patch.location and key(patch.location) != key(npc.place):
            npc = people.amend(book, npc, place=patch.location)
            book.note("npc_moved", who=npc.name, what=patch.location)
        if patch.alive is False and npc.alive:
            people.kill(book, npc)
        return shift == patch.relationship

    def _move(self, op: MoveTo) -> bool:
        book = self._book
        known = matching(op.location_name, book.world.places)
        place = known[0] if len(known) == 1 else None
        name = place.name if place else op.location_name
        if key(name) == key(book.state.place):
            return True
        if place:
            travel.check_open(book.state, travel.route(book.world, book.state, place))
        if not self._allowance.draw(1, 1, ("move",)):
            raise RefusalError("one_way")
        book.note("moved", what=name)
        if place:
            travel.arrive(book, place)
        else:
            book.update(place=name)
        return True

    def _start_combat(self, op: StartCombat) -> bool:
        book, present = self._book, self._story.present
        if book.state.fighting or not present:
            raise RefusalError("not_now")
        for spec in op.enemies:
            if (npc := named(spec.name, book.state.npcs)) and not npc.alive:
                raise RefusalError("dead", name=npc.name)
            if named(spec.name, book.state.members) and not named(spec.name, book.world.enemies):
                raise RefusalError("not_an_enemy")
        encounter = travel.danger(book.state, travel.here(book.world, book.state))
        if encounter and {key(spec.name) for spec in op.enemies} & set(map(key, encounter.enemies)):
            start_encounter(book, encounter, present, self._dice)
            return True
        enemies = [
            Enemy(
                name=spec.name,
                description=spec.desc,
                threat=max(MIN_THREAT, min(MAX_THREAT, spec.threat)),
                abilities=spec.ability_ids[:MAX_FOE_ABILITIES],
            )
            for spec in op.enemies[:MAX_ENEMIES]
        ]
        combat.begin(book, enemies, present, self._dice)
        return [enemy.threat for enemy in enemies] == [spec.threat for spec in op.enemies]
