"""The op that leaves a mark, or takes one away."""

from bot.game import people
from bot.game.audience import EVERYONE, GAME_MASTER, MAX_MARKS, Fact
from bot.game.items import Stack
from bot.game.names import Fit, best_fits, doubt, key, matching, same_name, share_in
from bot.game.ops import Mark
from bot.game.referee.allowance import MAX_NEW_MARKS
from bot.game.referee.context import Referee
from bot.game.referee.thing_ops import holder_named
from bot.game.refusal import RefusalError
from bot.game.state import Holder, Npc

MOST_WORDS = 0.75


def mark(referee: Referee, op: Mark) -> None:
    """What a person remembers is removed as a mark is. A subject's only mark goes by any words."""
    book = referee.book
    subject, held = _subject(referee, op.on)
    old = (held or subject).marks
    known_to = GAME_MASTER if op.secret else EVERYONE
    if op.remove:
        remembered = subject.facts if isinstance(subject, Npc) and not held and op.note else ()
        stale = _meant((*old, *remembered), op.note)
        if any(fact in stale for fact in remembered):
            return book.change(subject.id, facts=tuple(fact for fact in remembered if fact not in stale))
        marks = tuple(each for each in old if each not in stale and len(old) > 1)
    else:
        new = Fact(text=op.note, audience=known_to)
        marks = (*(each for each in old if not same_name(each.text, op.note)), new)[-MAX_MARKS:]
    if marks == old or not (op.note or op.remove):
        raise RefusalError("nothing_to_do")
    if not referee.allowance.draw(1, MAX_NEW_MARKS, ("marks",)):
        raise RefusalError("too_many_ops")
    if held:
        book.change(subject.id, bag=tuple(stack.but(marks=marks) if stack is held else stack for stack in subject.bag))
    else:
        book.change(subject.id, marks=marks)
    audience = people.witnesses(subject) if isinstance(subject, Npc) and not op.secret else known_to
    who = held.name if held else subject.id
    if not op.remove:
        return book.note("marked", who, op.note, audience=audience)
    for gone in (each for each in old if each not in marks):
        known = gone.audience == EVERYONE and (not held or held.audience == EVERYONE)
        book.note("mark_removed", who, gone.text, audience=audience if known else GAME_MASTER)
    return None


def _meant(notes: tuple[Fact, ...], words: str) -> list[Fact]:
    """Those that hold the words or, since a model rewords a note, the one that has most of them."""
    if whole := [each for each in notes if key(words) in key(each.text)]:
        return whole
    shares = [share_in(each.text, words) for each in notes]
    best = [each for each, share in zip(notes, shares, strict=True) if share == max(shares) >= MOST_WORDS]
    return best if len(best) == 1 else []


def _subject(referee: Referee, name: str) -> tuple[Holder, Stack | None]:
    """A hero, person or place, or a thing with its holder. Of namesakes, it is the one that an acting hero has."""
    state = referee.book.state
    fit, things = best_fits(name, (stack for holder in state.holders for stack in holder.bag))
    if fit < Fit.SURE or matching(name, state.holders, fit):
        return holder_named(referee, name), None
    if not all(same_name(thing.name, things[0].name) for thing in things):
        raise doubt(name, things)
    holders = sorted(state.holders, key=lambda holder: holder.id not in referee.story.acting)
    return next((holder, stack) for holder in holders for stack in holder.bag if stack in things)
