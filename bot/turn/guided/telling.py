"""What the referee made of each deed, as lines for the model to tell."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.asking.prompt import start_of
from bot.asking.prompts import phrase
from bot.game.dice import SKILLS
from bot.game.events import Outcome
from bot.turn.brief import Brief
from bot.turn.guided.planning import Deed

TYPED_TOKENS = 50
FIGHT_DEEDS = 2  # the last stunts and parleys, which an aftermath tells of
WRITTEN = ("clue_found", "passed", "stumbled")  # the world's own words tell how these end
DONE = {"buy": "item_gained", "sell": "item_lost", "use": "item_used"}


class Line(NamedTuple):
    who: str
    text: str


def lines_of(brief: Brief, deeds: list[Deed], outcome: Outcome) -> list[Line]:
    """Told of a boast or a refused deed, a small model makes it come true, so those are left to the rulings."""
    state, story = brief.state, brief.story
    if story.phase == "epilogue":
        heroes = map(state.hero, story.present)
        return [_line(h.name, f"later_{max(SKILLS, key=h.bonus)}", what=h.calling) for h in heroes]
    if fight := state.fight:
        stunts = [
            _line(state.name_of(hero), "success" if worked else "failure", typed=start_of(words, TYPED_TOKENS))
            for hero, words, worked in brief.deeds[-FIGHT_DEEDS:]
        ]
        return [
            *stunts,
            _line(brief.names(story.present), str(fight.result), what=", ".join(f.name for f in fight.foes)),
        ]
    verdicts = iter(outcome.verdicts)
    allowed = [(deed, [next(verdicts).verdict != "refused" for _ in deed.ops]) for deed in deeds]
    told = (deed for deed, went in allowed if not deed.ruling and (any(went) or not went))
    return [line for deed in told for line in _of_deed(brief, deed, outcome)]


def _line(who: str, kind: str, **blanks: str) -> Line:
    return Line(who, phrase(f"guided.line.{kind}", who=who, **blanks))


def _of_deed(brief: Brief, deed: Deed, outcome: Outcome) -> Iterator[Line]:
    who, intent, typed = brief.names(deed.act.heroes), deed.intent, start_of(deed.act.text, TYPED_TOKENS)
    events = [event for event in outcome.events if event.who in deed.act.heroes]
    kinds = {event.kind: event.what for event in events}
    if intent.do in DONE:
        for event in (event for event in events if event.kind in (DONE[intent.do], "equipped")):
            yield _line(
                brief.state.name_of(event.who), "equip" if event.kind == "equipped" else intent.do, what=event.what
            )
    elif intent.do == "go":
        if not has_news_before_leaving(outcome):
            yield _line(who, "go", what=outcome.state.place)
    elif intent.do == "fight":
        yield _line(who, "threaten" if intent.target else "fight", what=intent.target)
    elif "tried" in kinds:
        yield _line(who, kinds["tried"], typed=typed)
    elif intent.do == "search":
        yield _line(who, "found_nothing" if "found_nothing" in kinds else "search")
    else:
        yield _line(who, "follow" if intent.do == "wait" and intent.target else intent.do, what=intent.target)


def has_news_before_leaving(outcome: Outcome) -> bool:
    """Whether the party moved, and the world has something to say of what was done first."""
    kinds = [event.kind for event in outcome.events]
    return "moved" in kinds and any(kind in (*WRITTEN, "said", "told") for kind in kinds[: kinds.index("moved")])
