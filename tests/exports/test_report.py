"""The report, in a real browser."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from bot.table.commands import history
from tests.exports.reading import GOLD, download

NAME = "<script>a=1</script>"
ACTION = "</script><script>a=2</script><!--"
REPLY = "<img src=x onerror=a=3> $title **bold** 🎲"


@pytest.fixture
async def page():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield await browser.new_page(offline=True)
        await browser.close()


async def play_an_evening(game):
    await game.open("Rhen")
    await game.act("Rhen", ACTION, "A marmot watches.")
    for _ in range(2):  # a refused op earns a retelling
        game.model.will_reply(f"{REPLY} Rhen finds 7 gold.", state_ops=[GOLD, {"op": NAME}])
    await game.do("Rhen", history.regenerate)
    for n in range(20):
        await game.act("Rhen", f"take step {n}")
    await game.join(NAME)


async def test_the_report_shows_searches_and_keeps_markup_as_text(game, page, tmp_path):
    await play_an_evening(game)
    report = tmp_path / "report.html"
    report.write_bytes((await download(game, "report"))["report.html"])
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))

    await page.goto(report.as_uri())

    await expect(page.locator("article").first.locator("h2")).to_contain_text("Turn 1")
    for hidden in ("marmot", "gold: 15 → 22", "What the model received"):
        await expect(page.locator("main")).not_to_contain_text(hidden)
    await page.locator("article", has_text=REPLY).get_by_text("Behind the scene").click()
    await expect(page.get_by_text("Rhen, gold: 15 → 22")).to_be_visible()

    await page.get_by_label("Prompts and state").check()
    discarded, kept = await page.locator("article", has_text="of 2 ·").all()
    await expect(discarded.locator("h2")).to_contain_text("discarded")
    await expect(kept.locator("h2")).not_to_contain_text("discarded")
    for text in (ACTION, REPLY):
        await expect(kept.locator(".story")).to_contain_text(text)
    for text in (ACTION, "Applied", f'Refused: {{"op": "{NAME}"}}', "Rhen, gold: 15 → 22"):
        await expect(kept.locator(".record")).to_contain_text(text)
    for summary in await kept.get_by_text("party ·").all():
        await summary.dispatch_event("click")
    await expect(kept.locator("pre", has_text="HP 26/26").first).to_be_visible()

    await page.get_by_label("Go to turn").fill("22")
    await page.keyboard.press("Enter")
    await expect(page.locator("article").first).to_contain_text("take step 19")
    await expect(page.locator("main")).to_contain_text(f"{NAME} joins")

    await page.get_by_role("searchbox").fill("MARMOT")
    await expect(page.locator("article")).to_have_count(1)
    await expect(page.locator("mark").first).to_have_text("marmot")
    await page.get_by_label("Discarded turns").uncheck()
    await expect(page.locator("#count")).to_have_text("Nothing found")

    await page.get_by_label("Where to search").select_option("prompts")
    await page.get_by_role("searchbox").fill("**bold**")
    await expect(page.locator("article h2").first).to_contain_text("Turn 2")  # its check was sent the passage
    await expect(page.locator("pre mark").first).to_be_visible()

    assert await page.evaluate("typeof a") == "undefined"
    assert await page.locator("main img, main script").count() == 0
    assert (requests, complaints) == ([report.as_uri()], [])
    assert "default-src 'none'" in await page.locator("meta[http-equiv]").get_attribute("content")


async def test_a_message_that_many_prompts_share_is_in_the_file_once(game):
    await game.open()
    for n in range(3):
        await game.act("Rhen", f"take step {n}")

    report = (await download(game, "report"))["report.html"].decode()

    assert report.count(game.model.turns[-1].messages[0].content[:40].splitlines()[0]) == 1
