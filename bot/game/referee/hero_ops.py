"""The ops that change a hero's numbers, or the companion's."""

from bot.game.names import key
from bot.game.ops import ByAmount
from bot.game.party.upkeep import GOLD
from bot.game.referee.allowance import Limited
from bot.game.referee.context import WHOLE_PARTY, Referee, check_positive, listed, targets
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION


def shift(referee: Referee, op: ByAmount) -> None:
    book = referee.book
    for who in _whom(referee, op):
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
                referee.check_may_lose(who, op.by, price=GOLD)
                book.charge(who, op.amount)
            case "gain_xp":
                book.award_xp(who, _allowed(referee, "xp", op.amount, who, who))


def _whom(referee: Referee, op: ByAmount) -> tuple[str, ...]:
    """A wound, a cure or XP may be for several heroes. Money has one purse."""
    state, story = referee.book.state, referee.story
    if op.op not in ("add_gold", "spend_gold"):
        if heroes := listed(state, op.target):
            return heroes
        if key(op.target) in WHOLE_PARTY and op.op != "gain_xp":
            return tuple(filter(state.is_here, story.present))
    return targets(state, story, op.target, several=op.op == "gain_xp")


def _allowed(referee: Referee, what: Limited, amount: int, who: str, account: str) -> int:
    limit = referee.limit(what, who)
    if (allowed := referee.allowance.draw(amount, limit, (what, account))) < amount:
        referee.clamp(f"{what}_limit", name=referee.book.state.name_of(who), limit=limit)
    return allowed
