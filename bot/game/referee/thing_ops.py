"""The ops that make, use up, move and trade things."""

from bot.game import people, places
from bot.game.changes import Equip, Use
from bot.game.items import Item, surely
from bot.game.ledger import Ledger
from bot.game.names import Fit, alike, best_fits, is_named_in, key, matching, named, resolve, same_name, tokens
from bot.game.ops import AddItem, ItemSpec, MoveItem, RemoveItem, Trade, UseItem
from bot.game.party import groups, upkeep
from bot.game.party.roster import UNNAMED
from bot.game.plot import adventure, effects, outline
from bot.game.referee.allowance import MAX_NEW_ITEMS, MAX_NEW_OF_AN_ITEM, tamed
from bot.game.referee.context import Referee, check_positive
from bot.game.refusal import RefusalError
from bot.game.state import MAX_BOUGHT, Hero, Holder, Npc, Site
from bot.game.world import World

COINS = "coin 金币"  # as each catalogue calls the money of a world that has no word for it


def is_money(world: World, name: str) -> bool:
    """Whether a thing's name is only the money's, as "Gold Coins" is."""
    if any(same_name(name, item.name) for item in world.items):
        return False
    money = tokens(f"{upkeep.GOLD} {COINS} {world.terms.money}")
    words = [word for word in tokens(name) if not alike(word, "piece")]
    return bool(words) and all(any(alike(word, own) for own in money) for word in words)


def add_item(referee: Referee, op: AddItem) -> None:
    """What lies at hand, or was left with someone here, is taken first, or it would be in two places."""
    book, spec, who = referee.book, op.item, referee.hero(op.target)
    check_positive(spec.qty)
    wanted = spec.qty
    keepers: list[Holder] = [site for site in book.state.sites if referee.is_at_hand(site.id)]
    for keeper in (*keepers, *(npc for npc in book.state.npcs if referee.is_at_hand(npc.place))):
        if wanted and (left := next((stack for stack in keeper.bag if same_name(stack.name, spec.name)), None)):
            book.hand(keeper.id, who, left, min(wanted, left.qty))
            wanted -= min(wanted, left.qty)
    if wanted:
        _make(referee, who, spec.model_copy(update={"qty": wanted}))


def _make(referee: Referee, who: str, spec: ItemSpec) -> None:
    book = referee.book
    if any(same_name(prize.item, spec.name) for quest in book.world.quests for prize in (quest, *quest.steps)):
        raise RefusalError("comes_with_quest", name=spec.name)
    if _is_out_of_reach(book, spec.name):
        raise RefusalError("comes_with_quest", name=spec.name)
    paid = sum(event.amount for event in book.events if event.kind == "gold_spent" and event.who == who)
    sharers = set(referee.act_of(who).heroes) - {who}
    gained = (event for event in book.events if event.kind == "item_gained" and event.who in sharers)
    if not paid and any(same_name(event.what, spec.name) for event in gained):
        raise RefusalError("shared_reward", name=spec.name)
    qty = referee.allowance.draw(spec.qty, MAX_NEW_OF_AN_ITEM, ("item", who, _kind_of(book, who, spec.name)))
    if not qty or not referee.allowance.draw(1, MAX_NEW_ITEMS, ("items", who)):
        raise RefusalError("too_many_things", name=spec.name)
    proposed = next((item for item in book.world.items if same_name(item.name, spec.name)), spec.item())
    bought = 0 < proposed.price * qty <= paid  # only the world's own items have a price, and no limit binds the world
    item = proposed if bought else tamed(proposed, referee.limit("bonus", who))
    if qty < spec.qty:
        referee.clamp("count_limit", name=spec.name, limit=MAX_NEW_OF_AN_ITEM)
    elif item != proposed:
        referee.clamp("bonus_limit", name=spec.name)
    book.give(who, item, qty)
    if sellers := [npc for npc in _sellers(referee) if item in npc.bought]:  # or it could be bought back twice
        take_from_stock(book, sellers[0], item, min(qty, sellers[0].bought.count(item)))


def _is_out_of_reach(book: Ledger, name: str) -> bool:
    """Whether the plot hangs on a thing that is not on sale here. One that was just given is a repeat."""
    item = next((item for item in book.world.items if same_name(item.name, name)), None)
    if item is None or key(item.name) not in outline.indispensable(book.world):
        return False
    just_given = any((event.kind, event.what) == ("item_gained", item.name) for event in book.events)
    return not just_given and not named(item.name, adventure.wares(book.world, book.state))


def _kind_of(book: Ledger, who: str, name: str) -> str:
    """One word for a thing and its plural, which share a limit."""
    return key(next((stack.name for stack in book.state.hero(who).bag if same_name(stack.name, name)), name))


def _check_is_not_taken(book: Ledger, who: str, name: str) -> None:
    """The world may have just taken a thing as its plot says, and then an op that parts with it says no more."""
    lost = [ItemSpec(name=e.what) for e in book.events if (e.kind, e.who, e.whom) == ("item_lost", who, effects.PLOT)]
    if matching(name, lost, Fit.SURE) and not matching(name, book.state.holder(who).bag, Fit.SURE):
        raise RefusalError("nothing_to_do")


def remove_item(referee: Referee, op: RemoveItem) -> None:
    check_positive(op.qty)
    found = matching(op.target, referee.book.state.holders, Fit.SURE)
    if len(found) == 1 and not isinstance(found[0], Hero):
        return _use_up(referee, found[0], op)
    book, who = referee.book, referee.hero(op.target)
    referee.check_may_lose(who, op.by, price=op.item_name)
    _check_is_not_taken(book, who, op.item_name)
    held = surely(op.item_name, book.state.hero(who).bag, "not_held")
    if key(held.name) in outline.indispensable(book.world) and book.state.here:
        takers = (lead for lead in adventure.leads(book.world, book.state) if key(lead.step.thing) == key(held.name))
        owed = [each for lead in takers for each in adventure.recipients(book.state, lead.step)]
        taker = next((each.id for each in owed if each in people.nearby(book.state)), book.state.at)
        return book.hand(who, taker, held, op.qty)
    book.take(who, held, op.qty)
    return book.note("item_lost", who, held.name, op.qty)


def _use_up(referee: Referee, keeper: Holder, op: RemoveItem) -> None:
    """What a person, a place or the companion has. People own more than is listed, and the plot's things last."""
    book, held = referee.book, matching(op.item_name, keeper.bag, Fit.SURE)
    if len(held) != 1 or key(held[0].name) in outline.indispensable(book.world):
        raise RefusalError("nothing_to_do")
    _check_is_in_reach(referee, keeper)
    qty = min(op.qty, held[0].qty)
    book.take(keeper.id, held[0], qty)
    book.note("item_gone", keeper.id, held[0].name, qty, audience=held[0].audience)


def _check_is_in_reach(referee: Referee, holder: Holder) -> None:
    where = holder.place if isinstance(holder, Npc) else holder.id if isinstance(holder, Site) else ""
    if where and not referee.is_at_hand(where) and all(stop.at != where for stop in referee.stops()):
        raise RefusalError("not_here", name=holder.name)
    if holder in referee.book.state.members and not referee.is_by(holder.id):
        groups.require_at_hand(referee.book.state, holder.id)


def holder_named(referee: Referee, name: str) -> Holder:
    """The hero, person or place that a name surely means."""
    book = referee.book
    if key(name) in UNNAMED:
        return book.state.hero(referee.hero(""))
    if key(name) == "here" and book.state.here:
        return book.state.here
    everything = [
        *book.state.members,
        *(npc for npc in people.everyone(book.world, book.state) if not named(npc.name, book.state.members)),
        *places.every_site(book.world, book.state),
    ]
    found = resolve(name, everything, "no_such_holder", Fit.SURE)
    if isinstance(found, Npc):
        return referee.involve(found)
    return places.learn_of(book, found) if isinstance(found, Site) else found


def move_item(referee: Referee, op: MoveItem) -> None:
    """A transfer makes nothing new, so no limit on gains binds it."""
    book = referee.book
    check_positive(op.qty)
    giver, taker = holder_named(referee, op.giver), holder_named(referee, op.to)
    if giver.id == taker.id:
        raise RefusalError("nothing_to_do")
    for end in (giver, taker):
        _check_is_in_reach(referee, end)
    if isinstance(giver, Hero):
        referee.check_may_lose(giver.id, op.by, price=op.item_name, to=taker.id if isinstance(taker, Hero) else "")
    if is_money(book.world, op.item_name) and isinstance(giver, Hero) and isinstance(taker, Hero):
        return book.hand_gold(giver.id, taker.id, op.qty)
    if isinstance(giver, Npc) and not matching(op.item_name, giver.bag) and isinstance(taker, Hero):
        return _make(referee, taker.id, ItemSpec(name=op.item_name, qty=op.qty))  # people own more than is listed
    _check_is_not_taken(book, giver.id, op.item_name)
    held = surely(op.item_name, giver.bag, "not_held" if isinstance(giver, Hero) else "not_there")
    return book.hand(giver.id, taker.id, held, op.qty)


def _check_is_own_doing(referee: Referee, who: str, cause: str) -> None:
    """A hero who did nothing has not sold, bought or used anything at a friend's word."""
    referee.check_may_lose(who, cause or (who if who in referee.story.acting else ""))


def _sellers(referee: Referee) -> list[Npc]:
    near = {npc.id for stop in referee.stops() for npc in people.nearby(stop)}
    return [npc for npc in referee.book.state.npcs if npc.id in near and adventure.stock_of(referee.book.world, npc)]


def trade(referee: Referee, op: Trade) -> None:
    book, who = referee.book, referee.hero(op.target)
    check_positive(op.qty)
    _check_is_own_doing(referee, who, op.by)
    if not (sellers := _sellers(referee)):
        raise RefusalError("no_trade")
    if op.op == "buy":
        offers = [(item, npc) for npc in sellers for item in adventure.stock_of(book.world, npc)]
        item = _on_sale(op.item_name, [*dict(offers)])
        seller = min((npc for ware, npc in offers if ware == item), key=lambda npc: item in npc.bought)
        book.charge(who, item.price * op.qty)
        take_from_stock(book, seller, item, op.qty)
        return book.give(who, item, op.qty)
    held = surely(op.item_name, book.state.hero(who).bag, "not_held")
    if held.item.kind == "quest" or held.item.price < 2:
        raise RefusalError("no_buyer", name=held.name)
    book.take(who, held, op.qty)
    said, ends = referee.act_of(who).text, (referee.before.at, book.state.at)
    dealers = [
        npc for npc in sellers if any(each.kind == held.item.kind for each in adventure.stock_of(book.world, npc))
    ]
    meant = matching(op.by, sellers, Fit.MAYBE) or sellers
    buyer = min(meant, key=lambda npc: (not is_named_in(said, npc.name), npc.place not in ends, npc not in dealers))
    book.note("item_lost", who, held.name, op.qty, buyer.id)
    if held.item in buyer.bought or held.item not in adventure.stock_of(book.world, buyer):
        book.change(buyer.id, bought=(*buyer.bought, *[held.item] * op.qty)[-MAX_BOUGHT:])
    return book.pay(who, held.item.price // 2 * op.qty)


def take_from_stock(book: Ledger, seller: Npc, item: Item, qty: int) -> None:
    """A seller's own wares never run out, but what heroes have sold them does."""
    if left := seller.bought.count(item):
        if qty > left:
            raise RefusalError("too_few", name=item.name, qty=left)
        book.change(seller.id, bought=(*(each for each in seller.bought if each != item), *[item] * (left - qty)))


def _on_sale(name: str, stock: list[Item]) -> Item:
    best, found = best_fits(name, stock)
    if best < Fit.SURE or len(found) > 1:
        raise RefusalError("on_sale", options=", ".join(f"{item.name} ({item.price})" for item in stock))
    return found[0]


def _patient(referee: Referee, op: UseItem) -> str:
    """A model may also name what a thing is put to use on."""
    found = matching(op.on, referee.book.state.members, Fit.SURE) if op.on else []
    return found[0].id if len(found) == 1 else ""


def use_item(referee: Referee, op: UseItem) -> None:
    book, who = referee.book, referee.hero(op.target)
    held = surely(op.item_name, book.state.hero(who).bag, "not_held")
    just_given = any((e.kind, e.whom, e.what) == ("item_given", who, held.name) for e in book.events)
    if held.item.slot or not just_given:
        _check_is_own_doing(referee, who, op.by)  # a friend may apply what they have just handed over
    if held.item.slot:
        worn = any(stack.id == held.id and stack.equipped for stack in referee.before.hero(who).bag)
        mistaken = worn and referee.story.exact and not op.anyway  # a model may mean wielding it, or have just got it
        if mistaken or not held.equipped:
            upkeep.equip(book, Equip(hero=who, item=held.id))
    elif not held.item.usable and not referee.story.exact:  # a model may mean wearing it, or only putting it to use
        raise RefusalError("nothing_to_do")
    elif op.anyway and held.item.usable:
        book.consume(who, held, who)
    else:
        upkeep.use(book, Use(hero=who, item=held.id, on=_patient(referee, op) or referee.patients.get(who, "")))
