"""What the referee knows while it goes through one turn's ops."""

from bot.game import people, places
from bot.game.changes import Act, Story
from bot.game.checks import aids_in, check_for
from bot.game.dice import Dice, Result, Skill
from bot.game.ledger import Ledger
from bot.game.names import MAX_NAME, Fit, best_fits, doubt, is_named_in, key, matching, one_line
from bot.game.ops import MoveTo
from bot.game.party.groups import named_in
from bot.game.party.roster import UNNAMED, find_member
from bot.game.party.upkeep import GOLD
from bot.game.referee.allowance import Allowance, Limited, limit_at
from bot.game.referee.pending import PendingOp
from bot.game.refusal import RefusalError
from bot.game.state import COMPANION, Npc, State
from bot.game.world import Reward

WHOLE_PARTY = ("all", "everyone", "party")


def listed(state: State, target: str) -> tuple[str, ...]:
    """The heroes of a target that names more than one."""
    found = () if matching(target, state.members, Fit.SAME) else named_in(state, target)
    return found if len(found) > 1 else ()


def targets(state: State, story: Story, target: str, several: bool = False) -> tuple[str, ...]:
    """Whom an op is for. With no name it is the one hero who acted or, if `several` will do, everyone present."""
    if key(target) not in UNNAMED:
        if heroes := listed(state, target):
            raise doubt(target, [*map(state.hero, heroes)])
        if best_fits(target, state.npcs)[0] > max(Fit.MENTION, best_fits(target, state.members)[0]):
            raise RefusalError("no_such_hero", name=one_line(target, MAX_NAME))
        return (find_member(state, target, Fit.MAYBE),)
    acting = story.acting or story.present
    if several and (len(acting) != 1 or key(target) in WHOLE_PARTY):
        acting = story.present
    if not acting or (len(acting) > 1 and not several):
        raise RefusalError("no_target")
    return acting


def check_positive(amount: int) -> None:
    if amount <= 0:
        raise RefusalError("negative" if amount else "nothing_to_do")


class Referee:
    """An op's rule changes `book` or raises `RefusalError`, and calls `clamp` if it allows less than was asked."""

    def __init__(self, book: Ledger, story: Story, before: State, seed: int) -> None:
        self.book, self.story, self.before = book, story, before
        self.start = before  # which stays whole, while `before` is seen from wherever an op's hero stood
        self.journeys: list[MoveTo] = []
        self._anywhere = False
        self.dice, self._seed = Dice(seed, before.beat, "referee"), seed
        self.allowance = Allowance()
        self.clamped: RefusalError | None = None
        self.buyers: set[str] = set()
        self.served: set[str] = set()  # with a cure or a bed
        self.patients: dict[str, str] = {}  # by the hero who uses a remedy on them
        self.turned_away: list[PendingOp] = []  # new people
        self.paid_before: list[Reward] = []  # of clues and challenges that ops have named again

    def stand_with(self, hero: str, anywhere: bool = False) -> None:
        """See the turn from a hero's side. For an op that is nobody's own, `anywhere` with a hero is at hand too."""
        self.book.state, self.before, self._anywhere = self.book.state.seen_by(hero), self.start.seen_by(hero), anywhere

    def vantages(self) -> list[str]:
        """A hero from each group, beginning with those who acted."""
        heroes = (*self.story.acting, *self.story.present)
        sides = [(self.start.place_of(hero), self.book.state.place_of(hero)) for hero in heroes]
        return [hero for n, hero in enumerate(heroes) if sides[n] not in sides[:n]] or [""]

    def has_moved(self, hero: str) -> bool:
        return self.start.hero(hero).place != self.book.state.hero(hero).place

    def is_by(self, who: str) -> bool:
        """Whether a hero or the companion is at hand, at either end of the turn."""
        return self.is_at_hand(self.start.place_of(who)) or self.is_at_hand(self.book.state.place_of(who))

    def clamp(self, reason: str, /, **details: str | int) -> None:
        self.clamped = RefusalError(reason, **details)

    def limit(self, what: Limited, who: str) -> int:
        """A level that is gained in this turn lifts no limit."""
        heroes = [hero for hero in self.before.heroes if who in (hero.id, COMPANION)]
        return limit_at(self.book.world.limits, what, max((hero.level for hero in heroes), default=1))

    def hero(self, target: str) -> str:
        [who] = targets(self.book.state, self.story, target)
        if who == COMPANION:
            raise RefusalError("not_for_companion")
        return who

    def act_of(self, hero: str) -> Act:
        """Heroes who made the same choice share one act, one roll and one reward."""
        return next((act for act in self.story.acts if hero in act.heroes), Act(heroes=(hero,), text=""))

    def doers(self, target: str) -> Act:
        """The act that an op settles. With no target, the round's first."""
        if key(target) in UNNAMED and (self.story.acts or self.story.present):
            return self.act_of((self.story.acting or self.story.present)[0])
        return self.act_of(self.hero(target))

    def luckiest(self, act: Act) -> str:
        """Who gets a shared reward: whoever has been out of the spotlight longest."""
        return min(act.heroes, key=lambda hero: self.before.hero(hero).spotlight)

    def party(self, led_by: Act | None = None) -> tuple[str, ...]:
        first = (self.luckiest(led_by),) if led_by else self.story.acting
        everyone = dict.fromkeys((*first, *self.story.playing))
        return tuple(sorted(everyone, key=lambda hero: not self.book.state.is_here(hero)))

    def roll(self, act: Act, skill: Skill) -> Result:
        check = check_for(self.before, self._seed, act, skill, aids_in(self.book.events, act))
        if check not in self.book.checks:
            self.book.checks.append(check)
        return check.result

    def is_at_hand(self, site_id: str) -> bool:
        """A turn's ops may concern any known place on the party's way, from end to end. An epilogue ranges freely."""
        if self.story.phase == "epilogue":
            return True
        sides, heroes = (self.before, self.book.state), self.story.present if self._anywhere else ()
        return any(site_id in (state.at, *map(state.place_of, heroes)) for state in sides) or self._passes(site_id)

    def stops(self) -> list[State]:
        """The turn as seen from each end of a hero's way, and from each known place that they could call at on it."""
        world, before, now = self.book.world, self.before, self.book.state
        if before.at == now.at or self.story.exact:
            return [before, now]
        known = (places.region(world, before), *places.in_reach(world, before))
        calls = (site for site in before.sites if site.visited and places.written(world, site.near or site.id) in known)
        return [before, now, *(stop for site in calls if not (stop := now.seen_from(site.id)).fighting)]

    def _passes(self, site_id: str) -> bool:
        world, before, now = self.book.world, self.before, self.book.state
        goal, place = places.region(world, now), places.written(world, site_id)
        if before.at == now.at or not goal or not place or not places.visited(before, place):
            return False
        return place in places.route(world, before, goal)

    def involve(self, npc: Npc) -> Npc:
        """A person whom an op concerns. The party meets them only if they are at hand."""
        return (people.meet if self.is_at_hand(npc.place) else people.admit)(self.book, npc)

    def check_may_lose(self, victim: str, cause: str, price: str = "", to: str = "") -> None:
        """Refuse a wound or a loss to a hero who is away, or that another hero causes, unless the table allows that.

        It goes by names alone, so it holds in any language. A hero whose action names the victim is a suspect, and is
        blamed if the cause is them or a thing of theirs. So are they if there is no cause, unless the victim is dealing
        with them, or means to part with the `price`. What goes `to` a hero from one who did nothing is taken.
        """
        state = self.book.state
        if victim == COMPANION:
            return
        name = state.name_of(victim)
        if victim not in self.story.present:
            raise RefusalError("hero_away", name=name)
        if self.story.harm_between_heroes:
            return
        own = self.act_of(victim)
        others = [hero for hero in state.heroes if hero.id not in own.heroes]
        suspects = [hero for hero in others if is_named_in(self.act_of(hero.id).text, name)]
        if key(cause) not in UNNAMED:
            armed = [h for h in suspects if matching(cause, [s for s in h.bag if s.item.kind == "weapon"], Fit.SURE)]
            blamed = matching(cause, state.heroes) or [h for h in suspects if is_named_in(cause, h.name)] or armed
        else:
            willing = price and not to and self._means_to_pay(victim, price)
            blamed = [hero for hero in suspects if not willing and not (price and is_named_in(own.text, hero.name))]
        if any(hero in others for hero in blamed) or (to in self.story.acting and victim not in self.story.acting):
            raise RefusalError("no_feuds", name=name)

    def _means_to_pay(self, hero: str, price: str) -> bool:
        """They get something for it, or their own action names the price or someone here who could take it."""
        said, here = self.act_of(hero).text, people.nearby(self.before)
        names = (price, *(name for npc in here for name in (npc.name, npc.role) if name))
        service = price == GOLD and bool(said) and (hero in self.served or bool(self.journeys))
        return hero in self.buyers or service or any(is_named_in(said, name) for name in names)
