"""The commands that keep order: the club's password, and what a moderator can do."""

import hmac
import unicodedata

from battleship.protocol import moderation
from battleship.protocol.errors import BadPassword, NotAllowed
from battleship.server.players.moderation import Moderation, player_line
from battleship.server.sessions import hints
from battleship.server.sessions.text import TextSession


def _as_typed(password: str) -> bytes:
    """Phones add spaces, and keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", " ".join(password.split())).encode(errors="replace")


def password(session: TextSession, command: moderation.Password) -> None:
    wanted = session.lobby.settings.password
    if wanted and not hmac.compare_digest(_as_typed(command.text), _as_typed(wanted)):
        raise BadPassword("that is not this club's password")
    session.admitted = True
    session.send([moderation.Admitted()], hints.GREETING)


async def players(session: TextSession, command: moderation.ListPlayers) -> None:
    found = await (await _as_moderator(session)).players(command.search, command.skip)
    online = await session.lobby.presence.held(account.key for account in found)
    session.send_list("PLAYERS", [player_line(account, online) for account in found])


async def acts(session: TextSession, command: moderation.ListActs) -> None:
    session.send_list("ACTS", await (await _as_moderator(session)).acts())


async def moderate(session: TextSession, command: moderation.Moderate) -> None:
    moderator = await _as_moderator(session)
    if command.act == "link":
        session.send([await moderator.link(command.player)])
        return
    if command.new_name:
        account = await moderator.rename(command.player, command.new_name)
    else:
        account = await moderator.mark(command.act, command.player)
    await session.lobby.sanctions.apply_acts()
    session.send([player_line(account, await session.lobby.presence.held([account.key]))])


async def _as_moderator(session: TextSession) -> Moderation:
    """The store is asked each time, so that losing the right takes effect at once."""
    inbox = session.known()
    me = await session.lobby.accounts.verify(inbox.identity.name, inbox.token)
    if "moderator" not in me.marks:
        raise NotAllowed("that is for moderators, whom the server's operator appoints")
    return Moderation(session.lobby.store, session.lobby.context.clock, me.key)
