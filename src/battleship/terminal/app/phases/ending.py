"""The outcome, and the offer of another game."""

from collections.abc import Callable, Iterable

from rich.text import Text

from battleship.client import GameState
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.pending import Job
from battleship.terminal.app.phases.base import PageActions
from battleship.terminal.app.phases.battle import Watching
from battleship.text import wording


class Ending(Watching):
    def __init__(
        self,
        page: PageActions,
        game: GameState,
        rematch: Job,
        replay: Callable[[], object],
    ) -> None:
        super().__init__(page, game)
        self._rematch = rematch
        self._replay = replay

    def headline(self) -> Text:
        view = self.game.view
        assert view.outcome is not None
        if self.game.awarded:
            return Text(f"Given to {self.game.awarded}.")
        # The server's reason may not fit here, so it is the page's notice.
        describe = wording.describe_verdict if self.game.because else wording.describe_outcome
        return Text(describe(view.outcome, view, self.game.players))

    def hint(self) -> Text:
        if self.game.view.seat is None:
            return Text()
        if why_not := self.game.why_no_rematch:
            return Text(f"No rematch: {why_not}.", theme.QUIET)
        if asking := [name for name in self.game.players if name in self.game.want_rematch]:
            return Text(f"{', '.join(asking)} asked for a rematch: r accepts.", theme.KEY)
        return Text("Play again? r asks for a rematch.", theme.QUIET)

    def keys(self) -> Iterable[Key]:
        if self.game.view.seat is not None and not self.game.why_no_rematch:
            yield Key("r R", lambda: self._pending.start(self._rematch), "r", "rematch")
        yield Key("v V", self._replay, "v", "replay")
        yield from super().keys()
