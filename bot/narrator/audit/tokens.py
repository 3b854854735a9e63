"""Turns a sentence into words, with each name and each quotation as one token."""

import re
from dataclasses import dataclass

from bot.narrator.audit import english, lexicon
from bot.narrator.audit.names import MAX_NAME_WORDS, WORD, Entity, parts, plain, short_forms
from bot.narrator.audit.sentences import quotes

NAME, QUOTE = "<name>", "<quote>"
_PIECE = re.compile(rf"\d+(?:,\d\d\d)+|{WORD.pattern}(?:(?<=s)')?|[,;:—()!?]")
_DASH = re.compile(r"--|–| - |\.\.\.")
_ENDINGS = {"ll": "will", "d": "would", "re": "are", "ve": "have", "m": "am"}
Names = dict[tuple[str, ...], Entity]


@dataclass(slots=True)
class Token:
    word: str  # lower case
    text: str = ""  # as written
    entity: Entity | None = None  # whom it names or refers to
    owns: bool = False  # a possessive
    sure: bool = True  # false for a pronoun that could mean someone else


def tokenise(sentence: str, names: Names) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    for start, end in quotes(sentence):
        tokens += _named(_words(sentence[position:start]), names)
        said = sentence[start:end]
        if said[-2:-1].isalnum() and said.count(" ") < 3 and tokens and tokens[-1].word not in (",", ":"):
            tokens += _named(_words(said[1:-1]), names)  # a nickname or a title, not speech
        else:
            tokens.append(Token(QUOTE, said))
        position = end
    return tokens + _named(_words(sentence[position:]), names)


def _words(text: str) -> list[Token]:
    tokens = []
    for piece in _PIECE.findall(_DASH.sub("—", plain(text))):
        word = piece.lower()
        if word.isalnum():
            tokens.append(Token(word, piece, None, word in english.POSSESSIVES))
            continue
        base, mark, ending = word.rpartition("'")
        if word.endswith("n't"):
            tokens.append(Token("not", piece))
        elif mark and ending in _ENDINGS:
            tokens += [Token(base, piece), Token(_ENDINGS[ending])]
        elif mark and ending == "s" and base in ("he", "she", "it", "that", "there"):
            tokens += [Token(base, piece), Token("is")]
        elif mark and ending in ("s", ""):
            tokens.append(Token(base, piece, owns=True))
        elif word.partition("-")[2] in lexicon.MONEY:  # "a twenty-credit chip"
            tokens += [Token(part, part) for part in word.split("-", 1)]
        else:
            tokens.append(Token(word, piece, owns=word in english.POSSESSIVES))
    return tokens


def _named(tokens: list[Token], names: Names) -> list[Token]:
    merged: list[Token] = []
    spelled = [token.word for token in tokens]
    at = 0
    firsts = {name[0] for name in names}
    while at < len(tokens):
        if spelled[at] not in firsts:
            merged.append(tokens[at])
            at += 1
            continue
        size, entity = _name_at(tokens, spelled, at, names)
        if entity and entity.role == "dead" and at and _is_namesake(tokens[at - 1], entity, first=at == 1):
            entity = Entity("npc", f"{merged.pop().text} {tokens[at].text}")
        if entity is None:
            merged.append(tokens[at])
        else:
            while (
                merged
                and entity.person
                and not merged[-1].owns
                and (merged[-1].entity == entity or merged[-1].word in lexicon.TITLES or merged[-1].word == "the")
            ):
                merged.pop()
            merged.append(Token(NAME, tokens[at].text, entity, tokens[at + size - 1].owns))
        at += size
    return merged


def _is_namesake(before: Token, entity: Entity, *, first: bool) -> bool:
    """Whether the word before a name makes it a relative's: "Mrs. Harlan" is not Judge Harlan."""
    if before.word in parts(entity.name) or not before.text[:1].isupper() or before.owns:
        return False
    return before.word in ("mrs", "miss", "lady", "widow") or not (first or before.word in lexicon.TITLES)


def _name_at(tokens: list[Token], spelled: list[str], at: int, names: Names) -> tuple[int, Entity | None]:
    for size in range(min(MAX_NAME_WORDS, len(tokens) - at), 1, -1):
        if entity := names.get(tuple(spelled[at : at + size])):
            return size, entity
    word = spelled[at]
    entity = names.get((word,))
    if entity is None:
        return 1, None
    following = tokens[at + 1] if at + 1 < len(tokens) else Token("")
    if not entity.person and following.text[:1].isupper() and following.word not in english.FUNCTION:
        return 1, None  # Harrow Road is not Harrow Keep
    if not tokens[at].text[:1].islower() or entity.name.islower():
        return 1, entity
    # In lower case, only "the mill" for the Old Mill and "the smith" for Brann the Smith will do.
    after_the = "the" in spelled[max(0, at - 2) : at] and (word,) == short_forms(entity.name)[-1:]
    whole = len(short_forms(entity.name)) == 1
    if entity.person:
        return 1, entity if after_the and word in lexicon.PERSONS and (whole or entity.role != "dead") else None
    return 1, entity if after_the and (whole or word not in lexicon.SIGHTS | lexicon.INDOORS) else None
