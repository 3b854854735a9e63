"""What is too long for one message: the journal, and a runaway reply."""

import pytest

from bot.table.cards.scene import scene_card
from bot.table.cards.sheets import PEOPLE_LISTED, journal_card
from bot.table.editor import look
from bot.text.card import Card, block, plain_text
from tests.cogs.server import buttons, text_of

NAMES = [f"{start}{end}" for start in "Bran Cor Dun Fen Gar".split() for end in "a ek il oth um ys ax or".split()]
FACTS = [f"Once rowed the ferry to the {side} bank, in the year of the long flood." for side in ("east", "west")]


@pytest.fixture
async def crowd(server):
    await server.start()
    for first in range(0, len(NAMES), 8):
        met = NAMES[first : first + 8]
        await server.act(server.rhen, "greet", new_entities={"npcs": [{"name": name} for name in met]})
        for fact in FACTS:
            ops = [{"op": "update_npc", "npcName": name, "patch": {"fact": fact}} for name in met]
            await server.act(server.rhen, "listen", state_ops=ops)
    for n in range(12):
        await server.slash(server.rhen, "gm set", what="fact", value=f"Bell {n} is cracked.")
    return server


async def test_the_journals_pages_hold_everyone_and_every_fact_and_turn_after_a_restart(crowd):
    pages = [await crowd.slash(crowd.odo, "journal")]
    await crowd.restart()
    while any("Next" in button.label for button in buttons(pages[-1].messages[0])):
        pages.append(await crowd.click(crowd.odo, "Next", pages[-1]))

    text = "\n".join(page.text for page in pages)
    assert len(pages) > 1
    assert all(len(page.messages) == 1 and f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert [text.count(f"{name}:") for name in NAMES] == [1] * len(NAMES)
    assert [text.count(fact) for fact in FACTS] == [len(NAMES)] * 2
    assert all(f"Bell {n} is" in text for n in range(12))
    assert (await crowd.click(crowd.odo, "Previous", pages[-1])).text == pages[-2].text


async def test_a_button_jumps_to_a_section_until_the_campaign_is_replaced(crowd):
    old = await crowd.slash(crowd.odo, "journal")
    assert "Bell 0" in await crowd.click(crowd.odo, "What is known", await crowd.slash(crowd.odo, "journal"))

    await crowd.click(crowd.ada, "Reset", await crowd.slash(crowd.ada, "reset-scenario", mode="fresh"))

    assert "has ended" in await crowd.click(crowd.odo, "Next", old)
    assert not buttons((await crowd.slash(crowd.odo, "journal")).messages[0])


async def test_a_question_to_the_model_carries_only_the_newest_of_the_journal(crowd):
    table = await look(crowd.bot.parts.store, str(crowd.channel.id))
    text = plain_text(journal_card(table, table.known_to()))

    assert sum(f"{name}:" in text for name in NAMES) == PEOPLE_LISTED
    assert "Bell 11" in text


@pytest.mark.parametrize(("language", "said"), [("", "part of it is left out"), ("zh", "已省略一部分")])
async def test_a_runaway_card_takes_five_messages_keeps_its_end_and_says_so(server, language, said):
    await server.start(language=language)
    scene_buttons, before = [button.label for button in buttons(server.scene)], len(server.public)
    reeds = " ".join(f"Reed {n} bends in the wind." for n in range(8000))

    async with server.bot.parts.editor.edit(str(server.channel.id)) as table:
        rows = scene_card(table, table.story).rows
        table.posts.announce(Card(blocks=(block(reeds), block("Rhen gains 7 gold.")), rows=rows))
    await server.settle()

    assert len(server.public) - before == 5
    assert "Reed 0 bends" in server.text
    assert all(text in text_of(server.public[-1]) for text in ("Rhen gains 7 gold.", said))
    assert [button.label for button in buttons(server.public[-1])] == scene_buttons


async def test_a_private_answer_takes_five_messages_at_most(server):
    await server.start()
    server.model.side_reply = "The rules are long. " * 9000

    answer = await server.slash(server.rhen, "ooc", question="What are the rules?")

    assert "The rules are long." in answer
    assert len(answer.messages) <= 5
