"""Code's answers to what a player typed and the world has no words for."""

from collections.abc import Iterator

from bot.narrator.brief import Brief
from bot.narrator.guided.deeds import the
from bot.narrator.guided.wording import english
from bot.rules import plot, travel
from bot.rules.events import Event, Outcome
from bot.rules.names import named, words_of
from bot.rules.rulings import wares
from bot.rules.state import State
from bot.rules.world import Place
from bot.text.catalogue import is_english


def answer(brief: Brief, outcome: Outcome, event: Event) -> str:
    """To a question, since a person's own lines come in a fixed order, or to a look ahead that came off."""
    text = next((act.text for act in brief.story.acts if event.who in act.heroes), "")
    if event.kind == "tried" and event.what != "failure" and english().words["scouting"] & set(words_of(text)):
        return _lead(brief, outcome, "glimpse", brief.state.name_of(event.who))
    if event.kind != "talked":
        return ""
    typed, name, lists = set(words_of(text)) - set(words_of(event.what)), event.what, english().words
    news = set(_news_from(outcome, name))
    if typed & ({"buy", "sell", "sale"} if "step" in news else lists["trade"]):
        return _trade(brief, brief.state, name)
    if "step" in news:
        return ""
    if typed & lists["prying"]:
        return brief.words("scene.no_confession", name=name)
    if typed & lists["helping"] and not typed & {"me", "us"}:
        return "" if news else brief.words("scene.no_errand", name=name)
    return _lead(brief, outcome, "lead", name) if "?" in text or typed & lists["enquiring"] else ""


def shopping(brief: Brief, outcome: Outcome) -> str:
    """For someone who set out to find a shop: what is sold where the party now stands, or where else to try."""
    going = (act for act in brief.story.acts if act.intent and act.intent.do == "go")
    asked = (set(words_of(act.text)) - set(words_of(act.intent.target if act.intent else "")) for act in going)
    if outcome.state.fight or not any(typed & english().words["trade"] for typed in asked):
        return ""
    seller = next((npc.name for npc, _ in wares(brief.world, outcome.state)), "")
    return _trade(brief, outcome.state, seller)


def _news_from(outcome: Outcome, name: str) -> Iterator[str]:
    """Whether talking to someone moved a quest a step or began one, whoever of the party it was."""
    kinds = [event.kind for event in outcome.events]
    for n, event in enumerate(outcome.events):
        if (event.kind, event.what) == ("talked", name):
            if kinds[n + 1 : n + 2] == ["npc_warmed"]:
                yield "step"
            elif kinds[n + 2 : n + 3] == ["quest_begun"]:
                yield "offer"


def _trade(brief: Brief, state: State, name: str) -> str:
    """Someone's own wares, or the way to the nearest shop. With no `name` there was nobody to ask."""
    world, words = brief.world, brief.words
    if own := [item for npc, item in wares(world, state) if npc.name == name]:
        priced = words.listed(words("scene.priced", item=item.name, price=item.price) for item in own)
        return words("scene.wares", name=name, wares=priced)
    shops = [place for person in world.people if person.sells and (place := named(person.place, world.places))]
    if not shops:
        return words("refusal.no_trade")
    shop = min(shops, key=lambda shop: shop.name != state.place and len(travel.route(world, state, shop)))
    return words("scene.shop" if name else "scene.no_shop", name=name, place=_called(brief, shop))


def _lead(brief: Brief, outcome: Outcome, line: str, name: str) -> str:
    """Where the oldest open quest goes next, which the journal shows anyway."""
    world, state = brief.world, outcome.state
    steps = filter(None, (plot.step_of(world, quest) for quest in plot.active(state)))
    place = next(filter(None, (plot.place_of(world, state, step) for step in steps)), None)
    if place is None:
        return brief.words(f"scene.no_{line}", name=name)
    here = "_here" if place.name == brief.state.place else ""
    return brief.words(f"scene.{line}{here}", name=name, place=_called(brief, place))


def _called(brief: Brief, place: Place) -> str:
    return the(brief.world, place.name) if is_english(brief.language) else place.name
