"""A game that is over, as a bot is shown it."""

from dataclasses import dataclass

from battleship.client.state import GameState
from battleship.core.board import Board
from battleship.core.events import Shot
from battleship.core.game import Game
from battleship.core.rules import Rules
from battleship.protocol.raw import Ending


@dataclass(frozen=True, slots=True)
class GameEnd:
    """Seats are numbered as in the views of that game. `seat` is the bot's own."""

    rules: Rules
    players: tuple[str, ...]
    seat: int
    winner: int | None
    fleets: dict[int, Board]
    """By seat, all that were placed. A bot that is out while others play on gets only its own."""
    shots: list[Shot]
    """Everybody's, in order."""

    @property
    def won(self) -> bool:
        return self.winner == self.seat


def end_on_server(game: GameState) -> GameEnd:
    view = game.view
    assert view.seat is not None
    fleets = {seat: side.board for seat, side in enumerate(view.sides) if side.board}
    winner = view.outcome.winner if view.outcome else None
    return GameEnd(game.rules, game.players, view.seat, winner, fleets, list(game.shots))


def end_in_arena(ending: Ending, rules: Rules, name: str) -> GameEnd:
    """The referee plays the shots again, to say what each did."""
    fleets = {seat: Board.parse(text, rules) for seat, text in enumerate(ending.fleets) if text}
    game = Game(rules, ending.shots[0][0] if ending.shots else 0)
    for seat, fleet in fleets.items():
        game.place(seat, fleet)
    events = (
        each for seat, index in ending.shots for each in game.fire(seat, [rules.cells[index]])
    )
    shots = [event for event in events if isinstance(event, Shot)]
    return GameEnd(rules, (name, ending.opponent), 0, ending.winner, fleets, shots)


def ending_of(end: GameEnd) -> Ending:
    """For a raw bot, of a game of two."""
    own, other = end.seat, 1 - end.seat
    fleets = {seat: str(fleet) for seat, fleet in end.fleets.items()}
    return Ending(
        None if end.winner is None else int(end.winner != own),
        end.players[other],
        (fleets.get(own), fleets.get(other)),
        [(int(shot.seat != own), end.rules.cells.index(shot.cell)) for shot in end.shots],
    )
