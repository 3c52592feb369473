"""The line-mode client's `hint`, `review` and `habits`."""

from collections.abc import Iterable, Sequence

from battleship.client import Client, GameState
from battleship.core.errors import Malformed, WrongPhase
from battleship.text import review as words
from battleship.text.grids import Screen

HELP = """\
Coach:    hint, against the computer (a win is then not rated), habits [NAME].
          After the game, review, or review 12 for the heat map of shot 12."""


async def answer(client: Client, game: GameState, word: str, rest: Sequence[str]) -> Iterable[str]:
    if word == "hint":
        return [(await client.hint()).text]
    if word == "habits":
        return words.profile_report(await client.profile(*rest[:1]), Screen())
    if not game.view.outcome:
        raise WrongPhase("a game is reviewed when it is over")
    review = await client.review(game.code)
    if not rest:
        return words.report(review, Screen(), game.view.seat)
    numbers = [str(number) for number in range(1, len(review.shots) + 1)]
    if rest[0] not in numbers:
        raise Malformed(f"give the number of one of the game's {len(numbers)} shots")
    return words.shot_report(review, numbers.index(rest[0]), Screen(), game.view.seat)
