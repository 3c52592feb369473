import pytest
from playwright.async_api import expect

from tests.harness.proxy import Proxy
from tests.web.scenes import Duel, forgive_failed_connections, with_a_clock_to_steer


async def test_a_reload_returns_to_the_game(server, browse):
    duel = await Duel.begin(server, browse)
    tab = duel.tab
    await duel.exchange("A0", "B0", "A1", "J9")
    before = await tab.page.locator(".boards").aria_snapshot()
    assert "A0, Scoutship, sunk" in before

    await tab.page.reload()
    await tab.sees("Your turn")
    assert await tab.page.locator(".boards").aria_snapshot() == before
    await duel.exchange("B1")

    await tab.page.goto("about:blank")
    await duel.bob.expect("AWAY")
    await duel.bob.ask("RESIGN", "OVER")
    await tab.open()
    await expect(tab.banner).to_contain_text("You have won against bob.")
    await tab.link("See how it ended").click()
    await tab.sees("Victory")
    await tab.link("Lobby").click()
    await expect(tab.banner).to_be_empty()


async def test_a_killed_server_comes_back_with_the_game(spawn, opened, browse, complaints):
    server = spawn("--thinkers=0", opened=opened)
    duel = await Duel.begin(server, browse, "shots=2")
    tab = duel.tab
    await tab.cell("A0").click()
    await tab.field("Message").fill("half a thought")

    server.kill()
    await expect(tab.banner).to_contain_text("Reconnecting")
    await tab.cell("B0").click()
    await tab.button("Fire 2/2").click()
    await expect(tab.toast).to_have_text("There is no connection to the server just now.")
    server.start()
    await expect(tab.banner).to_be_empty()

    await tab.button("Fire 2/2").click()
    await expect(tab.detail).to_contain_text("2 hits, Scoutship sunk")
    await expect(tab.field("Message")).to_have_value("half a thought")
    assert await tab.own_fleet() == duel.fleet
    forgive_failed_connections(complaints)


async def test_a_shot_whose_answer_is_lost_is_fired_once(server, browse):
    async with Proxy(server.ports["web"]) as proxy:
        duel = await Duel.begin(
            server, browse, url=f"http://{proxy.address}", before=with_a_clock_to_steer
        )
        tab, bob = duel.tab, duel.bob
        proxy.fall_silent(answers_only=True)
        await tab.cell("A0").click()
        await bob.expect("TURN bob")
        await bob.ask("FIRE J0", "TURN")
        await tab.page.clock.fast_forward(13_000)

        await expect(tab.cell("A0")).to_have_accessible_name("A0, hit, last shot")
        await expect(tab.detail).to_contain_text("bob fires at J0")
        await tab.fire("B0")
        assert (await bob.expect("SHOT")).endswith("B0 SUNK Scoutship A0 B0")
        await tab.page.close()


async def test_two_tabs_do_not_fight_over_the_seat(server, browse, complaints):
    duel = await Duel.begin(server, browse, "clock=600")
    first = duel.tab
    second = await first.another_tab()
    await expect(second.link("Back to your game")).to_be_visible()
    await second.link("History").click()
    await expect(second.page.get_by_text("No finished games yet.")).to_be_visible()
    await duel.exchange("A0")

    await second.link("Back to your game").click()
    await first.sees("Playing elsewhere")
    await second.sees("Your turn")
    await server.stop()
    for tab in (first, second):
        await expect(tab.banner).to_contain_text("Reconnecting")
    await server.start()
    for tab in (first, second):
        await expect(tab.banner).to_be_empty()
    await first.sees("Playing elsewhere")
    await second.fire("B0")

    await first.button("Play here").click()
    await second.sees("Playing elsewhere")
    await expect(first.cell("B0")).to_have_accessible_name("B0, Scoutship, sunk, last shot")
    forgive_failed_connections(complaints)


@pytest.mark.parametrize("way_in", ["Quick match", "Create a game"])
async def test_waiting_outlasts_a_restart(server, browse, complaints, way_in):
    tab = await browse(server.url)
    await tab.button(way_in).click()
    await tab.sees("Waiting for 1 more player")
    code = tab.code
    await server.stop()
    await expect(tab.banner).to_contain_text("Reconnecting")
    await server.start()

    bob = await server.talker("bob")
    await bob.ask("PLAY" if way_in == "Quick match" else f"JOIN {code}", "GAME")
    await tab.sees("Place your fleet")
    forgive_failed_connections(complaints)


async def test_a_server_that_has_forgotten_the_player(server, browse, complaints, tmp_path):
    tab = await browse(server.url)
    await tab.take_name("ada")
    await tab.button("Play the computer").click()
    await tab.sees("Place your fleet")
    await server.stop()
    server.settings["db"] = str(tmp_path / "new.db")
    await server.start()

    await tab.link("Back to the lobby").click()
    await tab.button("Play the computer").click()
    await tab.ready()
    await expect(tab.own_board.get_by_role("heading")).to_have_text("ada")
    forgive_failed_connections(complaints)


async def test_a_strict_rate_limit_only_slows_the_page(serve, browse):
    server = await serve(web_port=0, commands_per_second=1)
    tab = await browse(server.url, "#/ranking")
    await expect(tab.page.get_by_text("Nobody is ranked yet")).to_be_visible()
    await tab.page.evaluate("""async () => {
        for (const name of "abc") {
            location.hash = `#/history/${name}`;
            await new Promise((resolve) => addEventListener("hashchange", resolve));
        }
    }""")
    await tab.link("Play").click()
    await expect(tab.button("Quick match")).to_be_visible()
    await expect(tab.toast).to_be_empty()
    assert server.stats.refusals["rate-limit"]


async def test_playing_with_storage_forbidden(server, browse):
    async def forbid(context):
        await context.add_init_script("""
            for (const name of ["localStorage", "sessionStorage"]) {
                Object.defineProperty(window, name, { get() { throw new Error("forbidden"); } });
            }
        """)

    duel = await Duel.begin(server, browse, before=forbid)
    await duel.exchange("A0")
    await expect(duel.tab.cell("A0")).to_have_accessible_name("A0, hit, last shot")
