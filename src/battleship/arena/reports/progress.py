"""What is shown on standard error while games are played."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from battleship.core.text import printable


class ProgressBar:
    """The bar is drawn only on a terminal, and only inside a `with`."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._progress = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            "left",
            console=self._console,
            transient=True,
            disable=not self._console.is_interactive,
        )
        self._bar = self._progress.add_task("", visible=False)

    def __enter__(self) -> None:
        self._progress.start()

    def __exit__(self, *_: object) -> None:
        if self._console.is_interactive:
            self._progress.stop()

    def begin(self, title: str, total: int) -> None:
        self._progress.reset(self._bar, description=title, total=total, visible=True)
        self._progress.refresh()

    def advance(self) -> None:
        self._progress.advance(self._bar)

    def set_steps_left(self, steps: int) -> None:
        [bar] = self._progress.tasks
        self._progress.update(self._bar, total=bar.completed + steps)

    def say(self, text: str) -> None:
        self._console.print(printable(text), soft_wrap=True)
