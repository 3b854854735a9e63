"""The op by which a hero makes a secret of their own known to the table."""

from bot.game.audience import EVERYONE, Fact
from bot.game.ledger import Ledger
from bot.game.names import Fit, key, matching
from bot.game.ops import Share
from bot.game.party.upkeep import GOLD
from bot.game.plot import adventure, effects
from bot.game.referee.context import Referee
from bot.game.refusal import RefusalError
from bot.game.state import Hero


def secrets_by_id(hero: Hero) -> dict[str, Fact]:
    return {f"secret{n}": secret for n, secret in enumerate(hero.secrets, 1)}


def share(referee: Referee, op: Share) -> None:
    """Only a hero who acts in the open can. A refusal is silent, or it would show who has a secret."""
    book, who = referee.book, referee.hero(op.target)
    hero = book.state.hero(who)
    secret = secrets_by_id(referee.start.hero(who)).get(key(op.what))
    hidden = {stack.id: (holder, stack) for holder in book.state.holders for stack in holder.bag if stack.audience}
    things = matching(op.what, (stack for _, stack in hidden.values() if stack.reaches(who)), Fit.SURE)
    if who not in referee.story.acting or referee.act_of(who).tags_along:
        raise RefusalError("nothing_to_do")
    if kept := next((each for each in hero.secrets if secret and each.text == secret.text), None):
        _tell(book, hero, kept)
    elif key(op.what) == GOLD and hero.secret_gold:
        _open_purse(book, hero, hero.secret_gold)
        book.change(who, secrets=tuple(each.but(gold=0) for each in hero.secrets))
    elif len(things) == 1:
        holder, shown = hidden[things[0].id]
        book.change(holder.id, bag=tuple(each.but(audience=EVERYONE) if each == shown else each for each in holder.bag))
        book.note("thing_shown", who, shown.name)
    else:
        raise RefusalError("nothing_to_do")


def _tell(book: Ledger, hero: Hero, secret: Fact) -> None:
    """A clue that was found with it goes into everyone's journal, and now counts for the party."""
    book.change(hero.id, secrets=tuple(each for each in hero.secrets if each != secret))
    book.update(
        clues=tuple(each.but(audience=EVERYONE) if each.id in secret.clues else each for each in book.state.clues)
    )
    named = adventure.named_clues(book.world)
    effects.learn(book, [named[clue].name for clue in secret.clues if clue in named], [hero.id])
    book.note("secret_shared", hero.id)
    _open_purse(book, hero, hero.secret_gold if len(hero.secrets) == 1 else secret.gold)


def _was_passed_some(hero: Hero) -> bool:
    """Whether their secret sum is not all of their own doing."""
    return hero.secret_gold != sum(secret.gold for secret in hero.secrets)


def _open_purse(book: Ledger, hero: Hero, amount: int) -> None:
    """So much of their secret money is now known, with that of any friend whose secret sum is the other side of it."""
    for each in book.state.heroes if amount and hero.secret_gold else ():
        if each.id == hero.id:
            book.change(each.id, secret_gold=each.secret_gold - amount)
        elif each.secret_gold == -amount and (_was_passed_some(each) or _was_passed_some(hero)):
            book.change(each.id, secret_gold=0)
