"""What the referee made of each hero's action, put into words for the model to tell."""

from dataclasses import dataclass
from itertools import groupby

from bot.asking.prompt import start_of
from bot.asking.prompts import phrase
from bot.game import people
from bot.game.changes import Intent
from bot.game.dice import SKILLS
from bot.game.events import Outcome
from bot.game.fight import Fight
from bot.game.names import named
from bot.game.party.upkeep import GOLD
from bot.game.plot import adventure, endings
from bot.game.state import State
from bot.turn.brief import Brief
from bot.turn.guided.planning import PlannedStep, carried_out
from bot.turn.listening.steps import SPOKEN

FIGHT_DEEDS = 2  # the last stunts and parleys, which an aftermath tells of
FORETASTE_TOKENS = 12  # of the words that a lead-in comes before, so that it suits their mood
GAINS = {"way_opened": "opened", "slipped_past": "slipped"}  # of a risky idea: each event's line in the prompts
WRITTEN = ("clue_found", "passed", "stumbled")  # the world's own words tell how these end


@dataclass(frozen=True)
class Beat:
    """What one call tells. `mark_on` is the id of what would bear a lasting trace, if it could leave one."""

    who: str
    typed: str
    outcome: str
    opener: str = ""  # whose name it begins with, if not the hero's
    speech: bool = False  # whether someone may speak in it
    lead_in: bool = False  # whether it leads in to the world's own words, which a second clause would contradict
    eventful: bool = False  # whether there is enough to tell for a further sentence not to drift
    mark_on: str = ""
    there: bool = False  # whether it happens at the end of the turn's journey


def beats_of(brief: Brief, deeds: list[PlannedStep], outcome: Outcome) -> list[Beat]:
    """Told of a boast or a refused deed, a small model makes it come true, so those are left to the rulings.

    An idea against what cannot be forced is told, as a failure.
    """
    if brief.story.phase == "epilogue":
        return _later_lives(brief)
    if fight := brief.state.fight:
        return _aftermath(brief, fight)
    beats, there, done = [], False, carried_out(deeds, outcome)
    for _, own in groupby(done, lambda deed: deed.act.heroes):
        steps = []
        for deed in own:
            if deed.intent.do != "go" or not has_news_before_leaving(outcome):
                steps.append(_beat(brief, deed, outcome, there))
            there = there or deed.intent.do == "go"
        whole = all(other in done for other in deeds if other.act == deed.act)
        beats += [_joined(steps, whole)] if steps else []
    told = {deed.act for deed in done}
    vain = (deed.act for deed in deeds if deed.intent.do == "bypass" and deed.act not in told)
    return beats + [Beat(brief.names(act.heroes), act.text, _line("in_vain")) for act in dict.fromkeys(vain)]


def _later_lives(brief: Brief) -> list[Beat]:
    if (ending := endings.reached(brief.world, brief.state)) and ending.loss:  # which no happy later life follows
        return []
    heroes = map(brief.state.hero, brief.story.present)
    later = {hero.name: _line(f"later_{max(SKILLS, key=hero.bonus)}", hero.name, hero.calling) for hero in heroes}
    return [Beat(name, "", line, eventful=True) for name, line in later.items()]


def _aftermath(brief: Brief, fight: Fight) -> list[Beat]:
    state = brief.state
    party = brief.names(tuple(hero for hero in brief.story.present if not state.hero(hero).dead))
    foes = ", ".join(phrase(f"fight.{foe.gone}", name=foe.name) if foe.gone else foe.name for foe in fight.foes)
    beats = [
        Beat(state.name_of(hero), words, _line("success" if worked else "failure"))
        for hero, words, worked in brief.deeds[-FIGHT_DEEDS:]
    ]
    beats += (Beat(hero.name, "", _line("died", hero.name, foes)) for hero in state.heroes if hero.dead)
    return [*beats, Beat(party, "", _line(str(fight.result), party, foes))] if party else beats


def _joined(steps: list[Beat], whole: bool) -> Beat:
    """What was typed is kept from the model if a part of it was refused."""
    first = steps[0]
    return Beat(
        who=first.who,
        typed=first.typed if whole else "",
        outcome=" ".join(step.outcome for step in steps),
        opener=first.opener,
        speech=any(step.speech for step in steps),
        lead_in=len(steps) == 1 and first.lead_in,
        eventful=len(steps) > 1 or first.eventful,
        mark_on=next((step.mark_on for step in steps if step.mark_on), ""),
        there=steps[-1].there,
    )


def _line(kind: str, who: str = "", what: str = "", **blanks: str) -> str:
    return phrase(f"guided.line.{kind}", who=who, what=what, **blanks)


def _beat(brief: Brief, deed: PlannedStep, outcome: Outcome, there: bool) -> Beat:
    who, do, what = brief.names(deed.act.heroes), deed.intent.do, deed.intent.target
    kinds = {event.kind: event.what for event in outcome.events if event.who in deed.act.heroes}
    place = outcome.state.at if there else brief.state.at
    trader = _trader(brief, outcome.state if there else brief.state, what) if do in ("buy", "sell") else ""
    to = _introduced(brief, outcome.state, deed.intent.to or trader, role=False)
    counted = f"{deed.intent.count} {what}" if deed.intent.count > 1 else what
    what = brief.words.money if what == GOLD else counted

    def told(*lines: str, lead_in: bool = False, mark_on: str = "") -> Beat:
        said = " ".join(_line(kind, who, what, to=to) for kind in lines)
        return Beat(who, deed.act.text, said, lead_in=lead_in, eventful="tried" in kinds, mark_on=mark_on, there=there)

    if do in SPOKEN:
        return _conversation(brief, deed, outcome, kinds.get("tried", ""), there)
    if do == "go":
        what = outcome.state.place
        return told("go", lead_in=True)
    if do == "accuse":
        return told("accuse", lead_in=True)
    if do == "cast":
        to = next((brief.state.name_of(e.who) for e in outcome.events if e.kind == "healed"), who)
        return told("cure" if "ability_used" in kinds else "cast")
    if do == "steal":
        return told({"success": "stolen"}.get(kinds["tried"], f"stolen_{kinds['tried']}"))
    if do == "fight":
        return told("fight" if deed.leads_away else "assault", lead_in=deed.leads_away)
    if do in ("try", "bypass") and "tried" in kinds:
        gained = (line for kind, line in GAINS.items() if kind in kinds)
        return told(kinds["tried"], *gained, mark_on=place)
    if do == "try":
        return told("try", lead_in=True)
    if do in ("search", "look") and deed.ops:
        return told("found_nothing") if "found_nothing" in kinds else told("search", lead_in=True)
    if do == "deed" or (do in ("use", "take") and not deed.ops):
        return told("deed", mark_on=place)
    if do == "use" and "item_used" not in kinds:
        return told("equip")
    if do == "question" and deed.intent.answer:
        return told("look", lead_in=True)
    kind = "follow" if do == "wait" and what else "wait" if do == "chat" else do
    return told(kind)


def _conversation(brief: Brief, deed: PlannedStep, outcome: Outcome, result: str, there: bool) -> Beat:
    who, intent, state = brief.names(deed.act.heroes), deed.intent, outcome.state
    listener = next((e.whom for e in outcome.events if e.kind == "talked" and e.who in deed.act.heroes), "")
    if not deed.ops or not listener:
        return Beat(who, deed.act.text, _line("friend", who, intent.target), there=there)
    name = state.name_of(listener)
    words = intent.answer or (_spoken(outcome, listener) if intent.topic or intent.do == "talk" else "")
    written = bool(words or intent.topic)
    if written or intent.do in ("talk", "ask"):
        kind = "lead_in" if written else "reply"
    elif intent.do in ("persuade", "deceive"):
        kind = "unmoved" if result == "failure" else "won_over" if result else "reply"
    else:
        kind = intent.do
    about = _introduced(brief, state, name, role=not written)
    lines = [_line(kind, who, about, name=name, words=start_of(words.replace('"', ""), FORETASTE_TOKENS))]
    lines.append(_feeling(brief.state, name, intent))
    return Beat(who, deed.act.text, " ".join(filter(None, lines)), name, not written, written, there=there)


def _trader(brief: Brief, state: State, ware: str) -> str:
    """Whoever sells it, or else anyone who keeps a shop."""
    shops = {npc.name: stock for npc in people.nearby(state) if (stock := adventure.stock_of(brief.world, npc))}
    return next((name for name, stock in shops.items() if named(ware, stock)), next(iter(shops), ""))


def _spoken(outcome: Outcome, listener: str) -> str:
    own = (e for e in outcome.events if e.kind == "clue_found" or (e.kind in ("said", "told") and e.who == listener))
    return next((event.what for event in own), "")


def _introduced(brief: Brief, state: State, name: str, role: bool = True) -> str:
    """What a person thinks and wants is left out: a small model would let it slip."""
    written = named(name, brief.world.people) or named(name, brief.world.every_companion)
    known = named(name, state.npcs) or written
    about = ", ".join(filter(None, (known.role if known and role else "", written.pronouns if written else "")))
    return f"{name} ({about})" if about else name


def _feeling(state: State, name: str, intent: Intent) -> str:
    npc = named(name, state.npcs)
    memory = next((fact.text for fact in npc.facts[::-1] if fact.reaches("")), "") if npc else ""
    if not npc or not memory or intent.do not in ("talk", "ask") or people.COLD < npc.relationship <= 0:
        return ""
    return phrase(f"guided.line.{'fond' if npc.relationship > 0 else 'grudge'}", name=name, memory=memory)


def has_news_before_leaving(outcome: Outcome) -> bool:
    """Whether the party moved, and the world has something to say of what was done first."""
    kinds = [event.kind for event in outcome.events]
    return "moved" in kinds and any(kind in (*WRITTEN, "said", "told") for kind in kinds[: kinds.index("moved")])
