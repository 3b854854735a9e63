"""The ops that change a hero's numbers, or the companion's."""

from bot.game.ops import ByAmount
from bot.game.referee.allowance import Limited
from bot.game.referee.context import Referee, check_positive, targets
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION


def shift(referee: Referee, op: ByAmount) -> None:
    book = referee.book
    for who in targets(book.state, referee.story, op.target, several=op.op == "gain_xp"):
        if who == COMPANION and op.op not in ("damage", "heal"):
            raise RefusalError("not_for_companion")
        check_positive(op.amount)
        match op.op:
            case "damage":
                referee.check_may_lose(who, op.by)
                amount, left = _allowed(referee, "damage", op.amount, who, who), book.body(who).hp
                if amount >= left:
                    referee.clamp("last_hp", name=book.state.name_of(who))
                book.hurt(who, amount)
            case "heal":
                book.heal(who, op.amount)
            case "restore_mp":
                book.restore_mp(who, op.amount)
            case "add_gold":
                book.pay(who, _allowed(referee, "gold", op.amount, who, referee.act_of(who).heroes[0]))
            case "spend_gold":
                referee.check_may_lose(who, op.by, paying=True)
                book.charge(who, op.amount)
            case "gain_xp":
                book.award_xp(who, _allowed(referee, "xp", op.amount, who, who))


def _allowed(referee: Referee, what: Limited, amount: int, who: str, account: str) -> int:
    limit = referee.limit(what, who)
    if (allowed := referee.allowance.draw(amount, limit, (what, account))) < amount:
        referee.clamp(f"{what}_limit", name=referee.book.state.name_of(who), limit=limit)
    return allowed
