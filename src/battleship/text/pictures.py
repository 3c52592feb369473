"""A board file's boards and a bot's board strings, ready for `Screen.draw`."""

from collections.abc import Iterable, Sequence

from battleship.core.boardfile.model import Player, describe_ships
from battleship.core.rules import CLASSIC
from battleship.core.ships import SYMBOLS
from battleship.core.validation import Fault
from battleship.text.grids import BATTLE_GLYPHS, MEANINGS, Picture, ship_glyphs


def of_player(player: Player) -> Picture:
    fleet = player.fleet()
    _, faults = player.survey()
    glyphs = ship_glyphs({id_: str(id_) for id_ in fleet}, {fault.ship for fault in faults})
    return Picture(player.name, player.cols, player.grid, glyphs, describe_ships(fleet))


def of_initial_board(grid: Sequence[int], faults: Iterable[Fault]) -> Picture:
    glyphs = ship_glyphs({id_: SYMBOLS[id_] for id_ in grid if id_}, {f.ship for f in faults})
    legend = "   ".join(f"{id_} {ship.name}" for id_, ship in enumerate(CLASSIC.fleet, 1))
    return Picture("Initial board", CLASSIC.cols, grid, glyphs, legend)


def of_battle_board(marks: bytes) -> Picture:
    legend = "   ".join(
        f"{BATTLE_GLYPHS[mark].text} {meaning} ({marks.count(mark)})"
        for mark, meaning in MEANINGS.items()
    )
    return Picture("Battle board", CLASSIC.cols, marks, BATTLE_GLYPHS, legend)
