"""Signing in to a server, and what a signed-in player can do with their name."""

import re
from dataclasses import dataclass, field
from typing import Self

from battleship.client import Client
from battleship.client.address import Address
from battleship.client.tokens import TokenFile
from battleship.core.errors import Illegal, Malformed
from battleship.protocol import links
from battleship.protocol.names import check_name, is_reserved

KEEP_THE_LINK = "Whoever has this link can play as you, so keep it to yourself."
_TOKEN = re.compile(r"(once-)?[0-9a-f]{32}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Destination:
    """Where to sign in, and as whom. What is left out is as it was last time."""

    server: Address | None
    """None for a private server."""
    name: str | None = None
    token: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)

    @classmethod
    def of_link(cls, text: str, server: Address | None = None) -> Self:
        link = links.read_sign_in_link(text)
        return cls(server or Address.behind(link.page_url), link.name, link.token)


@dataclass(frozen=True, slots=True)
class Login:
    client: Client
    server: Address | None
    tokens: TokenFile
    page_url: str | None

    @property
    def is_guest(self) -> bool:
        return is_reserved(self.client.name or "")

    @property
    def sign_in_link(self) -> str | None:
        name, token = self.client.name, self.client.token
        return (
            links.sign_in_link(self.page_url, name, token)
            if self.page_url and name and token
            else None
        )

    def ways_back(self) -> list[str]:
        """How to use this name on another device."""
        if link := self.sign_in_link:
            return ["Open this link in a browser, or give it to battleship play --sign-in:", link]
        name, token = self.client.name, self.client.token
        command = f"battleship play --server {self.server} --name {name} --token {token}"
        return ["This server has no web page. In another terminal, run:", command]

    async def take_name(self, typed: str) -> None:
        await self.client.take_name(typed_name(typed))
        self.tokens.remember(self.client)

    def sign_out(self) -> None:
        self.check_on_a_server()
        self.tokens.forget(self.client.name or "")

    def check_on_a_server(self) -> None:
        if self.server is None:
            raise Illegal("that is for a server, and you are playing without one")


def typed_name(text: str) -> str:
    """A secret that was pasted into the wrong place must not become a public name."""
    if _TOKEN.fullmatch(text := text.strip()) or links.is_sign_in_link(text):
        raise Malformed("that looks like a secret token, and a name is public: choose another")
    return check_name(text)
