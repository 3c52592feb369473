from playwright.async_api import expect

from tests.harness.players import open_fire, seat_at_one_game, sink_fleet
from tests.web.browsers import PHONE
from tests.web.scenes import Duel, finished_game, invited, mounted_at, with_a_clock_to_steer

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script> &amp; <b>bold</b>"


async def test_a_replay_by_link(server, browse):
    code, winner, loser = await finished_game(server)
    tab = await browse(server.url, f"#/replay/{code.lower()}/3", permissions=["clipboard-read"])
    await expect(tab.detail).to_have_text(f"{winner} fires at B0: {loser}’s Scoutship is sunk.")
    await expect(tab.page.locator(".sea .ship")).to_have_count(10)
    await tab.field("Show the fleets").uncheck()
    await expect(tab.page.locator(".sea .ship")).to_have_count(1)

    await tab.button("Previous shot").click()
    await expect(tab.cell("B0", loser)).to_have_accessible_name("B0, not shot")
    await tab.button("Copy link").click()
    await expect(tab.toast).to_have_text("Link copied.")
    copied = await tab.page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{server.url}/#/replay/{code}/2"

    await tab.field("Shot").fill("31")
    await tab.button("Play").click()
    await tab.sees(f"{winner} wins")
    await expect(tab.page.locator(".counter")).to_have_text("33 / 33")
    await expect(tab.button("Play")).to_be_visible()


async def test_from_the_ranking_to_a_replay_that_leaves_ones_game_alone(server, browse):
    code, winner, _ = await finished_game(server)
    tab = await browse(server.url)
    await tab.button("Play the computer").click()
    fleet = await tab.ready()
    await tab.link("Ranking").click()
    await expect(tab.page.get_by_role("row").nth(1)).to_contain_text(f"1{winner}")
    await tab.link(winner).click()
    await expect(tab.page.locator(".figures")).to_contain_text("All wins1/1Hit rate100%")
    await expect(tab.page.locator(".rows")).to_contain_text(f"{winner} won after 33 shots")
    await tab.page.get_by_role("link", name="Replay").click()
    await tab.sees("Replay")
    assert tab.code == code

    await tab.link("Back to your game").click()
    await tab.sees("Your turn")
    assert await tab.own_fleet() == fleet


async def test_history_comes_a_page_at_a_time(serve, browse):
    server = await serve(web_port=0, commands_per_second=100)
    ada = await server.talker("ada")
    for _ in range(21):
        await ada.ask("PLAY vs=random", "PLACING")
        await ada.ask("RESIGN", "OVER")
    tab = await browse(server.url, "#/history")
    await expect(tab.page.locator(".rows > li")).to_have_count(20)
    await tab.button("Older games").click()
    await expect(tab.page.locator(".rows > li")).to_have_count(21)
    await expect(tab.button("Older games")).to_be_hidden()
    await tab.field("Player").fill("nemo")
    await tab.button("Find").click()
    await expect(tab.page.locator(".empty")).to_have_text("Nobody has the name nemo.")


async def test_watching_from_the_lobby_takes_no_name(server, browse):
    tab = await browse(server.url, before=with_a_clock_to_steer)
    await expect(tab.page.get_by_text("no public games")).to_be_visible()
    talkers = [await server.talker(name) for name in ("ada", "bob")]
    await seat_at_one_game(talkers)
    winner, loser = await open_fire(talkers)
    await tab.page.clock.fast_forward(3000)
    await tab.link("Watch ada, bob").click()
    await tab.sees(f"{winner.name} to fire")
    await sink_fleet(winner, loser)
    await tab.sees(f"{winner.name} wins")
    await expect(tab.button("Choose a name")).to_be_visible()


async def test_the_rules_form(server, browse):
    tab = await browse(server.url)
    await tab.button("Customise").click()
    verdict = tab.page.get_by_role("dialog").get_by_role("status")
    await tab.field("Rows").fill("1")
    await expect(verdict).to_contain_text("Too crowded")
    await tab.field("Rows").fill("12")
    await tab.button("Add a ship").click()
    await tab.page.keyboard.type("<b>x</b>")
    await tab.button("Use these rules").click()
    await expect(verdict).to_contain_text("'<b>x</b>' is no ship name")

    await tab.field("Ship’s name").last.fill("Ark players=8")
    await tab.field("Ship’s length").last.fill("7")
    await tab.field("Columns").fill("9")
    await tab.field("Players").fill("3")
    await tab.field("Time a turn").fill("45")
    await tab.page.get_by_label("Shot rule").select_option("chain")
    await tab.field("Ships may touch").uncheck()
    await tab.button("Use these rules").click()
    await expect(verdict).to_have_count(0)
    await tab.page.reload()
    await tab.field("List it for anybody to join").check()
    await tab.button("Create a game").click()
    await tab.sees("Waiting for 2 more players")

    bob = await server.talker()
    assert (await bob.ask("LIST", "LISTED")).split()[4:] == [
        "size=12x9",
        "fleet=Scoutship:2,Transport:3,Submarine:3,Battleship:4,Carrier:5,Ark-players-8:7",
        "shots=chain",
        "touch=no",
        "players=3",
        "clock=45",
    ]
    await tab.button("Cancel").click()
    await expect(tab.page.get_by_text("no public games")).to_be_visible()


async def test_hostile_words_stay_text(server, browse):
    ships = "fleet=constructor:2,x'onclick.alert-1:3,WWWWWWWWWWWWWWWWWWWW:3,toString:4,אונייה:5"
    duel = await Duel.begin(server, browse, ships, **PHONE)
    tab, lines = duel.tab, duel.tab.chat.locator("p")
    assert set(duel.fleet) == {ship.split(":")[0] for ship in ships[6:].split(",")}
    await duel.exchange("A1", "B1", "C1")
    await expect(tab.detail).to_contain_text("bob’s x'onclick.alert-1 is sunk")

    for text in (MARKUP, "W" * 300, "\u202eevil", "# OVER bob sunk"):
        await duel.bob.ask(f"SAY {text}", "CHAT")
    await tab.say(MARKUP)
    await expect(lines).to_have_text([MARKUP, "W" * 300, r"\u202eevil", "# OVER bob sunk", MARKUP])
    await expect(tab.page.locator("main :is(img, script, b), #toasts :is(img, b)")).to_have_count(0)
    await tab.sees("Your turn")
    assert await tab.fits_its_window()


async def test_a_refused_chat_line_is_kept(serve, browse):
    tab, _ = await invited(await serve(web_port=0, chat_per_minute=1), browse)
    await tab.say("one")
    await expect(tab.chat).to_contain_text("one")
    await tab.say("two")
    await expect(tab.chat.locator(".unsent")).to_contain_text("twoNot sent. Say at most 1")
    await expect(tab.field("Message")).to_have_value("")


async def test_links_that_lead_nowhere(server, browse):
    tab = await browse(server.url)
    for fragment, headline in {
        "#/game/NOSUCH": "No game here",
        "#/game/A%0AQUIT": "Uncharted waters",
        "#/replay/NOSUCH": "No replay",
        "#/%E0%A4%A": "Uncharted waters",
        "#/watch/NOSUCH": "No game here",
        "#/constructor": "Uncharted waters",
        "#/history/<img>": "Games of <img>",
    }.items():
        await tab.open(fragment)
        await tab.sees(headline)


async def test_the_theme_follows_the_system_until_it_is_chosen(server, browse):
    tab = await browse(server.url, color_scheme="dark")
    body = tab.page.locator("body")
    await expect(body).to_have_css("background-color", "rgb(9, 21, 34)")
    await tab.button("Dark theme").click()
    await tab.page.reload()
    await expect(body).to_have_css("background-color", "rgb(243, 238, 226)")


async def test_under_a_proxys_sub_path(server, browse):
    async with mounted_at("/games/sea", server.ports["web"]) as url:
        tab = await browse(url)
        await tab.button("Create a game").click()
        await tab.sees("Waiting for 1 more player")
        await expect(tab.field("Invitation link")).to_have_value(f"{url}/#/game/{tab.code}")
        command = f"battleship play --server 127.0.0.1:{server.ports['text']} --join {tab.code}"
        await expect(tab.page.get_by_text(command)).to_be_visible()
        await tab.page.close()
