"""The rules form, for each way of starting a game."""

from collections.abc import Sequence
from enum import Enum

from rich.text import Text
from textual.widget import Widget

from battleship.client import messages
from battleship.core.errors import BadRules
from battleship.core.rules import Rules, restore_rules
from battleship.terminal.app import theme
from battleship.terminal.app.screens.forms import Form, text_field
from battleship.terminal.app.screens.page import Page, sentence
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Choice
from battleship.text import wording

_USUAL_LEVEL = "medium"
_TOUCH = {"yes": "ships may touch", "no": "not even at the corners"}
_LISTED = {"yes": "anybody may join", "no": "only its code leads to it"}
_ADVICE = {
    "Preset": "Fills in the rules below.",
    "Size": "Rows x columns, like 8x12.",
    "Ships": "Lengths, like 2,3,3,4,5, or with names, like Raft:1,Galleon:4.",
    "Clock": "Seconds a turn, or off.",
}


class GameKind(Enum):
    COMPUTER = "Play the computer"
    QUICK = "Quick match"
    CREATE = "Create a game"


async def open_rules_form(page: Page, session: Session, kind: GameKind) -> None:
    client = session.client
    levels = await client.levels() if kind is GameKind.COMPUTER else []
    page.open(RulesForm(session, kind, await client.presets(), await client.shot_rules(), levels))


class RulesForm(Form):
    session: Session

    def __init__(
        self,
        session: Session,
        kind: GameKind,
        presets: Sequence[messages.Preset],
        shot_rules: Sequence[messages.ShotRule],
        levels: Sequence[messages.Level],
    ) -> None:
        self.heading, self.verb = kind.value, "create" if kind is GameKind.CREATE else "play"
        self._kind = kind
        self._presets = {preset.name: preset.rules for preset in presets} or {"classic": Rules()}
        self._level = Choice({level.name: level.description for level in levels}, self.changed)
        if any(level.name == _USUAL_LEVEL for level in levels):
            self._level.choose(_USUAL_LEVEL)
        self._preset = Choice(dict.fromkeys(self._presets, ""), self._fill_in)
        self._grid, self._ships, self._clock = text_field(), text_field(), text_field()
        # An older server lists no shot rules, but its presets use them.
        named = {p.rules.shots: "" for p in presets if isinstance(p.rules.shots, str)}
        named |= {rule.name: rule.description for rule in shot_rules}
        shots = {"1": "shot a turn"} | named | dict.fromkeys("2345", "shots a turn")
        self._shots = Choice(shots, self.changed)
        self._touch = Choice(_TOUCH, self.changed)
        self._players = Choice(dict.fromkeys("2345678", ""), self.changed)
        self._listed = Choice(_LISTED, self.changed)
        fields: dict[str, Widget] = {"Opponent": self._level} if kind is GameKind.COMPUTER else {}
        fields |= {
            "Preset": self._preset,
            "Size": self._grid,
            "Ships": self._ships,
            "Shots": self._shots,
            "Touch": self._touch,
            "Players": self._players,
            "Clock": self._clock,
        }
        if kind is GameKind.CREATE:
            fields["Listed"] = self._listed
        super().__init__(session, fields, _ADVICE)

    def on_mount(self) -> None:
        self._fill_in()

    def on_input_changed(self) -> None:
        self.changed()

    def _fill_in(self) -> None:
        rules = self._presets[self._preset.value]
        words = dict(word.split("=") for word in rules.words.split())
        lengths = ",".join(str(ship.length) for ship in rules.fleet)
        usual_names = restore_rules(f"fleet={lengths}").fleet == rules.fleet
        self._grid.value = words["size"]
        self._ships.value = lengths if usual_names else words["fleet"]
        # The computer does not mind waiting, so only a preset that is about the clock sets one.
        untimed = self._kind is GameKind.COMPUTER and rules.clock == Rules().clock
        self._clock.value = "off" if untimed else words["clock"]
        self._shots.choose(words["shots"])
        self._touch.choose(words["touch"])
        self._players.choose(words["players"])

    def _rules(self) -> Rules:
        values = {
            "size": "".join(self._grid.value.split()),
            "fleet": ",".join(self._ships.value.replace(",", " ").split()),
            "shots": self._shots.value,
            "touch": self._touch.value,
            "players": self._players.value,
            "clock": "".join(self._clock.value.split()),
        }
        return Rules.parse(" ".join(f"{key}={value}" for key, value in values.items()))

    def footnote(self) -> Text:
        try:
            summary = f"{wording.describe_rules(self._rules())}."
        except BadRules as error:
            return Text(sentence(error), theme.BAD)
        if self._kind is GameKind.QUICK:
            summary += " You meet whoever asks for the same."
        return Text(summary, theme.QUIET)

    async def submit(self) -> None:
        client, rules = self.session.client, self._rules()
        if self._kind is GameKind.CREATE:
            await self.session.enter(client.create(rules, private=self._listed.value == "no"))
        else:
            await self.session.enter(client.play(rules, vs=self._level.value or None))
