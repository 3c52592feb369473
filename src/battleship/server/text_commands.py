"""What each command of the text protocol does. A refusal is raised, and has changed nothing."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from battleship.ai import LEVELS, find_level
from battleship.core.board import Board, parse_ship
from battleship.core.errors import BadTarget, Illegal, WrongPhase
from battleship.core.events import Reason
from battleship.core.log import Entry, Fired, Forfeited, Kind, Laid
from battleship.core.match import Match
from battleship.core.rules import CLASSIC, Rules
from battleship.core.shot_rules import SHOT_RULES
from battleship.core.text import quote
from battleship.protocol import commands, messages
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound, NotInGame, TooFast
from battleship.protocol.messages import Message
from battleship.protocol.names import name_key
from battleship.server import hints
from battleship.server.computers import SYSTEM_RANDOM
from battleship.server.library import Library, retell
from battleship.server.raw_session import RawSession
from battleship.server.table import Table
from battleship.store.records import Damaged

if TYPE_CHECKING:
    from battleship.server.text_session import TextSession

logger = logging.getLogger(__name__)

_Handler = Callable[["TextSession", Any], Awaitable[None] | None]
_SomeHandler = TypeVar("_SomeHandler", bound=_Handler)
HANDLERS: dict[type[commands.Command], _Handler] = {}


def _handles(handler: _SomeHandler) -> _SomeHandler:
    """Register it for the type of its `command`."""
    HANDLERS[get_type_hints(handler, localns={"TextSession": object})["command"]] = handler
    return handler


def _at_table(session: TextSession) -> Table:
    if session.table is None:
        raise NotInGame("you are not in a game: PLAY starts one")
    return session.table


def _seated(session: TextSession) -> tuple[Table, int]:
    if session.table is None or session.seat is None:
        session.signed_in()
        raise NotInGame(f"you are only watching game {_at_table(session).code}")
    return session.table, session.seat


def _bound_to(session: TextSession) -> Table | None:
    """The game that this player still has a part in."""
    table = session.table
    return table if table and session.seat in table.match.seats_in() else None


def _check_free(session: TextSession, unless: str | None = None) -> None:
    if (table := _bound_to(session)) and table.code != unless:
        way_out = "RESIGN" if table.match.game else "CANCEL"
        raise AlreadyInGame(f"you are in game {table.code}: {way_out} first")


def _rules(session: TextSession, text: str) -> Rules:
    with session.metered():
        return Rules.parse(text, session.services.settings.all_presets)


def _take_place(session: TextSession, table: Table, *, waited: bool = False) -> None:
    if waited or table.match.game is None:
        session.send([messages.Waiting(table.code)])
    session.go_to(table)


def _send_list(session: TextSession, what: str, rows: Iterable[Message], empty: str = "") -> None:
    lines = list(rows)
    session.send([*lines, messages.End(what)], [empty] if empty and not lines else ())


@_handles
async def _hello(session: TextSession, command: commands.Hello) -> None:
    if session.name:
        raise Illegal(f"you are {session.name} already")
    services = session.services
    arrival = await services.people.greet(command.name, command.token, session.link.origin)
    name, table = arrival.identity.name, None
    with suppress(NotFound, Damaged):  # pruned since, or aborted as unreadable
        table = await services.tables.find(arrival.game) if arrival.game else None
    if session.gone:
        return
    session.take_name(arrival.identity)
    logger.info(
        "%s %s from %s", name, "is back" if command.token else "joins", session.link.address
    )
    advice = [] if command.token else hints.welcome(name)
    session.send([messages.Welcome(name, arrival.token)], advice + hints.WHAT_NEXT * (not table))
    if table:
        _return_to(session, table)


def _return_to(session: TextSession, table: Table) -> None:
    if table.match.game is None and session.name in table.match.names:
        session.send([messages.Waiting(table.code)])
    session.come_back(table)


@_handles
async def _play(session: TextSession, command: commands.Play) -> None:
    session.signed_in()
    _check_free(session)
    rules, lobby = _rules(session, command.rules), session.services.lobby
    if command.level is None:
        _take_place(session, await lobby.quick_match(session, rules), waited=True)
    else:
        _take_place(session, await lobby.play_computer(session, rules, find_level(command.level)))


@_handles
async def _create(session: TextSession, command: commands.Create) -> None:
    session.signed_in()
    _check_free(session)
    rules = _rules(session, command.rules)
    table = await session.services.lobby.create(session, rules, private=command.private)
    _take_place(session, table, waited=True)


@_handles
async def _join(session: TextSession, command: commands.Join) -> None:
    session.signed_in()
    _check_free(session, unless=command.game)
    _return_to(session, await session.services.lobby.join(session, command.game))


@_handles
async def _watch(session: TextSession, command: commands.Watch) -> None:
    _check_free(session, unless=command.game)
    _return_to(session, await session.services.tables.find(command.game))


@_handles
async def _cancel(session: TextSession, command: commands.Cancel) -> None:
    table = _at_table(session)

    def stand_up(match: Match) -> Sequence[Entry]:
        seat = match.seat_of(session.name)
        if seat is None or seat not in match.seats_in():
            return ()
        if match.game:
            raise WrongPhase("the game has begun: RESIGN gives it up")
        return match.giving_up([seat], Reason.LEFT)

    if session.seat is not None:
        await table.ask(stand_up)
    if session.table is table:
        session.leave_table()
        session.send([messages.Cancelled(table.code)], hints.WHAT_NEXT)


@_handles
async def _rematch(session: TextSession, command: commands.Rematch) -> None:
    old, _ = _seated(session)
    await old.ask(lambda _: ())
    if not old.match.ended:
        raise NoRematch("this game is not over")
    services = session.services
    table = await services.lobby.rematch(session, old)
    if table.match.game is None and table.match.opened.kind is Kind.REMATCH:
        services.people.tell_room(old.code, messages.Rematch(session.signed_in().name))
    session.leave_table(quietly=True)
    _take_place(session, table)


@_handles
def _place(session: TextSession, command: commands.Place) -> None:
    def lay(match: Match) -> Sequence[Entry]:
        _, seat = _seated(session)  # not before now: seats shift until the game begins
        if match.game is None:
            raise WrongPhase("the game is still waiting for players")
        match.game.check_place(seat)
        if not command.fill_at_random:
            return [Laid(seat, Board.parse(command.layout, match.rules))]
        kept = [parse_ship(word, match.rules) for word in command.layout.split()]
        if kept:  # a search that fails can be asked for again and again
            session.check_credit()
        with session.metered():
            return [Laid(seat, Board.random(match.rules, SYSTEM_RANDOM, kept))]

    session.move(_seated(session)[0], lay)


@_handles
def _fire(session: TextSession, command: commands.Fire) -> None:
    def fire(match: Match) -> Sequence[Entry]:
        target = None if command.target is None else _target(match, command.target)
        return (Fired(_seated(session)[1], target, command.cells),)

    session.move(_seated(session)[0], fire)


def _target(match: Match, name: str) -> int:
    keys = [name_key(player) for player in match.names]
    if name_key(name) not in keys:
        raise BadTarget(f"{quote(name)} is not in this game")
    return keys.index(name_key(name))


@_handles
async def _resign(session: TextSession, command: commands.Resign) -> None:
    table, _ = _seated(session)

    def resign(match: Match) -> Sequence[Entry]:
        if match.game is None or session.seat is None:
            raise WrongPhase("the game has not begun: CANCEL stops waiting")
        return [Forfeited([session.seat], Reason.RESIGNED)]

    await table.ask(resign)


@_handles
async def _show(session: TextSession, command: commands.Show) -> None:
    def show(match: Match) -> Sequence[Entry]:
        if match.game is None:
            raise WrongPhase("the game is still waiting for players")
        view = match.game.view(session.seat)
        session.show(hints.boards(view, match.names))
        sides = zip(match.names, view.sides, strict=True)
        _send_list(session, "SHOW", (messages.Waters(n, side.marks.decode()) for n, side in sides))
        return ()

    await _at_table(session).ask(show)


@_handles
def _say(session: TextSession, command: commands.Say) -> None:
    name, table = session.signed_in().name, _at_table(session)
    if not session.chat.take():
        limit = session.services.settings.chat_per_minute
        raise TooFast(f"say at most {limit} lines a minute, and not all at once")
    session.services.people.tell_room(table.code, messages.Chat(name, command.text))


@_handles
def _raw(session: TextSession, command: commands.Raw) -> None:
    identity = session.signed_in()
    level = None if command.level is None else find_level(command.level)
    table = _bound_to(session)
    if table and table.match.rules != CLASSIC:
        raise AlreadyInGame(f"you are in game {table.code}, and RAW plays only classic rules")
    if table is None:
        session.leave_table()
    session.hand_over()
    session.link.session = bot = RawSession(session.link)
    bot.take_name(identity)
    if table:
        bot.go_to(table)
    else:
        bot.find_game(level)


@_handles
async def _list(session: TextSession, command: commands.ListGames) -> None:
    games = await Library(session.services.store).games()
    _send_list(session, "LIST", games, "No public games just now. CREATE opens one.")


@_handles
async def _history(session: TextSession, command: commands.History) -> None:
    library = Library(session.services.store)
    games = await library.history(command.player, before=command.before, limit=command.limit)
    _send_list(session, "HISTORY", games, "No finished games.")


@_handles
async def _replay(session: TextSession, command: commands.Replay) -> None:
    log = await Library(session.services.store).finished_log(command.game)
    with session.metered():
        _send_list(session, "REPLAY", [messages.Begin("REPLAY"), *retell(command.game, log)])


@_handles
async def _top(session: TextSession, command: commands.Top) -> None:
    ranks = await Library(session.services.store).top(command.limit)
    _send_list(session, "TOP", ranks, "No rated games yet.")


@_handles
async def _record(session: TextSession, command: commands.Record) -> None:
    player = command.player or session.signed_in().name
    session.send([await Library(session.services.store).record(player)])


@_handles
def _options(session: TextSession, command: commands.Options) -> None:
    presets = session.services.settings.all_presets
    rows: list[Message] = [messages.Preset(name, _rules(session, name)) for name in presets]
    rows += [messages.Level(level.name, level.description) for level in LEVELS.values()]
    rows += [messages.ShotRule(name, rule.description) for name, rule in SHOT_RULES.items()]
    _send_list(session, "OPTIONS", rows)


@_handles
def _check_rules(session: TextSession, command: commands.CheckRules) -> None:
    session.send([messages.FullRules(_rules(session, command.rules))])


@_handles
def _hints(session: TextSession, command: commands.Hints) -> None:
    session.hints = command.on
    session.send([messages.Hints("ON" if command.on else "OFF")])


@_handles
def _ping(session: TextSession, command: commands.Ping) -> None:
    session.send([messages.Pong(command.word or "")])


@_handles
def _help(session: TextSession, command: commands.Help) -> None:
    session.show(hints.help_text())


@_handles
def _quit(session: TextSession, command: commands.Quit) -> None:
    session.end(messages.Bye("quit"))
