"""Bots on the page: marked as such, ranked apart, and kept out of a quick match."""

from playwright.async_api import expect

from tests.harness.players import resign_after_a_shot_each


async def bot(server):
    robo = await server.talker("robo")
    await robo.ask("BOT ON", "BOT ON")
    await robo.open("PLAY")
    return robo


async def test_the_ranking_of_people_and_that_of_bots(server, browse):
    robo, alice = await bot(server), await server.talker("alice")
    await alice.ask("PLAY", "PLACING")
    await resign_after_a_shot_each(alice, robo)
    tab = await browse(server.url, "#/ranking", viewport={"width": 360, "height": 700})
    rows = tab.page.locator("tbody th")
    await expect(rows).to_contain_text(["robo bot", "alice"])
    for shown, name in (("People", "alice"), ("Bots", "robo")):
        await tab.page.get_by_label(shown).check()
        await expect(rows.locator("a")).to_have_text([name])
    await rows.locator("a").click()
    await tab.page.go_back()
    await expect(tab.page.get_by_label("Bots")).to_be_checked()
    await expect(rows.locator("a")).to_have_text(["robo"])


async def test_people_only_outlasts_a_reload_and_otherwise_a_bot_is_marked(server, browse):
    await bot(server)
    tab = await browse(server.url, viewport={"width": 360, "height": 700})
    await tab.page.get_by_label("People only").check()
    await tab.button("Quick match").click()
    await expect(tab.page.get_by_text("Free seat")).to_be_visible()
    await tab.page.reload()
    await expect(tab.page.get_by_text("Free seat")).to_be_visible()
    other = await browse(server.url, viewport={"width": 360, "height": 700})
    await other.button("Quick match").click()
    await other.ready()
    await expect(other.page.locator('[data-player="robo"] .tags')).to_contain_text("bot")
