"""The embedding model's view of what a line is about, where a small language model is weakest."""

from contextlib import suppress

from bot.asking.model_client import ModelClient
from bot.game.changes import Doing, Intent, Reading
from bot.game.names import Fit, is_named_in, matching, named
from bot.game.party.upkeep import GOLD
from bot.game.plot import adventure
from bot.llm.chat import ModelError, Token
from bot.turn.brief import Brief
from bot.turn.listening.doubts import SPENDING
from bot.turn.listening.matching import likeness
from bot.turn.listening.surroundings import MONEY, Surroundings, arrived, left_here
from bot.turn.listening.verbs import verb_odds

PLAINLY = 0.85  # the share of buying, against stealing


async def with_likeliest_thing(
    brief: Brief, text: str, reading: Reading, step: Intent, around: Surroundings, client: ModelClient
) -> list[Reading]:
    """For a step whose name is in doubt. If the line is most like that very thing, the doubt is gone."""
    things = {"buy": around.wares, "steal": around.wares, "take": around.lying}.get(step.do, around.bag)
    embedder, unsure = client.model.embedder, [reading, (Intent(do="deed"),)]
    if not embedder or step.do not in SPENDING or not things or (step.to and is_named_in(text, step.target)):
        return unsure
    items = (*brief.world.items, *(stack.item for holder in brief.state.holders for stack in holder.bag))
    about = {f"{name}. {item.description}" if (item := named(name, items)) else name: name for name in things}
    with suppress(ModelError):
        alike = await likeness(embedder, text, [*about])
        nearest = about[max(alike, key=alike.__getitem__)]
        nearest = GOLD if nearest == MONEY else nearest
        other = tuple(each.but(target=nearest) if each == step else each for each in reading)
        return [reading] if other == reading else [reading, other] if step.target in things else [other, unsure[1]]
    return unsure


async def bought_or_stolen(brief: Brief, text: str, readings: list[Reading], client: ModelClient) -> list[Reading]:
    """To take what is on sale is to buy it or to steal it. The player is asked, unless it is plainly shopping.

    To steal anything else is a risk like any other.
    """
    state, taken, first = brief.state, {}, []
    for step in readings[0]:
        state = (step.do == "go" and arrived(brief.world, state, step.target)) or state
        wares = matching(step.target, adventure.wares(brief.world, state), Fit.SURE)
        if step.do == "take" and wares and not left_here(state, step.target):
            taken[step] = wares[0].name
        first.append(Intent(do="try", skill="finesse") if step.do == "steal" and not wares else step)
    if not taken:
        return [tuple(first), *readings[1:]]
    ways: tuple[Doing, ...] = ("buy", "steal")
    if embedder := client.model.embedder:
        with suppress(ModelError):
            ways = ways[:1] if (await verb_odds(embedder, text, Token("", 0), ways))["buy"] >= PLAINLY else ways
    return [tuple(s.but(do=do, target=taken[s]) if s in taken else s for s in first) for do in ways]
