"""Making a board file's boards from what each player asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from battleship.core.boardfile.model import (
    BoardFile,
    Player,
    check_cells,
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
    check_cells(rows, cols, len(orders))
    if fleet is None and any(order.random for order in orders):
        fleet = USUAL_FLEET
    missing = [_ships_to_come(order, fleet) for order in orders]
    if misplaced := [(o.name, f) for o in orders for f in position_faults(rows, cols, o.ships)]:
        raise Misplaced(misplaced)
    for order, ids in zip(orders, missing, strict=True):
        if not order.random and (ids or not order.ships):
            cause = f"{describe_ships(ids)} not placed" if ids else "no ship placed"
            raise Illegal(about(order.name, f"{cause}: use --place or --random"))
    layouts = [_complete(rows, cols, o, ids, rng) for o, ids in zip(orders, missing, strict=True)]
    players = [
        Player.with_ships(order.name, rows, cols, ships)
        for order, ships in zip(orders, layouts, strict=True)
    ]
    return BoardFile(rows, cols, players)


def _ships_to_come(order: Order, fleet: range | None) -> list[int]:
    """The ids that this player has yet to place. Raises `Illegal` for any given wrongly."""
    ids = [ship.id for ship in order.ships] if fleet is None else fleet
    faults = fleet_faults(order.ships, {ship_id: ship_id for ship_id in ids})
    for fault in faults:
        if fault.problem is not Problem.MISSING:
            hint = f" of {describe_ships(ids)}" if fault.problem is Problem.UNKNOWN else ""
            raise Illegal(about(order.name, fault.explain() + hint))
    return [fault.ship for fault in faults]


def _complete(rows: int, cols: int, order: Order, ids: Sequence[int], rng: Random) -> list[Ship]:
    lengths = {ship_id: ship_id for ship_id in ids}
    try:
        rest = random_layout(rows, cols, lengths, rng, fixed=order.ships, steps=LONG_SEARCH)
    except NoLayout as error:
        if not order.ships:
            raise
        raise type(error)(about(order.name, f"{error}, given the ships placed by hand")) from None
    return [*order.ships, *rest]
