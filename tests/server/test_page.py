"""How the browser client's files are sent."""

import re
from types import SimpleNamespace
from unittest.mock import Mock

import aiohttp
import pytest

from battleship.server.limits import Gate, origin_of
from battleship.server.ports import http
from battleship.server.ports.bundling import bundle
from battleship.server.ports.page import Page


@pytest.fixture
async def site(serve, opened):
    server = await serve(web_port=0)
    return await opened.enter_async_context(aiohttp.ClientSession(f"{server.url}/"))


async def test_the_page_is_a_few_compressed_files_that_a_browser_may_keep(site):
    index = await site.get("")
    assert index.headers["Cache-Control"] == "no-cache"
    paths = re.findall(r'(?:<script[^>]* src|"stylesheet" href)="([^"]+)"', await index.text())
    assert len(paths) == 3
    for path in paths:
        file = await site.get(path)
        assert (file.status, file.headers["Content-Encoding"]) == (200, "gzip")
        assert "immutable" in file.headers["Cache-Control"]
        assert file.content_length < len(await file.read())
    gone = await site.get("js/main.0123456789abcdef.js")
    assert (gone.status, gone.headers["Cache-Control"]) == (404, "no-cache")


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("identity", None), ("gzip;q=0", None), ("br, gzip; q=0.0", None), ("GZIP;q=0.5", "gzip")],
)
async def test_only_who_takes_gzip_gets_it(site, accepted, encoding):
    page = await site.get("", headers={"Accept-Encoding": accepted})
    assert page.headers.get("Content-Encoding") == encoding
    assert page.headers["Vary"] == "Accept-Encoding"
    assert (await page.text()).startswith("<!doctype html>")


def test_a_change_to_any_module_changes_the_name_of_the_script(tmp_path):
    (tmp_path / "index.html").write_text('<script type="module" src="a.js"></script>')
    (tmp_path / "a.js").write_text('import { b } from "./b.js";\n')
    pages = set()
    for value in (1, 2, 1):
        (tmp_path / "b.js").write_text(f"export const b = {value};\n")
        pages.add(Page(tmp_path).files["index.html"])
    assert len(pages) == 2


def test_a_module_comes_once_and_before_those_that_need_it():
    text = bundle(
        "js/main.js",
        {
            "js/main.js": 'import * as a from "./x/a.js";\nimport { b as c } from "./b.js";\n',
            "js/x/a.js": 'import {\n  b,\n} from "../b.js";\nimport { d } from "../made.js";\n',
            "js/b.js": "export async function b() {}\nexport class B {}\nconst hidden = 1;\n",
        },
    )
    assert re.findall(r"^// (.*)", text, re.MULTILINE) == ["js/b.js", "js/x/a.js", "js/main.js"]
    for part in ("return { b, B };", "const { b: c } =", 'from "./made.js";'):
        assert part in text


@pytest.mark.parametrize(
    "line",
    ["export let a;", "export default 1;", 'import a from "./a.js";', 'import {} from "./m.js";'],
)
def test_what_would_change_its_meaning_in_a_bundle_is_refused(line):
    with pytest.raises(ValueError, match=r"^m\.js (cannot be bundled|imports itself)"):
        bundle("m.js", {"m.js": line})


class Socket:
    """An accepted HTTP connection, on a clock that the test moves."""

    def __init__(self, monkeypatch):
        self._now, self._timers, self.queued = 0, [], 0
        monkeypatch.setattr(http, "asyncio", SimpleNamespace(get_running_loop=lambda: self))
        self.transport = Mock(
            get_extra_info=lambda name: None,
            get_write_buffer_size=lambda: self.queued,
            is_closing=lambda: False,
        )
        self.protocol = http._PendingSocket(Mock(), Gate(10, 10), origin_of)
        self.protocol.connection_made(self.transport)

    def call_later(self, seconds, action):
        self._timers.append(timer := Mock(due=self._now + seconds, action=action))
        return timer

    def is_open_after(self, seconds):
        for _ in range(seconds):
            self._now += 1
            for timer in self._timers:
                if timer.due == self._now and not timer.cancel.called:
                    timer.action()
        return not (self.transport.close.called or self.transport.abort.called)


def test_a_connection_is_closed_only_when_it_has_been_idle(monkeypatch):
    socket = Socket(monkeypatch)
    for _ in range(10):
        socket.protocol.data_received(b"GET / HTTP/1.1\r\n\r\n")
        assert socket.is_open_after(14)
    assert not socket.is_open_after(1)


def test_a_slow_download_goes_on_until_it_stalls(monkeypatch):
    socket = Socket(monkeypatch)
    for socket.queued in range(100_000, 0, -10_000):
        assert socket.is_open_after(50)
    assert not socket.is_open_after(120)
