"""What code makes of a typed action: it is read in several ways, and the surest reading wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from bot.narrator.guided.readings import (
    AIMED,
    EXACT,
    FAINT,
    LIKELY,
    PLAIN,
    TOWARDS,
    WEAK,
    Guess,
    as_challenge,
    by_verb,
    hearer_of,
    subject_of,
    verb_of,
    ways_to,
)
from bot.narrator.guided.surroundings import HINT, NAME, SURE, Surroundings, best, first, thing
from bot.narrator.guided.wording import Verb, Word, clauses, english, naming, stems, verbs_in, with_names

ASIDE = 4  # what a verb loses by being in a topic or a reason


def guess(words: Sequence[Word], asked: bool, around: Surroundings) -> Guess | None:
    """The surest reading, if there is any. `asked` says that the text has a question mark."""
    own = {verb: str(challenge.skill) for challenge in around.challenges for verb in ways_to(challenge.name)}
    own = {verb: kind for verb, kind in own.items() if verb not in english().empty}
    own |= {verb_of(around.danger.name): "strike"} if around.danger else {}
    names = (each.name for each in (around.here, *around.ways, *around.wares, *around.bag))
    verbs = list(verbs_in(with_names(words, names), own))
    guesses = list(as_speech(words, verbs, asked, around))
    talking = False
    for verb in verbs:
        found = as_challenge(verb, words, around) or by_verb(verb, words, around)
        said = talking or verb.words[0].quoted
        if verb.aside or (said and found.do not in ("buy", "sell")):
            found = replace(found, sure=found.sure - (ASIDE if verb.aside or talking else 1))
        talking = talking or (found.do == "talk" and found.sure >= AIMED)
        guesses.append(found)
    guesses += [*by_bare_name(words, verbs, around), *by_things(words, verbs, around)]
    surest = max((each for each in guesses if each.sure >= FAINT), key=lambda each: each.sure, default=None)
    if surest and surest.do != "talk":  # the rest of the text may break a tie, but a topic is not a hearer
        return replace(surest, targets=best(words, surest.targets) or surest.targets)
    return surest


def follows(words: Sequence[Word], around: Surroundings) -> bool:
    """Whether it only asks to stay with the others, or with one of them."""
    keeping = [word for word in words if word.text in ("follow", "tag", "stick", "stay", "keep", "go", "come", "close")]
    whom = [word for word in words if word.is_a("party") or best([word], around.heroes, NAME)]
    joined = any(word.text in ("follow", "with", "along", "close") for word in words)
    return bool(keeping and whom and joined) and all(word in keeping or word in whom for word in naming(words))


def as_speech(words: Sequence[Word], verbs: Sequence[Verb], asked: bool, around: Surroundings) -> Iterator[Guess]:
    """Readings of the text as the hero's own words."""
    if not words:
        return
    own = any(word.text in ("i", "we", "lets") for word in takewhile(lambda word: word.text in english().empty, words))
    openers = [*(clause[0] for clause in clauses(words)), *(words[1:2] if first(words[:1], around.company) else ())]
    question = asked or any(word.is_a("asking") for word in openers)
    for part in clauses(words):
        called = [word for word in naming(part) if english().verbs.get((word.stem,)) not in ("talk", "sway")]
        alone = called and len(part) < len(words) and all(best([word], around.company) for word in called)
        if alone and not any(word.is_a("prepositions") for word in part):
            yield Guess("talk", AIMED, best(called, around.company))
    opener = next(iter(naming(words)), words[0])
    if not own and not opener.determined and (hailed := best([opener], around.company, SURE if question else NAME)):
        yield Guess("talk", PLAIN, hailed)
    unquoted = [word for word in words if not word.quoted]
    if len(unquoted) < len(words):
        yield Guess("talk", LIKELY, first(unquoted, around.company) or hearer_of(words, around))
    elif any(word.is_a("addressing") for word in words) and (question or not verbs):
        yield Guess("talk", PLAIN, hearer_of(words, around))
    elif question and not own:
        someone = first(words, around.company)
        looking = any(word.is_a("prepositions") or word.text in ("see", "here", "there") for word in words)
        yield Guess("search", WEAK) if looking and not someone else Guess("talk", WEAK, hearer_of(words, around))


def by_bare_name(words: Sequence[Word], verbs: Sequence[Verb], around: Surroundings) -> Iterator[Guess]:
    """Readings of a clause that is only a name: "the galley!", or "two dumplings"."""
    if any(verb.kind == "talk" for verb in verbs):
        return
    for clause in clauses(takewhile(lambda word: not word.is_a("asides"), words)):
        head = takewhile(lambda word: word.text != "for", clause)
        named = [word for word in naming(head) if not word.is_a("amounts")]
        for way in best(named, around.ways):
            if all(way.fit([word]) for word in named) and way.fit(clause) > around.here.fit(clause):
                whole = stems(way.name) <= {word.stem for word in named}
                yield Guess("go", EXACT if whole else WEAK, [way])
        for ware in (ware for ware in best(named, around.wares) if thing(ware.name).fit(clause)):
            ordered = all(ware.fit([word]) or best([word], around.locals) for word in named)
            if ordered and not any(verb.kind != "get" and verb.words[0] in clause for verb in verbs):
                yield Guess("buy", EXACT, [ware])


def by_things(words: Sequence[Word], verbs: Sequence[Verb], around: Surroundings) -> Iterator[Guess]:
    """Readings of the things that are mentioned, for text whose verb is missing or unknown."""
    heading = any(word.text in (*TOWARDS, "next") for word in words)
    if heading and (ways := best(words, around.ways, SURE if verbs else 2 * HINT)):
        yield Guess("go", WEAK, ways)
    if verbs and verbs[0].kind == "go":  # "go see what is cooking in the galley"
        typed = {word.stem for word in words}
        yield from (Guess("go", AIMED, [way]) for way in around.ways if typed >= (stems(way.name) or {way.name}))
    held, wares = best(words, around.bag, NAME), best(words, around.wares)
    if any(word.is_a("money") for word in words) and around.wares and (wares or held):
        selling = held and (not wares or held[0].fit(words) > wares[0].fit(words))
        yield Guess("sell", AIMED, held) if selling else Guess("buy", PLAIN, wares)
    if (remedy := best(words, around.remedies, NAME)) and not any(word.is_a("spoiling") for word in words):
        yield Guess("use", PLAIN, remedy)
    if around.danger and around.danger.fit(words) >= SURE:
        yield Guess("fight", LIKELY)
    for challenge in around.challenges:
        if (fit := subject_of(challenge, around).fit(around.besides_here(words))) >= NAME:
            pleading = "talk" in ways_to(challenge.name) and not first(words, around.company)
            yield Guess("try", AIMED if pleading else WEAK if fit >= NAME + SURE else FAINT, [thing(challenge.name)])
    if any(word.is_a("traces") for word in words):
        sought = any(before.text == "for" and word.is_a("traces") for before, word in pairwise(words))
        if sought or not best(words, around.company, NAME):  # a person's secret is not lying about the place
            yield Guess("search", PLAIN if sought else WEAK)
    if someone := best(words, around.company, NAME if naming(words)[1:] else SURE):
        yield Guess("talk", WEAK, someone)
