"""A file for each bot's debug output in each game."""

from pathlib import Path

from battleship.arena.play.records import GameResult
from battleship.core.errors import BattleshipError
from battleship.core.text import printable

BYTES_A_GAME = 1 << 20


def write_logs(folder: Path, game: GameResult) -> None:
    """A bot that printed nothing gets no file."""
    try:
        for seat in game.seats:
            if seat.output:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{seat.name}-game-{game.number}.log").write_text(seat.output, "utf-8")
    except OSError as error:
        raise BattleshipError(printable(f"cannot write to {folder}: {error.strerror}")) from None
