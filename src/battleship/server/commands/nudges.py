"""The commands by which a device asks for Web Push."""

import asyncio

from battleship.protocol import messages, nudges
from battleship.server.nudges import endpoints
from battleship.server.sessions.text import TextSession
from battleship.store.nudges import Subscription


async def describe(session: TextSession, command: nudges.AskNudges) -> None:
    known, lobby = session.known(), session.lobby
    on = await lobby.store.nudges.is_subscribed(known.player.key, known.token)
    session.send([nudges.Nudges(on, await lobby.nudger.public_key())])


async def subscribe(session: TextSession, command: nudges.NudgesOn) -> None:
    known, lobby = session.known(), session.lobby
    key = await lobby.nudger.public_key()
    subscription = Subscription(command.endpoint, command.p256dh, command.auth, command.site)
    await asyncio.to_thread(endpoints.check, subscription, lobby.settings.push_hosts)
    await lobby.store.nudges.subscribe(known.player.key, known.token, subscription)
    session.send([nudges.Nudges(True, key)])


async def unsubscribe(session: TextSession, command: nudges.NudgesOff) -> None:
    known = session.known()
    await session.lobby.store.nudges.unsubscribe(known.player.key, known.token)
    await describe(session, nudges.AskNudges())


async def seen(session: TextSession, command: nudges.NudgeSeen) -> None:
    await session.lobby.store.nudges.seen(session.known().player.key, command.game)
    session.send([messages.Seen(command.game)])
