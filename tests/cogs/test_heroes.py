"""The commands that concern one's own hero, and what autocomplete offers for them."""

STEEL = {"op": "add_item", "item": {"name": "Steel Sword"}}
WOUND = {"op": "damage", "amount": 8}


async def test_join_with_a_name_seats_a_hero_at_once(server):
    await server.start()

    assert "Wren, level 1 Bard" in await server.slash(server.mira, "join", name="Wren", calling="bard")
    assert "Wren joins" in server.text


async def test_the_hero_form_outlives_a_restart_and_opens_filled_in_next_time(server):
    await server.start()
    form = await server.slash(server.mira, "join")

    await server.restart()
    sheet = await server.submit(server.mira, form, name="Wren", calling=["Mage"], pronouns="she/her", looks="Inky")

    assert "Wren, level 1 Mage" in sheet
    fields = [label["component"] for label in (await server.slash(server.mira, "join")).form["components"]]
    assert [field.get("value") for field in fields] == ["Wren", None, "she/her", "Inky", None]
    assert [option["label"] for option in fields[1]["options"] if option["default"]] == ["Mage"]


async def test_use_equip_give_and_rest_need_no_model(server):
    await server.start()
    await server.act(server.rhen, "pull the sword out of the nettles", state_ops=[STEEL, WOUND])
    await server.slash(server.mira, "join", name="Mira")
    calls = len(server.model.requests)

    assert await server.offered(server.rhen, "equip", "item") == ["Iron Sword"]
    assert "Iron Sword" in await server.slash(server.rhen, "equip", item="iron sword")
    await server.slash(server.mira, "use", item="Healing Tonic", on="Rhen")
    await server.slash(server.rhen, "give", item="gold", to="Mira", amount=5)
    await server.slash(server.rhen, "gm set", what="hp", value="3", name="Mira")
    await server.slash(server.mira, "rest")

    assert "HP 26/26\nMP 14/14 · Gold 10" in await server.slash(server.rhen, "sheet")
    sheet = await server.slash(server.mira, "sheet")
    assert "HP 22/22\nMP 12/12 · Gold 20" in sheet
    assert "Healing Tonic" not in sheet
    assert len(server.model.requests) == calls


async def test_the_table_waits_for_nobody_who_is_away_or_has_left(server):
    await server.start(server.mira, server.odo)

    await server.slash(server.mira, "away")
    await server.slash(server.odo, "leave")
    await server.act(server.rhen, "go on alone", "The road is long.")

    assert "The road is long." in server.text
    party = await server.slash(server.rhen, "party")
    assert "away" in party
    assert "Odo" not in party


async def test_autocomplete_offers_what_fits_the_option_and_the_typing(server):
    assert await server.offered(server.rhen, "use", "item") == []
    assert {"late-for-supper", "colossal-cave"} <= set(await server.offered(server.rhen, "start", "world"))
    await server.start(server.mira)

    for command, option, typed, expected in [
        ("reset-scenario", "world", "COLOSSAL", ["colossal-cave"]),
        ("join", "calling", "ar", ["Warden", "Bard"]),
        ("use", "item", "", ["Healing Tonic"]),
        ("use", "on", "", ["Rhen", "Mira", "Dimity Orrocks"]),
        ("give", "item", "gol", ["gold"]),
        ("give", "to", "", ["Mira"]),
        ("gm set", "name", "chairs", ["The Empty Chairs"]),
        ("table kick", "player", "", ["Mira"]),
        ("table ban", "player", "mi", ["Mira"]),
        ("table host", "player", "nobody", []),
    ]:
        assert await server.offered(server.rhen, command, option, typed) == expected, (command, option)


async def test_the_offered_button_opens_the_hero_form_and_retire_opens_an_empty_one(server):
    await server.start()
    receipt = await server.slash(server.mira, "act", action="look about")
    form = await server.click(server.mira, "Make my hero", receipt)
    assert "Wren, level 1 Mage" in await server.submit(server.mira, form, name="Wren", calling=["Mage"])

    form = await server.slash(server.mira, "retire")
    assert not form.form["components"][0]["component"].get("value")
    assert "Kestrel, level 1 Bard" in await server.submit(server.mira, form, name="Kestrel", calling=["Bard"])
    assert "Wren retires" in server.text
    assert "only just joined" in await server.slash(server.mira, "retire")
    assert "no choice to make" in await server.slash(server.mira, "level")
    assert "Help Rhen" in await server.slash(server.mira, "assist", hero="Rhen")
