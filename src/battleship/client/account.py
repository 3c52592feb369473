"""The methods of `Client` about its player: the name, what is theirs, and whom they ignore."""

import time
from typing import Literal

from battleship.client.base import BaseClient
from battleship.protocol import commands, messages
from battleship.protocol.commands import game_code
from battleship.protocol.names import check_name
from battleship.protocol.nudges import NudgeSeen
from battleship.protocol.sign_in import (
    CountDevices,
    Devices,
    Link,
    MakeLink,
    MakePhrase,
    Phrase,
    SignedOut,
    SignIn,
    SignOut,
    SignOutOthers,
    Token,
)


class Account(BaseClient):
    @property
    def invitations(self) -> list[messages.Invited]:
        """Those that wait for `join` or `decline`, oldest first."""
        return list(self._player.invitations.values())

    @property
    def closed(self) -> dict[str, messages.Closed]:
        """By code, why each of the last 50 invitations that came to nothing did so."""
        return self._player.closed

    @property
    def yours(self) -> list[messages.Yours]:
        """After `status`, always up to date."""
        return self._player.yours_now()

    @property
    def status_age(self) -> float:
        """The seconds since the times in `yours` were true."""
        return time.monotonic() - self._player.status_at

    @property
    def held(self) -> str | None:
        """After `status`, where the name has said hello: `here`, `elsewhere` or `nowhere`."""
        return self._player.status.held if self._player.status else None

    async def hello(
        self, name: str | None = None, token: str | None = None, *, stay: bool = False
    ) -> None:
        """Be a guest, take a free name, or come back to one.

        `game` is then the game resumed, unless the client is to `stay` where it is.
        """
        name, token = (check_name(name), token) if name else (None, None)
        await self._connection.ask(
            commands.Hello(name, token, stay and bool(token)), lambda: self.token
        )

    async def take_name(self, name: str) -> None:
        """As a guest, who keeps their games, seats and token."""
        guest = self.name
        await self._connection.ask(commands.Name(check_name(name)), lambda: self.name != guest)

    async def be_bot(self, on: bool = True) -> None:
        """Say that a program plays under this name, or no longer does. The server remembers."""
        await self._connection.ask(commands.Bot(on))

    async def new_token(self, name: str, secret: str) -> str:
        """For one more device, given a recovery phrase, a link's secret or another token."""
        return (await self._one(SignIn(check_name(name), " ".join(secret.split())), Token)).token

    async def new_phrase(self) -> str:
        """The name's recovery phrase from now on. The server cannot show it again."""
        return (await self._one(MakePhrase(), Phrase)).phrase

    async def new_link(self) -> Link:
        return await self._one(MakeLink(), Link)

    async def devices(self) -> Devices:
        return await self._one(CountDevices(), Devices)

    async def sign_out(self, name: str | None = None, token: str | None = None) -> None:
        """Revoke that token, or this client's own, which then stops with `SignedOut`."""
        await self._one(SignOut(check_name(name), token) if name else SignOut(), SignedOut)

    async def sign_out_others(self) -> None:
        await self._one(SignOutOthers(), Devices)

    async def status(
        self, name: str | None = None, token: str | None = None
    ) -> list[messages.Yours]:
        """Your games and invitations. With a name and token, it does not take the name over."""
        status = commands.Status(check_name(name), token) if name else commands.Status()
        await self._connection.ask(status)
        self._connection.standing_commands[commands.Status] = status
        return self.yours

    async def seen(self, code: str) -> None:
        """The player has seen that game begin or end, or why it was closed."""
        code = game_code(code)
        await self._connection.ask(commands.Seen(code))

    def would_nudge(self, code: str) -> bool:
        """Whether the server has asked if that game is on the screen, before it nudges a phone."""
        return code in self._player.asked_about

    async def no_nudge(self, code: str) -> None:
        self._player.asked_about.discard(code)
        await self._connection.ask(NudgeSeen(game_code(code)))

    async def block(self, player: str, on: bool = True) -> messages.Ignored:
        """Refuse that player's invitations and rematches, or take them again."""
        return await self._ignore("block", player, on)

    async def mute(self, player: str, on: bool = True) -> messages.Ignored:
        """Stop hearing that player's chat, or hear it again."""
        return await self._ignore("mute", player, on)

    async def ignored(self) -> list[messages.Ignored]:
        return await self._rows(commands.ListIgnored(), messages.Ignored)

    async def _ignore(
        self, what: Literal["block", "mute"], player: str, on: bool
    ) -> messages.Ignored:
        return await self._one(commands.Ignore(what, player, on), messages.Ignored)
