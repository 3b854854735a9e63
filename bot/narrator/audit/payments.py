"""Finds where prose says that the heroes paid."""

from collections.abc import Iterator

from bot.narrator.audit import english as en
from bot.narrator.audit import lexicon as lex
from bot.narrator.audit.clauses import Clause, Sentence, spelling
from bot.narrator.audit.goods import INTO, IT, MONEY_WORDS, Stock, counted, is_money, object_of, our, ours
from bot.narrator.audit.names import parts
from bot.narrator.audit.passage import Passage
from bot.narrator.audit.refusals import sounds_like_success

_HANDING = lex.GIVE | lex.CONVEY | lex.SPEND
_OUTRIGHT = lex.SPEND | en.verbs("hand give transfer wire")
_FROM = en.words("from")
_TRANSFERS = en.words("payment transfer transaction")
_OF_MONEY = (
    MONEY_WORDS | lex.PAY | lex.DUES | lex.MONEY_HOLDERS | _TRANSFERS | en.verbs("settle")
)  # each rule needs one


def payments(passage: Passage, story: list[Sentence]) -> Iterator[Sentence]:
    if all(sentence.words.isdisjoint(_OF_MONEY) for sentence in story):
        return
    stock = Stock(passage)
    declared = any(lex.BUYING.intersection(parts(action)) for action in passage.actions.values())
    means_to = declared and sounds_like_success(story)
    produced = False  # whether the money last spoken of is a hero's, out of the purse
    for number, sentence in enumerate(story):
        for place, clause in enumerate(sentence.clauses):
            if clause.subject.ours:
                paid = clause.sure and (_pays(clause, stock) or _hands_over(clause, stock))
                thing = object_of(clause, clause.verb)
                if is_money(thing) and clause.verb < clause.facts:
                    produced = clause.word(clause.verb) in lex.PRODUCE or ours(thing)
            else:
                paid = _collects(clause, stock, produced=produced) or _money_goes(clause)
            paid = paid or (means_to and _deals_in_money(clause))
            if (paid or _poorer(clause)) and not stock.undone(story, number, place):
                yield sentence
            stock.notice(clause)


def _deals_in_money(clause: Clause) -> bool:
    """A weak sign, enough only when a player meant to pay and nothing went wrong."""
    idle = lex.PERCEIVE | lex.FONDLE | lex.FIND | en.verbs("cost charge run")
    if clause.subject.ours:
        return clause.does_other_than(idle) and is_money(clause.tokens[clause.verb + 1 :])
    thing = object_of(clause, clause.verb)
    taken = clause.does(lex.TAKE | lex.STOW | en.verbs("deduct sweep bite")) or (
        clause.does(en.verbs("count")) and ours(thing)
    )
    return clause.subject.person and taken and is_money(thing)


def _pays(clause: Clause, stock: Stock) -> bool:
    thing, rest = object_of(clause, clause.verb), clause.tokens[clause.verb + 1 :]
    pours = clause.does(en.verbs("tip")) and bool(spelling(rest) & {"into", "out", "onto"})
    if not clause.does(lex.PAY) or pours or en.NEGATIONS & spelling(thing):
        return False
    if is_money(rest) or spelling(thing) & lex.DUES - {"price"}:
        return True
    if stock.cash and spelling(thing) == {"it"} and clause.does(en.verbs("pay")):
        return True
    in_kind = "for" in spelling(rest) and "with" in spelling(rest)
    figurative = in_kind or spelling(thing) & lex.NOT_BOUGHT or spelling(rest) & lex.DEARLY
    return not (figurative or clause.does(en.verbs("spend tip repay")) or clause.word(clause.verb + 1) == "out")


def _hands_over(clause: Clause, stock: Stock) -> bool:
    if not clause.does(_HANDING):
        return False
    thing, rest = object_of(clause, clause.verb), spelling(clause.tokens[clause.verb + 1 :])
    cash = (
        is_money(thing)
        or spelling(thing) & lex.DUES
        or (spelling(thing[:1]) & IT and stock.cash and not clause.does(lex.UNDO))
    )
    cash = cash or (
        spelling(thing) & lex.MONEY_HOLDERS and ("half" in rest or (clause.does(lex.GIVE) and rest & {"to", "over"}))
    )
    if clause.does(en.verbs("settle")) and clause.word(clause.verb + 1) == "up":
        return True
    if not cash or en.NEGATIONS & spelling(thing) or rest & lex.FIDGETING or our(clause, INTO, lex.BAGS | lex.HANDS):
        return False
    if clause.does(en.verbs("settle")) and "on" in rest:
        return False
    to_someone = any(token.entity and not token.owns and token.word not in IT for token in thing) or (
        (counted(thing[2:]) or "a" in spelling(thing[2:])) and thing[0].word == "the"
    )
    to_someone = to_someone or (spelling(thing[:1]) == {"it"} and counted(thing))
    aimed = rest & (INTO | {"across", "over", "down", "at", "toward"}) or (
        clause.does(en.verbs("count lay")) and "out" in rest
    )
    return bool(clause.does(_OUTRIGHT) or to_someone or aimed)


def _collects(clause: Clause, stock: Stock, *, produced: bool) -> bool:
    """Someone else takes a hero's money."""
    if not clause.subject.person or not clause.does(lex.TAKE | lex.STOW | en.verbs("sweep catch bite")):
        return False
    thing = object_of(clause, clause.verb)
    cash = is_money(thing) or spelling(thing) & lex.DUES or (spelling(thing[:1]) & IT and stock.cash)
    named = any(token.entity and token.entity.ours and token.sure for token in thing)
    return bool(cash and (produced or named or any(map(ours, clause.after(_FROM, clause.verb)))))


def _money_goes(clause: Clause) -> bool:
    if clause.does(en.verbs("cost")):
        thing = object_of(clause, clause.verb)
        return ours(thing) and is_money(thing) and counted(thing) and clause.word(clause.verb) == "cost"
    if spelling(clause.agent) & _TRANSFERS:
        return clause.does(en.verbs("go")) and clause.word(clause.verb + 1) == "through"
    if not is_money(clause.agent) or clause.verb >= clause.facts:
        return False
    if clause.does(en.verbs("change")):
        return clause.words[clause.verb + 1 :][-1:] == ["hands"] and clause.verb == len(
            clause.agent
        )  # not "at every stall"
    leaves = clause.word(clause.verb) in en.verbs("pass leave go vanish disappear drain deduct move find")
    sources = [*clause.after(_FROM), object_of(clause, clause.verb), clause.agent]
    return leaves and (any(map(ours, sources)) or (counted(clause.agent) and clause.does(en.verbs("drain"))))


def _poorer(clause: Clause) -> bool:
    told = set(clause.words[: clause.facts])
    if not told & {"lighter", "poorer"}:
        return False
    return is_money(clause.tokens) or (any(ours([token]) for token in clause.tokens) and bool(lex.MONEY_HOLDERS & told))
