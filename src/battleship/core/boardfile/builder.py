"""Making a board file's boards from what each player asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from battleship.core.boardfile.model import (
    MAX_ID,
    BoardFile,
    Player,
    check_size,
    describe_ships,
    quote_name,
)
from battleship.core.errors import Illegal, Malformed, NoLayout
from battleship.core.placement import LONG_SEARCH, random_layout
from battleship.core.ships import Ship, parse_position
from battleship.core.text import quote, whole_number
from battleship.core.validation import Fault, Problem, fleet_faults, position_faults

USUAL_FLEET = range(2, 6)


@dataclass(slots=True)
class PlayerSpec:
    """One player's ships as given, and whether to place the rest at random."""

    name: str
    ships: list[Ship] = field(default_factory=list)
    random: bool = False


class Misplaced(Illegal):
    """Ships that leave the board or cross another, each with its player's name."""

    def __init__(self, faults: Sequence[tuple[str, Fault]]) -> None:
        super().__init__("; ".join(about(name, fault.explain()) for name, fault in faults))
        self.faults = faults


def parse_ship(text: str) -> Ship:
    """`3:B0:V`, or `Malformed`."""
    which, bow, vertical = parse_position(text)
    length = whole_number(which)
    if not length or length > MAX_ID:
        raise Malformed(f"a ship's id is its length, from 1 to {MAX_ID:,}, not {quote(which)}")
    return Ship(length, length, bow, vertical)


def about(name: str, cause: object) -> str:
    return f"player {quote_name(name)}: {cause}"


def build(
    rows: int, cols: int, specs: Sequence[PlayerSpec], fleet: range | None, rng: Random
) -> BoardFile:
    """Valid boards, or `Misplaced`, `NoLayout` or another `BattleshipError`.

    With no `fleet` and nothing left to chance, each player's fleet is the ships given.
    """
    check_size(rows, cols, len(specs))
    if fleet is None and any(spec.random for spec in specs):
        fleet = USUAL_FLEET
    for spec in specs:
        _check_ships_given(spec, fleet)
    if misplaced := [(s.name, f) for s in specs for f in position_faults(rows, cols, s.ships)]:
        raise Misplaced(misplaced)
    for spec in specs:
        if not spec.random and ((ids := _ships_to_come(spec, fleet)) or not spec.ships):
            cause = f"{describe_ships(ids)} not placed" if ids else "no ship placed"
            raise Illegal(about(spec.name, f"{cause}: use --place or --random"))
    players = [
        Player.with_ships(spec.name, rows, cols, _complete(rows, cols, spec, fleet, rng))
        for spec in specs
    ]
    return BoardFile(rows, cols, players)


def _check_ships_given(spec: PlayerSpec, fleet: range | None) -> None:
    """Raise `Illegal` for a ship that is given twice, or is not in the fleet."""
    lengths = {ship.id: ship.id for ship in spec.ships if fleet is None or ship.id in fleet}
    for fault in fleet_faults(spec.ships, lengths):
        hint = f" of {describe_ships(fleet or ())}" if fault.problem is Problem.UNKNOWN else ""
        raise Illegal(about(spec.name, fault.explain() + hint))


def _ships_to_come(spec: PlayerSpec, fleet: range | None) -> list[int]:
    given = {ship.id for ship in spec.ships}
    return [ship_id for ship_id in fleet or () if ship_id not in given]


def _complete(
    rows: int, cols: int, spec: PlayerSpec, fleet: range | None, rng: Random
) -> list[Ship]:
    lengths = {ship_id: ship_id for ship_id in _ships_to_come(spec, fleet)}
    try:
        rest = random_layout(rows, cols, lengths, rng, fixed=spec.ships, steps=LONG_SEARCH)
    except NoLayout as error:
        if not spec.ships:
            raise
        raise type(error)(about(spec.name, f"{error}, given the ships placed by hand")) from None
    return [*spec.ships, *rest]
