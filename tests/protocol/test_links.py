import pytest

from battleship.client.address import Address
from battleship.core import Malformed
from battleship.protocol import links


def test_a_sign_in_link_is_read_back_with_its_server():
    link = links.sign_in_link("https://club.example/ships/", "Zoë", "once-12ab")
    read = links.read_sign_in_link(f" {link}\n")
    assert read == ("https://club.example/ships/", "Zoë", "once-12ab")
    assert Address.behind(read.page_url) == Address("club.example", tls=True)
    assert Address.behind("http://[::1]:4080/") == Address("::1")


@pytest.mark.parametrize("read", [links.read_sign_in_link, links.read_code])
def test_a_refusal_does_not_repeat_the_secret(read):
    with pytest.raises(Malformed) as refusal:
        read("club.example/#/sign-in/alice/12ab")
    assert "12ab" not in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["k7m2qx", " K7M2QX ", "http://a:4080/#/game/K7M2QX", "a/#/replay/k7m2qx/12"]
)
def test_a_code_is_found_in_its_link(text):
    assert links.read_code(text) == "K7M2QX"
