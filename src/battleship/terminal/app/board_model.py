"""What there is to draw of one player's waters, at whatever size it will be drawn."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rich.text import Text

from battleship.client import GameState
from battleship.core.cells import Cell
from battleship.core.events import Result
from battleship.core.ships import SYMBOLS, Ship
from battleship.core.text import counted
from battleship.core.view import HIT, MISS, SUNK
from battleship.terminal.app import theme
from battleship.terminal.app.game_log import last_volley_at
from battleship.text.lobby import label_bot
from battleship.text.wording import describe_damage


class Mark(Enum):
    WATER = auto()
    SHIP = auto()
    MISS = auto()
    HIT = auto()
    SUNK = auto()
    AIMED = auto()
    HELD = auto()
    BLOCKED = auto()
    RULED_OUT = auto()
    MAYBE_SHIP = auto()
    MAYBE_WATER = auto()
    MAYBE_SUNK = auto()


class Square(NamedTuple):
    mark: Mark
    ship: Ship | None = None
    named: int | None = None
    """The id of the ship that a hit was said to be on."""


class Hull(NamedTuple):
    length: int
    afloat: bool = True
    wounds: str = ""
    """Its id, for each hit that has named it."""


@dataclass
class BoardModel:
    seat: int
    title: str
    squares: dict[Cell, Square] = field(default_factory=dict)
    """All but open water."""
    fleet: Sequence[Hull] = ()
    damage: str = ""
    """Shown in place of the number afloat, where that is not known."""
    caption: str = ""
    latest: Collection[Cell] = ()
    cursor: Cell | None = None
    follow: Sequence[Cell] = ()
    """Kept in view on a board that scrolls; the last matters most."""
    active: bool = False

    def lay(self, ship: Ship, mark: Mark = Mark.SHIP) -> None:
        self.squares |= dict.fromkeys(ship.cells, Square(mark, ship))


_SHOT_MARKS = {MISS: Mark.MISS, HIT: Mark.HIT, SUNK: Mark.SUNK}


def model_of(game: GameState, seat: int) -> BoardModel:
    view, side = game.view, game.view.sides[seat]
    name = game.players[seat]
    title = "Your fleet" if seat == view.seat else label_bot(name, bot=name in game.bots)
    model = BoardModel(
        seat, f"{title} ({standing})" if (standing := _standing(game, seat)) else title
    )
    if not side.board:
        model.squares = dict.fromkeys(view.ruled_out(seat), Square(Mark.RULED_OUT))
    for ship in side.board.ships if side.board else side.sunk:
        model.lay(ship)
    for cell, mark in zip(game.rules.cells, side.marks, strict=True):
        if mark in _SHOT_MARKS:
            beneath = model.squares.get(cell)
            model.squares[cell] = Square(_SHOT_MARKS[mark], beneath.ship if beneath else None)
    named = [s for s in side.struck if s.named and model.squares[s.cell] == Square(Mark.HIT)]
    model.squares |= {shot.cell: Square(Mark.HIT, named=shot.named) for shot in named}
    afloat, wounds = view.afloat(seat), Counter(shot.named for shot in named)
    longest_first = sorted(game.rules.lengths.items(), key=lambda ship: -ship[1])
    model.fleet = [Hull(length, n in afloat, SYMBOLS[n] * wounds[n]) for n, length in longest_first]
    model.damage = "" if view.knows_afloat(seat) else describe_damage(view, seat)
    model.latest = model.follow = [shot.cell for shot in last_volley_at(game, seat)]
    model.caption = _caption(game, seat)
    return model


def _standing(game: GameState, seat: int) -> str:
    if game.view.outcome:
        return "winner" if game.view.outcome.winner == seat else ""
    if game.view.sides[seat].out:
        return "out"
    return "away" if game.players[seat] in game.away else ""


def _caption(game: GameState, seat: int) -> str:
    side = game.view.sides[seat]
    if game.view.outcome:
        accuracy = f", {side.hits_scored / side.shots_fired:.0%} hit" if side.shots_fired else ""
        return f"fired {counted(side.shots_fired, 'shot')}{accuracy}"
    if game.phase == "placing":
        return "ready" if side.placed else "placing"
    volley = last_volley_at(game, seat)
    if len(volley) > 1:
        hits = sum(shot.result is not Result.MISS for shot in volley)
        return f"last: {hits} of {len(volley)} hit"
    return (
        f"last: {volley[0].cell} {game.view.as_known(volley[0]).result.lower()}" if volley else ""
    )


def roster_entry(game: GameState, seat: int) -> Text:
    view = game.view
    name = "you" if seat == view.seat else game.players[seat]
    known, hits = view.knows_afloat(seat), len(view.sides[seat].struck)
    state = _standing(game, seat) or (f"■{len(view.afloat(seat))}" if known else f"X{hits}")
    firing = view.turn is not None and view.turn.seat == seat
    style = theme.QUIET if view.sides[seat].out else theme.PLAIN
    return Text(f"{'►' * firing}{name} {state}", style)
