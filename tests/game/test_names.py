"""Names as models write them. A death, a payment or a move never rests on a doubtful one."""

import pytest

from bot.game.names import is_named_in, named
from bot.game.world import Place
from tests.game.valley import WORLD, among, by, fight, gain, golds, held, hero, lose, move, npc, party, turn, verdicts

ALONE = party()


def dead(outcome):
    return [each.name for each in outcome.state.npcs if not each.alive]


def stacks(outcome):
    return [(stack.name, stack.qty) for stack in hero(outcome).bag[len(hero(ALONE).bag) :]]


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ("Wife of Jory", "Jory"), ("Jory's Wife", "Jory"), ("Jory’s Wife", "Jory"), ("Wife-of-Jory", "Jory"),
        ("Jory-Ann", "Jory"), ("Jory", "Mary-Jory"), ("Jory", "Jory's Dog"), ("Jory", "Ghost of Jory"),
        ("Jory", "Wife (Jory)"), ("Jory", "Jory Junior"), ("Jory", "Jorys Hund"), ("Jory Vale", "Anna Vale"),
        ("Simon", "Simone"), ("Guard 1", "Guard 2"), ("Brann the Smith", "Brann the Baker"),
        ("Esposa de Jory", "Jory"), ("La Hija del Molinero", "Molinero"), ("Jorys Frau", "Jory"),
        ("Frau des Müllers", "Müller"), ("Жена Ивана", "Иван"), ("Александра", "Александр"),
        ("乔里的妻子", "乔里"), ("乔里妻子", "乔里"), ("李明华", "李明"), ("李明", "明李"), ("李明", "李华"),
    ],
)  # fmt: skip
def test_a_name_that_may_be_anothers_kills_nobody(known, said):
    assert dead(turn(among(known), npc(said, alive=False))) == []


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ("Brann the Smith", "Brann"), ("Brann the Smith", "the smith"), ("Brann, Smith of Ely", "BRANN"),
        ("Jory Vale", "Jory"), ("Jory Vale", "jory-vale"),
        ("Jory Vale", "Jory Vale (dying)"), ("Jory-Ann Vale", "Jory-Ann"), ("Jory's Wife", "jorys wife"),
        ("José Núñez", "Jose"), ("El Molinero", "Molinero"),
        ("Jürgen Groß", "Jürgen Gross"), ("Иван Петров", "иван"),
        ("铁匠布兰", "布兰"), ("奥多·法洛", "奥多"),
    ],
)  # fmt: skip
def test_a_short_form_or_a_title_means_its_bearer_and_makes_no_second_person(known, said):
    state = among(known)
    assert dead(turn(state, npc(said, alive=False))) == [known]
    assert len(among(said, state=state).npcs) == len(state.npcs)


@pytest.mark.parametrize("form", ["{id}", "Jory ({id})", "Jory Vale ({id}), here", "乔里（{id}）", "Jory [{id}]"])
def test_an_id_settles_which_of_two_is_meant(form):
    state = among("Jory Reed", "Jory Vale")
    said = form.format(id=named("Jory Vale", state.npcs).id)
    assert dead(turn(state, npc(said, alive=False))) == ["Jory Vale"]


@pytest.mark.parametrize("said", ["Captain Oda", "Oda the Bold", "Old Oda", "Oda Finch the Elder", "Oda Finch, grocer"])
def test_a_nickname_makes_no_second_person(said):
    assert len(among(said).npcs) == len(ALONE.npcs)


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (["Jory Vale"], "Agnes Vale"), (["Jory Vale", "Vale"], "Agnes Vale"), (["Wife of Jory"], "Jory"),
        (["Jory"], "Jory's Wife"), (["Jorys Frau"], "Jory"), (["Esposa de Jory"], "Jory"), (["Жена Ивана"], "Иван"),
        (["乔里的妻子"], "乔里"), (["李明"], "李华"), (["Guard 1"], "Guard 2"), (["Simon"], "Simone"),
        (["Jory the Elder"], "Jory the Younger"),
    ],
)  # fmt: skip
def test_a_relative_is_a_new_person(known, new):
    assert named(new, among(*known, new).npcs)


def test_a_hero_and_a_person_who_share_a_first_name_are_kept_apart():
    state = party("Oda")
    outcome = turn(state, npc("Oda", alive=False), by("spend_gold", 5, "Oda Finch"), by("damage", 3, "Oda Finch"))
    assert verdicts(outcome) == ["not_a_person", "no_such_hero", "no_such_hero"]
    assert (dead(outcome), outcome.state.heroes) == ([], state.heroes)


@pytest.mark.parametrize("said", ["h2", "Mira (h2, she/her)", "Lady Mira", "mira", "Mira the Rogue"])
def test_a_hero_is_found_by_id_title_or_listing(said):
    assert golds(turn(party("Rhen", "Mira"), by("add_gold", 5, said))) == [15, 20]


def with_locked(name):
    return WORLD.but(places=(Place(name="Green", links=(name,)), Place(name=name, needs="Brass Key", barred="Shut.")))


@pytest.mark.parametrize(
    ("locked", "said"),
    [
        *(("Old Vault", said) for said in (
            "the vault", "Old Vaults", "place2", "Old Vault (place2)", "Inside the Old Vault", "Inside the Vault",
            "Deed Vault", "the archive vault", "Vault Interior", "The Old Vault's Back Room", "old-vault",
        )),
        ("Cripta Vieja", "la cripta vieja"), ("Cripta Vieja", "Interior de la Cripta"),
        ("Altes Gewölbe", "Im Alten Gewölbe"), ("Старое Хранилище", "Внутри Старого Хранилища"),
        ("旧金库", "金库"), ("旧金库", "金库里面"),
    ],
)  # fmt: skip
def test_no_other_name_opens_a_locked_place(locked, said):
    world = with_locked(locked)
    state = party(world=world)
    rumoured = turn(state, npc("Oda", location=said), world=world).state
    for start in (state, rumoured):
        outcome = turn(start, move(said), world=world)
        assert (outcome.state.place, verdicts(outcome)) == ("Green", ["barred"])


@pytest.mark.parametrize(
    ("locked", "said"),
    [("Old Vault", "Old Tannery"), ("旧金库", "旧磨坊")],
)
def test_a_place_that_only_shares_a_word_is_new(locked, said):
    world = with_locked(locked)
    assert turn(party(world=world), move(said), world=world).state.place == said


@pytest.mark.parametrize(("first", "again"), [("Cripta", "La Cripta"), ("Der Hafen", "Hafen"), ("Heron Ford", "ford")])
def test_an_invented_place_is_found_again(first, again):
    there = turn(ALONE, move(first)).state
    assert turn(turn(there, move("Green")).state, move(again)).state.at == there.at


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("Axe", "Axes"), ("Pie", "Pies"), ("Tin Key", "Tin Keys"), ("Ruby", "Rubies"), ("Knife", "Knives"),
        ("Loaf", "Loaves"), ("Compass", "Compasses"), ("Torch", "Torches"), ("Vial of Oil", "Vials of Oil"),
        ("Poción Roja", "Pociones Rojas"), ("Nuez", "Nueces"), ("Kerze", "Kerzen"), ("Heiltrank", "Heiltränke"),
        ("Свеча", "Свечи"), ("Красное зелье", "Красные зелья"),
    ],
)  # fmt: skip
def test_a_plural_names_the_same_thing(one, many):
    outcome = turn(turn(ALONE, gain(one), gain(many, qty=4)).state, lose(many, qty=2))
    assert stacks(outcome) == [(one, 3)]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Cap", "Cape"), ("Pan", "Pane"), ("Candle Snuffer", "Candle"), ("Key to the Tower", "Tower"), ("Мечта", "Меч"),
     ("蜡烛台", "蜡烛"), ("Mango de Hacha", "Hacha")],
)  # fmt: skip
def test_a_like_name_is_another_thing(one, other):
    state = turn(ALONE, gain(one)).state
    assert stacks(turn(state, lose(other))) == [(one, 1)]
    assert stacks(turn(state, gain(other))) == [(one, 1), (other, 1)]


@pytest.mark.parametrize("said", ["Candle x5", "Candle ×5", "Candle (x5)", "5 Candles", "5x Candle", "Candle×5"])
def test_a_count_in_a_name_is_the_quantity(said):
    assert stacks(turn(ALONE, gain("Candle"), gain(said))) == [("Candle", 6)]


@pytest.mark.parametrize("name", ["10 Foot Pole", "Box 5", "Flask (cracked)"])
def test_a_number_or_a_bracket_may_be_part_of_a_name(name):
    assert stacks(turn(ALONE, gain(name))) == [(name, 1)]


@pytest.mark.parametrize("form", ["{id}", "Tallow Candle ({id}, x4)", "Candle ({id})", "Candles (x4, lit)"])
def test_a_thing_can_be_named_as_the_prompt_lists_it_without_losing_the_whole_stack(form):
    state = turn(ALONE, gain("Tallow Candle", qty=4)).state
    assert held(turn(state, lose(form.format(id=hero(state).bag[-1].id))), "Tallow Candle") == 3


def test_more_of_a_listed_thing_joins_its_stack():
    state = turn(ALONE, gain("Candle", qty=4)).state
    assert stacks(turn(state, gain(f"Candle ({hero(state).bag[-1].id}, x4)"))) == [("Candle", 5)]


@pytest.mark.parametrize(
    ("text", "name", "found"),
    [
        ("steal Mira's purse", "Mira Vale", True), ("Ich schlage Miras Kopf", "Mira", True),
        ("ударить Миру", "Мира", True), ("我攻击米拉", "米拉", True), ("我攻击Mira", "Mira", True),
        ("미라를 공격", "미라", True), ("a cup of tea", "Tam of Reeds", False),
        ("open the door", "The Grey One", False),
    ],
)  # fmt: skip
def test_a_name_is_seen_in_a_text_of_any_language(text, name, found):
    assert is_named_in(text, name) == found


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ("Odo Fallow", "Young Odo Fallow"), ("Mother Jory", "Jory"), ("Jory Vale", "Captain Jory Vale"),
        ("José Núñez", "Don José Núñez"), ("Иван Петров", "Капитан Иван Петров"), ("布兰", "铁匠布兰"),
    ],
)  # fmt: skip
def test_a_title_or_a_surname_makes_no_second_person_but_is_too_little_to_kill_by(known, said):
    state = among(known)
    outcome = turn(state, npc(said, alive=False), npcs=({"name": said},))
    assert (dead(outcome), verdicts(outcome), len(outcome.state.npcs)) == ([], ["ambiguous"], len(state.npcs))


def test_someone_far_away_dies_only_by_a_whole_name_or_a_known_alias():
    away = turn(among("Captain Oda Finch"), move("Heron Ford")).state
    assert dead(turn(away, npc("Oda", alive=False))) == []
    for said in ("Oda Finch", "Captain Oda Finch"):
        assert dead(turn(away, npc(said, alive=False))) == ["Oda Finch"]


@pytest.mark.parametrize(("locked", "said"), [("Old Vault", "Wine Vault"), ("Cripta Vieja", "Torre Vieja")])
def test_a_namesake_far_from_a_locked_place_is_new(locked, said):
    world = with_locked(locked)
    world = world.but(places=(Place(name="Road", links=("Green",)), *world.places))
    assert turn(party(world=world), move(said), world=world).state.place == said


@pytest.mark.parametrize(("known", "said"), [("Goblin King", "the goblin"), ("Tom the Rat Catcher", "a rat")])
def test_a_creature_in_a_persons_name_is_not_them(known, said):
    assert dead(turn(among(known), npc(said, alive=False))) == []


@pytest.mark.parametrize("foes", [("Bandit",), ("Bandit", "Bandit")])
def test_the_death_of_a_foe_does_not_kill_a_person_named_for_their_kind(foes):
    state = turn(among("Bandit Leader"), fight(*foes)).state
    assert dead(turn(state, npc("Bandit", alive=False), phase="aftermath")) == []
    assert dead(turn(state, npc("Bandit Leader", alive=False), phase="aftermath")) == ["Bandit Leader"]


def test_a_letter_without_its_stroke_makes_no_second_person():
    assert len(among("Łukasz Søren", "Lukasz Soren").npcs) == len(ALONE.npcs) + 1


@pytest.mark.parametrize(
    ("said", "lost"),
    [(["Mira"], [0, 3, 0]), (["Mira", "Tam"], [0, 3, 3]), ("Mira and Tam", [0, 3, 3]), ("h2, h3", [0, 3, 3]),
     ("Mira和Tam", [0, 3, 3]), ("party", [3, 3, 3]), ("Mira (shielding Tam)", [0, 3, 0])],
)  # fmt: skip
def test_a_wound_is_for_each_hero_that_it_names(said, lost):
    state = party("Rhen", "Mira", "Tam")
    outcome = turn(state, by("damage", 3, said), acts={"Rhen": "pull the lever"})
    assert [old.hp - new.hp for old, new in zip(state.heroes, outcome.state.heroes, strict=True)] == lost


@pytest.mark.parametrize("said", ["Rhen and Mira", ["Rhen", "Mira"]])
def test_one_hero_does_not_pay_what_was_asked_of_two(said):
    outcome = turn(party("Rhen", "Mira"), by("spend_gold", 5, said), gain("Lute", "Rhen"), acts={"Rhen": "buy it"})
    assert (golds(outcome), verdicts(outcome)) == ([15, 15], ["ambiguous", "unpaid"])


@pytest.mark.parametrize("said", ["here", "place9"])
def test_no_place_is_invented_for_an_id_or_for_here(said):
    assert turn(ALONE, move(said)).state.sites == ALONE.sites


@pytest.mark.parametrize("field", ["amount", "quantity", "count"])
def test_a_quantity_by_another_name_is_not_taken_for_one(field):
    gift = {"op": "move_item", "itemName": "gold", "from": "Rhen", "to": "Mira", field: 10}
    outcome = turn(party("Rhen", "Mira"), gift, gain("Arrow", "Rhen") | {field: 4}, gain("Nail", "Rhen", **{field: 3}))
    assert (golds(outcome), held(outcome, "Arrow"), held(outcome, "Nail")) == ([5, 25], 4, 3)


@pytest.mark.parametrize(("one", "other"), [("रीमा", "रामा"), ("バン", "パン"), ("ปู", "ปี")])
def test_names_that_differ_in_a_vowel_sign_or_in_voicing_are_two_names(one, other):
    assert dead(turn(among(one), npc(other, alive=False))) == []
    assert dead(turn(among(one, other), npc(other, alive=False))) == [other]
    assert [each.name for each in party(one, other).heroes] == [one, other]
    assert golds(turn(party(one, other), by("add_gold", 3, other))) == [15, 18]
