"""The op that leaves a mark, or takes one away."""

from bot.game import people
from bot.game.audience import EVERYONE, GAME_MASTER, MAX_MARKS, Fact
from bot.game.items import Stack
from bot.game.names import Fit, best_fits, doubt, key, matching, same_name, share_in, tokens
from bot.game.ops import Mark
from bot.game.referee.allowance import MAX_NEW_MARKS
from bot.game.referee.context import Referee
from bot.game.referee.thing_ops import holder_named
from bot.game.refusal import RefusalError
from bot.game.state import Holder, Npc

MOST_WORDS = 0.75


def mark(referee: Referee, op: Mark) -> None:
    book = referee.book
    subject, held = _subject(referee, op.on)
    old = (held or subject).marks
    if op.remove and not held and isinstance(subject, Npc) and (stale := _fact_meant(subject, op.note)):
        return book.change(subject.id, facts=tuple(fact for fact in subject.facts if fact != stale))
    known_to = GAME_MASTER if op.secret else EVERYONE
    new = Fact(text=op.note, audience=known_to)
    if op.remove:
        marks = _without(old, op.note)
    else:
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
    return book.note(
        "unmarked" if op.remove else "marked", held.name if held else subject.id, op.note, audience=audience
    )


def _fact_meant(npc: Npc, note: str) -> Fact | None:
    """What a person remembers can be removed as a mark can, if the note is more like it than like any mark."""
    best = max((*npc.marks, *npc.facts), key=lambda each: share_in(each.text, note), default=None)
    return best if best in npc.facts and best and share_in(best.text, note) >= MOST_WORDS else None


def _without(marks: tuple[Fact, ...], note: str) -> tuple[Fact, ...]:
    """Less those that hold the note or, since a model rewords it, the one that has most of its words."""
    kept = tuple(each for each in marks if key(note) not in key(each.text) and len(marks) > 1)
    shared = [len(set(tokens(note)) & set(tokens(each.text))) for each in marks]
    if kept != marks or not marks or shared.count(max(shared)) > 1 or 2 * max(shared) < len(tokens(note)):
        return kept
    return tuple(each for each, count in zip(marks, shared, strict=True) if count < max(shared))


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
