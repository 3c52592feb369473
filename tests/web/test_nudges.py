"""Nudges, from the button to the notification.

Chromium's own `subscribe` would call its maker's service, so it is replaced by one that gives the
address of ours. What ours has decrypted is handed to the real service worker.
"""

import json

import pytest
from playwright.async_api import expect

from battleship.server import scheduler
from tests.harness import eventually
from tests.harness.players import FLEET
from tests.harness.push import PushService, let_pass, until_settled
from tests.web.browsers import PHONE
from tests.web.conftest import on_the_shared_loop
from tests.web.scenes import signed_in

OUR_SERVICE = """(made) => {
    const subscription = {
        toJSON: () => made,
        unsubscribe: async () => localStorage.removeItem("subscribed"),
    };
    PushManager.prototype.getSubscription = async () => localStorage.subscribed && subscription;
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        localStorage.subscribed = applicationServerKey;
        return subscription;
    };
    Object.defineProperty(Notification, "permission", { value: "granted", configurable: true });
}"""
# A browser with no windows has nowhere to show a notification, and nobody to press it.
NOTE_WHAT_IS_SHOWN = """() => {
    self.shown = new Promise((resolve) => {
        registration.showNotification = async (title, { body, data }) => {
            self.notification = { data, close() {} };
            resolve([title, body]);
        };
    });
}"""
PRESS_IT = """() => {
    WindowClient.prototype.focus = () => {};
    dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil() {} }));
}"""


@on_the_shared_loop
async def push(opened):
    return await opened.enter_async_context(PushService())


@on_the_shared_loop
async def server(serve, clock, push, monkeypatch):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.02)
    return await serve(clock, web_port=0, push_hosts=push.origin)


async def at_the_dialog(server, browse, push, script=""):
    async def prepare(context):
        made = json.dumps({"endpoint": f"{push.origin}/phone", "keys": push.keys})
        await context.add_init_script(f"({OUR_SERVICE})({made}); {script}")
        await context.grant_permissions(["notifications"])

    tab = await signed_in(server, browse, "ada", before=prepare, **PHONE)
    await tab.button("Your name: ada").click()
    await tab.button("Nudges").click()
    return tab


@on_the_shared_loop
async def tab(server, browse, push):
    tab = await at_the_dialog(server, browse, push)
    await tab.button("Turn on").click()
    await expect(tab.toast).to_have_text("Nudges are on.")
    push.server_key = await tab.page.evaluate("localStorage.subscribed")
    return tab


async def deliver(tab, message):
    session, workers = await tab.page.context.new_cdp_session(tab.page), []
    session.on(
        "ServiceWorker.workerRegistrationUpdated", lambda it: workers.extend(it["registrations"])
    )
    await session.send("ServiceWorker.enable")
    [worker, *_] = await eventually(lambda: workers)
    target = {"origin": tab.url, "registrationId": worker["registrationId"]}
    await session.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(message)})


async def test_a_turn_reaches_a_phone_that_is_put_away_and_leads_to_the_game(server, push, tab):
    bob = await server.talker("bob")
    code = await bob.open("CREATE clock=24h")
    await (await tab.open(f"#/game/{code}")).join()
    await tab.ready()
    if await bob.ask(f"PLACE {FLEET}", "TURN") != "TURN bob 1 86400":
        await tab.fire("A0")
        await bob.expect("TURN bob")
    await tab.open("#/ranking")
    await tab.set_hidden(True)
    await server.clock.advance(60)
    await bob.ask("FIRE A0", "TURN")
    await let_pass(server)
    [worker] = tab.page.context.service_workers
    await worker.evaluate(NOTE_WHAT_IS_SHOWN)
    await deliver(tab, await push.next())
    shown = await worker.evaluate("self.shown")
    assert shown == ["Your turn against bob", "You lose unless you move within 24 h."]
    await worker.evaluate(PRESS_IT)
    await tab.sees("Your turn")
    assert tab.code == code


async def test_what_is_on_the_screen_is_not_sent(server, push, tab):
    await (await server.talker("bob")).open("CREATE for=ada")
    await expect(tab.banner).to_contain_text("bob")
    while await server.store.query("SELECT 1 FROM nudges WHERE step < 2"):
        await until_settled(server)
        await tab.page.evaluate("0")
    await let_pass(server)
    assert push.requests.empty()


async def test_signing_out_ends_it_in_the_browser_and_on_the_server(server, tab):
    await tab.button("Your name: ada").click()
    await tab.button("Sign out").click()
    await (
        tab.page.get_by_role("dialog", name="Sign out?").get_by_text("Sign out", exact=True).click()
    )
    await expect(tab.toast).to_have_text("You are signed out.")
    assert await tab.page.evaluate("localStorage.subscribed") is None
    assert not await server.store.query("SELECT 1 FROM devices WHERE push IS NOT NULL")


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (
            "Object.defineProperty(window, 'isSecureContext', { value: false })",
            "https://",
        ),
        ("delete window.PushManager; navigator.standalone = false", "Add to Home Screen"),
        ("delete window.PushManager", "has no push notifications"),
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", "are blocked"),
    ],
)
async def test_where_it_cannot_work_it_says_why(server, browse, push, script, why):
    tab = await at_the_dialog(server, browse, push, script)
    await expect(tab.page.get_by_role("dialog", name="Nudges")).to_contain_text(why)
    await expect(tab.button("Turn on")).to_have_count(0)
