"""The rules of one game, and their text form: presets and `key=value` words."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain, count
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from battleship.core.cells import Cell, cell_at
from battleship.core.durations import read_seconds, write_seconds
from battleship.core.errors import BadRules, NoLayout
from battleship.core.placement import check_room
from battleship.core.ships import SYMBOLS
from battleship.core.shot_rules import SHOT_RULES, shot_rule
from battleship.core.tell_rules import TELL_RULES, USUAL_TELL, TellRule
from battleship.core.text import is_word, quote, whole_number

MAX_SIDE = 26
MAX_SHIPS = len(SYMBOLS) - 1
MAX_SHIP_NAME = 20

PRESETS: Mapping[str, str] = MappingProxyType(
    {
        "classic": "",
        "salvo": "shots=salvo",
        "russian": "fleet=4,3,3,2,2,2,1,1,1,1 touch=no shots=chain",
        "quick": "size=7x7 fleet=2,3,4 clock=20",
        "boxed": "tell=ship",
        "paper": "shots=salvo tell=sunk",
    }
)

_EXPECTED = {
    "size": f"ROWSxCOLS, from 1 to {MAX_SIDE} a side",
    "fleet": f"1 to {MAX_SHIPS} ships, each a length or Name:length, with commas between",
    "shots": " or ".join(
        f"a number from 1 to {MAX_SIDE**2}, {', '.join(SHOT_RULES)}".rsplit(", ", 1)
    ),
    "touch": "yes or no",
    "players": "a number from 2 to 8",
    "clock": "seconds, or a time such as 5m, from 1 to 14d, or off",
    "tell": " or ".join(", ".join(TELL_RULES).rsplit(", ", 1)),
}
_USUAL_NAMES = {
    1: ("Dinghy",),
    2: ("Scoutship",),
    3: ("Transport", "Submarine"),
    4: ("Battleship",),
    5: ("Carrier",),
}

_Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
_ShotRuleName = Annotated[str, Field(pattern=f"^({'|'.join(SHOT_RULES)})$")]


class ShipClass(NamedTuple):
    name: str
    length: _Side


class Rules(BaseModel):
    """`Rules()` is the classic game. Ships have ids from 1, in the order of `fleet`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rows: _Side = 10
    cols: _Side = 10
    fleet: tuple[ShipClass, ...] = Field(
        default=tuple(ShipClass("", length) for length in (2, 3, 3, 4, 5)),
        min_length=1,
        max_length=MAX_SHIPS,
        validate_default=True,
    )
    shots: Annotated[int, Field(ge=1, le=MAX_SIDE**2)] | _ShotRuleName = 1
    touch: bool = True
    players: int = Field(default=2, ge=2, le=8)
    clock: Annotated[int, Field(ge=1, le=14 * 86_400)] | None = 60
    tell: str = Field(default=USUAL_TELL, pattern=f"^({'|'.join(TELL_RULES)})$")

    @field_validator("fleet")
    @classmethod
    def _name_every_ship(cls, fleet: tuple[ShipClass, ...]) -> tuple[ShipClass, ...]:
        """Names end up distinct, since a name is how a sunk ship is announced."""
        chosen = {ship.name.casefold() for ship in fleet}
        taken: set[str] = set()
        named = []
        for name, length in fleet:
            if name and not is_ship_name(name):
                raise ValueError(
                    f"{quote(name)} is no ship name: use one word of up to {MAX_SHIP_NAME} letters"
                )
            if not name or name.casefold() in taken:
                names = _names_like((name,) if name else _USUAL_NAMES.get(length, ("Dreadnought",)))
                name = next(n for n in names if n.casefold() not in taken | chosen)
            taken.add(name.casefold())
            named.append(ShipClass(name, length))
        return tuple(named)

    @model_validator(mode="after")
    def _keep_the_secret(self) -> "Rules":
        lengths = [ship.length for ship in self.fleet]
        if self.tells.is_betrayed_by(shots := shot_rule(self.shots), lengths):
            raise ValueError(
                f"tell={self.tell} keeps sinkings secret, but shots={self.shots} "
                f"({shots.description}) would give them away: use a number, such as shots=3"
            )
        return self

    @classmethod
    def parse(cls, text: str, presets: Mapping[str, str] = PRESETS) -> "Rules":
        """Read words such as `russian clock=30`, or raise `BadRules`.

        A `key=value` overrides any preset, and otherwise a later word overrides an earlier one.
        """
        return _playable(" ".join(_expand(text, presets, ())))

    @cached_property
    def lengths(self) -> dict[int, int]:
        """Each ship's length, by id."""
        return {ship_id: ship.length for ship_id, ship in enumerate(self.fleet, 1)}

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell, row by row, so that `cells[41]` is `B4` on the classic board."""
        return all_cells(self.rows, self.cols)

    @cached_property
    def indexes(self) -> dict[Cell, int]:
        """Each cell's place in `cells`."""
        return _all_indexes(self.rows, self.cols)

    @property
    def tells(self) -> TellRule:
        return TELL_RULES[self.tell]

    @property
    def slow(self) -> bool:
        """Whether the clock is an hour or more, or off: players come and go between moves."""
        return self.clock is None or self.clock >= 3600

    def label(self, ship_id: int) -> str:
        """A ship as messages name it: `Carrier (5)`, with its id."""
        symbol = SYMBOLS[ship_id] if 0 <= ship_id <= MAX_SHIPS else ship_id
        if ship_id in self.lengths:
            return f"{self.fleet[ship_id - 1].name} ({symbol})"
        return f"ship {symbol}"

    @cached_property
    def words(self) -> str:
        """The rules in full; `parse` reads them back."""
        return " ".join(word for word in self._words() if word != f"tell={USUAL_TELL}")

    @cached_property
    def brief(self) -> str:
        """The shortest words for these rules that a list of games can show."""
        mine = self._words()
        spellings = (
            [name, *(word for word in mine if word not in Rules.parse(name)._words())]
            for name in PRESETS
        )
        shortest = min(spellings, key=len)
        lengths = ",".join(str(ship.length) for ship in self.fleet)
        short = {"fleet": f"fleet={lengths}"}
        if self.clock:
            short["clock"] = f"clock={write_seconds(self.clock)}"
        return " ".join(short.get(word.partition("=")[0], word) for word in shortest)

    @cached_property
    def essence(self) -> tuple[object, ...]:
        """Equal for rules that play the same, whatever the ships' names and order, or the clock."""
        lengths = tuple(sorted(self.lengths.values()))
        tell = () if self.tell == USUAL_TELL else (self.tell,)  # stored queues are keyed by this
        return self.rows, self.cols, lengths, self.shots, self.touch, self.players, *tell

    def _words(self) -> list[str]:
        return [
            f"size={self.rows}x{self.cols}",
            "fleet=" + ",".join(f"{name}:{length}" for name, length in self.fleet),
            f"shots={self.shots}",
            f"touch={'yes' if self.touch else 'no'}",
            f"players={self.players}",
            f"clock={self.clock or 'off'}",
            f"tell={self.tell}",
        ]

    def __str__(self) -> str:
        return self.words


def is_ship_name(text: str) -> bool:
    return len(text) <= MAX_SHIP_NAME and is_word(text, "_-.'")


def _names_like(names: tuple[str, ...]) -> Iterator[str]:
    stem = names[-1][: MAX_SHIP_NAME - 2]
    return chain(names, (f"{stem}{number}" for number in count(2)))


@lru_cache(maxsize=64)
def all_cells(rows: int, cols: int) -> tuple[Cell, ...]:
    return tuple(cell_at(row, col) for row in range(rows) for col in range(cols))


@lru_cache(maxsize=64)
def _all_indexes(rows: int, cols: int) -> dict[Cell, int]:
    return {cell: index for index, cell in enumerate(all_cells(rows, cols))}


def _expand(text: str, presets: Mapping[str, str], inside: tuple[str, ...]) -> list[str]:
    from_presets, explicit = [], []
    for word in text.split():
        name = word.lower()
        if "=" in word:
            explicit.append(word)
        elif name in inside:
            raise BadRules(f"the preset {name} is defined by itself")
        elif name in presets:
            from_presets += _expand(presets[name], presets, (*inside, name))
        else:
            others = ", ".join(other for other in presets if other not in inside)
            raise BadRules(f"{quote(word)} is not a preset: there are {others}")
    return from_presets + explicit


@lru_cache(maxsize=256)
def _playable(text: str) -> Rules:
    rules = restore_rules(text)
    try:
        check_room(rules.rows, rules.cols, list(rules.lengths.values()), touch=rules.touch)
    except NoLayout as error:
        raise BadRules(f"too crowded: {error}") from None
    return rules


@lru_cache(maxsize=256)
def restore_rules(text: str) -> Rules:
    """Read `key=value` words that were accepted once, with no new search for a layout."""
    fields: dict[str, Any] = {}
    given = {}
    for word in text.split():
        key, _, value = word.partition("=")
        key = key.lower()
        if key not in _READERS:
            raise BadRules(f"{quote(key)} is not a rule: there are {', '.join(_READERS)}")
        given[key] = value
        try:
            fields |= _READERS[key](value)
        except (ValueError, KeyError):
            raise _bad_value(key, value) from None
    try:
        return Rules(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            raise BadRules(str(first["ctx"]["error"])) from None
        key = "size" if first["loc"][0] in ("rows", "cols") else str(first["loc"][0])
        raise _bad_value(key, given[key]) from None


def _bad_value(key: str, value: str) -> BadRules:
    return BadRules(f"{key} must be {_EXPECTED[key]}, not {quote(value)}")


def _number(text: str) -> int:
    number = whole_number(text)
    if number is None:
        raise ValueError(text)
    return number


def _clock(text: str) -> dict[str, Any]:
    if (seconds := read_seconds(text)) is None and text.lower() != "off":
        raise ValueError(text)
    return {"clock": seconds}


def _size(text: str) -> dict[str, Any]:
    rows, cols = text.lower().split("x")
    return {"rows": _number(rows), "cols": _number(cols)}


def _fleet(text: str) -> dict[str, Any]:
    ships = (ship.rpartition(":") for ship in text.split(","))
    return {"fleet": [(name, _number(length)) for name, _, length in ships]}


_READERS: dict[str, Callable[[str], dict[str, Any]]] = {
    "size": _size,
    "fleet": _fleet,
    "shots": lambda text: {"shots": text.lower() if text.lower() in SHOT_RULES else _number(text)},
    "touch": lambda text: {"touch": {"yes": True, "no": False}[text.lower()]},
    "players": lambda text: {"players": _number(text)},
    "clock": _clock,
    "tell": lambda text: {"tell": text.lower()},
}
RULE_KEYS = frozenset(_READERS)

CLASSIC = Rules()
