"""A finished game, a shot at a time."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from battleship.client import GameState, messages
from battleship.terminal.app.game_log import GameLog
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.phases.base import PageActions
from battleship.terminal.app.phases.battle import Watching
from battleship.terminal.replays import opening_of
from battleship.text import wording

_BIG_STEP = 10


class Replaying(Watching):
    def __init__(self, page: PageActions, lines: Sequence[messages.Message]) -> None:
        """`lines` are what `Client.replay` returns."""
        self._opening, self._lines = opening_of(lines), lines
        self._shots = [at for at, line in enumerate(lines) if isinstance(line, messages.Shot)]
        self._step = 0
        self.playing, self._show_fleets = False, True
        self._rewind()
        super().__init__(page, self.game)
        self._go(0)

    def headline(self) -> Text:
        view = self.game.view
        progress = f"Shot {self._step} of {len(self._shots)}"
        if view.outcome:
            names, because = self.game.players, self.game.because
            progress += f". {wording.describe_outcome(view.outcome, view, names, because)}"
        return Text(progress)

    def hint(self) -> Text:
        """At the end, the totals can push the last shot out of a small log."""
        game = self.game
        if not (game.view.outcome and game.shots):
            return super().hint()
        return Text(f"Last shot: {wording.describe_shot(game.shots[-1], game.view, game.players)}")

    def keys(self) -> Iterable[Key]:
        yield Key("left", lambda: self._skip(-1), "←", "back")
        yield Key("right enter", lambda: self._skip(1), "→", "next")
        yield Key("up", lambda: self._skip(-_BIG_STEP))
        yield Key("down", lambda: self._skip(_BIG_STEP))
        yield key_hint("↑↓", "ten")
        yield Key("home", lambda: self._skip(-self._step))
        yield Key("end", lambda: self._skip(len(self._shots)), "End", "last")
        yield Key("space", self._play, "Space", "pause" if self.playing else "play")
        yield Key("f F", self._toggle_fleets, "f", "fleets")
        yield from self._board_keys("board")

    def play_on(self) -> None:
        self._go(self._step + 1)
        self.playing = self._step < len(self._shots)

    def _play(self) -> None:
        self.playing = not self.playing
        if self.playing and self._step == len(self._shots):
            self._go(0)

    def _skip(self, shots: int) -> None:
        self.playing = False
        self._go(self._step + shots)

    def _toggle_fleets(self) -> None:
        self._show_fleets = not self._show_fleets
        self._rewind()
        self._go(self._step)

    def _rewind(self) -> None:
        opening = self._opening
        self.game = GameState(opening.game, opening.players, opening.rules, None)
        self.game_log = GameLog(self.game)
        self.game.apply(opening)
        self.game.phase, self._applied = "firing", 1
        for line in self._lines:
            if self._show_fleets and isinstance(line, messages.Fleet):
                self.game.apply(line)

    def _go(self, step: int) -> None:
        self._step = max(min(step, len(self._shots)), 0)
        end = [*self._shots, len(self._lines)][self._step]
        if end < self._applied:
            self._rewind()
        for line in self._lines[self._applied : end]:
            self.game.apply(line)
            self.game_log.receive(line)
        self._applied = end
