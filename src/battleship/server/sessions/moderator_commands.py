"""The commands that keep order: the club's password, and what a moderator can do."""

import hmac
import unicodedata

from battleship.protocol import moderation
from battleship.protocol.errors import BadPassword, NotAllowed
from battleship.server.lobby.accounts import Accounts
from battleship.server.lobby.moderation import ActWatcher, Moderation, player_line
from battleship.server.lobby.presence import Presence
from battleship.server.sessions import hints
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.clock import Clock


def _as_typed(password: str) -> bytes:
    """Phones add spaces, and keyboards differ in how they spell an accent."""
    return unicodedata.normalize("NFKC", " ".join(password.split())).encode(errors="replace")


class ModeratorCommands:
    def __init__(
        self,
        accounts: Accounts,
        presence: Presence,
        watcher: ActWatcher,
        store: Store,
        clock: Clock,
        settings: Settings,
    ) -> None:
        self._accounts, self._presence, self._watcher = accounts, presence, watcher
        self._store, self._clock, self._password = store, clock, settings.password

    def password(self, session: TextSession, command: moderation.Password) -> None:
        wanted = self._password
        if wanted and not hmac.compare_digest(_as_typed(command.text), _as_typed(wanted)):
            raise BadPassword("that is not this club's password")
        session.admitted = True
        session.send([moderation.Admitted()], hints.GREETING)

    async def players(self, session: TextSession, command: moderation.ListPlayers) -> None:
        found = await (await self._as_moderator(session)).players(command.search, command.skip)
        online = await self._presence.held(account.key for account in found)
        session.send_list("PLAYERS", [player_line(account, online) for account in found])

    async def acts(self, session: TextSession, command: moderation.ListActs) -> None:
        session.send_list("ACTS", await (await self._as_moderator(session)).acts())

    async def moderate(self, session: TextSession, command: moderation.Moderate) -> None:
        moderator = await self._as_moderator(session)
        if command.act == "link":
            session.send([await moderator.link(command.player)])
            return
        if command.new_name:
            account = await moderator.rename(command.player, command.new_name)
        else:
            account = await moderator.mark(command.act, command.player)
        await self._watcher.apply_new_acts()
        session.send([player_line(account, await self._presence.held([account.key]))])

    async def _as_moderator(self, session: TextSession) -> Moderation:
        """The store is asked each time, so that losing the right takes effect at once."""
        inbox = session.known()
        me = await self._accounts.verify(inbox.identity.name, inbox.token)
        if "moderator" not in me.marks:
            raise NotAllowed("that is for moderators, whom the server's operator appoints")
        return Moderation(self._store, self._clock, me.key)
