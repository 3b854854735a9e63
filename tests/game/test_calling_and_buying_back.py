"""Where a travelling hero can call on the way, and that a thing which was sold is never in two places."""

import pytest

from bot.game.changes import Act, Story, Whisper
from bot.game.items import Item
from bot.game.names import named
from bot.game.plot import adventure
from bot.game.retraction import retraction
from bot.game.rules import apply, carried_over
from bot.game.world import Person, Quest, Step
from tests.game.test_adventures import SEARCH, Tale
from tests.game.valley import SEED, WORLD, by, fight, gain, held, hero, move, party, quest, turn, verdicts

BUY, SELL = ({"op": op, "itemName": "Iron Sword"} for op in ("buy", "sell"))


def rich(world=WORLD):
    state = party(world=world)
    return state.but(heroes=(hero(state).but(gold=500),))


def on_sale(state, world=WORLD):
    return [item.name for item in adventure.stock_of(world, named("Oda Finch", state.npcs))]


def hidden(world, before, outcome):
    return apply(world, outcome.state, retraction(world, before, outcome.state, outcome.events, "Foe"), SEED).state


def test_a_fight_is_not_won_from_afar_by_a_hero_who_is_going_elsewhere():
    hunt = Quest(name="Eel Hunt", steps=(Step(goal="Beat them", do="win", target="Eels", text="Gone."),))
    world = WORLD.but(quests=(hunt,))
    state = turn(party(world=world), move("Fen"), world=world).state.but(fight=None)  # as after running away
    state = turn(state, move("Green"), world=world).state

    outcome = turn(state, move("Old Mill"), quest("Eel Hunt", stepDone=True), world=world)
    assert verdicts(outcome) == ["applied", "step_elsewhere"]


@pytest.mark.parametrize(
    ("begun", "verdict"), [((), "applied"), ((fight("Rat") | {"target": "Rhen"},), "no_such_clue")]
)
def test_a_hero_cannot_call_where_friends_are_fighting(begun, verdict):
    state = turn(party("Rhen", "Mira"), move("Old Mill") | {"target": "Mira"}, *begun).state
    ops = move("Mill Loft") | {"target": "Mira"}, {"op": "reveal_clue", "clue": "clue1", "target": "Mira"}
    beside = {"acts": {"Mira": "go"}, "present": ("h2",), "elsewhere": ("h1",)}

    assert verdicts(turn(state, *ops, **beside)) == ["applied", verdict]


def test_a_friends_journey_takes_nobody_else_to_a_shop():
    state = turn(party("Rhen", "Mira"), move("Old Mill")).state
    outcome = turn(state, move("Green") | {"target": "Mira"}, SELL | {"target": "Rhen"})

    assert verdicts(outcome) == ["applied", "no_trade"]


def test_what_is_bought_back_as_a_payment_and_a_gain_leaves_the_shop():
    sold = turn(rich(), SELL).state
    back = turn(sold, by("spend_gold", hero(rich()).bag[0].item.price), gain("Iron Sword"))

    assert (held(back, "Iron Sword"), on_sale(back.state)) == (1, ["Elixir"])


def test_what_is_bought_back_unseen_leaves_the_shop_though_something_else_is_sold():
    sold = turn(rich(), SELL).state
    ops = BUY, {"op": "sell", "itemName": hero(sold).bag[0].name}
    whisper = Whisper(hero="h1", act=Act(heroes=("h1",), text="swap"), ops=ops)
    back = apply(WORLD, sold, Story(present=("h1",), whispers=(whisper,)), SEED)

    assert (held(back, "Iron Sword"), on_sale(back.state)) == (1, ["Elixir"])


def test_one_thing_sold_to_a_neighbour_does_not_limit_a_shops_own_wares():
    world = WORLD.but(people=(*WORLD.people, Person(name="Ned Tull", place="Green", sells=("Healing Tonic",))))
    state = turn(rich(world), {"op": "buy", "itemName": "Elixir"}, world=world).state
    state = turn(state, {"op": "sell", "itemName": "Elixir"}, acts={"Rhen": "sell to Ned Tull"}, world=world).state

    assert held(turn(state, {"op": "buy", "itemName": "Elixir", "qty": 2}, world=world), "Elixir") == 2


def test_a_safety_card_does_not_give_back_what_was_sold_and_paid_for():
    state = hidden(WORLD, rich(), turn(rich(), SELL, gain("Spider")))

    assert (held(state, "Spider"), held(state, "Iron Sword"), "Iron Sword" in on_sale(state)) == (0, 0, True)


def test_a_safety_card_does_not_give_back_what_the_plot_took():
    story = Tale(('then.learn = "Oily Boots"', 'then.lose = "Brass Key"'))
    before = story.turn(SEARCH).state
    outcome = story.turn({"op": "reveal_clue", "clue": "topic1"}, gain("Spider"))

    assert held(hidden(story.world, before, outcome), "Brass Key") == 0


def test_a_safety_card_leaves_a_thing_from_another_world_that_was_bought_back():
    state = rich()
    sword = hero(state).bag[0].but(item=Item(name="Moon Blade", kind="weapon", price=20))
    sold = turn(state.with_(hero(state).but(bag=(sword,))), SELL | {"itemName": "Moon Blade"}).state

    assert held(hidden(WORLD, sold, turn(sold, BUY | {"itemName": "Moon Blade"})), "Moon Blade") == 1


def test_a_continued_campaign_has_nothing_on_sale_from_the_last():
    sold = turn(rich(), SELL).state

    assert on_sale(apply(WORLD, sold, carried_over(WORLD, sold, WORLD, "old"), SEED).state) == ["Elixir"]
