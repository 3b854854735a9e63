"""Reading a model's answers, and keeping only those that are fit for their slots."""

import re
from collections.abc import Collection, Mapping, Sequence

from bot.game.names import ARTICLES, NOBODY, key, one_line, words_of
from bot.text.sentences import STOP, finished, sentences
from bot.worldfiles.generating.pieces import Blank, Shape
from bot.worldfiles.generating.skeleton import LOCALS, PEOPLE

MAX_REPLY = 6000
LONGEST: dict[Shape, int] = {
    "name": 36, "proper": 40, "person": 26, "item": 28, "sign": 14, "thing": 48, "phrase": 36, "label": 100,
    "sentence": 240, "speech": 240, "passage": 400,
}  # fmt: skip
PROSE = ("sentence", "speech", "passage")
TRAITS = ("garb", "smell")
MARKUP = re.compile(r"[*_`#{}<>\[\]\"“”]")
ASIDE = re.compile(r"[,;:(!?]| [-–—] |—|(?<=\w{4})\. ")
ARTICLE = re.compile(r"^(?:(?:the|an?) )+", re.IGNORECASE)
POSSESSIVE = re.compile(r"\S+['’]s ")
SMALL_WORDS = ("of", "the", "a", "and", "in", "on", "to", "for")  # which have no capital inside a name


def answers_in(reply: str) -> dict[str, str]:
    """Each line's text, by the key of its label."""
    lines = (MARKUP.sub("", line).partition(":") for line in reply[:MAX_REPLY].splitlines())
    return {key(label.lstrip("0123456789.-) ")): text for label, _, text in lines if text.strip()}


def without_echoes(text: str, request: Sequence[str]) -> str:
    """With room for a further sentence, a small model may copy an instruction, or go on to the next question."""
    first, *further = sentences(text) or [""]
    said, labels = key(" ".join(request)), {key(line.partition(":")[0]) for line in request if ":" in line}
    own = [each for each in further if key(each) not in said and key(each.partition(":")[0]) not in labels]
    return text if own == further else " ".join([first, *own])


def shaped(text: str, shape: Shape) -> str:
    """An answer as its slot wants it, or nothing if it is empty or too long."""
    text = one_line(text.encode(errors="replace").decode(), MAX_REPLY).strip(" ,")
    if shape in PROSE:
        return _prose(text, LONGEST[shape])
    text = (text if shape == "label" else ASIDE.split(text)[0]).strip(" .'")
    bare = ARTICLE.sub("", text)
    if shape in ("thing", "phrase"):
        inside = text if shape == "phrase" else bare
        if inside[1:].islower() and (shape == "phrase" or bare == text):  # the capital only began the answer
            inside = inside.lower()
        text = f"the {inside}" if shape == "thing" else ARTICLE.sub(lambda found: found[0].lower(), inside)
    elif shape == "proper":
        text = _capitalised(bare) if POSSESSIVE.match(text) else f"The {_capitalised(bare)}"
    elif shape in ("item", "sign"):
        text = _capitalised(bare)
    else:
        text = text[:1].upper() + text[1:]
    sound = re.search(r"[^\W\d_]", bare) and key(bare) not in NOBODY | ARTICLES
    return text if sound and len(text) <= LONGEST[shape] else ""


def _capitalised(name: str) -> str:
    words = enumerate(name.split())
    return " ".join(word if at and word in SMALL_WORDS else word[:1].upper() + word[1:] for at, word in words)


def _prose(text: str, limit: int) -> str:
    """Whole sentences, each once."""
    kept = ""
    for sentence in dict.fromkeys(sentences(finished(text))):
        if len(kept) + len(sentence) > limit:
            break
        kept = f"{kept} {sentence}".strip()
    if not re.search(r"[^\W\d_]{2}", kept) or key(kept) in NOBODY:
        return ""
    return kept[:1].upper() + kept[1:] + ("" if STOP.search(kept) else ".")


def is_fit(blank: Blank, text: str, question: str, words: Mapping[str, str], taken: Collection[str]) -> bool:
    """`words` are the slots that are filled already, and `taken` the keys of other names."""
    label, _, asked = question.partition(": ")
    echoed = key(text) == key(label) or (asked and key(sentences(asked)[0]) in key(text))
    others = {key(value) for slot, value in words.items() if "title" not in (slot, blank.slot)}
    if not text or echoed or key(text) in others or key(text) in taken or _names_a_suspect(blank, text, words):
        return False
    own = _words(text)
    if blank.shape == "person":  # neither "Mara" beside "Mara Voss", nor a suspect who is the crime's victim
        named = (*PEOPLE, "ally", "boss", "prize", *(() if blank.slot == "victim" else ("victim", "deed")))
        rivals = (_words(words[slot]) for slot in named if words.get(slot))
        return not any(own <= rival or rival <= own for rival in rivals)
    if blank.slot in TRAITS:  # or an innocent could seem to have it
        return not any(own <= _words(value) for slot, value in words.items() if slot.partition(".")[0] in LOCALS)
    return True


def _words(text: str) -> set[str]:
    return set(words_of(text)) - ARTICLES


def _names_a_suspect(blank: Blank, text: str, words: Mapping[str, str]) -> bool:
    """Only code may say anything of them, or a model's guess would read as a clue."""
    if blank.shape == "person":
        return False
    subject = blank.slot.partition(".")[0]
    harmless = {word for slot, name in words.items() if "." not in slot and slot not in LOCALS for word in name.split()}
    harmless |= {"The", *words.get(subject, "").split()}
    names = {word for slot in LOCALS for word in words.get(slot, "").split() if word[0].isupper()} - harmless
    return any(re.search(rf"\b{re.escape(name)}\b", text) for name in names)
