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

KEEP_IT_SECRET = "Whoever has it can play as you, so keep it to yourself."
_SECRET = re.compile(r"(once-)?[0-9a-f]{32}|([a-z]{3,}[- ]+){4}[a-z]{3,}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Destination:
    """Where to sign in, and as whom. What is left out is as it was last time."""

    server: Address | None
    """None for a private server."""
    name: str | None = None
    token: str | None = field(default=None, repr=False)
    """Or a recovery phrase or a link's secret, to get one with."""
    password: str | None = field(default=None, repr=False)

    @classmethod
    def of_link(cls, text: str, server: Address | None = None) -> Self:
        link = links.read_sign_in_link(text)
        return cls(server or Address.behind(link.page_url), link.name, link.token)


@dataclass(frozen=True, slots=True)
class WayIn:
    """A secret for another device, and how to use it."""

    how: str
    secret: str = field(repr=False)
    is_link: bool = False


@dataclass(frozen=True, slots=True)
class Login:
    client: Client
    server: Address | None
    tokens: TokenFile
    page_url: str | None

    @property
    def is_guest(self) -> bool:
        return is_reserved(self.client.name or "")

    async def new_link(self) -> WayIn:
        self.check_on_a_server()
        link = await self.client.new_link()
        works = f"It works once, within {link.seconds // 60} minutes."
        if self.page_url:
            how = f"Open this link in a browser, or give it to battleship play --sign-in.\n{works}"
            return WayIn(how, links.sign_in_link(self.page_url, link.player, link.secret), True)
        command = (
            f"battleship play --server {self.server} --name {link.player} --token {link.secret}"
        )
        return WayIn(
            f"This server has no web page, so run this in another terminal.\n{works}", command
        )

    async def new_phrase(self) -> WayIn:
        self.check_on_a_server()
        how = (
            f"This phrase brings {self.client.name} back, in a browser or with battleship play"
            " --phrase.\nWrite it down or keep it in a password manager: it is not shown again."
        )
        return WayIn(how, await self.client.new_phrase())

    async def needs_phrase(self) -> bool:
        return bool(self.server) and not (self.is_guest or (await self.client.devices()).has_phrase)

    async def sign_out_warning(self) -> str:
        self.check_on_a_server()
        devices, name = await self.client.devices(), self.client.name
        if self.is_guest:
            return f"{name} is a guest, and nothing leads back to a guest's games."
        back = f"The recovery phrase brings {name} back."
        if not devices.has_phrase:
            back = f"{name} has no recovery phrase, so you may lose the name."
        shared = " Links and copies of the token that you saved earlier stop working too."
        return back + shared * devices.shared

    async def take_name(self, typed: str) -> None:
        await self.client.take_name(typed_name(typed))
        self.tokens.remember(self.client)

    async def sign_out(self) -> None:
        """The client then stops with `SignedOut`."""
        await self.tokens.sign_out(self.client)

    def note_signed_out(self) -> str:
        """However it came about. Returns the news."""
        self.tokens.forget(self.client.token)
        return f"This machine is signed out of {self.client.name}."

    def check_on_a_server(self) -> None:
        if self.server is None:
            raise Illegal("that is for a server, and you are playing without one")


def typed_name(text: str) -> str:
    """A secret that was pasted into the wrong place must not become a public name."""
    if _SECRET.fullmatch(text := text.strip()) or links.is_sign_in_link(text):
        raise Malformed("that looks like a secret token or phrase, and a name is public")
    return check_name(text)
