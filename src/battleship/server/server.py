"""Putting one server together, starting it and stopping it."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Self

from battleship._tasks import Tasks
from battleship.protocol.messages import Bye
from battleship.server.fair_share import Shares
from battleship.server.games.recorder import Recorder
from battleship.server.games.registry import Registry
from battleship.server.games.thinking import Thinkers
from battleship.server.limits import Gate
from battleship.server.lobby.accounts import Accounts
from battleship.server.lobby.daily_limit import DailyLimit
from battleship.server.lobby.ignoring import Ignoring
from battleship.server.lobby.invitations import Invitations
from battleship.server.lobby.matchmaking import Matchmaker
from battleship.server.lobby.moderation import ActWatcher
from battleship.server.lobby.notices import Notices
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.queries import Queries
from battleship.server.lobby.rooms import Rooms
from battleship.server.lobby.seats import Seats
from battleship.server.lobby.tournaments.directors import Directors
from battleship.server.lobby.tournaments.games import TournamentGames
from battleship.server.lobby.tournaments.reports import Reports
from battleship.server.ports.listener import Listener, tls_context
from battleship.server.ports.outbox import Outbox
from battleship.server.ports.page_address import PageAddress
from battleship.server.ports.tcp import TcpConnection
from battleship.server.sessions.account_commands import AccountCommands
from battleship.server.sessions.coach_commands import CoachCommands
from battleship.server.sessions.connection import Connection, Connections, NewSession
from battleship.server.sessions.game_commands import GameCommands
from battleship.server.sessions.handlers import handlers_of
from battleship.server.sessions.inbox import Inbox
from battleship.server.sessions.lobby_commands import LobbyCommands
from battleship.server.sessions.moderator_commands import ModeratorCommands
from battleship.server.sessions.player_commands import PlayerCommands
from battleship.server.sessions.query_commands import QueryCommands
from battleship.server.sessions.raw import RawSession
from battleship.server.sessions.text import TextSession
from battleship.server.sessions.tournament_commands import TournamentCommands
from battleship.server.settings import BadSetting, Settings
from battleship.server.stats import Stats
from battleship.store.clock import Clock
from battleship.store.opening import cluster_of, open_store
from battleship.store.records import Unavailable

_GOODBYE_SECONDS = 3.0


class Server:
    """Serves for the length of an `async with`."""

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.ports: dict[str, int] = {}
        """By name: raw, text and web, unless switched off."""
        self.stats = Stats()
        self.gate = Gate(settings.max_connections, settings.max_per_address)
        self.connections = Connections(self.gate, self.stats)
        self._shares = Shares(settings)
        self._clock = clock or Clock()
        self._tasks = Tasks(Unavailable)
        self._listeners: dict[str, Listener] = {}
        self._notices_lost: Callable[[], None] = lambda: None
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            tls = tls_context(self.settings.tls_cert, self.settings.tls_key)
            self._take_ports(stack)  # first: a second server started by mistake should hear of it
            await self._start_games(stack)
            protocols = await self._make_protocols(stack, *await self._make_sessions())
            stack.push_async_callback(self._say_goodbye)
            for name, listener in self._listeners.items():
                await listener.start(protocols[name], self.gate, None if name == "raw" else tls)
            self._exit = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    def _take_ports(self, stack: AsyncExitStack) -> None:
        settings = self.settings
        raw_port = None if settings.password else settings.raw_port  # a raw bot cannot give one
        wanted = {"raw": raw_port, "text": settings.text_port, "web": settings.web_port}
        for name, port in wanted.items():
            if port is not None:
                self._listeners[name] = listener = Listener(settings.host, port, name)
                stack.push_async_callback(listener.close)
                self.ports[name] = listener.port
        if not self.ports:
            raise BadSetting("every port is switched off")

    async def _start_games(self, stack: AsyncExitStack) -> None:
        settings, clock = self.settings, self._clock
        self.thinkers = Thinkers(settings.thinkers)
        stack.callback(self.thinkers.close)
        self.store = store = await open_store(
            settings.database, serving=True, durability=settings.durability, clock=clock
        )
        stack.push_async_callback(store.close)
        self.cluster = cluster = cluster_of(store, clock)
        self._recorder = recorder = Recorder(store, self.stats, settings.rated_per_day)
        self.games = games = Registry(
            store, cluster, clock, recorder, self.thinkers, self._shares, self._tasks
        )
        self._outbox = Outbox()
        store.on_commit, store.on_health_change = self._committed, self._health_changed
        cluster.on_append = games.catch_up
        stack.push_async_callback(cluster.leave)
        await cluster.join()
        stack.push_async_callback(self._tasks.cancel)
        await games.sweep()
        self._tasks.start(games.keep_sweeping())

    async def _make_sessions(self) -> tuple[NewSession, NewSession]:
        """What makes a raw session, and what makes a text one."""
        settings, store, games, tasks = self.settings, self.store, self.games, self._tasks
        cluster, clock, notices = self.cluster, self._clock, Notices(self.cluster)
        presence = Presence(store, cluster, notices, tasks)
        self._recorder.on_change = presence.games_changed
        rooms = Rooms(games, store, presence, notices, clock, tasks, chat=settings.chat == "on")
        accounts, seats = Accounts(store, clock, settings), Seats(games, store)
        ignoring = Ignoring(store, seats)
        daily_limit = DailyLimit(store, clock, settings.rated_per_day)
        matchmaker = Matchmaker(games, store, cluster.host, settings, tasks)
        invitations = Invitations(matchmaker, seats, store, clock, settings)
        tournament_games = TournamentGames(games, store, clock, cluster.host)
        directors = Directors(tournament_games, store, presence, notices, clock, tasks)
        self._recorder.on_result = directors.game_over
        watcher = ActWatcher(store, presence, seats, directors.anything_may_have_changed)
        await watcher.start()
        tasks.start(watcher.keep_watching())
        tasks.start(directors.keep_sweeping())

        def notices_lost() -> None:
            presence.anything_may_have_changed()
            directors.anything_may_have_changed()

        def server_lost() -> None:
            rooms.server_lost()
            notices_lost()

        cluster.on_server_lost, self._notices_lost = server_lost, notices_lost

        def raw(connection: Connection) -> RawSession:
            share = self._shares.of_raw_bots(connection.origin or connection.address)
            return RawSession(connection, share, presence, rooms, matchmaker, settings, tasks)

        def text(connection: Connection) -> TextSession:
            share = self._shares.new(connection.origin or connection.address)
            return TextSession(
                connection, share, presence, rooms, daily_limit, handlers, settings, clock, tasks
            )

        new_inbox = partial(Inbox, accounts, seats, ignoring, presence)
        handlers = handlers_of(
            PlayerCommands(accounts, seats, ignoring, presence, new_inbox),
            LobbyCommands(matchmaker, invitations, seats, rooms, games, settings, raw),
            GameCommands(rooms, settings),
            QueryCommands(Queries(store), presence, settings, self.ports.get("web")),
            CoachCommands(store, self.thinkers),
            TournamentCommands(directors, Reports(directors, store, clock), store, settings),
            ModeratorCommands(accounts, presence, watcher, store, clock, settings),
            AccountCommands(accounts, presence),
        )
        return raw, text

    async def _make_protocols(
        self, stack: AsyncExitStack, raw: NewSession, text: NewSession
    ) -> dict[str, Callable[[], asyncio.Protocol]]:
        shared = self.connections, self._outbox, self.settings
        protocols: dict[str, Callable[[], asyncio.Protocol]] = {
            "raw": partial(TcpConnection, *shared, "raw", raw),
            "text": partial(TcpConnection, *shared, "text", text),
        }
        if listener := self._listeners.get("web"):
            # These libraries are slow to load, and a private server has no web port.
            from battleship.server.ports.http import REQUESTS_AT_ONCE, WebPort
            from battleship.server.ports.metrics import Metrics
            from battleship.server.ports.websocket import WebSocketConnection

            web = WebPort(
                self.settings,
                self.gate,
                self.store,
                Metrics(self.stats, self.games, self.store),
                partial(WebSocketConnection, *shared, text),
                self.ports,
            )
            protocols["web"] = await web.start()
            stack.push_async_callback(web.stop)
            address = PageAddress(self.store, self.settings, listener.port)
            await address.save()
            self._tasks.start(address.keep_saving())
            listener.origin_of, listener.sockets_each = web.origin_of, REQUESTS_AT_ONCE
        return protocols

    def _committed(self, seconds: float) -> None:
        self.stats.count_commit(seconds)
        self._outbox.flush()

    def _health_changed(self) -> None:
        self.connections.set_paused(not self.store.healthy)
        if self.store.healthy:
            self.games.resume()
            self._notices_lost()

    async def _say_goodbye(self) -> None:
        for listener in self._listeners.values():
            await listener.close()
        bye = Bye("shutdown", "the server is stopping; games go on when it is back")
        for session in [connection.session for connection in self.connections]:
            if (
                isinstance(session, TextSession)
                and session.current_game()
                and not session.game_begun
            ):
                session.end(bye)  # told that its place was CANCELLED, it would not queue again
        self.games.stop()
        await _until(lambda: not any(table.busy for table in self.games), _GOODBYE_SECONDS)
        leaving = list(self.connections)
        for connection in leaving:  # all at once, or some would first hear that others are away
            connection.session.notice(bye)
            connection.hang_up()
        for connection in leaving:
            connection.session.lost(cleanly=False)
        await _until(lambda: not self.connections, _GOODBYE_SECONDS / 10)
        for connection in self.connections:
            connection.abort()
        await asyncio.sleep(0)


async def _until(condition: Callable[[], bool], at_most: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most):
            while not condition():  # noqa: ASYNC110 - asked of many objects, once in a server's life
                await asyncio.sleep(0.005)
