"""Addresses in the browser client, which the other clients write and read too."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from battleship.core.errors import Malformed
from battleship.protocol.commands import game_code
from battleship.protocol.names import check_name

TOURNAMENT_CODE_LENGTHS = 5, 9
"""A public one's and a private one's. No game's code has either."""
_SIGN_IN = re.compile(r"(https?://[^#\s]+)#/sign-in/([^/\s]+)/([a-z0-9-]+)/?", re.IGNORECASE)
_WITH_CODE = re.compile(r"\S*#/(?!sign-in)[a-z-]+/([a-z0-9]+)(?:/\S*)?", re.IGNORECASE)


class SignIn(NamedTuple):
    page_url: str
    name: str
    token: str


def sign_in_link(page_url: str, name: str, token: str) -> str:
    """The secret is in the fragment, which a browser sends to no server or proxy."""
    return f"{page_url}#/sign-in/{quote(name)}/{token}"


def is_sign_in_link(text: str) -> bool:
    return "#/sign-in" in text.lower()


def read_sign_in_link(text: str) -> SignIn:
    """Its refusal does not quote the text, which may hold a secret."""
    if not (found := _SIGN_IN.fullmatch(text.strip())):
        raise Malformed("that is not a whole sign-in link, like http://HOST/#/sign-in/NAME/TOKEN")
    return SignIn(found[1], check_name(unquote(found[2])), found[3])


def game_link(page_url: str, code: str) -> str:
    return f"{page_url}#/game/{code}"


def tournament_link(page_url: str, code: str) -> str:
    return f"{page_url}#/tournament/{code}"


def read_code(text: str) -> str:
    """A game's or a tournament's code, by itself or in its link."""
    if is_sign_in_link(text):
        raise Malformed("that is a sign-in link, and no game's: keep it to yourself")
    link = _WITH_CODE.fullmatch(text.strip())
    return game_code(link[1] if link else text.strip())


def is_tournament_code(code: str) -> bool:
    return len(code) in TOURNAMENT_CODE_LENGTHS
