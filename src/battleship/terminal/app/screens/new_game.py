"""The rules form, for each way of starting a game."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import partial

from rich.text import Text
from textual.widget import Widget

from battleship.client import messages
from battleship.core.durations import write_seconds
from battleship.core.errors import BadRules, Malformed
from battleship.core.rated import Unrated, can_be_rated
from battleship.core.rules import Rules, restore_rules
from battleship.core.tell_rules import TELL_RULES
from battleship.protocol.names import is_computer, is_reserved
from battleship.terminal import yours
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.app.screens.page import Page, sentence
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Choice
from battleship.terminal.plan import SLOW_CLOCK
from battleship.text import wording
from battleship.text.lobby import WHY_UNRATED, describe_rated

_USUAL_LEVEL = "medium"
_TOUCH = {"yes": "ships may touch", "no": "not even at the corners"}
_LISTED = {"yes": "anybody may join", "no": "only its code leads to it"}
_RATED = {"no": "a friendly game", "yes": "it counts towards ratings"}
_BOTS = {"yes": "whoever comes first", "no": "wait for a person"}
_PACES = {"live": "you play it in one sitting", "slow": "a day or more a move"}
_ADVICE = {
    "Preset": "Fills in the rules below.",
    "Size": "Rows x columns, like 8x12.",
    "Ships": "Lengths, like 2,3,3,4,5, or with names, like Raft:1,Galleon:4.",
    "Tell": "What a shot tells: ship is the boxed game's way, and sunk the paper one's.",
    "Clock": "For a turn, like 90, 5m or 3d, at most 14d, or off.",
    "Pace": "A slow game keeps you from no other, and you can quit between moves.",
    "Player": "They are told at once, or when they next connect.",
}


class GameKind(Enum):
    COMPUTER = "Play the computer"
    QUICK = "Quick match"
    CREATE = "Create a game"
    CHALLENGE = "Challenge a player"


_VERBS = {GameKind.CREATE: "create", GameKind.CHALLENGE: "invite"}


async def open_rules_form(page: Page, session: Session, kind: GameKind, invite: str = "") -> None:
    client = session.client
    levels = await client.levels() if kind is GameKind.COMPUTER else []
    presets, shot_rules = await client.presets(), await client.shot_rules()
    page.open(RulesForm(session, kind, presets, shot_rules, levels, invite))


def challenge_key(page: Page, session: Session, player: str | None) -> list[Key]:
    """None for somebody who cannot be challenged, and none during a live game."""
    client = session.client
    if not (player and session.server) or player == client.name or is_computer(player):
        return []
    if yours.live(client):
        return []
    form = partial(open_rules_form, page, session, GameKind.CHALLENGE, player)
    return [Key("c", lambda: page.request(form), "c", "challenge")]


class RulesForm(Form):
    session: Session

    def __init__(
        self,
        session: Session,
        kind: GameKind,
        presets: Sequence[messages.Preset],
        shot_rules: Sequence[messages.ShotRule],
        levels: Sequence[messages.Level],
        invite: str,
    ) -> None:
        self.heading, self.verb = kind.value, _VERBS.get(kind, "play")
        self._kind = kind
        self._presets = {preset.name: preset.rules for preset in presets}
        self._level = Choice({level.name: level.description for level in levels}, self.changed)
        if any(level.name == _USUAL_LEVEL for level in levels):
            self._level.choose(_USUAL_LEVEL)
        self._preset = Choice(dict.fromkeys(self._presets, ""), self._fill_in)
        self._grid, self._ships, self._clock = text_field(), text_field(), text_field()
        named = {rule.name: rule.description for rule in shot_rules}
        shots = {"1": "shot a turn"} | named | dict.fromkeys("2345", "shots a turn")
        self._shots = Choice(shots, self.changed)
        self._touch = Choice(_TOUCH, self.changed)
        self._tell = Choice({name: r.description for name, r in TELL_RULES.items()}, self.changed)
        self._players = Choice(dict.fromkeys("2345678", ""), self.changed)
        self._pace = Choice(_PACES, self._set_clock)
        self._listed = Choice(_LISTED, self.changed)
        self._invite = text_field(invite)
        self._rated = Choice(_RATED, self.changed)
        self._bots = Choice(_BOTS, self.changed)
        fields: dict[str, Widget] = {"Opponent": self._level} if kind is GameKind.COMPUTER else {}
        if kind is GameKind.CHALLENGE:
            fields["Player"] = self._invite
            self._rated.choose("yes")
        fields |= {
            "Preset": self._preset,
            "Size": self._grid,
            "Ships": self._ships,
            "Shots": self._shots,
            "Touch": self._touch,
            "Tell": self._tell,
            "Players": self._players,
            **({"Pace": self._pace} if kind in _VERBS else {}),
            "Clock": self._clock,
        }
        if kind is GameKind.QUICK:
            fields["Bots"] = self._bots
        if kind is GameKind.CREATE:
            fields["Listed"] = self._listed
        if kind in _VERBS:
            fields["Rated"] = self._rated
        super().__init__(session, fields, _ADVICE)

    def on_mount(self) -> None:
        self._fill_in()

    def on_input_changed(self) -> None:
        with suppress(BadRules):
            self._pace.choose("slow" if self._rules().slow else "live")
        self.changed()

    def _fill_in(self) -> None:
        rules = self._presets[self._preset.value]
        words = dict(word.split("=") for word in rules.words.split())
        lengths = ",".join(str(ship.length) for ship in rules.fleet)
        usual_names = restore_rules(f"fleet={lengths}").fleet == rules.fleet
        self._grid.value = words["size"]
        self._ships.value = lengths if usual_names else words["fleet"]
        self._shots.choose(words["shots"])
        self._touch.choose(words["touch"])
        self._tell.choose(rules.tell)
        self._players.choose(words["players"])
        self._set_clock()

    def _set_clock(self) -> None:
        clock, slow = self._presets[self._preset.value].clock, self._pace.value == "slow"
        if self._kind is GameKind.COMPUTER and clock == Rules().clock:
            clock = None  # it does not mind waiting, so only a preset about the clock sets one
        self._clock.value = write_seconds(clock) if clock else "off"
        if self._kind in _VERBS and slow != Rules.parse(f"clock={self._clock.value}").slow:
            self._clock.value = SLOW_CLOCK if slow else str(Rules().clock)

    def _rules(self) -> Rules:
        values = {
            "size": "".join(self._grid.value.split()),
            "fleet": ",".join(self._ships.value.replace(",", " ").split()),
            "shots": self._shots.value,
            "touch": self._touch.value,
            "tell": self._tell.value,
            "players": self._players.value,
            "clock": "".join(self._clock.value.split()),
        }
        return Rules.parse(" ".join(f"{key}={value}" for key, value in values.items()))

    @property
    def _invited(self) -> list[str]:
        return self._invite.value.replace(",", " ").split()

    def _why_unrated(self, rules: Rules) -> Unrated | None:
        """As far as can be known before the others have come."""
        if not can_be_rated(rules):
            return Unrated.RULES
        if self.session.login.is_guest or any(map(is_reserved, self._invited)):
            return Unrated.GUEST
        return Unrated.FRIENDLY if self._kind in _VERBS and self._rated.value == "no" else None

    def footnote(self) -> Text:
        try:
            rules = self._rules()
        except BadRules as error:
            return Text(sentence(error), theme.BAD)
        summary = f"{wording.describe_rules(rules)}."
        if self._kind is GameKind.QUICK:
            summary += " You meet whoever asks for the same."
        why_not = self._why_unrated(rules)
        rating = describe_rated(why_not is None, WHY_UNRATED.get(why_not or "", ""))
        return Text(f"{summary}\n{rating}", theme.QUIET)

    async def submit(self) -> None:
        client, rules, kind = self.session.client, self._rules(), self._kind
        if kind not in _VERBS:
            return await self.session.enter(
                lambda: client.play(
                    rules, vs=self._level.value or None, bots=self._bots.value == "yes"
                )
            )
        if kind is GameKind.CHALLENGE and not self._invited:
            raise Malformed("type the player's name")
        private, rated = self._listed.value == "no", self._why_unrated(rules) is None
        return await self.session.enter(
            lambda: client.create(rules, private=private, invite=self._invited, rated=rated)
        )
