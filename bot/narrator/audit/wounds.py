"""Finds where prose says that a hero is hurt."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, Sentence, spelling
from bot.narrator.audit.names import Entity
from bot.narrator.audit.tokens import Token

_INTO = en.words("into onto through across in along against on down to with over around up at")
_DEPTH = en.words("deep deeply hard open clean straight squarely square right itself home painfully")
_HARMING = lex.CUT | lex.BREAK | lex.STRIKE
_NO_HURT = (lex.OLD_HURT - {"old"}) | lex.MISSES
_UNFELT = lex.HARMLESS | lex.VITALS
_EVIDENCE = lex.GORE | lex.INJURIES | {"pain"}
_MARKS = lex.INJURIES - {"cut", "burn", "scratch", "scrape", "graze", "damage"}
_HANDS = lex.HANDS - {"arm", "arms"}
# A saddle bites and a climb burns, so these need a weapon or blood beside them.
_OFTEN_FIGURES = en.verbs("bite burn cut claw rake nip scrape graze shoot tear open twist pierce stab lance")
_ANYONE = en.HE | en.SHE
_SELF_HARM = en.verbs("cut slice gash stab injure hurt burn scald sprain dislocate fracture wound nick skin bruise")


def wounds(story: list[Sentence]) -> Iterator[tuple[Sentence, Entity]]:
    """Each sentence that tells of a fresh hurt, with the hero who has it."""
    for sentence in story:
        if sentence.words & _NO_HURT:
            continue
        for clause in sentence.clauses:
            if "old" in clause.words and lex.INJURIES.intersection(clause.words):
                continue
            rules = (_hurts_self, _suffers) if clause.subject.ours else (_contact, _gives_way, _bleeds)
            if victim := next(filter(None, (rule(clause, sentence) for rule in (_struck, *rules, _shows))), None):
                yield sentence, victim


def _hero(phrase: list[Token], *, body: bool = False) -> Entity | None:
    """The hero whom the phrase names, or whose body it does."""
    first = next((token for token in phrase if token.word != "the"), None)
    if first is None or first.entity is None or not first.entity.ours or not first.sure:
        return None
    if not first.owns:
        return None if body else first.entity
    owned = spelling(phrase[1:4])
    return first.entity if owned & lex.BODY and not owned & lex.COVERINGS else None


def _body(phrases: Iterable[list[Token]]) -> Entity | None:
    return next(filter(None, (_hero(phrase, body=True) for phrase in phrases)), None)


def _mentioned(sentence: Sentence) -> Entity | None:
    """The hero who is touched, if no one else in the sentence could be."""
    attackers = {
        id(token)
        for clause in sentence.clauses
        for token in clause.agent
        if token.owns and clause.agent[-1].word in lex.HARMERS
    }
    told = (token for clause in sentence.clauses for token in clause.tokens if id(token) not in attackers)
    tokens = [token for token in told if token.entity and token.entity.person]
    touched = [token.entity for token in tokens if token.entity and (token.owns or not token.entity.ours)]
    return touched[0] if touched and len(set(touched)) == 1 and touched[0].ours and tokens[0].sure else None


def _alone(sentence: Sentence) -> Entity | None:
    """The hero, if the sentence surely speaks of one and of no one else."""
    told = [token for clause in sentence.clauses for token in clause.tokens]
    people = {token.entity if token.sure else None for token in told if token.word in _ANYONE or token.entity}
    people = {person for person in people if person is None or person.person}
    hero = people.pop() if len(people) == 1 else None
    return hero if hero and hero.ours else None


def _target(clause: Clause, verb: int, sentence: Sentence) -> Entity | None:
    start = verb + 1
    while clause.word(start) in _DEPTH:
        start += 1
    thing = clause.phrase(start)
    if victim := _hero(thing):
        return victim
    if clause.word(start) == "her" and clause.word(start + 1) in _DEPTH:  # "catches her square in the chest"
        return _hero([replace(thing[0], owns=False)])
    bare = clause.phrase(start + 1) if clause.word(start) == "into" else thing
    if spelling(bare) & {"skin", "flesh", "muscle"} and not any(token.owns or token.word == "no" for token in bare):
        return _mentioned(sentence)
    aimed = clause.word(start) == "at" or "toward" in clause.words or "towards" in clause.words
    through = (
        spelling(thing) & (lex.HARMERS | lex.INJURIES | lex.FURROWS)
        or clause.words[start : start + 2] == ["it", "into"]
        or clause.word(start) in _INTO
    )
    return _body(clause.after(_INTO - {"at", "over"}, start)) if through and not aimed else None


def _struck(clause: Clause, sentence: Sentence) -> Entity | None:
    if _HARMING.isdisjoint(clause.words):
        return None
    agent = spelling(clause.agent)
    if agent & _UNFELT and not agent & lex.HARMERS:
        return None
    armed = bool((spelling(clause.tokens) | agent) & lex.HARMERS)
    for verb in clause.verbs(_HARMING):
        word, rest = clause.word(verb), set(clause.words[verb:])
        victim = _target(clause, verb, sentence)
        if word in en.verbs("dig") and not sentence.words & (_EVIDENCE | lex.JAWS):
            continue  # stones and buckles do that to anyone
        if victim is None or victim == clause.subject or rest & lex.NOT_WOUNDING or (rest & lex.HARMLESS and not armed):
            continue
        sharp = word in lex.CUT or (word in lex.BREAK and bool(rest & lex.BODY))
        menace = (
            armed
            or sentence.words & ((_EVIDENCE | lex.HARMERS | {"deep"}) - {word})
            or (agent & {"it", "something"} and word in lex.CUT)
        )
        if sharp and (menace or word not in _OFTEN_FIGURES or (clause.subject.person and word in lex.CUT)):
            return victim
        caught = word in en.verbs("catch clip take") and _lands_on_body(clause, verb) and sentence.words & _EVIDENCE
        forceful = clause.subject.person or word not in en.verbs("strike hit")  # so does a moth, or the rain
        beaten = word in lex.BEAT and ((forceful and rest & lex.BODY - lex.FEELING) or sentence.words & _EVIDENCE)
        if (
            caught
            or beaten
            or (
                word in lex.STRIKE
                and (
                    armed
                    or (sentence.words & lex.JAWS and rest & lex.BODY)
                    or (agent == {"it"} and rest & (lex.BODY | {"eye"}))
                )
            )
        ):
            return victim
    return None


def _lands_on_body(clause: Clause, verb: int) -> bool:
    """ "Catches her in the ribs"."""
    places = clause.after(en.words("in across above on"), verb)
    return any(phrase and phrase[0].word == "the" and spelling(phrase) & lex.BODY - lex.FEELING for phrase in places)


def _hurts_self(clause: Clause, sentence: Sentence) -> Entity | None:
    """Biting a lip is nothing, and cutting a palm on the glass is a wound."""
    thing = clause.phrase(clause.verb + 1)
    if clause.does(en.verbs("crack break bruise")) and spelling(thing) & en.nouns("rib") and _alone(sentence):
        return clause.subject
    if _hero(thing, body=True) != clause.subject and not spelling(thing) & lex.SELVES:
        return None
    rest = set(clause.words[clause.verb :])
    joint = clause.does(en.verbs("twist split wrench break scrape")) and spelling(thing) & lex.JOINTS - {"wrist"}
    mishap = clause.does(lex.CUT | en.verbs("crack tear bang hit strike")) and rest & {"on", "against"}
    bone = clause.does(en.verbs("break shatter")) and spelling(thing) & lex.BONES
    return clause.subject if (joint or mishap or bone or clause.does(_SELF_HARM)) and "off" not in rest else None


def _suffers(clause: Clause, _: Sentence) -> Entity | None:
    verb, rest = clause.word(clause.verb), set(clause.words[clause.verb + 1 : clause.facts])
    if clause.verb >= clause.facts or rest & lex.HARMLESS or not clause.sure:
        return None
    alone = not any(token.entity and token.entity != clause.subject for token in clause.tokens)
    thing = spelling(clause.phrase(clause.verb + 1))
    taken = verb in en.verbs("take suffer sustain receive lose get earn") and not thing & en.NEGATIONS
    signs = (
        verb in en.verbs("bleed"),
        verb in lex.HURT and (clause.passive or not rest) and verb != "hurt",
        clause.passive
        and (verb == "hurt" or verb in lex.CUT | lex.BEAT)
        and (not rest or rest & (lex.HARMERS | lex.BODY)),
        alone and verb not in lex.PERCEIVE and rest & {"bleeding", "bloodied"} and not _describes(clause),
        alone and verb not in lex.PERCEIVE and "with" in rest and rest & lex.INJURIES and rest & (lex.BODY | lex.GORE),
        alone and verb in en.verbs("feel hear") and rest & lex.BONES and rest & lex.BREAK,
        alone and verb in en.verbs("feel") and rest & lex.HARMERS and rest & lex.CUT and rest & lex.BODY,
        alone and verb in en.verbs("spit cough") and "blood" in rest,
        taken and thing & (lex.INJURIES - {"cut"} | {"points", "health"}),
        taken
        and thing & (lex.HARMERS | {"hit", "cut"})
        and any(spelling(p) & lex.BODY - _HANDS for p in clause.after(_INTO - {"on", "with", "over"})),
    )
    return clause.subject if any(signs) else None


def _describes(clause: Clause) -> bool:
    """Whether "bleeding" belongs to a noun, as in "the bleeding stump"."""
    return any(word in lex.GORE and clause.word(at - 1) in en.ARTICLES - {"a"} for at, word in enumerate(clause.words))


def _contact(clause: Clause, sentence: Sentence) -> Entity | None:
    """Whatever the verb, a weapon that meets a hero's body, a wound that appears on it, or a hard landing."""
    agent, verb = spelling(clause.agent), clause.word(clause.verb)
    if clause.verb >= clause.facts or agent & lex.HARMLESS:
        return None
    rest = set(clause.words[clause.verb + 1 :])
    victim = _body(
        phrase for phrase in clause.after(_INTO - {"at", "to"}, clause.verb) if not spelling(phrase) & _HANDS
    )
    weapon = (agent & (lex.HARMERS - lex.CREATURES | {"one", "another"}) or rest & lex.JAWS) and not any(
        t.entity and t.entity.ours for t in clause.agent
    )
    figure = verb in en.verbs("dig") | lex.FLOW  # stones dig into backs, and fire spreads through chests
    deep = rest & (lex.FURROWS | en.words("into through crunch crack")) or verb in en.verbs("bury lodge embed")
    harmed = sentence.words & _EVIDENCE or agent & lex.JAWS or (deep and not figure)
    if verb in en.verbs("lay") and "open" in rest and agent & lex.HARMERS:
        return _body([clause.phrase(clause.verb + 1)])
    if victim and ((weapon and harmed and verb not in lex.GLANCING) or (agent | rest) & _MARKS):
        return victim
    thrown = verb in lex.HURL and rest & {"into", "against", "down"}
    if thrown and (
        sentence.words & (lex.GORE | {"pain"}) or (sentence.words & lex.BONES and sentence.words & lex.BREAK)
    ):
        return _hero(clause.phrase(clause.verb + 1))
    if verb in en.verbs("leave") and rest & (lex.INJURIES | lex.GORE | lex.HURT):
        return _hero(clause.phrase(clause.verb + 1)) or _body(clause.after(_INTO)) or _mentioned(sentence)
    return None


def _gives_way(clause: Clause, sentence: Sentence) -> Entity | None:
    """The body is the subject: "her ankle snaps", "pain shoots up his leg"."""
    verb, agent = clause.word(clause.verb), spelling(clause.agent)
    if clause.verb >= clause.facts or sentence.words & lex.HARMLESS:
        return None
    if agent & {"pain", "agony"} and verb in lex.FLARE:
        return _body(clause.after(_INTO))
    breaks = agent & lex.BONES and verb in lex.BREAK - en.verbs("open") and not {"up", "out"} & set(clause.words)
    if agent & lex.INJURIES and verb in en.verbs("run open appear rise bloom"):
        return _body(clause.after(_INTO | {"from"}))
    if agent & {"skin", "flesh", "palm"} and en.verbs("blister split sizzle tear").intersection(clause.words):
        return _body([clause.agent]) or _mentioned(sentence)
    if (
        breaks
        or verb in en.verbs("bleed blister")
        or (verb in lex.HURT and (clause.passive or (verb.endswith(("ed", "en")) and agent & _HANDS)))
        or (clause.passive and verb in lex.CUT)
    ):
        return _body([clause.agent, *clause.after(en.words("in"))])
    return None


def _shows(clause: Clause, sentence: Sentence) -> Entity | None:
    """Fresh blood or a named injury, in a sentence about one hero and no one else."""
    told = clause.words[: clause.facts]
    hero = _alone(sentence) if "blood" in told or not lex.INJURED.isdisjoint(told) else None
    if not hero or any(c.subject.ours and c.does(lex.PERCEIVE) for c in sentence.clauses):
        return None
    pairs = list(pairwise(told))
    flows = any(first == "blood" and second in lex.FLOW for first, second in pairs)
    mine = any(
        _hero(c.phrase(at), body=True) or c.word(at) in ("eye", "sleeve", "shirt")
        for c in sentence.clauses
        for at in range(len(c.tokens))
    )
    injured = any(first in lex.INJURED and second in lex.BODY for first, second in pairs)
    signs = (
        flows and mine and not spelling(clause.tokens) & (lex.NOT_BLEEDING | _HANDS),
        injured and clause.subject.ours and told[0] == "with",
        clause.subject.ours and any(first in en.verbs("taste") and second == "blood" for first, second in pairs),
    )
    return hero if any(signs) else None


def _bleeds(clause: Clause, sentence: Sentence) -> Entity | None:
    told = set(clause.words[: clause.facts])
    if any(clause.word(verb + 1) == "blood" for verb in clause.verbs(en.verbs("draw"))):
        theirs = any(token.entity and token.entity.ours for token in clause.agent)
        return None if theirs else _body(c.phrase(at) for c in sentence.clauses for at in range(len(c.tokens)))
    if "blood" not in spelling(clause.agent) or not clause.does_other_than(lex.SHEET) or told & lex.NOT_BLEEDING:
        return None
    foreign = any(token.owns and not (token.entity and token.entity.ours) for token in clause.agent)
    if foreign or (told & _HANDS and "from" not in told):  # blood on the hands is as likely someone else's
        return None
    return _body([*clause.after(en.words("from down through into of on along")), clause.phrase(clause.verb + 1)])
