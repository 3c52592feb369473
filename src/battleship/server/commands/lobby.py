"""The commands that lead into a game, or out of one that has not begun."""

from functools import partial

from battleship.ai import find_level
from battleship.core.errors import GameFull
from battleship.core.log import Kind
from battleship.core.rules import CLASSIC, Rules
from battleship.protocol import commands, messages
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound
from battleship.server.events import RematchAsked
from battleship.server.games import actions
from battleship.server.games.matchmaking import check_free
from battleship.server.games.table import Table
from battleship.server.sessions import hints
from battleship.server.sessions.raw import RawSession, has_games_left, is_classic
from battleship.server.sessions.text import TextSession

_USUAL_LEVEL = "medium"
MOST_VIEWERS = 5000
"""Of one game, on one server. They are all told its end in one tick."""


async def play(session: TextSession, command: commands.Play) -> None:
    rules, matchmaker = _rules(session, command.rules), session.lobby.matchmaker
    if command.level is None:
        table = await matchmaker.quick_match(session, rules, bots=command.bots)
        session.rules_asked_for = rules
    else:
        table = await matchmaker.play_computer(session, rules, find_level(command.level))
    await session.sit_down(table, waited=command.level is None)


async def create(session: TextSession, command: commands.Create) -> None:
    rules = _rules(session, command.rules)
    table = await session.lobby.invitations.create(
        session, rules, command.invited, private=command.private, rated=command.rated
    )
    await session.sit_down(table, waited=True)


async def join(session: TextSession, command: commands.Join) -> None:
    session.signed_in()
    table = await session.lobby.tables.find(command.game)
    await session.lobby.matchmaker.join(session, table)
    _tell_rematch(session, table)
    await session.enter(table)


async def watch(session: TextSession, command: commands.Watch) -> None:
    table = await session.lobby.tables.find(command.game)
    belongs = session.table is table or table.seat_of(session.owner) is not None
    if len(table.viewers) >= MOST_VIEWERS and not belongs:
        raise GameFull(f"game {table.code} has no room for more spectators on this server")
    if player := session.player:
        # Only a game that binds nobody, and is or may become their own, is a reason to leave.
        theirs = table.code in player.rows or not table.begun
        aside = theirs and (table.terms.slow or table.ended)
        at_live = player.live and session.table and session.table.code == player.live.game
        if not aside and (at_live or table.is_in(table.seat_of(player.key))):
            check_free(player, CLASSIC, unless=table.code)
    await session.enter(table)


async def fill(session: TextSession, command: commands.Fill) -> None:
    table, _ = session.seated()
    level, host = find_level(command.level or _USUAL_LEVEL), session.lobby.context.cluster.host
    await table.ask(actions.fill, session.signed_in().key, level.name, host)


async def decline(session: TextSession, command: commands.Decline) -> None:
    inbox = session.known()
    states = ("invited", "waiting", "begun") if command.game else ("invited",)
    offers = [row.game for row in inbox.player.having(*states) if command.game in (None, row.game)]
    if not offers:
        raise NotFound(
            f"you have no invitation{f' to game {command.game}' if command.game else ''}"
        )
    await (await session.lobby.tables.find(offers[-1])).ask(actions.stand_up, inbox.player.key)
    inbox.declined(offers[-1])
    session.send([messages.Declined(offers[-1])])


async def cancel(session: TextSession, command: commands.Cancel) -> None:
    if command.game is None or (session.table and session.table.code == command.game):
        table = session.at_table()
        if session.seat is not None:
            await table.ask(actions.stand_up, session.signed_in().key)
        if session.table is table:
            session.leave_table()
            session.send([messages.Cancelled(table.code)], hints.WHAT_NEXT)
        return
    key, table = session.known().player.key, await session.lobby.tables.find(command.game)
    if not table.is_in(table.seat_of(key)):
        raise NotFound(f"you have no seat in game {table.code}")
    await table.ask(actions.stand_up, key)
    session.send([messages.Cancelled(table.code)])


async def rematch(session: TextSession, command: commands.Rematch) -> None:
    old, _ = session.seated()
    await old.settled()
    if not old.ended:
        raise NoRematch("this game is not over")
    table = await session.lobby.invitations.rematch(session, old)
    _tell_rematch(session, table)
    await session.sit_down(table, waited=False)


async def raw(session: TextSession, command: commands.Raw) -> None:
    player, lobby = session.signed_in(), session.lobby
    level = None if command.level is None else find_level(command.level)
    tournament = None if level else await _tournament_of(session)
    player.identity = await lobby.accounts.set_bot(player.identity, on=True)
    if session.gone:
        return
    table = session.table if session.table and session.table.is_in(session.seat) else None
    if table and table.terms.slow and not table.terms.forfeit:
        table = None
    if table and not is_classic(table.opened.rules):
        raise AlreadyInGame(f"you are in game {table.code}, and RAW plays only classic rules")
    if table is None:
        session.leave_table()
    session.hand_over(bot := RawSession(lobby, session.connection))
    bot.take_name(player)
    if table:
        table.when_stored(partial(bot.go_to, table))
    elif tournament:
        bot.wait_for(tournament)
    else:
        bot.find_game(level)


async def _tournament_of(session: TextSession) -> str | None:
    """One in which the player may still have a game."""
    key, lobby = session.signed_in().key, session.lobby
    for code in await lobby.store.tournaments.entered_by(key):
        if await has_games_left(lobby, code, key):
            if not is_classic((await lobby.reports.describe(code, key)).rules):
                raise AlreadyInGame(
                    f"you are in tournament {code}, and RAW plays only classic rules"
                )
            return code
    return None


def _rules(session: TextSession, words: str) -> Rules:
    player, rules = session.signed_in(), Rules.parse(words, session.lobby.settings.all_presets)
    check_free(player, rules)
    return rules


def _tell_rematch(session: TextSession, table: Table) -> None:
    if table.opened.kind is Kind.REMATCH and table.opened.origin and not table.begun:
        asked = RematchAsked(table.opened.origin, session.signed_in().identity.name)
        session.lobby.context.relay.everywhere(asked)
