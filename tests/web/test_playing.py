import asyncio
import re
import subprocess

from playwright.async_api import expect

from tests.harness.players import FLEET, FLEET_CELLS, RawBot, play_out
from tests.harness.servers import BATTLESHIP
from tests.web.scenes import Duel, invited

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
COUNT_SOUNDS = """
    window.sounds = 0;
    const start = AudioScheduledSourceNode.prototype.start;
    AudioScheduledSourceNode.prototype.start = function (...when) {
        window.sounds += 1;
        start.apply(this, when);
    };
"""


async def test_three_clicks_lead_to_the_first_shot(server, browse):
    fetched = []

    async def record(context):
        context.on("request", lambda request: fetched.append(request.url))

    tab = await browse(server.url, before=record, reduced_motion="no-preference")
    await tab.button("Play the computer").click()
    await tab.button("Ready").click()
    await tab.page.locator(".target [data-cell=E4]").click()

    await expect(tab.cell("E4")).to_have_accessible_name(re.compile("E4, (hit|miss), last shot"))
    await expect(tab.announced).to_contain_text("You fire at E4: ")
    await expect(tab.announced).to_contain_text("computer-medium fires at ")
    await tab.sees("Your turn")
    await expect(tab.page.get_by_role("timer")).to_have_text(re.compile(r"^\d+$"))
    assert {url.startswith(server.url) for url in fetched} == {True}


async def test_two_browsers_meet_by_link_and_a_third_watches(server, browse):
    host = await browse(server.url, **CLIPBOARD)
    await host.take_name("ada")
    await host.page.get_by_role("radio", name="Quick").check()
    await host.button("Customise").click()
    await host.field("Time a turn").fill("")
    for _ in range(2):
        await host.button("Remove this ship").last.click()
    await host.button("Use these rules").click()
    await expect(host.page.get_by_role("radio", name="Yours")).to_be_checked()
    await host.button("Create a game").click()
    await host.button("Copy link").click()
    await expect(host.toast).to_have_text("Link copied.")
    url, _, fragment = (await host.page.evaluate("navigator.clipboard.readText()")).partition("/#")

    friend = await browse(url, f"#{fragment}")
    await friend.join()
    fleets = {tab: (await tab.ready())["Scoutship"] for tab in (host, friend)}
    onlooker = await browse(url, f"#{fragment}")
    await expect(onlooker.headline).to_contain_text("to fire")
    await expect(onlooker.page.locator(".sea .ship")).to_have_count(0)
    first, second = host, friend
    if await onlooker.headline.inner_text() != "ada to fire":
        first, second = friend, host

    await first.fire(fleets[second][0])
    await second.fire(fleets[first][0])
    await first.fire(fleets[second][1])
    await first.sees("Victory")
    await second.sees("Defeat")
    await expect(second.cell(fleets[first][1])).to_have_accessible_name(re.compile("Scoutship"))
    await expect(onlooker.page.locator(".sea .ship")).to_have_count(2)
    await onlooker.say("not for the players of a private game")
    await expect(onlooker.chat).to_contain_text("private game")
    await first.say("well played")
    await expect(second.chat.locator("p")).to_have_text(["well played"])

    await second.button("Rematch").click()
    await second.sees("Rematch offered")
    await first.button("Accept rematch").click()
    for tab in (first, second):
        await tab.ready()
    await second.sees("Your turn")
    assert first.code == second.code != onlooker.code


async def test_against_the_terminal_client(server, browse):
    rules = "size=1x2 fleet=Raft:2 clock=off"
    options = ["--server", server.address, "--name", "tess", "--create", "--rules", rules]
    terminal = await asyncio.create_subprocess_exec(
        *BATTLESHIP, "play", "--plain", *options, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    try:
        output = asyncio.create_task(terminal.communicate(b"random\nsay ahoy\nA0\nB0\n"))
        tab = await browse(server.url)
        await tab.link("Join tess").click()
        await tab.join()
        await tab.ready()
        await tab.fire("A0")
        await expect(tab.chat).to_contain_text("ahoy")
        await tab.page.locator(".target, .status.over").wait_for()
        if won := await tab.headline.inner_text() == "Your turn":  # whoever began wins
            await tab.fire("B0")
        await tab.sees("Victory" if won else "Defeat")
        assert ("You lose" if won else "You win") in (await output)[0].decode()
    finally:
        if terminal.returncode is None:
            terminal.kill()
        await terminal.wait()


async def test_against_a_raw_bot_by_quick_match(server, browse):
    tab = await browse(server.url)
    await tab.button("Quick match").click()
    await tab.sees("Waiting for 1 more player")
    await tab.link("Ranking").click()
    await expect(tab.banner).to_contain_text("You are waiting for a quick match.")
    bot = asyncio.create_task((await RawBot.connect(server.ports["raw"])).play())

    await tab.sees("Place your fleet")
    await tab.button("Clear").click()
    for row in (9, 8, 7, 6, 5):  # where the bot fires last
        await tab.own_cell(f"A{row}").click()
    await tab.ready()
    for cell in FLEET_CELLS:
        await tab.fire(cell)

    await tab.sees("Victory")
    await expect(tab.board()).to_contain_text("0 of 5 afloat your 17 shots: 17 hits")
    await expect(tab.own_board).to_contain_text(
        re.compile(r"5 of 5 afloat 1[67] shots at you: 0 hits")
    )
    assert (await bot)[-2:] == ["GameOver", ""]


async def test_a_salvo_is_marked_and_then_fired(server, browse):
    duel = await Duel.begin(server, browse, "salvo")
    tab = duel.tab
    await duel.bob.drain()
    for cell in ("A0", "B0", "J9", "J8"):
        await tab.cell(cell).click()
    await tab.cell("J8").click()
    await expect(tab.cell("J9")).to_have_accessible_name("J9, marked")
    await expect(tab.button("Fire 3/5")).to_be_disabled()
    for cell in ("A1", "J7", "J6"):
        await tab.cell(cell).click()
    await expect(tab.toast).to_contain_text("Every shot is marked")
    assert await duel.bob.drain() == []

    await tab.button("Fire 5/5").click()
    heard = await duel.bob.until("TURN")
    assert [line.split()[3] for line in heard[:-1]] == ["A0", "B0", "J9", "A1", "J7"]
    await expect(tab.detail).to_have_text("You fire 5 shots: 3 hits, Scoutship sunk.")
    await expect(tab.announced).to_contain_text("You fire at B0: bob’s Scoutship is sunk.")
    await expect(tab.board().locator(".cell.last")).to_have_count(5)
    await tab.cell("E5").click()
    await expect(tab.toast).to_have_text("It is not your turn yet.")


async def test_three_players(server, browse):
    bob, cy = await server.talker("bob"), await server.talker("cy")
    code = (await bob.ask("CREATE players=3 shots=chain clock=off", "WAITING")).split()[1]
    tab = await browse(server.url, f"#/game/{code}")
    await tab.join()
    await tab.sees("Waiting for 1 more player")
    await cy.ask(f"JOIN {code}", "PLACING")
    for talker in (bob, cy):
        await talker.ask(f"PLACE {FLEET}", "PLACED")
    await tab.ready()
    while (shooter := (await bob.expect("TURN")).split()[1]) in ("bob", "cy"):
        (bob if shooter == "bob" else cy).send(f"FIRE @{'cy' if shooter == 'bob' else 'bob'} J9")

    await tab.fire("A0", "cy")
    assert await bob.expect("SHOT") == f"SHOT {shooter} cy A0 HIT"
    await expect(tab.detail).to_have_text("You fire at cy’s A0: hit.")
    await expect(tab.cell("A0", "bob")).to_have_accessible_name("A0, not shot")

    cy.send("RESIGN")
    await expect(tab.announced).to_contain_text("cy is out: they resigned.")
    await tab.cell("B0", "cy").click()
    await tab.fire("A1", "bob")
    assert await bob.expect("SHOT") == f"SHOT {shooter} bob A1 HIT"
    await tab.resign()
    await expect(tab.detail).to_have_text("You resigned. bob wins.")
    await expect(tab.page.locator(".sea .ship")).to_have_count(15)


async def test_running_out_of_time(serve, clock, browse):
    duel = await Duel.begin(await serve(clock, web_port=0), browse, "clock=600")
    await expect(duel.tab.page.get_by_role("timer")).to_have_text(re.compile(r"^9:\d\d$"))
    await clock.advance(601)
    await expect(duel.tab.detail).to_have_text("You ran out of time. bob wins.")
    await expect(duel.tab.page.get_by_role("timer")).to_be_hidden()


async def test_a_rematch_that_is_not_taken_up(server, browse):
    tab, bob = await invited(server, browse, "clock=600")
    bob.send("RESIGN")
    await tab.button("Rematch").click()
    await tab.sees("Rematch offered")
    bob.send("CANCEL")
    await tab.sees("Called off")
    await tab.link("Back to the lobby").click()
    await expect(tab.button("Quick match")).to_be_visible()
    await expect(tab.banner).to_be_empty()


async def test_shots_are_seen_and_heard_until_muted(server, browse):
    async def listen(context):
        await context.add_init_script(COUNT_SOUNDS)

    duel = await Duel.begin(server, browse, before=listen, reduced_motion="no-preference")
    tab, page = duel.tab, duel.tab.page
    await page.evaluate("""() => {
        window.seen = new Set();
        addEventListener("animationstart", (event) => seen.add(event.animationName));
        sounds = 0;
    }""")
    await duel.exchange("J9", "A0", "B0")
    await expect(tab.detail).to_contain_text("B0: bob’s Scoutship is sunk. bob fires at")
    await page.wait_for_function("() => ['ripple', 'fireball', 'sink'].every((a) => seen.has(a))")
    assert await page.evaluate("sounds") > 0

    await tab.button("Mute").click()
    await page.emulate_media(reduced_motion="reduce")
    await page.reload()
    await expect(tab.button("Mute")).to_have_attribute("aria-pressed", "true")
    await duel.exchange("A1")
    assert await page.evaluate("[sounds, document.getAnimations().length]") == [0, 0]


async def test_watching_bots_that_fire_faster_than_the_eye(server, browse):
    bots = [await server.client(name) for name in ("ada", "bob")]
    await bots[0].create("clock=off")
    code = bots[0].game.code
    tab = await browse(server.url, f"#/watch/{code}", reduced_motion="no-preference")
    await tab.sees("Play against ada?")
    await bots[1].join(code)
    game, _ = await asyncio.gather(*(play_out(bot, seed) for seed, bot in enumerate(bots)))

    await tab.sees(f"{game.players[game.view.outcome.winner]} wins")
    await expect(tab.page.locator(".cell:not(.open)")).to_have_count(len(game.shots))


async def test_a_flood_of_shots_is_not_drawn_one_by_one(server, browse):
    bob = await server.talker("bob")
    code = (await bob.ask("PLAY vs=random players=3 clock=off", "GAME")).split()[1]
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    tab = await browse(server.url, f"#/watch/{code}")
    await tab.sees("bob to fire")
    await tab.page.evaluate("""() => {
        window.drawn = 0;
        const now = performance.now();
        performance.now = () => now;  // so that the shots are a flood on any machine
        const count = (changes) => (drawn += changes.length);
        new MutationObserver(count).observe(document.querySelector(".afloat"), { childList: true });
    }""")
    bob.send("RESIGN")

    await expect(tab.headline).to_contain_text("wins")
    # Every shot comes with a turn, so drawing each line would be twice this.
    assert await tab.page.evaluate("drawn") < await tab.page.locator(".cell:not(.open)").count()
