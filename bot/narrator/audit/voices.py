"""Finds the dead speaking, and heroes made to say or decide what their players did not."""

from collections.abc import Iterator
from itertools import pairwise

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, Sentence, spelling
from bot.narrator.audit.names import WORD, Entity, content, parts, plain
from bot.narrator.audit.passage import Finding, Passage
from bot.narrator.audit.sentences import quotes
from bot.narrator.audit.tokens import NAME, QUOTE

MIN_PUPPET_WORDS = 3  # "Careful!" commits a hero to nothing
MIN_SPEECH_WORDS = 14  # when a player only asked or gave the words, this much else is the model's own
MIN_DECLARED_SHARE = 0.34
MAX_WORDS_TO_VERB = 4  # "I try to open"
_FRAMES = lex.RECORDS | en.REMEMBERING
_WORDLESS = (lex.VERBS | lex.PERCEIVE | lex.USING | lex.FONDLE | lex.GESTURE) | en.verbs(
    "explore investigate guard sneak eavesdrop approach rest knock tie"
)
_SUMMONS = en.verbs("summon commune play")
_PAST = lex.ECHOES | en.LONG_AGO | en.words("once used always alive life dying died vision")
_STIRRING = lex.GESTURE | lex.GIVE | lex.REPORT | en.verbs("come lean rise turn push duck climb")
_VOICED = lex.SAY | en.verbs("come ring carry cut drift sound rise")


def dead_speakers(passage: Passage, story: list[Sentence]) -> Iterator[Finding]:
    if not passage.dead:
        return
    if any((_FRAMES | _SUMMONS).intersection(parts(action)) for action in passage.actions.values()):
        return  # the player asked for the words of the dead
    asked = [word for action in passage.actions.values() for word in parts(action)]
    topics = {word for at, about in enumerate(asked) if about in ("about", "of") for word in asked[at + 1 : at + 3]}
    for number, sentence in enumerate(story):
        if _recalled(story, number):
            continue
        for clause in sentence.clauses:
            speaker = _voice(clause) or clause.subject
            if speaker.role != "dead" or not clause.sure or clause.verb >= clause.facts:
                continue
            if not _on_stage(speaker, story[max(0, number - 2) : number + 1]):
                continue
            verb = clause.word(clause.verb)
            subject_of_talk = "who" in clause.links or topics.intersection(parts(speaker.name))
            if subject_of_talk and not verb.endswith("s") and not sentence.speech:
                continue  # what they used to say and do
            silent = {"nothing", "no", "not", "never"}.intersection(clause.words) or clause.passive
            speaks = verb in _VOICED if _voice(clause) else verb in lex.SAY | lex.LIVE
            speaks = speaks or (verb.endswith("s") and verb in _STIRRING and clause.subject == speaker)
            beat = clause.does_other_than(lex.REPOSE) and _speech_by(story, number) and _subjects(sentence) == {speaker}
            if not silent and not _quoted_by_another(sentence) and (speaks or beat):
                for part in (sentence, *_goes_on(story, number)):
                    yield Finding(kind="dead_speaks", sentence=part.text, subject=speaker.name)


def _on_stage(person: Entity, near: list[Sentence]) -> bool:
    """Whether they are named as being here now. A pronoun alone is too little to raise the dead."""
    told = (token for sentence in near for clause in sentence.clauses for token in clause.tokens[: clause.facts])
    return any(token.word == NAME and token.entity == person for token in told)


def _quoted_by_another(sentence: Sentence) -> bool:
    """ "Hank came in on Monday, he tells Cass"."""
    tags = (other for other in sentence.clauses[1:] if other.own and other.does(lex.REPORT))
    return not sentence.speech and any(not tag.subject.ours and tag.links == [","] for tag in tags)


def _recalled(story: list[Sentence], number: int) -> bool:
    """Whether the words come from memory, a page or a ghost."""
    sentence = story[number]
    if any(told.words & _FRAMES for told in story[: number + 2]):
        return True
    if sentence.words & _PAST or any({"in", "head"} <= set(clause.words) for clause in sentence.clauses):
        return True
    return number > 0 and bool(story[number - 1].words & (lex.ECHOES | en.LONG_AGO | {"vision"}))


def _voice(clause: Clause) -> Entity | None:
    """Whose voice the subject is."""
    if "voice" not in spelling(clause.agent):
        return None
    return next((token.entity for token in clause.agent if token.entity and token.sure), None)


def _subjects(sentence: Sentence) -> set[Entity]:
    return {clause.subject for clause in sentence.clauses if clause.subject.person}


def _speech_by(story: list[Sentence], number: int) -> list[Sentence]:
    """The sentence itself if it holds speech, or else a bare quotation that follows it in the same paragraph."""
    if story[number].speech:
        return [story[number]]
    return _goes_on(story, number)


def _goes_on(story: list[Sentence], number: int) -> list[Sentence]:
    return [after for after in story[number + 1 : number + 2] if after.words == {QUOTE} and not after.opens_paragraph]


def puppets(passage: Passage, story: list[Sentence]) -> Iterator[Finding]:
    if not passage.actions:
        return  # an opening or an epilogue has to tell what the heroes do
    for number, sentence in enumerate(story):
        for place, clause in enumerate(sentence.clauses):
            hero = clause.subject
            if not hero.ours or not clause.sure or clause.verb >= clause.facts:
                continue
            declared = passage.actions.get(hero.name, "") if hero.name else " ".join(passage.actions.values())
            if _decides(sentence, place, declared):
                yield Finding(kind="puppet", sentence=sentence.text, subject=hero.name)
            elif (spoken := _spoken(story, number, place)) and _invented(
                " ".join(q for part in spoken for q in part.speech), declared
            ):
                yield from (Finding(kind="puppet", sentence=part.text, subject=hero.name) for part in spoken)


def _spoken(story: list[Sentence], number: int, place: int) -> list[Sentence]:
    """The sentences that hold what this clause's subject says."""
    sentence = story[number]
    clause = sentence.clauses[place]
    if sentence.words & lex.READING or (sentence.words & _FRAMES and not sentence.speech):
        return []
    if sentence.speech:
        others = any(c.subject != clause.subject and c.word(c.verb) in lex.SAY for c in sentence.clauses)
        tagged = QUOTE in clause.links or all(QUOTE not in c.links for c in sentence.clauses[: place + 1])
        says = clause.does(lex.SAY) and tagged and not others and _has_the_floor(clause, story[: number + 1])
        return [sentence, *_goes_on(story, number)] if says else []
    # "Rhen shrugs." before a bare quotation is Rhen speaking only if no one else is about and it says "I".
    people = {token.entity for c in sentence.clauses for token in c.tokens if token.entity and token.entity.person}
    gesture = clause.does(lex.GESTURE) and people == {clause.subject}
    for after in _speech_by(story, number) if gesture else []:
        if {"i", "i'll", "i'm", "we", "we'll", "i've", "my"} & set(parts(after.text)):
            return [after]
    return []


def _has_the_floor(tag: Clause, so_far: list[Sentence]) -> bool:
    """ "She says" is a hero's only straight after something that the hero did."""
    if spelling(tag.agent) & {NAME, "you"}:
        return True
    before = [sentence for sentence in so_far[:-1] if sentence.clauses][-1:]
    doers = (clause.subject for sentence in before for clause in sentence.clauses)
    return not before or tag.subject in doers or any(NAME in spelling(c.agent) for c in so_far[-1].clauses)


def _deeds(declared: str) -> set[str]:
    """The words of an action that may be verbs: not "offer" in "hear Odo's offer"."""
    told = WORD.findall(plain(declared).lower().replace(",", " and ").replace(".", " and "))
    deeds, in_noun = set(), 0
    for word in told:
        if word in en.ARTICLES | en.POSSESSIVES or (word.endswith("'s") and word != "let's"):
            in_noun = 2  # "the ransom note"
        elif in_noun and word not in en.FUNCTION:
            in_noun -= 1
        else:
            in_noun = 0
            deeds.add(word)
    return deeds


def _talks(declared: str) -> bool:
    """Whether the action may be done with words, so that the narrator has to supply some. An unknown verb may."""
    told = parts(declared)
    if en.verbs("wait watch listen hear").intersection(told[:2]) and not en.JOINERS.intersection(told):
        return False  # any talking is someone else's
    wordless = not told or bool(_WORDLESS.intersection(told[:MAX_WORDS_TO_VERB]))
    wordless = wordless or (bool({"my", "the"}.intersection(told[1:3])) and not lex.PERSONS.intersection(told))
    return "?" in declared or bool(lex.SPEECH_ACTS & _deeds(declared)) or not wordless


def _consents(declared: str) -> bool:
    return bool((lex.ASSENT | lex.HAGGLING) & _deeds(declared)) or "deal" in parts(declared)


def _invented(speech: str, declared: str) -> bool:
    said, spoken, told = content(speech), parts(speech), parts(declared)
    shared = len(said & content(declared))
    undertakes = any(first in ("i'll", "we'll") and second in lex.UNDERTAKE for first, second in pairwise(spoken))
    pledges = undertakes or bool(lex.COMMITTING.intersection(spoken))
    if " ".join(spoken) in " ".join(told) or not said or shared >= min(2, MIN_DECLARED_SHARE * len(said)):
        return False
    if len(spoken) < MIN_PUPPET_WORDS:
        return pledges and not _consents(declared)
    if not _talks(declared) and not quotes(declared):
        return True
    only_asked = bool(quotes(declared)) or bool(en.verbs("ask question greet").intersection(told[:2]))
    if "?" in speech or (shared and (undertakes or not only_asked)):
        return False
    return (pledges and not _consents(declared)) or (only_asked and not shared and len(spoken) >= MIN_SPEECH_WORDS)


def _decides(sentence: Sentence, place: int, declared: str) -> bool:
    clause = sentence.clauses[place]
    rest = clause.words[clause.verb + 1 :]
    if sentence.speech and clause.does(lex.SAY):
        return False  # judged by the words
    accepts = clause.does(en.verbs("accept refuse decline reject")) and bool(
        lex.BARGAINS.intersection(rest) or not rest
    )
    settled = clause.does(en.verbs("make")) and ({"up", "mind"} <= set(rest) or bool({"decision", "vow"} & set(rest)))
    decides = clause.does(lex.DECIDE) and (bool(rest) or clause.does(en.verbs("agree surrender")))
    if clause.does(en.verbs("swear choose decide")):  # not an oath under the breath, or a choice of footholds
        decides = bool(
            {"to", "that", "oath", "allegiance", "vengeance", "loyalty", "fealty", "revenge"} & set(rest[:3])
        )
        decides = decides or (clause.does(en.verbs("decide")) and "on" not in rest[:1])
        decides = decides or (bool(en.MODALS.intersection(rest)) and "could" not in rest)
    settled = settled or (clause.does(en.verbs("shake")) and rest[:2] == ["on", "it"])
    if clause.does(lex.DISCLOSE) and len(rest) > 2 and not _talks(declared):
        settled = settled or (
            bool({"that", "everything", "will", "would", "about"} & set(rest)) and rest[0] not in lex.SELVES
        )
    if not (accepts or settled or decides):
        return False
    if not clause.does(en.verbs("decide resolve choose opt")):
        if _consents(declared):
            return False
        if clause.does(lex.DECIDE) and not quotes(declared) and not _talks(declared):
            return len(content(" ".join(rest)) & content(declared)) < 2
    matter = content(" ".join(clause.words[clause.verb :] if rest or place else sentence.words))
    matter -= content(" ".join(lex.BARGAINS)) | {"name"}
    if clause.word(clause.verb).endswith("ing"):  # "Deciding to risk it, Rhen climbs"
        matter = content(" ".join(sentence.words))
    return not matter & content(declared)
