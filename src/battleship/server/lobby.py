"""The parts of a server that its connections use, each given the few others that it needs."""

from battleship.server.context import Context
from battleship.server.fair_share import Shares
from battleship.server.games.invitations import Invitations
from battleship.server.games.matchmaking import Matchmaker
from battleship.server.games.rooms import Rooms
from battleship.server.games.sanctions import Sanctions
from battleship.server.games.tables import Tables
from battleship.server.games.thinking import Thinkers
from battleship.server.limits import Bucket, Recent
from battleship.server.nudges.nudger import Nudger
from battleship.server.players.accounts import Accounts
from battleship.server.players.presence import Presence
from battleship.server.players.queries import Queries
from battleship.server.tournaments.directors import Directors
from battleship.server.tournaments.reports import Reports


class Lobby:
    def __init__(self, context: Context, thinkers: Thinkers, web_port: int | None) -> None:
        self.context, self.thinkers, self.web_port = context, thinkers, web_port
        self.store = store = context.store
        self.settings = settings = context.settings
        self.shares = Shares(settings)
        self.accounts, self.queries = Accounts(store, context.clock, settings), Queries(store)
        self.presence = presence = Presence(context)
        self.tables = tables = Tables(context, thinkers, self.shares)
        self.rooms = Rooms(context, tables, presence)
        self.matchmaker = Matchmaker(context, tables, presence)
        self.invitations = Invitations(context, tables, self.matchmaker, presence)
        self.directors = Directors(context, tables, presence, thinkers, self.shares)
        self.nudger = Nudger(context)
        self.sanctions = Sanctions(context, tables, self.directors.expel)
        self.reports = Reports(self.directors, store, context.clock)
        limit = settings.chat_per_minute
        self.chat_allowed = Recent(lambda: Bucket(limit / 60, max(limit / 6, 1)))
