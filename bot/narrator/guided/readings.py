"""What one verb of an action comes to, given its object and what is at hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.narrator.guided.surroundings import GLIMPSE, HINT, NAME, SURE, Surroundings, Thing, best, first, thing
from bot.narrator.guided.wording import Verb, Word, english, naming, stem
from bot.rules.changes import Doing
from bot.rules.dice import SKILLS, Skill
from bot.rules.names import words_of
from bot.rules.world import Challenge

# How sure a reading is. Of two that are as sure, the earlier wins.
FAINT, WEAK, LIKELY, PLAIN, AIMED, EXACT = range(1, 7)
SKILL_OF: dict[str, Skill] = {skill: skill for skill in SKILLS} | {
    "strike": "might",
    "fight": "might",
    "sway": "charm",
    "talk": "charm",
    "get": "finesse",
}
MOVING = ("might", "finesse", "strike", "get")  # verbs that can take a hero somewhere: "sneak into the galley"
TOWARDS = frozenset({"to", "into", "toward", "towards", "onto"})


@dataclass(frozen=True)
class Guess:
    """With several `targets`, the model picks one."""

    do: Doing
    sure: int
    targets: Sequence[Thing] = ()
    skill: Skill = "wits"


def verb_of(name: str) -> str:
    return stem(next(iter(words_of(name)), ""))


def ways_to(name: str) -> frozenset[str]:
    """The verb that a challenge or an encounter opens with, and its synonyms."""
    return english().kin["verbs"].get(verb_of(name), frozenset({verb_of(name)}))


def hearer_of(words: Sequence[Word], around: Surroundings) -> list[Thing]:
    return first(words, around.company) or (around.locals or around.company)[:1]


def subject_of(challenge: Challenge, around: Surroundings) -> Thing:
    """What a challenge is done to. In "Climb up and light the lamp", what is climbed is the place itself."""
    setting = around.place.description if around.place and " and " in challenge.name else ""
    hints = f"{challenge.success} {challenge.failure} {setting}".replace("{hero}", "")
    return thing(challenge.name.partition(" ")[2], hints=hints)


def as_challenge(verb: Verb, words: Sequence[Word], around: Surroundings) -> Guess | None:
    """One of the place's challenges, if the verb is a way to go about it."""
    for challenge in around.challenges:
        subject, wanted = subject_of(challenge, around), verb_of(challenge.name)
        hearer = first(verb.object[:2], around.company) if verb.kind in ("talk", "sway") else []
        if hearer and (verb.kind == "talk" or hearer[0].fit(verb.object[:2]) >= subject.fit(verb.object[:2])):
            return None
        deed = verb.kind in (*SKILLS, "strike", "help", "get") or verb.words[0].text == "give"
        fit = subject.fit(around.besides_here(words if deed else (*verb.words, *verb.rest)))
        alike = any(word.stem in ways_to(challenge.name) for word in verb.words)
        apt = verb.kind in (challenge.skill, "help", "get") or (verb.kind == "study" and challenge.skill == "wits")
        hinted = verb.kind in (*SKILLS, "sway") and subject.fit(verb.rest) >= HINT
        bare = verb.words[0].stem == wanted and verb.kind in SKILLS and not naming(verb.rest)
        if alike and (fit >= SURE or hinted or bare):
            return Guess("try", EXACT, [thing(challenge.name)])
        spoiling = verb.kind == "strike" or (verb.kind == "charm" and not apt) or verb.words[0].is_a("spoiling")
        if fit >= (NAME + SURE if spoiling else SURE if apt else NAME) and (apt or deed):
            return Guess("try", PLAIN, [thing(challenge.name)])
    return None


def by_verb(verb: Verb, words: Sequence[Word], around: Surroundings) -> Guess:
    kind, attempt = verb.kind, Guess("try", LIKELY, skill=SKILL_OF.get(verb.kind, "wits"))
    if found := _blow(verb, words, around) or _dealing(verb, words, around) or _journey(verb, around):
        return found
    if kind in ("talk", "sway"):
        return _talk(verb, words, around) or replace(attempt, sure=WEAK if verb.words[0].is_a("gestures") else LIKELY)
    if verb.words[0].text in ("see", "find", "hear") and any(word.is_a("saying") for word in verb.rest):
        return Guess("talk", PLAIN, hearer_of(verb.rest, around))
    someone = first(words if verb.words[0].text == "listen" else verb.object[:3], around.company)
    if someone and kind in ("go", "seek", "idle"):
        return Guess("talk", WEAK, someone)
    if verb.words[0].text == "watch" and not naming(verb.rest):
        return Guess("wait", LIKELY)
    plain = {
        "search": Guess("search", PLAIN),
        "seek": Guess("search", WEAK),
        "study": Guess("search", LIKELY),
        "rest": Guess("rest", PLAIN),
        "wait": Guess("wait", LIKELY),
        "idle": Guess("try" if naming(verb.object) or verb.words[1:] else "wait", FAINT),
        "go": Guess("go", FAINT, around.ways),
    }
    return plain.get(kind) or (attempt if kind in (*SKILLS, "strike") else replace(attempt, sure=FAINT))


def _is_person(word: Word) -> bool:
    return word.is_a("persons") or word.text.endswith(("er", "or", "ist", "man"))


def _talk(verb: Verb, words: Sequence[Word], around: Surroundings) -> Guess | None:
    aimed = verb.object
    if someone := first(aimed, around.company):
        return Guess("talk", AIMED if verb.kind == "talk" else PLAIN, someone)
    if best(aimed[:2], around.heroes, NAME):
        return None
    if away := best(aimed[:2], around.absent, NAME):
        return Guess("talk", PLAIN, away)
    elsewhere = first([word for word in words if word not in verb.rest], around.company)
    if verb.kind == "sway":
        personal = any(word.text in ("him", "her") or word.is_a("persons") for word in aimed)
        meant = (elsewhere or best(aimed, around.company, GLIMPSE) or around.locals[:1]) if personal else []
        return Guess("talk", LIKELY, meant) if meant else None
    described = naming(list(takewhile(lambda word: word.text not in ("for", "that", "i", "we", "him", "her"), aimed)))
    if found := elsewhere or best(described, around.company, GLIMPSE):
        return Guess("talk", AIMED, found)
    vague = not any(word.determined for word in described[:1]) or any(map(_is_person, described))
    return Guess("talk", PLAIN, (around.locals or around.company)[:1] if vague else around.company)


def _journey(verb: Verb, around: Surroundings) -> Guess | None:
    """A way to another place, if the verb leads there."""
    aimed: Sequence[Word] = verb.object
    towards = [n for n, word in enumerate(aimed) if word.text in TOWARDS]
    visiting = verb.words[0].text in ("explore", "hit") or [word.text for word in aimed[:1]] == ["out"]
    seeking = (verb.kind == "seek" and len(verb.words) == 1) or (visiting and verb.kind in ("search", "strike"))
    if not (verb.kind == "go" or seeking or (verb.kind in MOVING and towards)):
        return None
    aimed = aimed[towards[0] :] if towards and verb.words[-1].text not in TOWARDS else aimed
    aimed = list(takewhile(lambda word: word.text not in ("from", "with"), aimed))
    aimed = aimed[:3] if seeking else aimed
    least = HINT if verb.kind == "go" else SURE
    found = best(aimed, [*around.ways, around.here, *around.company], least)
    distant = best(aimed, around.far, max(NAME, *(each.fit(aimed) + HINT for each in found or [around.here])))
    if distant := [place for place in distant if thing(place.name).fit(aimed) or len(distant) == 1]:
        return Guess("go", AIMED, distant)
    if not found or any(each not in around.ways for each in found):
        return None
    if verb.words[-1].text in ("us", "me"):  # "Odo, take us to the mill" is more than talk
        return Guess("go", EXACT, found)
    return Guess("go", AIMED if found[0].fit(aimed) >= SURE else WEAK, found)


def _blow(verb: Verb, words: Sequence[Word], around: Surroundings) -> Guess | None:
    danger, aimed = around.danger, verb.object
    rough = verb.kind in ("fight", "strike")
    own = danger and verb.words[0].stem in ways_to(danger.name)
    if (
        danger
        and (rough or own or verb.kind in ("might", "get") or verb.words[0].stem == "jump")
        and danger.fit(aimed) >= SURE
    ):
        return Guess("fight", EXACT if rough or own else PLAIN)
    if not rough:
        return None
    if victim := first(aimed[:3], around.company):
        return Guess("fight", AIMED, victim)
    if danger and (danger.fit(words) >= HINT or not naming(aimed)):
        return Guess("fight", AIMED if verb.kind == "fight" else PLAIN)
    if verb.kind == "strike":
        return None
    pronoun = any(word.text in ("him", "her") for word in aimed[:1]) and not danger
    strays = [] if danger else best(aimed, [thing(enemy.name) for enemy in around.world.enemies])
    return Guess("fight", PLAIN, hearer_of(words, around) if pronoun else strays[:1])


def _unheld(verb: Verb) -> list[Thing]:
    """What a hero names for sale and does not have. Left to guess, the model would sell something that they do have."""
    named = naming(takewhile(lambda word: not word.is_a("prepositions"), verb.object))
    return [thing(" ".join(word.text for word in named))] if verb.kind == "sell" and named else []


def _dealing(verb: Verb, words: Sequence[Word], around: Surroundings) -> Guess | None:
    """Buying, selling or using."""
    kind, aimed = (
        verb.kind,
        [*verb.words, *verb.object] if verb.kind == "use" and not naming(verb.object) else verb.object,
    )
    if kind in ("buy", "sell"):
        things = around.wares if kind == "buy" else around.bag
        found = best(aimed, things) or best(words, things)
        hinted = found or best(words, things, HINT) or _unheld(verb) or things
        return Guess("buy" if kind == "buy" else "sell", EXACT if found else LIKELY, hinted)
    if kind == "use":
        if found := best(aimed, around.remedies, HINT) or best(words, around.remedies):
            return Guess("use", AIMED, found)
        if found := best(aimed, around.bag):
            return Guess("use", WEAK, found)  # "use my hook to pry it open" is the prying
        if not naming(verb.object) and around.remedies and not best(aimed, around.wares):
            return Guess("use", LIKELY, around.remedies)
    requested = kind == "talk" and any(word.text == "for" for word in aimed)
    if kind in ("get", "use") or requested:
        clause = [word for word in words if word.clause == verb.words[0].clause]
        wanted = aimed if naming(aimed) or requested else clause if naming(clause)[1:] else words
        if (found := best(wanted, around.wares)) and not best(wanted, around.bag, found[0].fit(wanted) + HINT):
            return Guess("buy", EXACT, found)
        if kind == "get" and (found := best(words, around.wares, NAME)):
            return Guess("buy", WEAK, found)
    if kind in ("sway", "get") and any(word.text in ("for", "buy") for word in verb.rest) and around.wares:
        return Guess("sell", EXACT, found) if (found := best(aimed, around.bag, NAME)) else None
    return None
