"""What the host of a tournament chooses, with its defaults and limits."""

from dataclasses import dataclass

from battleship.core.durations import describe_seconds
from battleship.core.errors import BadRules
from battleship.core.rated import can_be_rated
from battleship.core.rules import Rules, restore_rules

SWISS, ROUND_ROBIN, KNOCKOUT = "swiss", "round-robin", "knockout"
MOST_ROUNDS, MOST_GAMES = 30, 99

_DAY = 86_400
_USUAL_PAUSE, _USUAL_CLOCK = 30, 60
_LEAST_USUAL_WAIT = 30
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
) -> Terms:
    """None takes the default. Raises `BadRules`."""
    if rules.players != 2:
        raise BadRules("a tournament's games are for two players")
    if rated and not can_be_rated(rules):
        raise BadRules("only the classic rules can be rated, though with any clock")
    if rounds is not None and format_name != SWISS:
        raise BadRules(f"rounds= is for swiss: a {format_name} has as many as its entrants need")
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
    )


def _seconds(key: str, given: int | None, usual: int, least: int, most: int) -> int:
    if given is not None and not least <= given <= most:
        raise BadRules(f"{key} must be from {least} s to {describe_seconds(most)}")
    return usual if given is None else given
