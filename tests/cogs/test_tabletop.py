"""/roll and /map in Discord."""


async def test_a_roll_is_public_and_a_mistake_is_private(server):
    await server.start()

    assert "403" in await server.slash(server.rhen, "roll", dice="3d1 + 400 # @everyone")
    assert "Write dice such as" in await server.slash(server.rhen, "roll", dice="banana")
    assert server.text.count("rolls") == 1
    assert "Rhen rolls 403" in server.text
    assert not server.pinged


async def test_the_map_is_a_private_picture_with_a_legend(server):
    await server.start()

    answer = await server.slash(server.mira, "map")

    assert "Trestle Square: 📍 Rhen" in answer
    assert [file.filename for file in answer.messages[0].attachments] == ["map.png"]
