"""An ability outside a fight heals, or else adds to a roll, so a reading of one is given the roll that it is for."""

from collections.abc import Iterator
from contextlib import suppress

from bot.asking.model_client import ModelClient
from bot.asking.prompts import phrase
from bot.game.changes import Intent, Reading
from bot.game.dice import SKILLS
from bot.game.heroes import abilities_of
from bot.game.names import is_named_in, named
from bot.game.party import aid
from bot.llm.chat import ModelError
from bot.turn.brief import Brief
from bot.turn.listening.matching import likeness
from bot.turn.listening.surroundings import Listed, Surroundings
from bot.turn.listening.verbs import resemblance

ROLLED = ("try", "bypass", "steal", "persuade", "deceive", "search")
LIKE_A_SPELL, LIKE_THE_ABILITY = 0.3, 0.78  # a share of the odds, and a likeness


async def may_use_one(text: str, abilities: Listed, client: ModelClient) -> bool:
    """A small model spends an ability on any shove, so it is shown them only if the line may mean one."""
    embedder = client.second_opinion
    if not (abilities and embedder) or any(is_named_in(text, name) for name in abilities):
        return True
    with suppress(ModelError):
        texts = [*abilities, phrase("reading.aims.heal")] if any(abilities.values()) else [*abilities]
        nearest = max((await likeness(embedder, text, texts, ("act", "try"))).values())
        return nearest >= LIKE_THE_ABILITY or (await resemblance(embedder, text))["cast"] >= LIKE_A_SPELL
    return False


def with_rolls(brief: Brief, hero: str, reading: Reading, around: Surroundings) -> Reading:
    return tuple(each for step in reading for each in _spelt_out(brief, hero, step, reading, around))


def _spelt_out(brief: Brief, hero_id: str, step: Intent, reading: Reading, around: Surroundings) -> Iterator[Intent]:
    hero = brief.state.hero(hero_id)
    if step.do == "help" and step.target == hero.name:  # which is what a small model makes of "I help him"
        others = [name for name in around.friends if name != hero.name]
        yield step.but(target=others[0]) if len(others) == 1 else Intent(do="deed")
        return
    ability = named(step.target, abilities_of(brief.world, hero)) if step.do == "cast" else None
    if ability is None:
        yield step
    elif step.to in around.foes and not aid.heals(ability):
        yield Intent(do="fight", target=step.to)
    elif step.to in around.friends | around.companion and (step.to != hero.name or aid.heals(ability)):
        yield step
    else:
        best = max(SKILLS, key=hero.bonus)
        rolls = any(other.do in ROLLED for other in reading)
        cures = not step.to and not rolls and aid.patients(brief.state, hero, ability)
        yield step if cures else step.but(to="" if step.to == hero.name else step.to)
        if step.to in around.challenges:
            yield Intent(do="try", target=step.to)
        elif step.to in around.barred | around.foes:
            yield Intent(do="bypass", target=step.to, skill=best)
        elif not cures and not rolls:
            yield Intent(do="try", skill=best)
