"""Two clicks on one confirmation, which takes a real process: simcord runs one action at a time."""

import copy

from bot.store import Store
from tests.rig.discord_server import GUILD
from tests.rig.table import Player, answer_to, text_of, until
from tests.table.test_worlds import MOOR

ADA = Player("Ada", manager=True)


async def test_every_confirmation_acts_once_and_keeps_its_answer(stage):
    store = await Store.open(stage.folder / "data/tablekeeper.sqlite3")
    await store.worlds.put(GUILD, "the-moor", MOOR)
    await store.close()
    await stage.start_bot()
    table = await stage.table()
    await table.slash(ADA, "start")
    await table.scene("Turn 1")

    async def clicked_twice(command, label, **values):
        """What the question says after two clicks at once, and a third that was slow to arrive."""
        question = await table.slash(ADA, command, **values)
        as_seen = copy.deepcopy(question)
        for click in [await table.send_click(ADA, as_seen, label) for _ in range(2)]:
            await answer_to(click)
        await table.click(ADA, as_seen, label)
        return text_of(question)

    for turn in (2, 3):
        await table.slash(ADA, "act", action="walk on")
        await table.scene(f"Turn {turn}")
    assert await clicked_twice("undo", "Undo") == "Done."
    await until(lambda: "is undone" in table.text, "the notice")

    stage.model.hold()
    await table.slash(ADA, "act", action="wait")
    assert await clicked_twice("undo", "stop") == "Done."
    stage.model.released.set()

    assert await clicked_twice("reset-scenario", "Reset", mode="fresh") == "Done."
    assert await clicked_twice("end", "End") == "Done."
    assert "is removed" in await clicked_twice("world remove", "Remove", world="the-moor")
    assert "backups remain" in await clicked_twice("forget-me", "Forget me")

    await until(lambda: "has ended" in table.text, "the last notice")
    assert [table.text.count(notice) for notice in ("is undone", "starts afresh", "has ended")] == [1, 1, 1]
