"""The op that leaves a mark, or takes one away."""

from bot.game.audience import Fact
from bot.game.names import Fit, key, matching, same_name
from bot.game.ops import Mark
from bot.game.referee.allowance import (
    MAX_NEW_MARKS,
)
from bot.game.referee.context import Referee
from bot.game.referee.thing_ops import holder_named
from bot.game.refusal import RefusalError
from bot.game.state import MAX_MARKS


def mark(referee: Referee, op: Mark) -> None:
    book, state = referee.book, referee.book.state
    things = [(holder, stack) for holder in state.holders for stack in holder.bag]
    try:
        subject, held = holder_named(referee, op.on), None
    except RefusalError:
        if not (found := matching(op.on, (stack for _, stack in things), Fit.SURE)):
            raise
        at_hand = sorted(things, key=lambda pair: pair[0].id not in referee.story.acting)
        subject, held = next(pair for pair in at_hand if pair[1] in found)
    old = (held or subject).marks
    if op.remove:
        gone = [each for each in old if key(op.note) in key(each.text) or len(old) == 1]
        marks = tuple(each for each in old if each not in gone)
    else:
        marks = (*(each for each in old if not same_name(each.text, op.note)), Fact(text=op.note))[-MAX_MARKS:]
    if marks == old or not (op.note or op.remove):
        raise RefusalError("nothing_to_do")
    if not referee.allowance.draw(1, MAX_NEW_MARKS, ("marks",)):
        raise RefusalError("too_many_ops")
    if held:
        book.change(subject.id, bag=tuple(stack.but(marks=marks) if stack is held else stack for stack in subject.bag))
    else:
        book.change(subject.id, marks=marks)
    book.note("unmarked" if op.remove else "marked", held.name if held else subject.id, op.note)
