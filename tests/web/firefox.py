"""Steers an ordinary Firefox over WebDriver BiDi. Playwright needs a build of its own."""

import asyncio
import json
import re
import shutil
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from tests.harness import PATIENCE

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# With no DNS and no proxy, Firefox cannot call its maker.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
# The middle of an element, once a press there would reach it.
_PRESSABLE = """(selector, text) => {
    const found = [...document.querySelectorAll(selector)]
        .find((element) => element.textContent.includes(text));
    const box = found?.getBoundingClientRect();
    const middle = box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return middle && found.contains(document.elementFromPoint(middle.x, middle.y)) && middle;
}"""


class Firefox:
    """Whatever the page throws, or writes to its console, is added to `complaints`."""

    def __init__(self, socket):
        self._socket = socket
        self._tab = None
        self.complaints = []

    async def _command(self, method, **params):
        await self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        while (answer := json.loads(await self._socket.recv()))["type"] == "event":
            self.complaints.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    async def open(self, url):
        await self._command("session.new", capabilities={})
        self._tab = (await self._command("browsingContext.create", type="tab"))["context"]
        await self._command("session.subscribe", events=["log.entryAdded"], contexts=[self._tab])
        await self._command("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    async def resize(self, viewport):
        await self._command("browsingContext.setViewport", context=self._tab, viewport=viewport)

    async def evaluate(self, expression):
        answer = await self._command(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    async def wait_for(self, expression):
        async with asyncio.timeout(PATIENCE):
            while not (value := await self.evaluate(expression)):
                await asyncio.sleep(0.02)
        return value

    async def sees(self, headline):
        await self.wait_for(f"document.querySelector('main h1')?.textContent === {headline!r}")

    async def click(self, selector, text=""):
        await self._press([await self._middle(selector, text)])

    async def drag(self, source, target):
        await self._press([await self._middle(source), await self._middle(target)])

    async def _middle(self, selector, text=""):
        return await self.wait_for(f"({_PRESSABLE})({selector!r}, {text!r})")

    async def _press(self, path):
        first, *rest = ({"type": "pointerMove", **point} for point in path)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        await self._command("input.performActions", context=self._tab, actions=[mouse])


@asynccontextmanager
async def firefox(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    log = profile / "output"
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *(FIREFOX, "--headless", "--no-remote", "--remote-debugging-port=0"),
            *("--profile", profile),
            stdout=output,
            stderr=output,
        )
    try:
        async with asyncio.timeout(2 * PATIENCE):
            while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
                assert process.returncode is None, log.read_text()
                await asyncio.sleep(0.1)
        async with connect(f"{address[1]}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
