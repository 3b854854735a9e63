"""The ops that change the story around the heroes: quests, people, marks, journeys and fights."""

from bot.game import adventure, combat, people, places, quests
from bot.game.audience import EVERYONE, GAME_MASTER, Audience, Fact
from bot.game.fight import MAX_FOE_ABILITIES
from bot.game.names import Fit, best_fits, is_named_in, key, matching, named, resolve, same_name
from bot.game.ops import AddQuest, CompanionMood, EnemySpec, Mark, MoveTo, NpcPatch, StartCombat, UpdateNpc, UpdateQuest
from bot.game.referee.adventure_ops import take_step
from bot.game.referee.allowance import (
    MAX_BOND_SHIFT,
    MAX_ENEMIES,
    MAX_NEW_MARKS,
    MAX_RELATIONSHIP_SHIFT,
    MAX_THREAT,
    MIN_THREAT,
)
from bot.game.referee.hearing import Hearing
from bot.game.referee.thing_ops import holder_named
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, MAX_MARKS, Npc, QuestEntry
from bot.game.world import Enemy, World


def add_quest(hearing: Hearing, op: AddQuest) -> None:
    """A title that may be an old quest's makes no new one."""
    book, spec = hearing.book, op.quest
    if known := matching(spec.title, book.state.quests, Fit.MAYBE):
        raise RefusalError("quest_known", name=known[0].name)
    if written := matching(spec.title, book.world.quests, Fit.MAYBE):
        if adventure.is_begun(book.state, written[0]):
            raise RefusalError("quest_known", name=written[0].name)
        return quests.take_up(book, adventure.entry_for(book.world, written[0]))
    givers = matching(spec.giver_npc_name, book.state.npcs, Fit.MAYBE)
    giver = givers[0].name if len(givers) == 1 else ""
    return quests.take_up(
        book, QuestEntry(id=book.new_id("quest"), name=spec.title, description=spec.desc, giver=giver)
    )


def update_quest(hearing: Hearing, op: UpdateQuest) -> None:
    book = hearing.book
    quest = resolve(op.quest_title, book.state.quests, "no_such_quest", Fit.MAYBE)
    if quest.status != "active":
        just_now = quest.status == op.status and not named(quest.name, (q for q in hearing.before.quests if q == quest))
        raise RefusalError("nothing_to_do" if just_now else "quest_over", name=quest.name)
    if op.status == "failed" and key(quest.name) == key(book.world.arc.quest):
        raise RefusalError("main_quest", name=quest.name)
    lead = adventure.lead_of(book.world, book.state, quest)
    if lead and op.status != "failed" and (op.step_done or op.status == "completed"):
        if not any(quest.id == old.id and quest.step > old.step for old in hearing.before.quests):
            take_step(hearing, lead, hearing.party())
        if op.status == "completed" and named(quest.name, adventure.active(book.state)):
            hearing.clamp("steps_left", name=quest.name)
    elif op.status != "active":
        # A secret may hang on the bond, so a heap of invented quests raises it only once.
        bonding = op.status == "completed" and bool(hearing.allowance.draw(1, 1, ("quest bond",)))
        quests.finish(book, quest, op.status, hearing.party(), bonding)
    if op.note and (revised := named(quest.name, book.state.quests)):
        quests.revise(book, revised, note=op.note)
        book.note("quest_noted", who=quest.name, what=op.note)


def update_npc(hearing: Hearing, op: UpdateNpc) -> None:
    book, patch, companion = hearing.book, op.patch, hearing.book.state.companion
    cast = people.everyone(book.world, book.state)
    if companion and best_fits(op.npc_name, [companion])[0] > max(Fit.MENTION, best_fits(op.npc_name, cast)[0]):
        if patch.alive is False:
            raise RefusalError("not_for_companion")
        return book.shift_bond(_regard(hearing, patch, MAX_BOND_SHIFT, COMPANION))
    npc = people.find_npc(book, op.npc_name, Fit.SURE if patch.alive is False else Fit.MAYBE)
    if not npc.alive and (patch.alive or patch.relationship or patch.location):
        raise RefusalError("dead", name=npc.name)
    npc = people.warm(book, npc, _regard(hearing, patch, MAX_RELATIONSHIP_SHIFT, npc.id))
    if patch.fact:
        npc = people.remember(book, npc, patch.fact, _audience(hearing, npc, patch))
    if patch.location and (site := places.whereabouts(book, patch.location)).id != npc.place:
        npc = people.amend(book, npc, place=site.id)
        book.note("npc_moved", npc.id, site.name)
    if patch.alive is False and npc.alive:
        quests.kill(book, npc)
    return None


def _regard(hearing: Hearing, patch: NpcPatch, limit: int, who: str) -> int:
    if (shift := hearing.allowance.draw(patch.relationship, limit, ("regard", who))) != patch.relationship:
        hearing.clamp("regard_limit", name=hearing.book.state.name_of(who))
    return shift


def _audience(hearing: Hearing, npc: Npc, patch: NpcPatch) -> Audience:
    """Where a reply does not say, a fact is a secret unless its subject is a walk-on, with nothing to hide."""
    if patch.secret is not None:
        return GAME_MASTER if patch.secret else EVERYONE
    concerns_a_hero = any(is_named_in(patch.fact, hero.name) for hero in hearing.book.state.heroes)
    walk_on = not (people.written(hearing.book.world, npc) or npc.mind or npc.aim or concerns_a_hero)
    return EVERYONE if walk_on else GAME_MASTER


def mark(hearing: Hearing, op: Mark) -> None:
    book, state = hearing.book, hearing.book.state
    things = [(holder, stack) for holder in state.holders for stack in holder.bag]
    try:
        subject, held = holder_named(hearing, op.on), None
    except RefusalError:
        if not (found := matching(op.on, (stack for _, stack in things), Fit.SURE)):
            raise
        at_hand = sorted(things, key=lambda pair: pair[0].id not in hearing.story.acting)
        subject, held = next(pair for pair in at_hand if pair[1] in found)
    old = (held or subject).marks
    if op.remove:
        gone = [each for each in old if key(op.note) in key(each.text) or len(old) == 1]
        marks = tuple(each for each in old if each not in gone)
    else:
        marks = (*(each for each in old if not same_name(each.text, op.note)), Fact(text=op.note))[-MAX_MARKS:]
    if marks == old or not (op.note or op.remove):
        raise RefusalError("nothing_to_do")
    if not hearing.allowance.draw(1, MAX_NEW_MARKS, ("marks",)):
        raise RefusalError("too_many_ops")
    if held:
        book.change(subject.id, bag=tuple(stack.but(marks=marks) if stack is held else stack for stack in subject.bag))
    else:
        book.change(subject.id, marks=marks)
    book.note("unmarked" if op.remove else "marked", held.name if held else subject.id, op.note)


def move_to(hearing: Hearing, op: MoveTo) -> None:
    book = hearing.book
    site = places.destination(book, op.location_name, op.description)
    if site.id == book.state.at:
        return
    places.check_open(book.world, book.state, site)
    if not hearing.allowance.draw(1, 1, ("move",)):
        raise RefusalError("one_way")
    book.note("moved", what=site.name)
    if not site.visited:
        book.note("discovered", site.id)
    people.arrive(book, site)
    quests.catch_up(book, hearing.party())


def spring_ambush(hearing: Hearing) -> None:
    """At a place that the party has just come to for the first time."""
    book = hearing.book
    encounter = places.danger(book.state, places.here(book.world, book.state))
    newly = any(event.kind == "discovered" for event in book.events) and hearing.story.phase == "round"
    if encounter and encounter.ambush and newly and not book.state.fighting and book.state.ending != "due":
        book.note("ambushed", what=encounter.text)
        combat.begin_encounter(book, encounter, hearing.story.present, hearing.dice)


def start_combat(hearing: Hearing, op: StartCombat) -> None:
    book, present = hearing.book, hearing.story.present
    if book.state.fighting or not present or hearing.story.phase != "round":
        raise RefusalError("not_now")
    for spec in op.enemies:
        if (npc := named(spec.name, book.state.npcs)) and not npc.alive:
            raise RefusalError("dead", name=npc.name)
        if named(spec.name, book.state.members) and not named(spec.name, book.world.enemies):
            raise RefusalError("not_an_enemy")
    encounter = places.danger(book.state, places.region(book.world, book.state))
    if encounter and any(
        same_name(spec.name, name) for spec in op.enemies for name in (encounter.name, *encounter.enemies)
    ):
        return combat.begin_encounter(book, encounter, present, hearing.dice)
    enemies = [_enemy(book.world, spec) for spec in op.enemies[:MAX_ENEMIES]]
    if [enemy.threat for enemy in enemies] != [spec.threat for spec in op.enemies]:
        hearing.clamp("threat_limit")
    return combat.begin(book, enemies, present, hearing.dice)


def _enemy(world: World, spec: EnemySpec) -> Enemy:
    """One of the world's kinds fights as it was written, but drops nothing that a quest needs."""
    kind = named(spec.name, world.enemies) or Enemy(name=spec.name, description=spec.desc)
    return kind.but(
        threat=max(MIN_THREAT, min(MAX_THREAT, spec.threat)),
        abilities=kind.abilities or spec.ability_ids[:MAX_FOE_ABILITIES],
        loot=tuple(name for name in kind.loot if (item := named(name, world.items)) and item.kind != "quest"),
    )


def set_mood(hearing: Hearing, op: CompanionMood) -> None:
    if not hearing.book.state.companion:
        raise RefusalError("no_companion")
    hearing.book.change(COMPANION, mood=op.mood)
    hearing.book.note("mood_changed", COMPANION, op.mood)
