"""What the host of a tournament chooses, with its defaults and limits."""

from dataclasses import dataclass, fields
from typing import Any

from battleship.core.durations import describe_seconds
from battleship.core.errors import BadRules
from battleship.core.rated import can_be_rated
from battleship.core.rules import Rules, restore_rules

SWISS, ROUND_ROBIN, KNOCKOUT = "swiss", "round-robin", "knockout"
MOST_ROUNDS, MOST_GAMES = 30, 99

_DAY = 86_400
_USUAL_PAUSE, _USUAL_CLOCK = 30, 60
_LEAST_USUAL_WAIT = 120
_CLOCKS_A_GAME, _SECONDS_A_CELL = 30, 18


@dataclass(frozen=True, slots=True)
class Terms:
    """Times are in seconds."""

    format: str
    rule_words: str
    rounds: int | None
    games: int
    pause: int
    wait: int
    limit: int
    rated: bool
    private: bool
    third: bool = False
    """A knockout's beaten semi-finalists play for third place."""

    @property
    def rules(self) -> Rules:
        return restore_rules(self.rule_words)


def choose_terms(
    format_name: str,
    rules: Rules,
    *,
    rounds: int | None = None,
    games: int | None = None,
    pause: int | None = None,
    wait: int | None = None,
    limit: int | None = None,
    rated: bool = False,
    private: bool = False,
    third: bool = False,
) -> Terms:
    """None takes the default. Raises `BadRules`."""
    if rules.players != 2:
        raise BadRules("a tournament's games are for two players")
    if rated and not can_be_rated(rules):
        raise BadRules("only the classic rules can be rated, though with any clock")
    if rounds is not None and format_name != SWISS:
        raise BadRules(f"rounds= is for swiss: a {format_name} has as many as its entrants need")
    if third and format_name != KNOCKOUT:
        raise BadRules(f"third is for a knockout: in a {format_name} the points decide every place")
    if rounds is not None and not 1 <= rounds <= MOST_ROUNDS:
        raise BadRules(f"rounds must be 1 to {MOST_ROUNDS}, not {rounds}")
    if games is not None and (games % 2 == 0 or games > MOST_GAMES):
        raise BadRules(f"games must be odd, so that somebody wins, and at most {MOST_GAMES}")
    clock = rules.clock or _USUAL_CLOCK
    usual_limit = max(_CLOCKS_A_GAME * clock, _SECONDS_A_CELL * len(rules.cells))
    return Terms(
        format_name,
        rules.words,
        rounds,
        games or 1,
        _seconds("pause", pause, _USUAL_PAUSE, 0, 7 * _DAY),
        _seconds("wait", wait, max(2 * clock, _LEAST_USUAL_WAIT), 1, 7 * _DAY),
        _seconds("limit", limit, usual_limit, 1, 30 * _DAY),
        rated,
        private,
        third,
    )


def amend_terms(old: Terms, format_name: str | None, rules: Rules | None, **given: Any) -> Terms:
    """None keeps a setting, and `rounds=0` is the default. Defaults follow new rules."""
    format_name, usual = format_name or old.format, choose_terms(old.format, old.rules)
    keys = (field.name for field in fields(Terms) if field.name not in ("format", "rule_words"))
    kept = {key: getattr(old, key) for key in keys if getattr(old, key) != getattr(usual, key)}
    if format_name != old.format:
        kept = {key: value for key, value in kept.items() if key not in ("rounds", "third")}
    settings = kept | {key: value for key, value in given.items() if value is not None}
    settings["rounds"] = settings.get("rounds") or None
    return choose_terms(format_name, rules or old.rules, **settings)


def _seconds(key: str, given: int | None, usual: int, least: int, most: int) -> int:
    if given is not None and not least <= given <= most:
        raise BadRules(f"{key} must be from {least} s to {describe_seconds(most)}")
    return usual if given is None else given
