"""One player's board from a board file, to play a game with: `battleship play --board FILE`."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

from battleship.core.board import Board
from battleship.core.boardfile.model import BoardFile, Player, quote_name
from battleship.core.boardfile.reader import read_board_file
from battleship.core.errors import BattleshipError, Illegal, Malformed
from battleship.core.rules import MAX_SIDE, Rules
from battleship.core.ships import Ship
from battleship.core.text import counted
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
        if differences := self._differences(rules):
            raise Illegal(
                f"the board of {quote_name(self.player)} in {self.source} does not suit this game:"
                f" {'; '.join(differences)}"
            )
        ids = {length: ship_id for ship_id, length in rules.lengths.items()}
        return Board(self.rows, self.cols, tuple(replace(s, id=ids[s.length]) for s in self.ships))

    def _differences(self, rules: Rules) -> list[str]:
        found = []
        if (self.rows, self.cols) != (rules.rows, rules.cols):
            found.append(f"it is {self.rows}x{self.cols} and the game is {rules.rows}x{rules.cols}")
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
        if touching := position_faults(self.rows, self.cols, self.ships, rules.touch):
            where = " and ".join(fault.explain() for fault in touching)
            found.append(f"the game has touch=no, but {where}")
        return found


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
