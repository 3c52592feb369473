"""A game's story in sentences: its shots, and the notes made between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.style import Style
from rich.text import Text

from battleship.client import GameState, messages
from battleship.core.events import Out, Result, Shot
from battleship.terminal.app import look
from battleship.text import wording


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


class Journal:
    def __init__(self, game: GameState) -> None:
        self._game = game
        self._notes: defaultdict[int, list[Text]] = defaultdict(list)
        fleet = ", ".join(str(ship.length) for ship in game.rules.fleet)
        self._notes[0].append(
            Text(f"{wording.describe_rules(game.rules)}. Ships: {fleet}.", look.QUIET)
        )

    def hear(self, message: messages.Message) -> None:
        game = self._game
        others = [name for seat, name in enumerate(game.players) if seat != game.view.seat]
        match message:
            case messages.Out(player, reason) if player in game.players:
                out = Out(game.players.index(player), reason)
                self.note(wording.describe_out(out, game.view, game.players), look.STRONG)
            case messages.Ready(player):
                self.note(f"{player} is ready.")
            case messages.Away(player) if player in others:
                self.note(f"{player} has {'left' if game.phase == 'over' else 'gone away'}.")
            case messages.Back(player) if player in others:
                self.note(f"{player} is back.")

    def note(self, sentence: str, style: Style = look.QUIET) -> None:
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
        game = self._game
        if len(volley) == 1:
            return Text(
                wording.describe_shot(volley[0], game.view, game.players), self._tone(*volley)
            )
        seat, target = volley[0].seat, volley[0].target
        shooter = "You fire" if seat == game.view.seat else f"{game.players[seat]} fires"
        victim = "you" if target == game.view.seat else game.players[target]
        hits = (shot for shot in volley if shot.result is not Result.MISS)
        results = [Text(self._result(shot), self._tone(shot)) for shot in hits]
        if misses := [str(shot.cell) for shot in volley if shot.result is Result.MISS]:
            results.append(Text(f"{' '.join(misses)} miss"))
        return Text.assemble(f"{shooter} at {victim}: ", Text(", ").join(results), ".")

    def _result(self, shot: Shot) -> str:
        if shot.ship:
            return f"{shot.cell} sinks {self._game.rules.fleet[shot.ship.id - 1].name}"
        return f"{shot.cell} hit"

    def _tone(self, shot: Shot) -> Style:
        if shot.result is Result.MISS:
            return look.PLAIN
        tone = look.BAD if shot.target == self._game.view.seat else look.GOOD
        return tone + look.STRONG if shot.ship else tone
