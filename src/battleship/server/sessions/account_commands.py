"""The commands that take a name to another device, and off one."""

from battleship.core.log import Role
from battleship.protocol import sign_in
from battleship.protocol.errors import NotAllowed
from battleship.server.lobby.accounts import Accounts, Identity
from battleship.server.lobby.presence import Presence
from battleship.server.sessions.text import TextSession


class AccountCommands:
    def __init__(self, accounts: Accounts, presence: Presence) -> None:
        self._accounts, self._devices, self._presence = accounts, accounts.devices, presence

    async def add_device(self, session: TextSession, command: sign_in.SignIn) -> None:
        address = session.connection.origin or session.connection.address
        account, token = await self._devices.add(command.name, command.secret, address)
        advice = f"To play, write HELLO {account.name} and that token."
        session.send([sign_in.Token(account.name, token)], [advice])
        self._presence.account_changed(account.key)  # another device may have had to give way

    async def sign_out(self, session: TextSession, command: sign_in.SignOut) -> None:
        name = command.name or session.known().identity.name
        account = await self._devices.remove(name, command.token or session.known().token)
        session.send([sign_in.SignedOut()])
        if account:
            self._presence.account_changed(account.key)  # which ends the token's connections

    async def sign_out_others(self, session: TextSession, command: sign_in.SignOutOthers) -> None:
        me, token = await self._device_of(session)
        await self._devices.remove_others(me.key, token)
        session.send([await self._devices.describe(me.key, token)])
        self._presence.account_changed(me.key)

    async def devices(self, session: TextSession, command: sign_in.CountDevices) -> None:
        me, token = await self._device_of(session)
        session.send([await self._devices.describe(me.key, token)])

    async def link(self, session: TextSession, command: sign_in.MakeLink) -> None:
        me, token = await self._device_of(session)
        link = await self._devices.new_link(me.key, me.name, token)
        advice = f"Within {link.seconds // 60} minutes, HELLO {me.name} and that secret works once."
        session.send([link], [advice])

    async def phrase(self, session: TextSession, command: sign_in.MakePhrase) -> None:
        me, token = await self._device_of(session)
        if me.role is not Role.NAMED:
            raise NotAllowed("a guest has no recovery phrase: take a name first")
        phrase = await self._devices.new_phrase(me.key, token)
        advice = f"Write it down. SIGNIN {me.name} and the phrase brings the name back."
        session.send([sign_in.Phrase(me.name, phrase)], [advice])

    async def _device_of(self, session: TextSession) -> tuple[Identity, str]:
        """The store is asked each time, so that a device just signed out can do no more."""
        known = session.known()
        return await self._accounts.verify(known.identity.name, known.token), known.token
