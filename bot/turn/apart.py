"""A scene of heroes who stand apart: which paragraphs and which buttons belong to each place."""

import re
from collections.abc import Iterator, Sequence

from bot.game.events import Outcome
from bot.game.names import Fit, is_named_in, matching, named, share_in
from bot.game.party.groups import Group, groups_of
from bot.game.plot import conclusions
from bot.game.scene import Choice, Scene, Speech
from bot.game.state import COMPANION, State
from bot.game.world import World
from bot.turn import choices, leads
from bot.turn.brief import Brief

MOST_CHOICES = 16  # in all, on four rows
MOST_BUTTONS = 20  # with a decision's
QUOTED = re.compile(r'"[^"]*"|[“„][^“”]*[”“]|«[^»]*»|「[^」]*」')
FOR_WHOM = re.compile(r"([^:：]{1,100})[:：]\s*(\S.*)")


def grouped(brief: Brief, outcome: Outcome, scene: Scene, suggested: Sequence[Choice] | None = None) -> Scene:
    """A scene as it was told, unless its heroes end it apart. `suggested` are a model's choices, if it has any say."""
    state = outcome.state
    groups = groups_of(state, brief.story.playing)
    if len(groups) < 2 or brief.unseen:
        return scene.but(told_at=(), passages=tuple(passage.but(at="") for passage in scene.passages))
    free = [group for group in groups if not state.seen_from(group.place).fighting and state.ending != "due"]
    ideas = None if suggested is None else [*_addressed(state, suggested, free)]
    judges = _judges(brief.world, state, free, by_code=ideas is None)
    offered = [
        choice for group in free for choice in _offer(brief, state, group, ideas, _share(len(free)), group is judges)
    ]
    if free and len(decision := _decision(brief.world, state)) <= MOST_BUTTONS - len(offered):
        offered += decision
    stages = {state.place_of(hero) for hero in brief.story.present}
    only = stages.pop() if len(stages) == 1 else ""
    told_at = scene.told_at or _places_told(state, groups, scene, only)
    own = (e for e in outcome.events if e.kind in ("announced", "clue_found") and state.has_hero(e.who))
    shared = {e.what for e in outcome.events if e.kind == "step_announced"}
    scenes = {event.what: state.place_of(event.who) for event in own if event.what not in shared}
    scenes |= {event.what: state.at for event in outcome.events if event.kind == "ambushed"}
    scenes |= {event.what: "" for event in outcome.events if event.kind in ("stage_announced", "secret_revealed")}
    passages = tuple(passage.but(at=scenes.get(passage.text, passage.at)) for passage in scene.passages)
    scene = scene.but(groups=groups, told_at=told_at, passages=passages, choices=tuple(offered))
    return _with_alarm(brief, outcome, scene)


def _with_alarm(brief: Brief, outcome: Outcome, scene: Scene) -> Scene:
    """If a fight has called the companion away, their line is from where the prose left them, and then they run."""
    state = outcome.state
    if not state.companion or not any((e.kind, e.who) == ("ran_to_fight", COMPANION) for e in outcome.events):
        return scene
    line = [Speech(speaker=state.companion.name, text=scene.companion_line)] * bool(scene.companion_line)
    run = Speech(text=brief.words("scene.alarm", name=state.companion.name, place=state.place))
    return scene.but(passages=(*scene.passages, *line, run), companion_line="")


def _judges(world: World, state: State, groups: Sequence[Group], by_code: bool) -> Group | None:
    """Who is offered a lone conclusion. Among a model's choices, an accusation is only for those beside the accused."""
    accused = [npc for each in conclusions.offered(world, state) if (npc := named(each.accuses, state.npcs))]
    anywhere = by_code or not accused or not accused[0].alive
    return next((group for group in groups if anywhere or group.place == accused[0].place), None)


def _decision(world: World, state: State) -> list[Choice]:
    """Rival plans and theories, which are nobody's place's own. Suspects would stay on show for turn after turn."""
    plans = {each.name for each in conclusions.offered(world, state) if not each.accuses}
    return [choice for choice in leads.verdicts(world, state) if choice.text in plans] if len(plans) > 1 else []


def _share(groups: int) -> int:
    return choices.MOST if groups == 1 else min(choices.FEWEST, MOST_CHOICES // groups)


def _offer(
    brief: Brief, state: State, group: Group, ideas: Sequence[Choice] | None, most: int, concludes: bool
) -> list[Choice]:
    """What can be done on the spot, and then a way on. The way to friends has a button of its own, which takes no turn.

    Rival conclusions belong to no one place. A lone one is the same everywhere, so only one group `concludes`.
    """
    words, world, seen = brief.words, brief.world, state.seen_from(group.place)
    friends = {state.seen_by(hero).place for hero in brief.story.playing}
    rivals = leads.verdicts(world, seen)
    lone = rivals if len(rivals) == 1 and concludes else []
    if ideas is None:
        listed = [each for each in choices.from_world(words, world, seen, group.heroes) if _goal(each) not in friends]
        first = sorted(listed, key=lambda each: bool(_goal(each)))
        first = [*first[: choices.FEWEST - 1], *[each for each in first[choices.FEWEST - 1 :] if _goal(each)], *first]
        without, last = [] if lone else rivals, []
    else:
        own = [idea for idea in ideas if idea.at == group.place and share_in(idea.text, words("button.rejoin")) < 1]
        lone = [] if leads.is_old_news(world, seen) else lone
        led = choices.with_leads(words, world, seen, own)
        by_code = [each for each in led if each not in own]
        fresh = choices.distinct([*by_code, *rivals, *own])[len(choices.distinct([*by_code, *rivals])) :]
        first, without, last = [*fresh[: most - 1], *by_code, *fresh], rivals, lone
    first = choices.distinct(choice for choice in first if choice not in without and _goal(choice) not in friends)
    if ideas is None or len(first) < choices.FEWEST_APART:
        first = [*choices.topped_up(words, world, seen, first, without)]
    return [choice.but(at=group.place) for choice in (*first[:most], *last)]


def _goal(choice: Choice) -> str | None:
    return choice.intent.target if choice.intent and choice.intent.do == "go" else None


def _addressed(state: State, suggestions: Sequence[Choice], groups: Sequence[Group]) -> Iterator[Choice]:
    """One that begins with a hero's name and a colon is for that hero's place. Any other is for the first place."""
    for choice in suggestions if groups else ():
        named = FOR_WHOM.fullmatch(choice.text)
        whose = [hero for hero in state.heroes if named and is_named_in(named[1], hero.name)]
        sites = matching(named[1], state.sites, Fit.SURE) if named else []
        if named and (whose or sites):
            text = named[2][0].upper() + named[2][1:]
            yield choice.but(text=text, at=state.place_of(whose[0].id) if whose else sites[0].id)
        else:
            yield choice.but(at=groups[0].place)


def _places_told(state: State, groups: Sequence[Group], scene: Scene, start: str) -> tuple[str, ...]:
    """The place of each paragraph or, if any is in doubt, of none: a wrong heading is worse than no heading.

    A paragraph is about the place whose heroes it names. Of several, it is about the only one whose action no other
    paragraph answers, or that it speaks of. One that names no hero goes on from the last, or from `start`, unless it
    turns to another place. Who or what is only spoken of does not count.
    """

    def naming(text: str) -> set[str]:
        return {g.place for g in groups if any(is_named_in(text, state.name_of(hero)) for hero in g.heroes)}

    def touches(text: str, place: str) -> bool:
        there = (npc for npc in state.npcs if npc.place == place)
        return share_in(text, state.name_of(place)) == 1 or any(is_named_in(text, npc.name) for npc in there)

    paragraphs = [QUOTED.sub(" ", text) for text in scene.paragraphs]
    subjects, last, places = [*map(naming, paragraphs)], start, []
    acting = {state.place_of(hero) for act in scene.acts for hero in act.heroes}
    unanswered = acting.difference(*(found for found in subjects if len(found) == 1))
    for text, found in zip(paragraphs, subjects, strict=True):
        if found:
            own = found if len(found) == 1 else (found & unanswered) | {at for at in found if touches(text, at)}
        else:
            own = {last, *(group.place for group in groups if last and touches(text, group.place))}
        if len(own) != 1:
            return ()
        places.append(last := min(own))
    return tuple(places) if acting <= set(places) else ()


def unaddressed(state: State, suggestions: Sequence[Choice]) -> list[Choice]:
    """For heroes who are together, though the model may have thought that they would part."""
    return [choice.but(at="") for choice in _addressed(state, suggestions, [Group(place=state.at, heroes=())])]
