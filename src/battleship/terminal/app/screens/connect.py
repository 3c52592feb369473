"""The form that leads to a server."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from battleship.client.address import Address
from battleship.core.errors import Malformed
from battleship.protocol.links import is_sign_in_link
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.login import Destination, typed_name

Visit = Callable[[Destination], Awaitable[object]]
"""Connects to a server, and shows its lobby."""

_ADVICE = {
    "Server": "HOST or HOST:PORT, after tls:// if it uses TLS. Or paste a sign-in link.",
    "Your name": "A name keeps your record. Its token is saved on this machine.",
    "Phrase": "Your recovery phrase, to bring a name that you have to this machine.",
    "Password": "Only if the club has one. It is saved with your name.",
}


class ConnectForm(Form):
    heading, verb = "Connect to a server", "connect"

    def __init__(self, server: str, name: str, visit: Visit, *, for_password: bool = False) -> None:
        self._visit, self._for_password = visit, for_password
        self._server = text_field(server)
        self._player = text_field(name, "as last time, or a guest")
        self._phrase = text_field(placeholder="only for a name from elsewhere")
        self._password = text_field()
        self._password.password = True
        fields = {
            "Server": self._server,
            "Your name": self._player,
            "Password": self._password,
            "Phrase": self._phrase,
        }
        super().__init__(None, fields, _ADVICE)

    def on_mount(self) -> None:
        if self._for_password:
            self._password.focus()

    async def submit(self) -> None:
        server, name = self._server.value, self._player.value.strip()
        phrase = self._phrase.value.strip() or None
        if is_sign_in_link(server):
            where = Destination.of_link(server)
        elif is_sign_in_link(name):
            where = Destination.of_link(name, Address.parse(server))
        elif phrase and not name:
            raise Malformed("type the name that the phrase belongs to")
        else:
            where = Destination(Address.parse(server), typed_name(name) if name else None, phrase)
        await self._visit(replace(where, password=self._password.value.strip() or None))
