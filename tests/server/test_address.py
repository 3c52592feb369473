import socket
from types import SimpleNamespace

import aiohttp
import psutil
import pytest

from battleship.server.address import public_url
from battleship.server.settings import BadSetting, Settings, load_settings


@pytest.fixture
def network(monkeypatch):
    """Each interface's address. One whose name begins with `down` is down."""
    interfaces = {"lo": "127.0.0.1"}

    def addresses():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in interfaces.items()
        }

    def stats():
        return {name: SimpleNamespace(isup=not name.startswith("down")) for name in interfaces}

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", stats)
    return interfaces


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({}, None),
        ({"host": "::1"}, None),
        ({"host": "localhost"}, None),
        ({"host": "0.0.0.0"}, "http://192.168.1.20:4080/"),
        ({"host": "::", "tls_cert": "a.pem"}, "https://192.168.1.20:4080/"),
        ({"host": "2001:db8::1"}, "http://[2001:db8::1]:4080/"),
        ({"public_url": "https://club.example/sea"}, "https://club.example/sea/"),
        ({"public_url": "http://club.example:81", "host": "::"}, "http://club.example:81/"),
    ],
)
def test_the_address_for_others(network, settings, url):
    network |= {
        "docker0": "172.17.0.1",
        "down0": "10.0.0.2",
        "eth1": "169.254.3.4",
        "wlan0": "192.168.1.20",
    }
    assert public_url(Settings(**settings), 4080) == url


def test_a_machine_with_no_network_has_no_address(network):
    assert public_url(Settings(host="0.0.0.0"), 4080) is None


@pytest.mark.parametrize(
    "url", ["club.example", "ftp://club.example", "https://a.example/#/", "https://a.example/?b"]
)
def test_a_public_url_that_cannot_begin_a_link_is_refused(url):
    with pytest.raises(BadSetting, match=r"--public-url: .* such as https://club\.example/"):
        load_settings({"public_url": url}, None)


async def test_the_page_is_told_the_public_url(serve):
    server = await serve(web_port=0, public_url="https://club.example")
    async with aiohttp.request("GET", f"{server.url}/js/terminal.js") as answer:
        assert 'export const publicUrl = "https://club.example/";' in await answer.text()


async def test_a_qr_code_is_of_limited_size_and_is_not_logged(serve, caplog):
    caplog.set_level("DEBUG", "battleship")
    talker = await (await serve()).talker()
    rows = (await talker.ask("QR http://a.example/#/sign-in/ada/secret", "QR")).split()[1]
    assert {len(row) for row in rows.split(",")} == {rows.count(",") + 1}
    assert "at most 400 bytes" in await talker.ask(f"QR {'é' * 201}", "ERROR malformed")
    assert "secret" not in caplog.text
