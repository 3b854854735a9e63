"""Putting a hero's new name in place of an old one, in text that was written before the change."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from bot.game.audience import Fact
from bot.game.names import ARTICLES, UNSPACED
from bot.game.state import Earlier, H, Hero, State

Pairs = tuple[tuple[Earlier, str], ...]  # old names with their new ones

SHORTEST_PART = 3  # letters of one word in a longer name
LETTER = rf"(?!{UNSPACED})\w"
OPENING = r"""(?:^|(?<=[.!?…]\s)|(?<=["“\n]))"""  # of a sentence


def is_ordinary(name: str, texts: Iterable[str]) -> bool:
    """Whether these texts use the name, or a word of it, in lower case."""
    pattern = re.compile("|".join(_whole(word.lower()) for word in (name, *_parts(name))))
    return name.lower() != name.upper() and any(map(pattern.search, texts))


def hero_at(hero: Hero, number: int) -> Hero | Earlier:
    """Whoever this player's hero was in story turn `number`, under their latest name."""
    return next((old for old in hero.earlier if old.fate != "renamed" and old.until >= number), hero)


def renamer(state: State, number: int) -> Callable[[str], str]:
    """For text from story turn `number`."""
    pairs: list[tuple[Earlier, str]] = []
    for hero in state.heroes:
        for n, old in enumerate(hero.earlier):
            if old.fate == "renamed" and old.until >= number:
                pairs.append((old, next((e.name for e in hero.earlier[n:] if e.fate != "renamed"), hero.name)))
    return swapper(state, tuple(pairs)) if pairs else str


def swapper(state: State, pairs: Pairs) -> Callable[[str], str]:
    """Names that only hold an old one, as a person's or a place's may, stay as they are."""
    pattern, new_names = _compiled(pairs, tuple(each.name for each in (*state.holders, *state.quests)))
    return partial(pattern.sub, lambda found: new_names[found[0]])


@lru_cache(maxsize=256)
def _compiled(pairs: Pairs, others: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    taken = {word for name in (*others, *(new for _, new in pairs)) for word in name.split()}
    new_names = {name: name for name in others if name}
    doubtful: set[str] = set()  # "Will you help?" has its capital for another reason
    for earlier, new in reversed(pairs):
        old = earlier.name
        spellings = {part for part in _parts(old) if part not in taken}
        if old not in new.split():  # or else it has only grown longer
            spellings |= {old, old[:1].upper() + old[1:]}
        if earlier.ordinary:
            spellings = {each for each in spellings if not each.islower()}
            doubtful |= {each for each in spellings if " " not in each}
        new_names |= dict.fromkeys(spellings, new)
    patterns = (
        rf"(?!{OPENING}{re.escape(name)}\s)" * (name in doubtful) + _whole(name)
        for name in sorted(new_names, key=len, reverse=True)
    )
    return re.compile("|".join(patterns) or "(?!)"), new_names


def _parts(name: str) -> Iterator[str]:
    """What a story may call someone for short."""
    return (w for w in name.split() if len(w) >= SHORTEST_PART and w[0].isupper() and w.lower() not in ARTICLES)


def _whole(name: str) -> str:
    before, after = (bool(re.match(LETTER, end)) for end in (name[0], name[-1]))
    return f"(?<!{LETTER})" * before + re.escape(name) + f"(?!{LETTER}|['’]t\\b)" * after


def reworded(state: State, rename: Callable[[str], str]) -> State:
    """The state with a change made to all that the story has written down."""

    def facts(old: tuple[Fact, ...]) -> tuple[Fact, ...]:
        return tuple(fact.but(text=rename(fact.text)) for fact in old)

    def marked(holder: H) -> H:
        return holder.but(marks=facts(holder.marks), bag=tuple(s.but(marks=facts(s.marks)) for s in holder.bag))

    return state.but(
        heroes=tuple(marked(hero).but(secrets=facts(hero.secrets)) for hero in state.heroes),
        companion=state.companion and marked(state.companion),
        npcs=tuple(marked(n).but(facts=facts(n.facts), mind=rename(n.mind), aim=rename(n.aim)) for n in state.npcs),
        sites=tuple(marked(site).but(description=rename(site.description)) for site in state.sites),
        quests=tuple(q.but(description=rename(q.description), note=rename(q.note)) for q in state.quests),
        canon=facts(state.canon),
    )
