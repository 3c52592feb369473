"""One player's board from a board file, to play a game with: `battleship play --board FILE`."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from battleship.core.board import Board
from battleship.core.boardfile.model import BoardFile, Player, quote_name
from battleship.core.boardfile.reader import read_board_file
from battleship.core.errors import BattleshipError, Illegal, Malformed
from battleship.core.rules import MAX_SIDE, Rules
from battleship.core.ships import Ship
from battleship.core.text import counted, quote
from battleship.core.validation import position_faults


@dataclass(frozen=True, slots=True)
class Layout:
    """Ships as a file numbers them, by length, from the shortest."""

    source: str
    player: str
    rows: int
    cols: int
    ships: tuple[Ship, ...]

    @property
    def rules(self) -> str:
        """The rule words of a game that this board suits."""
        fleet = ",".join(str(ship.length) for ship in self.ships)
        return f"size={self.rows}x{self.cols} fleet={fleet}"

    def board_for(self, rules: Rules) -> Board:
        """The board with that game's ship ids, or `Illegal` with every way the two differ."""
        faults = self._size_faults(rules) + self._fleet_faults(rules) + self._touch_faults(rules)
        self._refuse("this game", faults)
        ids = {length: ship_id for ship_id, length in rules.lengths.items()}
        return Board(self.rows, self.cols, tuple(replace(s, id=ids[s.length]) for s in self.ships))

    def check_presets(self, words: str, presets: Mapping[str, Rules]) -> None:
        """Raise `Illegal` if a preset in those rule words asks for another size or fleet.

        The board's own `rules` would silently override it. A preset that changes only other things,
        as `salvo` does, asks for neither.
        """
        usual, asked = Rules(), words.lower().split()
        faults: dict[str, list[str]] = {}
        for rules in (presets[word] for word in asked if word in presets):
            if rules == usual or (rules.rows, rules.cols) != (usual.rows, usual.cols):
                faults["size"] = self._size_faults(rules)
            if rules == usual or rules.fleet != usual.fleet:
                faults["fleet"] = self._fleet_faults(rules)
        overridden = {word.partition("=")[0] for word in asked if "=" in word}
        left = [fault for key in faults if key not in overridden for fault in faults[key]]
        self._refuse(f"the rules {quote(words)}", left)

    def _refuse(self, what: str, faults: list[str]) -> None:
        if faults:
            raise Illegal(
                f"the board of {quote_name(self.player)} in {self.source} does not suit {what}:"
                f" {'; '.join(faults)}"
            )

    def _size_faults(self, rules: Rules) -> list[str]:
        if (self.rows, self.cols) == (rules.rows, rules.cols):
            return []
        return [f"it is {self.rows}x{self.cols} and the game is {rules.rows}x{rules.cols}"]

    def _fleet_faults(self, rules: Rules) -> list[str]:
        found = []
        mine = {ship.length for ship in self.ships}
        wanted = Counter(rules.lengths.values())
        if missing := wanted.keys() - mine:
            found.append(f"it lacks the game's {_ships_of(missing)}")
        if surplus := mine - wanted.keys():
            found.append(f"the game has no {_ships_of(surplus)}")
        if repeated := [
            f"{count} ships of length {length}"
            for length, count in sorted(wanted.items())
            if count > 1
        ]:
            found.append(
                f"the game has {' and '.join(repeated)}, but a board file holds one of each length"
            )
        return found

    def _touch_faults(self, rules: Rules) -> list[str]:
        touching = position_faults(self.rows, self.cols, self.ships, rules.touch)
        where = " and ".join(fault.explain() for fault in touching)
        return [f"the game has touch=no, but {where}"] if touching else []


def _ships_of(lengths: set[int]) -> str:
    noun = "ship" if len(lengths) == 1 else "ships"
    return f"{noun} of length {', '.join(map(str, sorted(lengths)))}"


def read_layout(data: bytes, source: str, player: str | None) -> Layout:
    """The named player's board, or the first. `source` names the file in errors."""
    try:
        boards = read_board_file(data)
        if fault := next(boards.faults(), None):
            raise Malformed(str(fault))
    except Malformed as error:
        raise Malformed(f"{source} is not a valid board file: {error}") from None
    if max(boards.rows, boards.cols) > MAX_SIDE:
        raise Illegal(
            f"the boards in {source} are {boards.rows}x{boards.cols},"
            f" and a game's are at most {MAX_SIDE}x{MAX_SIDE}"
        )
    chosen = boards.players[0] if player is None else _find(boards, player, source)
    ships, _ = chosen.survey()
    return Layout(source, chosen.name, boards.rows, boards.cols, tuple(ships))


def _find(boards: BoardFile, name: str, source: str) -> Player:
    """The player of exactly that name or, failing that, of one that looks the same."""
    found = [player for player in boards.players if player.name == name] or [
        player for player in boards.players if _loosely(player.name) == _loosely(name)
    ]
    if not found:
        raise BattleshipError(f"{source} has no player {quote_name(name)}, only {boards.names()}")
    if len(found) > 1:
        raise BattleshipError(
            f"{source} has {counted(len(found), 'player')} called {quote_name(name)}: rename one"
        )
    return found[0]


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
