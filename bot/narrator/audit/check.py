"""Holds what the prose claims against what the referee allowed."""

from collections.abc import Iterator

from bot.narrator.audit import english
from bot.narrator.audit.clauses import Sentence
from bot.narrator.audit.coverage import left_out, repeats
from bot.narrator.audit.gains import gains
from bot.narrator.audit.goods import Goods
from bot.narrator.audit.journeys import journeys
from bot.narrator.audit.lexicon import RECEIPTS
from bot.narrator.audit.names import UNSPACED, content, parts
from bot.narrator.audit.passage import FaultKind, Finding, Passage
from bot.narrator.audit.payments import payments
from bot.narrator.audit.reading import read
from bot.narrator.audit.refusals import hints_at, sounds_like_success, tells
from bot.narrator.audit.voices import dead_speakers, puppets
from bot.narrator.audit.wounds import wounds

MAX_READ_CHARS = 12_000  # of a narration, for the wording checks


def audit(passage: Passage) -> tuple[Finding, ...]:
    """The faults that the prose plainly has, each once. Wording is checked only in English."""
    text = passage.narration[:MAX_READ_CHARS]
    if len(passage.narration) > MAX_READ_CHARS:
        text = text[: text.rfind(". ") + 1]
    in_english = _is_english(passage.narration[:MAX_READ_CHARS])
    story = read(passage, text) if in_english else []
    tokens = (token for sentence in story for clause in sentence.clauses for token in clause.tokens)
    meant = {token.entity.name for token in tokens if token.entity and token.word in english.HE | english.SHE}
    findings = [
        *dead_speakers(passage, story),
        *_unbacked(passage, story),
        *puppets(passage, story),
        *left_out(passage, english=in_english, meant=meant),
        *repeats(passage),
    ]
    distinct: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        distinct.setdefault((finding.kind, finding.sentence or finding.subject), finding)
    return tuple(distinct.values())


def _is_english(text: str) -> bool:
    used = parts(text)
    if not text.isascii():
        letters = "".join(used)
        foreign_script = len(letters) - len(letters.encode("ascii", "ignore")) > len(letters) / 3
        if foreign_script or len(UNSPACED.findall(text)) > len(used):
            return False
    return sum(map(english.COMMON.__contains__, used)) >= sum(map(english.FOREIGN.__contains__, used))


def _unbacked(passage: Passage, story: list[Sentence]) -> Iterator[Finding]:
    applied = {change.kind for change in passage.applied}
    refused = {change.kind for change in passage.refused}

    def finding(kind: FaultKind, change: str, sentence: Sentence, subject: str = "") -> Finding:
        return Finding(kind="refused" if change in refused else kind, sentence=sentence.text, subject=subject)

    for sentence, goods in gains(passage, story):
        if not _gain_backed(passage, goods):
            yield finding("loot", "gold" if goods.money else "item", sentence, goods.name)
    if "payment" not in applied:
        yield from (finding("payment", "payment", sentence) for sentence in payments(passage, story))
    hurt = {change.who for change in passage.applied if change.kind == "wound"}
    for sentence, hero in wounds(story) if not applied & {"fight", "heal"} else ():
        if not hurt or (
            hero.name
            and hurt <= set(passage.heroes)
            and hero.name not in hurt
            and content(hero.name) & content(sentence.text)
        ):
            yield finding("wound", "wound", sentence, hero.name)
    if "travel" not in applied and passage.actions:  # an opening may tell how the party came here
        yield from (finding("travel", "travel", sentence, place) for sentence, place in journeys(passage, story))
    smooth = bool(passage.refused) and sounds_like_success(story)
    for change in passage.refused:
        for sentence in story if change.kind not in applied else ():
            if any(
                tells(sentence, clause, change) or (smooth and hints_at(clause, change)) for clause in sentence.clauses
            ):
                yield Finding(kind="refused", sentence=sentence.text, subject=change.what or change.who)


def _gain_backed(passage: Passage, goods: Goods) -> bool:
    """Any item backs any item, since prose renames things, unless this very one was refused."""
    applied = {change.kind for change in passage.applied}
    if goods.money:
        coin_item = any(content(change.what) & content("coin purse pouch") for change in passage.applied)
        return "gold" in applied or "payment" in applied or coin_item
    given = any(content(goods.name) & content(change.what) for change in passage.applied)
    denied = any(change.kind == "item" and content(goods.name) & content(change.what) for change in passage.refused)
    bought = (goods.vague or goods.name in RECEIPTS) and bool(applied & {"gold", "payment"})
    return given or (not denied and ("item" in applied or bought))
