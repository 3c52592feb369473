"""A game's story in sentences: its shots, and the notes made between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from battleship.client import GameState, messages
from battleship.core.events import Out, Result, Shot
from battleship.protocol.events import read_event
from battleship.terminal import notices
from battleship.terminal.app import theme
from battleship.text import wording
from battleship.text.narration import sentences


def volley_ending_at(shots: Sequence[Shot], end: int) -> Sequence[Shot]:
    """The shots before `end` that one player fired in a row at one board."""
    last, start = shots[end - 1], end - 1
    while start and (shots[start - 1].seat, shots[start - 1].target) == (last.seat, last.target):
        start -= 1
    return shots[start:end]


def last_volley_at(game: GameState, seat: int) -> Sequence[Shot]:
    ends = (end for end in range(len(game.shots), 0, -1) if game.shots[end - 1].target == seat)
    end = next(ends, None)
    return volley_ending_at(game.shots, end) if end else ()


class GameLog:
    def __init__(self, game: GameState) -> None:
        self._game = game
        self._notes: defaultdict[int, list[Text]] = defaultdict(list)
        fleet = ", ".join(str(ship.length) for ship in game.rules.fleet)
        self._notes[0].append(
            Text(f"{wording.describe_rules(game.rules)}. Ships: {fleet}.", theme.QUIET)
        )
        self._notes[0].append(Text(notices.stakes(game.rules), theme.QUIET))
        self._rating = notices.rating(game)
        self._notes[0] += [Text(s, theme.QUIET) for s in (*self._rating, *notices.limit(game))]

    def receive(self, message: messages.Message) -> None:
        game = self._game
        match message:
            case messages.Out(player) | messages.Ready(player) if player in game.players:
                event = read_event(message, game.players, game.rules, game.view.seat)
                style = theme.STRONG if isinstance(event, Out) else theme.QUIET
                for sentence in sentences(event, game.view, game.players) if event else ():
                    self.note(sentence, style)
            case messages.Because(text=text) if game.phase != "over":
                self.note(text)
            case messages.Limit():
                for sentence in notices.limit(game):
                    self.note(sentence, theme.QUIET)
            case messages.Away() | messages.Back():
                for sentence in notices.presence(message, game):
                    self.note(sentence)
            case messages.Rated() if notices.rating(game) != self._rating:
                self._rating = notices.rating(game)
                for sentence in self._rating:
                    self.note(sentence)
            case messages.Renamed(old, new) if old in game.players:
                self.note(f"{old} is now called {new}.")

    def note(self, sentence: str, style: Style = theme.QUIET) -> None:
        self._notes[len(self._game.shots)].append(Text(sentence, style))

    def newest_first(self) -> Iterator[Text]:
        """Worded on demand: a long game has thousands of lines, and few are on screen."""
        game = self._game
        end = len(game.shots)
        if game.view.outcome:
            yield from map(Text, reversed(wording.describe_accuracy(game.view, game.players)))
        while end:
            volley = volley_ending_at(self._game.shots, end)
            for _ in volley:
                yield from reversed(self._notes.get(end, ()))
                end -= 1
            yield self._describe(volley)
        yield from reversed(self._notes.get(0, ()))

    def _describe(self, volley: Sequence[Shot]) -> Text:
        parts = wording.describe_volley(volley, self._game.view, self._game.players)
        return Text.assemble(*((words, self._tone(shot)) for words, shot in parts))

    def _tone(self, shot: Shot | None) -> Style:
        if shot is None or shot.result is Result.MISS:
            return theme.PLAIN
        tone = theme.BAD if shot.target == self._game.view.seat else theme.GOOD
        return tone + theme.STRONG if shot.result is Result.SUNK else tone
