"""The one way in to the rules: a state and a change give a new state and its events."""

from functools import partial
from typing import assert_never

from bot.game import combat, corrections, people, places, retraction, whispers
from bot.game.changes import (
    Begin,
    Change,
    Clash,
    Correct,
    Enlist,
    Equip,
    Forget,
    Give,
    Rejoin,
    Rest,
    Retract,
    Story,
    Typed,
    Use,
)
from bot.game.checks import aids_in, check_for
from bot.game.dice import SKILLS, Dice
from bot.game.events import Outcome
from bot.game.heroes import training_of
from bot.game.ledger import Ledger
from bot.game.names import Fit, key, matching, named
from bot.game.party import aid, groups, roster, succession, upkeep
from bot.game.plot import adventure, continuing, effects, endings, outline, pacing, quest_log
from bot.game.plot.hero_mark import with_names
from bot.game.referee.judging import judge
from bot.game.refusal import RefusalError
from bot.game.state import MAX_ACTIVE_QUESTS, Ally, H, State
from bot.game.world import World

SPOTLIT = frozenset({"item_gained", "damaged", "gold_gained", "passed", "talked", "clue_found", "concluded"})


def apply(world: World, state: State, change: Change, seed: int) -> Outcome:
    """Deterministic. Raises `RefusalError` for a command that cannot be done; a story turn always applies."""
    book = Ledger(world, state := state.whole)
    if isinstance(change, Use | Equip | Give | Rest) and state.seen_by(change.hero).fighting:
        raise RefusalError("in_a_fight")
    match change:
        case Begin():
            _begin(book, change)
        case Enlist():
            roster.enlist(book, change)
        case Story():
            _story(book, change, seed)
            book.events = [*with_names(book.events, book.state, change)]
            roster.replace_the_dead(book, Dice(seed, state.beat, "heirs"))
        case Clash():
            _clash(book, change, seed)
        case Typed():
            book.update(turn=state.turn + 1, ending="told" if change.finished else "ahead")
        case Use():
            upkeep.use(book, change)
        case Equip():
            upkeep.equip(book, change)
        case Give():
            upkeep.give(book, change)
        case Rest():
            upkeep.rest(book, change.hero)
        case Rejoin():
            groups.rejoin(book, change)
        case Correct():
            corrections.correct(book, change)
            endings.settle(book, by_host=True)
        case Forget():
            corrections.forget(book, change)
        case Retract():
            retraction.retract(book, change)
        case _:
            assert_never(change)
    return book.close()


def carried_over(world: World, state: State, into: World, origin: str, sequel: bool = False) -> Begin:
    """What `continue` keeps. Places, open quests and the scene stay behind, and only heroes change worlds."""
    same = sequel or key(into.name) == key(world.name)
    trained = (
        h if same and named(h.calling, into.callings) else h.but(training=training_of(world, h)) for h in state.heroes
    )
    rested = tuple(
        h.but(hp=h.max_hp, mp=h.max_mp, rested=None, spotlight=0, since=0, earlier=(), dead=False) for h in trained
    )
    if not same:
        return Begin(heroes=rested, origin=origin)
    stays = people.companion(world, state) is world.companion
    bond = state.companion.bond if state.companion and stays else None
    spent = outline.indispensable(into)  # or the new story could be over as it opens
    rested = tuple(h.but(bag=tuple(s for s in h.bag if key(s.name) not in spent)) for h in rested)
    # The world's own quests are offered anew, so canon must not call them finished.
    canon = tuple(fact for fact in state.canon if not any(f'"{quest.name}" is' in fact.text for quest in into.quests))
    return continuing.plot_undone(into, Begin(heroes=rested, bond=bond, npcs=state.npcs, canon=canon, origin=origin))


def _begin(book: Ledger, change: Begin) -> None:
    world = book.world
    companion = change.companion or (Ally(name=world.companion.name) if world.companion else None)
    if companion and change.bond is not None:
        companion = companion.but(bond=change.bond)
    book.state = State(companion=companion, canon=change.canon, news=change.news)
    _carry_in(book, change)
    for secret in world.secrets:
        if any(fact.text == secret.text for fact in change.canon):
            book.set_flag("secret", secret.name)
    if world.places:
        people.arrive(book, book.state.site("place1") or places.every_site(world, State())[0])


def _carry_in(book: Ledger, change: Begin) -> None:
    """All that comes from another campaign gets this one's ids. Unless the places come too, people go home."""

    def renumbered(holder: H, **anew: object) -> H:
        return holder.but(bag=tuple(stack.but(id=book.new_id("thing")) for stack in holder.bag), **anew)

    ids = {site.id: places.id_of(book.world, site.name) or book.new_id("place") for site in change.sites}
    had_a_map = any(places.written(book.world, new) for new in ids.values())
    ways_in = ids if had_a_map else {"": "place1"}
    book.update(
        heroes=tuple(renumbered(hero, place="") for hero in change.heroes),
        companion=book.state.companion and renumbered(book.state.companion),
        sites=tuple(renumbered(site, id=ids[site.id], near=ways_in.get(site.near, "")) for site in change.sites),
        quests=tuple(quest.but(id=book.new_id("quest")) for quest in change.quests),
    )
    written = people.everyone(book.world, book.state) if change.npcs else []
    for npc in change.npcs:
        own = named(npc.name, written)
        at_home = {"place": own.place if own else "", "hiding": False, "bought": ()}
        where = {"place": ids.get(npc.place, "")} if ids else at_home
        bring = people.meet if npc.met else people.admit
        bring(book, renumbered(npc, id=own.id if own else book.new_id("person"), **where))
    book.events.clear()


def _story(book: Ledger, story: Story, seed: int) -> None:
    book.state = groups.gathered(book.state, story.playing)
    before, world = book.state, book.world
    book.update(turn=before.turn + 1, beat=before.beat + 1, fight=before.fight if story.is_beside_a_fight else None)
    if story.phase == "opening":
        if before.news:
            book.note("announced", what=before.news)
            book.update(news="")
        for quest in [quest for quest in world.quests if not quest.giver and not quest.when][:MAX_ACTIVE_QUESTS]:
            if not adventure.is_begun(book.state, quest):
                quest_log.take_up(book, adventure.entry_for(world, quest))
    if story.phase == "aftermath":
        people.meet_bystanders(book)
    if story.phase == "epilogue":
        if world.endings and (ending := endings.reached(world, before)):
            book.note("story_lost" if ending.loss else "story_won", what=ending.name)
        book.update(ending="told", hooked=book.state.turn)
        groups.reunite(book)
    whispers.settle(book, story, partial(_unseen, before=before, seed=seed))
    judge(book, story, before, seed)
    whispers.cover_purses(book)
    if story.phase == "epilogue" and world.endings:
        quest_log.close(book)
    _show_checks(book, story, seed, before)
    pacing.pass_time(book, story, before)
    _spend_edges(book, story)
    aid.settle(book, story)
    _spend_hook(book, story, before)
    pacing.end_chapter_if_due(book, story.chapter_end)
    pacing.reveal_what_is_due(book, story)
    effects.notice_marks(book)
    _move_spotlight(book, story, before)


def _spend_hook(book: Ledger, story: Story, before: State) -> None:
    """Where code wrote the ops it also shows the hook, in a quiet turn. Otherwise the model was asked to."""
    if story.exact:
        talking = any(event.kind == "talked" for event in book.events)
        quiet = not (talking or book.state.fighting or book.state.ending == "due")
        used = story.phase == "round" and pacing.hook_is_due(before) and quiet
    else:
        used = pacing.hook_is_asked_for(before, story)
    if used:
        pacing.spend_hook(book, pacing.next_hook(book.world, before))


def _move_spotlight(book: Ledger, story: Story, before: State) -> None:
    lit = {event.who for event in book.events if event.kind in SPOTLIT} | {check.hero for check in book.checks}
    for hero in story.present:
        if hero in lit or hero == pacing.overlooked(before, story.present):
            book.change(hero, spotlight=book.state.turn)


def _unseen(book: Ledger, story: Story, before: State, seed: int) -> None:
    """The part of a turn's rules that a whisper goes through."""
    judge(book, story, before, seed)
    _show_checks(book, story, seed, before)
    _spend_edges(book, story)
    aid.settle(book, story)


def _show_checks(book: Ledger, story: Story, seed: int, before: State) -> None:
    """The model says which attempts were risky. The rolls and their results are ours."""
    for act in (act for act in story.acts if not any(check.hero in act.heroes for check in book.checks)):
        heroes = [before.hero(hero) for hero in act.heroes]
        for name, wanted in story.checks:
            skill = next((skill for skill in SKILLS if skill == key(wanted)), None)
            meant = matching(name, before.heroes, Fit.MAYBE) or (heroes if len(story.acts) == 1 else [])
            if skill and any(named(hero.name, meant) for hero in heroes):
                book.checks.append(check_for(before, seed, act, skill, aids_in(book.events, act)))
                break


def _spend_edges(book: Ledger, story: Story) -> None:
    earned = {event.who for event in book.events if event.kind == "edge_gained"}
    for act in (act for act in story.acts if any(check.hero in act.heroes for check in book.checks)):
        for hero in (hero for hero in act.heroes if book.state.hero(hero).edge and hero not in earned):
            book.change(hero, edge=0)


def _clash(book: Ledger, clash: Clash, seed: int) -> None:
    if not book.state.fighting:
        raise RefusalError("fight_over")
    combat.play_round(book, clash.moves, clash.present, Dice(seed, book.state.beat, "fight"))
    combat.leave_marks(book, clash.marks)
    book.update(beat=book.state.beat + 1)
    if clash.deadly:
        succession.leave_the_fallen(book, clash.present)
    fight = book.state.fight
    if fight and fight.encounter and fight.result in ("won", "parleyed"):
        book.set_flag("win", fight.encounter)
        book.credit("done", fight.encounter, next(iter(clash.moves), ""))
    if fight and fight.result == "lost":  # a setback, and not the first of a string of them
        for hero in clash.present:
            book.change(hero, rested=None)
