"""A whole tournament with no server, whose results a test chooses or leaves to chance."""

from collections import Counter
from random import Random

from battleship.core.rules import CLASSIC
from battleship.tournament import log, requests, rounds
from battleship.tournament.standings import standings
from battleship.tournament.state import Tournament
from battleship.tournament.terms import choose_terms

AFTER_ANY_PAUSE = 3_600_000


class Evening:
    """Players are p0, p1 and so on, in the order of their ratings."""

    def __init__(self, format_name, players, seed=0, apart=(), **terms):
        self.rng = Random(seed)
        hosted = log.Hosted("h", "H", str(seed), choose_terms(format_name, CLASSIC, **terms))
        self.state, self._lines = Tournament(hosted, 0), [log.write_entry(hosted, 0)]
        keys = [f"p{number}" for number in range(players)]
        for key in self.rng.sample(keys, players):
            self.add(requests.enter(self.state, key, key))
        for two in apart:
            self.add(requests.separate(self.state, {key: key for key in two}, on=True))
        self.add(requests.start(self.state, {key: -int(key[1:]) for key in keys}))

    @property
    def lines(self):
        return "".join(self._lines)

    def add(self, entries):
        for entry in entries:
            self.state.apply(entry, 0)
            self._lines.append(log.write_entry(entry, 0))

    def pair(self):
        """False once it is over."""
        if self.state.held:
            self.add(requests.start(self.state, {}))
        if self.state.finished or rounds.is_over(self.state, AFTER_ANY_PAUSE):
            self.add(requests.finish(self.state))
            return False
        self.add([log.Paired(rounds.next_round(self.state))])
        return True

    def play_game(self, choose=None):
        game, pairing = next(iter(self.state.playing.items()))
        winner = (choose or self.rng.choice)(pairing.players)
        hits = [5 if key == winner else 3 for key in pairing.players]
        self.add([log.Played(game, winner, False, (9, 9), hits)])

    def miss_game(self, key):
        pairing = self.state.entrants[key].pairings[-1]
        played = log.Played(pairing.games[-1], pairing.opponent_of(key), no_show=True)
        self.add(requests.count(self.state, played, [key]))

    def play_round(self, choose=None):
        while self.state.playing:
            self.play_game(choose)

    def play_rounds(self, how_many, choose=None):
        for _ in range(how_many):
            self.pair()
            self.play_round(choose)

    def run(self, choose=None):
        self.play_round(choose)
        while self.pair():
            self.play_round(choose)
        return self.state

    def meetings(self):
        pairs = (p.players for pairings in self.state.rounds for p in pairings)
        return Counter(frozenset(pair) for pair in pairs if None not in pair)

    def places(self):
        return {row.name: row.place for row in standings(self.state)}


def stronger(pair):
    return min(pair, key=lambda key: int(key[1:]))
