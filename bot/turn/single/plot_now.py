"""What a world's conditions allow at this moment, and what code has settled before the game master is asked."""

from collections.abc import Container, Iterator

from bot.asking.prompt import Section, headed, in_turn, within
from bot.asking.prompts import phrase
from bot.game import people, places
from bot.game.audience import texts
from bot.game.conditions import fact
from bot.game.names import is_named_in, share_in
from bot.game.ops import Accuse, MoveTo, Op, RevealClue
from bot.game.plot import adventure, clocks, conclusions, outline, pacing, topics
from bot.game.plot.topics import NumberedTopic
from bot.game.state import Npc, State
from bot.game.world import Conditional, Place, World
from bot.text.catalogue import words_for
from bot.turn.brief import Brief, aid_ops
from bot.turn.single import journeys, replies
from bot.turn.single.dossier import cast_at, manner, offerings, reward_of
from bot.turn.single.open_quests import OpenQuests, offer_of
from bot.turn.single.proposal import Proposal
from bot.turn.single.relevance import best_first

OPEN_TOKENS, AHEAD_TOKENS, CLUE_TOKENS = 750, 500, 400
FURTHER_GOAL_TOKENS = 120
MANNERS = 2  # of the people at a goal, if nobody there is named
PLAN_NAMED = 1 / 3  # of its name's words. Rivals share some, so all of them are then given


def _say(line: str, /, **blanks: object) -> str:
    return phrase(f"adventure.now.{line}", **blanks)


def sections(brief: Brief, goals: journeys.Goals) -> tuple[Section, ...]:
    """Where room is short, what best fits the round's actions is kept."""
    world, state = brief.world, brief.state
    asked = {act.intent.topic for act in brief.story.acts if act.intent}
    at_hand = (_placed(brief, part.state, line) for part in brief.parts for line in _open(part, asked, brief.spoken))
    ranked = best_first(at_hand, brief.spoken)
    lines = [*_clocks(world, state), *_conclusions(world, state, brief.spoken), *within(ranked, OPEN_TOKENS)]
    ahead: list[Iterator[str]] = []
    peopled = {part.state.place for part in brief.parts}  # which are told already
    for part, meant in goals:
        reached = [goal for goal in meant if goal.name not in peopled and journeys.reach(part, goal)[0] is goal]
        sought = journeys.sought(part, "\n".join(journeys.typed(part))) if reached else []
        ahead += [_ahead(part, goal, sought, brief.spoken) for goal in reached]
    lines += within(dict.fromkeys(in_turn(ahead)), AHEAD_TOKENS + FURTHER_GOAL_TOKENS * len(ahead[1:]))
    clues = adventure.named_clues(world)
    known = within((clues[found.id].text for found in state.clues[::-1] if found.id in clues), CLUE_TOKENS)
    return (
        Section("adventure", "\n".join([_say("heading"), *lines] if lines else [])),
        Section("clues", headed(_say("known"), known[::-1]), optional=True),
    )


def _placed(brief: Brief, state: State, line: str) -> str:
    return _say("apart", place=state.place, line=line.removeprefix("- ")) if len(brief.parts) > 1 else line


def _topic(world: World, each: NumberedTopic) -> str:
    about = each.topic.name or next(iter(each.topic.asks), "")
    reward = reward_of(world, each.topic, each.topic.says)
    line = _say("topic", id=each.id, name=each.speaker, about=about, says=each.topic.says, reward=reward)
    if not (given := each.topic.then.gain if each.topic.then else ()):
        return line
    errands = (step for quest in world.quests for step in quest.steps[:1] if step.do == "bring" and step.thing in given)
    return " ".join([line, *(_say("errand", **vars(s), reward=reward_of(world, s, s.text)) for s in errands)])


def _is_news(world: World, state: State, each: NumberedTopic) -> bool:
    """Not if it only repeats the step that waits on its speaker, which the game master is to tell instead."""
    if topics.is_heard(state, each):
        return False
    if not topics.only_teaches(each.topic.then) or fact("done", each.name) in outline.asked(world):
        return True
    lead = adventure.waiting_on(world, state, "talk", each.speaker)
    return not (lead and topics.told(each.speaker, each.topic.then) <= topics.told(each.speaker, lead.step.then))


def _left_at(world: World, state: State, place: Place) -> Iterator[tuple[Conditional, str]]:
    left: list[Conditional] = [each.challenge for each in adventure.open_challenges(world, state, place)]
    left += [clue.source for clue in adventure.unfound(world, state, place)]
    left += filter(None, [places.danger(state, place)])
    return ((part, line) for part, line in offerings(world, state, place) if part in left)


def _offers(world: World, state: State, site: str, spoken: str) -> list[str]:
    givers = (npc.name for npc in state.npcs if npc.alive and npc.place == site)
    return [line for giver in givers if (line := offer_of(world, state, giver, spoken))]


def _opened_by_arrival(brief: Brief, goal: Place) -> Iterator[str]:
    """Arriving may itself begin a quest or do a step, and the next may wait on the spot."""
    world, heroes = brief.world, brief.story.present
    due = any(lead.place is goal and lead.step.do in ("visit", "bring") for lead in adventure.leads(world, brief.state))
    if heroes and (due or not places.visited(brief.state, goal)):
        there = MoveTo(op="move_to", target=", ".join(heroes), location_name=goal.name)
        after = brief.outcome(brief.story.but(ops=(there,), whispers=())).state.seen_by(heroes[0])
        yield from () if after.fighting else OpenQuests(world, after).begun_since(brief.state)


def _follows(state: State, text: str) -> str:
    """With the marks of any place that it names, which may be far from the party."""
    sites = (site for site in state.sites if site.marks and share_in(text, site.name) == 1)
    marks = (phrase("adventure.settled.marks", place=s.name, marks=" | ".join(texts(s.marks))) for s in sites)
    return "\n".join([phrase("adventure.settled.follows", text=text), *marks])


def _ahead(brief: Brief, goal: Place, sought: list[Npc], spoken: str) -> Iterator[str]:
    """What can be asked, found or tried where an action leads, so that going and doing take one turn.

    `brief` is one group's, and `spoken` is what everyone typed.
    """
    world, state = brief.world, brief.state
    peopled, at_hand = state.but(npcs=tuple(people.everyone(world, state))), topics.on_offer(world, state)
    site = places.id_of(world, goal.name)
    offered = (each for each in topics.on_offer(world, peopled, site) if each not in at_hand)
    lines = [_topic(world, each) for each in offered if _is_news(world, state, each)]
    lines += [line for _, line in _left_at(world, state, goal)]
    lines += _offers(world, peopled, site, spoken)
    wanted = [npc for npc in sought if npc.place == site]
    for person in filter(None, (people.written(world, npc) for npc in wanted)):
        lines += [replies.line_of(person, reply) for reply in replies.best_replies(person, brief.spoken)]
    best, *others = best_first(lines, brief.spoken) or [""]
    manners = (manner(world, npc) for npc in wanted or cast_at(world, state, site)[:MANNERS])
    lines = [*filter(None, [*_opened_by_arrival(brief, goal), best]), *manners, *others]
    yield from (_say("ahead", place=goal.name, line=line.removeprefix("- ")) for line in lines)


def _open(brief: Brief, settled_topics: Container[str], spoken: str) -> Iterator[str]:
    world, state = brief.world, brief.state
    place = places.here(world, state)
    left = [text for part, text in (_left_at(world, state, place) if place else ()) if part.when]
    yield from left
    if place and state.here and state.here.bag:
        laden = state.with_(state.heroes[0].but(bag=(*state.heroes[0].bag, *state.here.bag))) if state.heroes else state
        more = (text for part, text in _left_at(world, laden, place) if part.when and text not in left)
        yield from (_say("once_held", line=text.removeprefix("- ")) for text in more)
    for each in topics.on_offer(world, state):
        if _is_news(world, state, each) and each.id not in settled_topics:
            yield _topic(world, each)
    yield from _offers(world, state, state.at, spoken)
    for each in topics.left_behind(world, state, state.place):
        yield _say("left", id=each.id, name=each.speaker, says=each.topic.says)


def _clocks(world: World, state: State) -> Iterator[str]:
    for timer in clocks.shown(world, state):
        line = _say("clock", name=timer.name, ticks=timer.ticks, length=timer.length, about=timer.clock.description)
        yield f"{line} {_say('delay')}" if clocks.may_be_set_back(state, timer) else line


def _conclusions(world: World, state: State, spoken: str) -> Iterator[str]:
    """Who is guilty stays out until the evidence would show it."""
    if theories := conclusions.proposals(world, state):
        yield _say("theories", names=" | ".join(each.name for each in theories))
    open_now = conclusions.still_open(world, state)
    if proved := [each for each in open_now if not each.wrong and conclusions.would_be_drawn(state, each)]:
        yield _say("proved", names=" | ".join(dict.fromkeys(each.accuses or each.name for each in proved)))
    plans = [each for each in proved if not each.accuses]
    for each in plans if any(share_in(spoken, plan.name) >= PLAN_NAMED for plan in plans) else ():
        yield _say("if_decided", name=each.name, follows=_follows(state, each.text))


def awaits_a_lull(brief: Brief) -> bool:
    return brief.story.phase == "round" and bool(pacing.secrets_due(brief.world, brief.state))


def is_busy(brief: Brief, proposal: Proposal) -> bool:
    """Whether a scene has no room for a confession. Unless the model says, it has none if anyone else is named."""
    if proposal.lull is not None:
        return not proposal.lull
    ally = brief.state.companion
    others = (npc for npc in people.nearby(brief.state) if not ally or npc.name != ally.name)
    told = f"{brief.spoken} {proposal.narrative}"
    return any(is_named_in(told, npc.name) or (npc.role and is_named_in(brief.spoken, npc.role)) for npc in others)


def settled(brief: Brief) -> tuple[Op, ...]:
    """The ops of `/accuse`, `/assist` and a topic's button, which do not hang on the model's sending them."""
    found: list[Op] = []
    for act in brief.story.acts:
        if act.intent and act.intent.do == "accuse":
            found.append(Accuse(op="accuse", target=act.heroes[0], who=act.intent.target))
        elif act.intent and act.intent.topic:
            found.append(RevealClue(op="reveal_clue", target=act.heroes[0], clue=act.intent.topic))
        elif act.intent:
            found += aid_ops(act, act.intent)
    return tuple(found)


def directions(brief: Brief) -> Iterator[str]:
    """What came of those ops, with the world's words that will follow the narrative."""
    if not (own := settled(brief)):
        return
    outcome = brief.outcome(brief.story.but(ops=own))
    for event in outcome.events:
        if event.kind in ("said", "concluded", "mistaken", "denied", "unproven"):
            yield phrase(f"adventure.settled.{event.kind}", who=brief.state.name_of(event.who), what=event.what)
    if text := " ".join(event.what for event in outcome.events if event.kind in ("announced", "step_announced")):
        yield _follows(brief.state, text)
    if things := ", ".join(event.what for event in outcome.events if event.kind == "item_gained"):
        yield phrase("adventure.settled.gained", things=things)
    for verdict in (verdict for verdict in outcome.verdicts if verdict.reason in ("one_miss", "settled_otherwise")):
        yield phrase("adventure.settled.refused", why=words_for().refusal(verdict))
