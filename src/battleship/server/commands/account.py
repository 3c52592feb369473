"""The commands that take a name to another device, and off one."""

from battleship.core.log import Role
from battleship.protocol import sign_in
from battleship.protocol.errors import NotAllowed
from battleship.server.events import AccountChanged
from battleship.server.players.accounts import Identity
from battleship.server.sessions.text import TextSession


async def add_device(session: TextSession, command: sign_in.SignIn) -> None:
    address = session.connection.origin or session.connection.address
    account, token = await session.lobby.accounts.devices.add(command.name, command.secret, address)
    advice = f"To play, write HELLO {account.name} and that token."
    session.send([sign_in.Token(account.name, token)], [advice])
    _account_changed(session, account.key)  # another device may have had to give way


async def sign_out(session: TextSession, command: sign_in.SignOut) -> None:
    name = command.name or session.known().identity.name
    account = await session.lobby.accounts.devices.remove(
        name, command.token or session.known().token
    )
    session.send([sign_in.SignedOut()])
    if account:
        _account_changed(session, account.key)  # which ends the token's connections


async def sign_out_others(session: TextSession, command: sign_in.SignOutOthers) -> None:
    me, token = await _device_of(session)
    await session.lobby.accounts.devices.remove_others(me.key, token)
    session.send([await session.lobby.accounts.devices.describe(me.key, token)])
    _account_changed(session, me.key)


async def devices(session: TextSession, command: sign_in.CountDevices) -> None:
    me, token = await _device_of(session)
    session.send([await session.lobby.accounts.devices.describe(me.key, token)])


async def link(session: TextSession, command: sign_in.MakeLink) -> None:
    me, token = await _device_of(session)
    link = await session.lobby.accounts.devices.new_link(me.key, me.name, token)
    advice = f"Within {link.seconds // 60} minutes, HELLO {me.name} and that secret works once."
    session.send([link], [advice])


async def phrase(session: TextSession, command: sign_in.MakePhrase) -> None:
    me, token = await _device_of(session)
    if me.role is not Role.NAMED:
        raise NotAllowed("a guest has no recovery phrase: take a name first")
    phrase = await session.lobby.accounts.devices.new_phrase(me.key, token)
    advice = f"Write it down. SIGNIN {me.name} and the phrase brings the name back."
    session.send([sign_in.Phrase(me.name, phrase)], [advice])


async def _device_of(session: TextSession) -> tuple[Identity, str]:
    """The store is asked each time, so that a device just signed out can do no more."""
    known = session.known()
    return await session.lobby.accounts.verify(known.identity.name, known.token), known.token


def _account_changed(session: TextSession, key: str) -> None:
    session.lobby.context.relay.everywhere(AccountChanged(key))
