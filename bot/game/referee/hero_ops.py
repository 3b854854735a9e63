"""The ops that change a hero's numbers, or the companion's."""

from bot.game.ops import ByAmount
from bot.game.referee.allowance import Limited
from bot.game.referee.hearing import Hearing, check_positive, targets
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION


def shift(hearing: Hearing, op: ByAmount) -> None:
    book = hearing.book
    for who in targets(book.state, hearing.story, op.target, several=op.op == "gain_xp"):
        if who == COMPANION and op.op not in ("damage", "heal"):
            raise RefusalError("not_for_companion")
        check_positive(op.amount)
        match op.op:
            case "damage":
                hearing.check_may_lose(who, op.by)
                amount, left = _allowed(hearing, "damage", op.amount, who, who), book.body(who).hp
                if amount >= left:
                    hearing.clamp("last_hp", name=book.state.name_of(who))
                book.hurt(who, amount)
            case "heal":
                book.heal(who, op.amount)
            case "restore_mp":
                book.restore_mp(who, op.amount)
            case "add_gold":
                book.pay(who, _allowed(hearing, "gold", op.amount, who, hearing.act_of(who).heroes[0]))
            case "spend_gold":
                hearing.check_may_lose(who, op.by, paying=True)
                book.charge(who, op.amount)
            case "gain_xp":
                book.award_xp(who, _allowed(hearing, "xp", op.amount, who, who))


def _allowed(hearing: Hearing, what: Limited, amount: int, who: str, account: str) -> int:
    limit = hearing.limit(what, who)
    if (allowed := hearing.allowance.draw(amount, limit, (what, account))) < amount:
        hearing.clamp(f"{what}_limit", name=hearing.book.state.name_of(who), limit=limit)
    return allowed
