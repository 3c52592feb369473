"""Making a board file's boards from what each player asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from battleship.core.boardfile.model import (
    BoardFile,
    Player,
    check_size,
    describe_ships,
    quote_name,
)
from battleship.core.errors import Illegal, NoLayout
from battleship.core.placement import LONG_SEARCH, random_layout
from battleship.core.ships import Ship
from battleship.core.validation import Fault, Problem, fleet_faults, position_faults

USUAL_FLEET = range(2, 6)


@dataclass(slots=True)
class Order:
    """One player's ships as given, and whether to place the rest at random."""

    name: str
    ships: list[Ship] = field(default_factory=list)
    random: bool = False


class Misplaced(Illegal):
    """Ships that leave the board or cross another, each with its player's name."""

    def __init__(self, faults: Sequence[tuple[str, Fault]]) -> None:
        super().__init__("; ".join(about(name, fault.explain()) for name, fault in faults))
        self.faults = faults


def about(name: str, cause: object) -> str:
    return f"player {quote_name(name)}: {cause}"


def build(
    rows: int, cols: int, orders: Sequence[Order], fleet: range | None, rng: Random
) -> BoardFile:
    """Valid boards, or `Misplaced`, `NoLayout` or another `BattleshipError`.

    With no `fleet` and nothing left to chance, each player's fleet is the ships given.
    """
    check_size(rows, cols, len(orders))
    if fleet is None and any(order.random for order in orders):
        fleet = USUAL_FLEET
    for order in orders:
        _check_ships_given(order, fleet)
    if misplaced := [(o.name, f) for o in orders for f in position_faults(rows, cols, o.ships)]:
        raise Misplaced(misplaced)
    for order in orders:
        if not order.random and ((ids := _ships_to_come(order, fleet)) or not order.ships):
            cause = f"{describe_ships(ids)} not placed" if ids else "no ship placed"
            raise Illegal(about(order.name, f"{cause}: use --place or --random"))
    players = [
        Player.with_ships(order.name, rows, cols, _complete(rows, cols, order, fleet, rng))
        for order in orders
    ]
    return BoardFile(rows, cols, players)


def _check_ships_given(order: Order, fleet: range | None) -> None:
    """Raise `Illegal` for a ship that is given twice, or is not in the fleet."""
    lengths = {ship.id: ship.id for ship in order.ships if fleet is None or ship.id in fleet}
    for fault in fleet_faults(order.ships, lengths):
        hint = f" of {describe_ships(fleet or ())}" if fault.problem is Problem.UNKNOWN else ""
        raise Illegal(about(order.name, fault.explain() + hint))


def _ships_to_come(order: Order, fleet: range | None) -> list[int]:
    given = {ship.id for ship in order.ships}
    return [ship_id for ship_id in fleet or () if ship_id not in given]


def _complete(rows: int, cols: int, order: Order, fleet: range | None, rng: Random) -> list[Ship]:
    lengths = {ship_id: ship_id for ship_id in _ships_to_come(order, fleet)}
    try:
        rest = random_layout(rows, cols, lengths, rng, fixed=order.ships, steps=LONG_SEARCH)
    except NoLayout as error:
        if not order.ships:
            raise
        raise type(error)(about(order.name, f"{error}, given the ships placed by hand")) from None
    return [*order.ships, *rest]
