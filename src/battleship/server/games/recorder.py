"""The one place where the server appends to a game's log."""

import logging
from collections.abc import Callable, Sequence

from battleship.core.events import Over, Shot
from battleship.core.log import Kind
from battleship.core.match import Match
from battleship.core.news import Begun, News
from battleship.server.stats import Stats
from battleship.store.base import Store
from battleship.store.filing import filing_for, keys_of, needs_filing
from battleship.store.records import Append, Verdict

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, store: Store, stats: Stats, rated_per_day: int) -> None:
        self.on_change: Callable[[Sequence[str], bool], None] = lambda keys, invitation: None
        """Given the players of a game that has opened, begun, ended or changed its seats."""
        self.on_result: Callable[[str, str], None] = lambda tournament, game: None
        self._store = store
        self._stats = stats
        self._rated_per_day = rated_per_day

    def append(
        self,
        code: str,
        match: Match,
        news: Sequence[News],
        seq: int,
        lines: str,
        log: str,
        due: int,
        done: Callable[[Verdict], None],
    ) -> None:
        """Store `lines` after the first `seq`. `match` and `log` have them already."""
        filing = None
        if needs_filing(match, news):
            filing = filing_for(match, news, log, self._rated_per_day)
        self._store.append(Append(code, seq, lines, due, done, filing, log))

    def count_move(self) -> None:
        self._stats.moves += 1

    def count(self, code: str, match: Match, news: Sequence[News]) -> None:
        """Log and count what has been stored."""
        if news and isinstance(news[0], Shot):
            self.count_move()
        if needs_filing(match, news):
            keys = keys_of([*match.seats, *match.turned_away]) + [i.key for i in match.invited]
            if keys:
                self.on_change(keys, match.opened.invitation is not None)
        for item in news:
            if isinstance(item, Begun):
                self._stats.games_started += 1
                logger.info("game %s: %s (%s)", code, " v ".join(match.names), match.rules.brief)
            elif isinstance(item, Over):
                self._stats.games_finished[item.reason] += 1
                winner = "nobody" if item.winner is None else match.names[item.winner]
                logger.info("game %s: %s wins (%s)", code, winner, item.reason)
                if match.opened.kind is Kind.TOURNAMENT and match.opened.origin:
                    self.on_result(match.opened.origin, code)
