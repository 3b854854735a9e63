"""The prompt for a turn, laid out so that a server can reuse most of the last one."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import get_args

from bot.asking.prompt import GAP, HISTORY, Prompt, Section, clipped, fixed, headed, within
from bot.asking.prompts import phrase
from bot.game import people
from bot.game.changes import Act
from bot.game.checks import MAX_AIDS, aids_in, check_for
from bot.game.dice import SKILLS
from bot.game.items import Icon
from bot.game.memo import once_each
from bot.game.names import key, named
from bot.game.plot import adventure, pacing
from bot.game.scene import Speech
from bot.game.state import State
from bot.game.world import Place, Step, World
from bot.memory.bard import SUMMARY_TOKENS
from bot.memory.history import BLOCK, Past
from bot.text.catalogue import words_for
from bot.text.events import changes
from bot.text.tokens import estimate_tokens
from bot.turn.brief import Brief
from bot.turn.check.faults import told_to_the_model
from bot.turn.single import journeys, plot_now, whispering
from bot.turn.single.background import Background
from bot.turn.single.dossier import answers, dossier
from bot.turn.single.journeys import Goals
from bot.turn.single.open_quests import OpenQuests
from bot.turn.single.replies import replies_to
from bot.turn.single.snapshot import Snapshot, lasting
from bot.worldfiles.lore import triggers

FEWEST_TURNS = 2
LONE_TOKENS, FURTHER_HERO_TOKENS = 6000, 600
FURTHER_PLACE_TOKENS, PLACES_PAID_FOR = 1000, 3  # or the notes on a split party would crowd out the last scenes
TOPIC_TOKENS = 1000  # of that, for what people say when asked. A smaller budget gives these up first
COMPANION_SHARE = 0.3  # of the topics' room
REPLY_SHARE = 0.45  # of the rest of it, once more, for the topics that this round asks about
CONSTANT_LORE_TOKENS = 600
# Of the budget less the topics' room, at most:
ADVENTURE_SHARE, STATE_SHARE, CANON_SHARE, LORE_SHARE, NEWS_SHARE = 0.22, 0.14, 0.05, 0.04, 0.03
QUEST_SHARE = 0.11
RECALL_SHARE = 0.08  # of that, less the further heroes' part, as is the next
USUAL_SHARE = 0.13  # what the state, lore and recall tend to take together
APART_ROOM = 1.5  # times the adventure's share, for all the places of heroes who stand apart
NAMED_SHARE = 0.9  # of the free room, for lore that the players named. The rest allows for its heading and bullets
SUMMARY_ROOM = SUMMARY_TOKENS + 10
ASKING_TOKENS = 130  # kept for each hero's sheet and action
EPILOGUE_TOKENS = 400  # of its end, as an earlier turn. The start of the ending stands with the canon
LENGTHS = {"short": 0.6, "normal": 1.0, "long": 1.7}
PLACES_NAMED = 20
ABILITIES_NAMED = 12
SINCE = frozenset(
    "rejoined ran_to_fight "
    "joined calling_changed item_used item_given gold_given equipped rested item_gained gold_gained gold_lost "
    "level_gained corrected".split()
)
CHANGE_HOLDINGS = frozenset(
    "item_gained item_lost item_used item_given item_left item_taken equipped "
    "moved went quest_begun quest_noted quest_stepped quest_rerouted quest_completed quest_failed".split()
)


def budget(setting: int | None, heroes: int, places: int = 1) -> int:
    further = FURTHER_HERO_TOKENS * max(0, heroes - 1) + FURTHER_PLACE_TOKENS * (min(places, PLACES_PAID_FOR) - 1)
    return setting or LONE_TOKENS + further


def narrative_words(brief: Brief) -> int:
    heroes = len(brief.story.present)
    words = 120 + 50 * heroes if brief.story.phase == "epilogue" else 60 + 30 * (heroes + len(brief.parts) - 1)
    return round(words * LENGTHS[brief.options.length] / 10) * 10


def build(brief: Brief, tokens: int) -> Prompt:
    world, state, present = brief.world, _as_it_stands(brief), brief.story.present
    topics = max(0, TOPIC_TOKENS - max(0, budget(None, len(present)) - tokens))
    for_places = min(max(0, tokens - budget(None, len(present))), budget(None, 1, len(brief.parts)) - LONE_TOKENS)
    shared, companions = tokens - topics - for_places, int(topics * COMPANION_SHARE) if state.companion else 0
    prompt = Prompt().then("system", *_system(brief, companions))
    standing = lasting(world, state, present, int(shared * CANON_SHARE))
    quests = OpenQuests(world, state)
    holdings = Snapshot(world, state, quests).holdings(present, int(shared * QUEST_SHARE))
    goals = [(part, journeys.goals(part)) for part in brief.parts]
    known = _known(brief, state, quests, shared, standing, holdings, goals)
    asked = _asked(brief, goals)
    latest = _size(section for past in brief.history[-FEWEST_TURNS:] for section in _exchange(brief, past))
    free = tokens - prompt.tokens - _size([*standing, *holdings, *known, *asked]) - latest - SUMMARY_ROOM
    drafts = _notes(brief, state, goals, shared, topics - companions, _text(prompt.sections))
    for notes, replies in drafts:
        if _size([*notes, replies]) <= free - int(shared * LORE_SHARE):
            break
    known, free = [*known, replies], free - _size([*notes, replies])
    lore = Background(brief, _constant_lore(world), int(shared * LORE_SHARE), int(free * NAMED_SHARE))
    # History gets the same room however large the rest is this time, or its start would move about.
    now = _size([*holdings, *known, lore.section, *asked])
    lone = max(min(shared, LONE_TOKENS - TOPIC_TOKENS), shared - FURTHER_HERO_TOKENS * max(0, len(present) - 1))
    recall, usual = int(lone * RECALL_SHARE), int(lone * USUAL_SHARE) + ASKING_TOKENS * len(present)
    left = tokens - prompt.tokens - _size([*standing, *notes])
    least = min(latest, left - now - SUMMARY_ROOM)  # the last scenes outrank recall
    history = _history(brief, max(least, left - SUMMARY_ROOM - max(usual, now + recall // 2)))
    shown = [told.turn or 0 for _, told in history]
    left -= now + _size(section for exchange in history for section in exchange)
    after = _by_last_change(brief, shown, notes, holdings)
    prompt = prompt.then("user", *standing, *after[None])
    if (summary := _summary(brief, min(shown, default=state.turn + 1))) and _size([summary]) <= left:
        prompt, left = prompt.then("user", summary), left - _size([summary])
    for tried, told in history:
        prompt = prompt.then("user", tried).then("assistant", told).then("user", *after[told.turn])
    memories = brief.memories(min(recall, left), shown, _text([*standing, *holdings, *known, lore.section]))
    lore.widen(int((left - _size(memories)) * NAMED_SHARE))
    return prompt.then("user", *known, lore.section, *memories, *asked).fitted(tokens)


def _notes(
    brief: Brief, state: State, goals: Goals, shared: int, topics: int, told: str
) -> Iterator[tuple[list[Section], Section]]:
    """The adventure at each hero's place, and people's answers to this round, where that does not hold them.

    Each is shorter than the last, to make room for the last scenes. Small talk is out of date once the story has ended.
    """
    sites = [state.seen_from(part.state.at) for part in brief.parts]
    room = int(shared * ADVENTURE_SHARE * min(len(sites), APART_ROOM)) // len(sites)
    talk = topics if state.ending == "ahead" or not brief.world.endings else 0
    forms: list[tuple[int, list[Place] | None]] = [(each, None) for each in dict.fromkeys((talk, talk // 2, 0))]
    if topics:  # a budget with no room for them has none to spare in the adventure either
        pressed = (named(act.intent.target, brief.world.places) for act in brief.story.acts if act.intent)
        forms.append((0, [*filter(None, pressed), *(goal for _, meant in goals for goal in meant)]))
    for tokens, ways in forms:
        notes = [dossier(brief.world, site, room, tokens // len(sites), ways) for site in sites]
        yield notes, replies_to(brief, told + _text(notes), int(talk * REPLY_SHARE))


def _by_last_change(
    brief: Brief, shown: Container[int], notes: Sequence[Section], holdings: Sequence[Section]
) -> defaultdict[int | None, list[Section]]:
    """Each follows the turn that last changed it, so that the next change spoils only the end of the prefix."""
    after = defaultdict[int | None, list[Section]](list)
    for sections, kinds in ((notes, {"moved", "went"}), (holdings, CHANGE_HOLDINGS)):
        changed = (past.number for past in brief.history if past.kinds & kinds and past.number in shown)
        after[max(changed, default=None)] += sections
    return after


def _as_it_stands(brief: Brief) -> State:
    """A won fight has done its step, and an ending has closed its quests, though the rules count that in this turn."""
    if brief.story.phase in ("aftermath", "epilogue"):
        return brief.state.but(quests=brief.outcome(brief.story).state.quests)
    return brief.state


def _text(sections: Iterable[Section]) -> str:
    return "\n".join(section.text for section in sections)


def _size(sections: Iterable[Section]) -> int:
    return sum(estimate_tokens(section.text + GAP) for section in sections if section.text)


def _summary(brief: Brief, first_shown: int) -> Section | None:
    """The oldest that covers every turn that has left the prompt, so it changes only when more leave, or the newest."""
    enough = (summary for summary in brief.summaries[::-1] if summary.last >= first_shown - 1)
    summary = next(enough, next(iter(brief.summaries), None))
    if first_shown == 1 or summary is None or not summary.text:
        return None
    return Section("summary", phrase("table.memory.summary", **vars(summary)), summary.last, optional=True)


def _constant_lore(world: World) -> list[str]:
    return within(triggers.constant(world), CONSTANT_LORE_TOKENS)


def _system(brief: Brief, topic_tokens: int) -> Iterator[Section]:
    rules, setting, shape = _of_the_world(brief.world)
    feuds = "" if brief.options.harm_between_heroes else f"\n{phrase('single.no_feuds')}"
    yield fixed("rules", rules + feuds, phrase("single.terse.rules"))
    yield Section("world", setting)
    if ally := people.companion(brief.world, brief.state):
        nature = phrase("single.companion", **vars(ally) | {"opinions": " ".join(ally.opinions)})
        yield Section("companion", "\n".join([nature, *answers([ally], topic_tokens)]))
    yield fixed("format", shape, phrase("single.terse.format"))
    yield brief.house_rules()


@once_each
def _of_the_world(world: World) -> tuple[str, str, str]:
    """The rules, the setting and the reply's format."""
    rules = phrase("single.rules", **world.limits.model_dump())
    places = ", ".join(place.name for place in world.places[:PLACES_NAMED])
    prizes = (prize.item for quest in world.quests for prize in (quest, *quest.steps) if prize.item)
    sold = {key(name) for person in world.people for name in person.sells}
    reserved = ", ".join([name for name in dict.fromkeys(prizes) if key(name) not in sold][:PLACES_NAMED])
    lines = [
        phrase("single.world", name=world.name, premise=world.premise),
        world.tone and phrase("single.tone", tone=world.tone),
        places and phrase("single.places", places=places),
        reserved and phrase("single.reserved", things=reserved),
        *_constant_lore(world),
    ]
    abilities = list(dict.fromkeys(key(name) for enemy in world.enemies for name in enemy.abilities))
    icons = ", ".join(get_args(Icon))
    shape = phrase("single.format", icons=icons, abilities=", ".join(abilities[:ABILITIES_NAMED]))
    extras = [phrase("single.accuse")] * bool(world.conclusions) + [phrase("single.idle_flag")] * bool(world.clocks)
    return rules, "\n".join(filter(None, lines)), "\n".join([shape, *extras, phrase("whispers.format")])


def _speeches(brief: Brief, said: Sequence[Speech]) -> list[str]:
    return [phrase("table.said", hero=brief.state.name_of(speech.speaker), words=speech.text) for speech in said]


def _exchange(brief: Brief, past: Past) -> tuple[Section, Section]:
    scene = past.scene
    asked = [*_speeches(brief, scene.said), *(f"{brief.names(act.heroes)}: {act.text}" for act in scene.acts)]
    passages = (f'{each.speaker}: "{each.text}"' if each.speaker else each.text for each in scene.passages)
    prose = " ".join([scene.narration, *passages])
    told = {"narrative": clipped(prose, EPILOGUE_TOKENS, keep_end=True) if past.story.phase == "epilogue" else prose}
    if scene.companion_line:
        told["companion_line"] = scene.companion_line
    return (
        Section(HISTORY, "\n".join(asked) or phrase(f"single.asked.{past.story.phase}"), past.number),
        Section(HISTORY, json.dumps(told, ensure_ascii=False), past.number),
    )


def _history(brief: Brief, tokens: int) -> list[tuple[Section, Section]]:
    """As many whole blocks of turns as fit or, if that leaves too few turns, half blocks, or else single turns."""
    kept: list[tuple[Section, Section]] = []
    for past in reversed(brief.history):
        kept.append(_exchange(brief, past))
        if (tokens := tokens - _size(kept[-1])) < 0:
            for step in (BLOCK, BLOCK // 2, 1):
                start = past.number + -past.number % step  # the last turn to leave
                if len(whole := [pair for pair in kept if (pair[0].turn or 0) > start]) >= FEWEST_TURNS:
                    break
            return whole[::-1]
    return kept[::-1]


def _known(
    brief: Brief,
    state: State,
    quests: OpenQuests,
    tokens: int,
    standing: Sequence[Section],
    holdings: Sequence[Section],
    goals: Goals,
) -> list[Section]:
    world, english = brief.world, words_for()
    news = changes(english, state, (event for event in brief.since if event.kind in SINCE))
    refusals = map(told_to_the_model, brief.refused)
    room = int(tokens * NEWS_SHARE)
    snapshot, told = Snapshot(world, state, quests, brief.spoken), _text([*standing, *holdings])
    for_state = max(int(tokens * STATE_SHARE) - _size(holdings), int(tokens * STATE_SHARE) // 2)
    return [
        *snapshot.sections(brief.story.present, brief.away, for_state, told),
        *plot_now.sections(brief, goals),
        whispering.secrets(brief),
        Section("since", headed(phrase("adventure.state.since"), within(news[::-1], room)[::-1]), optional=True),
        Section(
            "refused", headed(phrase("adventure.state.refused"), within(refusals, room)), state.turn, optional=True
        ),
    ]


def _asked(brief: Brief, goals: Goals) -> list[Section]:
    return [
        Section("actions", "\n".join(_speeches(brief, brief.said))),
        Section("actions", "\n".join(_actions(brief)), vital=True),
        Section("actions", "\n".join(_whispered(brief)), vital=True),
        Section("direction", "\n".join(filter(None, _direction(brief, goals)))),
        *brief.wishes(),
        fixed("request", phrase("single.reply", words=narrative_words(brief))),
    ]


def _action(brief: Brief, act: Act) -> str:
    """With the results that help or an ability would change, since only the model can tell that they are given."""
    given, told, parts = aids_in(brief.aid, act), set[str](), []
    for aids in range(given, max(given, min(MAX_AIDS, len(brief.story.acts))) + 1):
        each = [f"{skill}: {check_for(brief.state, brief.seed, act, skill, aids).result}" for skill in SKILLS]
        if new := ", ".join(result for result in each if result not in told):
            parts.append(f"{phrase(f'single.aided_{aids - given}')}, {new}" if told else new)
        told.update(each)
    results = "; ".join(parts)
    return phrase("single.action", heroes=brief.names(act.heroes), text=act.text, results=results)


def _actions(brief: Brief) -> list[str]:
    story = brief.story
    if not story.acts:
        return []
    lines = [phrase("single.actions"), *(_action(brief, act) for act in story.acts)]
    for own in (part.story for part in brief.parts):
        if idle := tuple(hero for hero in own.present if hero not in own.acting):
            how = "single.following" if own.acting else "single.idle"
            lines.append(phrase(how, heroes=brief.names(idle), others=brief.names(own.acting)))
    return lines


def _last_secrets(brief: Brief) -> str:
    """The ending brings out all that are due, and the prose must not close the story against them."""
    text = " ".join(secret.text for secret in pacing.secrets_due(brief.world, brief.state))
    return text and phrase("adventure.settled.follows", text=text)


def _newcomers(state: State) -> Iterator[str]:
    for hero in (hero for hero in state.heroes if hero.since == state.turn):
        for old in [old for old in hero.earlier if old.fate != "renamed"][-1:]:
            yield phrase(f"single.heir.{old.fate}", old=old.name, hero=hero.name)


def _whispered(brief: Brief) -> list[str]:
    lines = [_action(brief, whisper.act) for whisper in brief.story.whispers if whisper.act]
    if not lines:
        return []
    return [phrase("whispers.actions"), *lines, *whispering.limits(brief)]


def _journeys(goals: Goals) -> Iterator[str]:
    """One group's way may be barred where another's is not, so each is told whose it is."""
    for part, meant in goals:
        for line in dict.fromkeys(journeys.directions(part, meant)):
            yield phrase("single.for_group", heroes=part.names(part.story.present), line=line) if goals[1:] else line


def _findings(brief: Brief, encounter: str) -> Iterator[str]:
    """What a fight has shown, and what it will be found to have shown once its quest comes to that step."""
    outcome = brief.outcome(brief.story)
    yield from (phrase("single.learned", text=event.what) for event in outcome.events if event.kind == "clue_found")
    waiting = (clue.source for clue in adventure.clues(brief.world) if not adventure.is_found(outcome.state, clue))
    for step in (each for each in waiting if isinstance(each, Step)):
        if key(step.target) == key(encounter) and adventure.is_won(outcome.state, step):
            yield phrase("single.not_yet_learned", text=step.text)


def _direction(brief: Brief, goals: Goals) -> Iterator[str]:
    world, state, story = brief.world, brief.state, brief.story
    if story.phase == "opening":
        yield phrase("single.opening")
        yield world.opening and phrase("single.opening_text", opening=brief.filled(world.opening))
    elif brief.ending and world.endings:
        yield phrase("single.ended", ending=brief.ending)
        yield _last_secrets(brief)
    elif story.phase == "epilogue":
        yield phrase("single.epilogue")
        yield brief.ending and phrase("single.ending", ending=brief.ending)
        yield _last_secrets(brief)
    elif story.phase == "aftermath" and (fight := state.fight):
        foes = ", ".join(phrase(f"fight.{foe.gone}", name=foe.name) if foe.gone else foe.name for foe in fight.foes)
        dead = tuple(hero.id for hero in state.heroes if hero.dead)
        result = "slain" if dead and fight.result == "lost" else fight.result
        yield phrase("single.aftermath", foes=foes, result=phrase(f"single.result.{result}"))
        if dead:
            yield phrase("single.died", heroes=brief.names(dead))
        yield phrase("fight.helped", names=brief.names(fight.helpers)) if fight.helpers else ""
        yield phrase("single.far_from_it", heroes=brief.names(story.elsewhere)) if story.elsewhere else ""
        for hero, words, worked in brief.deeds:
            how = phrase("single.worked" if worked else "single.failed")
            yield phrase("single.deed", hero=state.name_of(hero), worked=how, words=words)
        yield from _findings(brief, fight.encounter)
    else:
        yield from _newcomers(state)
        yield phrase("single.apart") if len(brief.parts) > 1 else ""
        if story.elsewhere:
            yield phrase("single.beside_a_fight", heroes=brief.names(story.elsewhere), place=state.whole.place)
        yield from _journeys(goals)
        yield from plot_now.directions(brief)
        yield phrase("single.lull") if plot_now.awaits_a_lull(brief) else ""
        if pacing.hook_is_asked_for(state, story):
            hook = pacing.next_hook(world, state)
            yield phrase("single.hook_text", hook=hook) if hook else phrase("single.hook")
        if left := [
            f"{quest.name}: {quest.description}" for quest in state.quests if adventure.may_resume(world, quest)
        ]:
            yield phrase("single.unfinished", quests=" | ".join(left))
        if state.ending == "told" and not adventure.active(state):
            yield phrase("single.sequel")
        if (overlooked := pacing.overlooked(state, story.present)) and overlooked in story.acting:
            yield phrase("single.spotlight", hero=state.name_of(overlooked))
