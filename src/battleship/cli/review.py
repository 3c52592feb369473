"""`battleship review`."""

import asyncio
import shutil
import sys
from dataclasses import asdict

import click

from battleship.cli.shared.archives import Source, source_options
from battleship.cli.shared.output import encoding_of, print_json, say, wants_colour
from battleship.core.review import Review, ReviewedShot
from battleship.core.text import counted
from battleship.protocol.commands import game_code
from battleship.text import review as words
from battleship.text import wording
from battleship.text.grids import Screen


@click.command("review")
@click.argument("game")
@click.option("--shot", type=int, metavar="N", help="Draw the heat map of this shot.")
@click.option("--step", is_flag=True, help="Draw each shot's heat map, and wait for a key.")
@source_options
def command(game: str, shot: int | None, step: bool, source: Source, as_json: bool) -> None:
    """Judge the shots of a finished GAME, and tell luck from skill.

    Unless told where, it looks on the server on this machine and in your own databases.
    """
    if (shot is not None) + step + as_json > 1:
        raise click.UsageError("give only one of --shot, --step and --json")
    code = game_code(game)
    review = asyncio.run(source.find(code, lambda archive: archive.review(code)))
    if as_json:
        print_json(_document(code, review))
        return
    if shot is not None and not 1 <= shot <= len(review.shots):
        raise click.UsageError(f"game {code} has {counted(len(review.shots), 'shot')}, from 1")
    width = max(shutil.get_terminal_size().columns, 40)
    screen = Screen(width, wants_colour(sys.stdout), encoding_of(sys.stdout))
    say(f"Game {code}: {wording.describe_game(review.names, review.rules)}\n")
    if shot is not None:
        say("\n".join(words.shot_report(review, shot - 1, screen)))
        return
    for index in range(len(review.shots) * step):
        say("\n".join([*words.shot_report(review, index, screen), ""]))
        click.pause("")
    say("\n".join(words.report(review, screen)))
    if review.shots and not step:
        say("\n--shot N draws what the shooter could know at shot N.")


def _document(code: str, review: Review) -> dict[str, object]:
    skill, luck = review.winners_edge() or (None, None)
    return {
        "game": code,
        "rules": str(review.rules),
        "winner": None if review.winner is None else review.names[review.winner],
        "won_by": {"skill": skill, "luck": luck},
        "summary": words.summary(review),
        "players": [asdict(player) for player in review.players],
        "shots": [_shot(each, review.names) for each in review.shots],
    }


def _shot(each: ReviewedShot, names: list[str]) -> dict[str, object]:
    shot = each.shot
    return {
        "player": names[shot.seat],
        "target": names[shot.target],
        "turn": each.turn,
        "cell": str(shot.cell),
        "result": shot.result,
        "chance": each.chance,
        "best": str(each.best),
        "best_chance": each.best_chance,
        "cost": each.cost,
        "luck": each.luck,
        "mistake": each.mistake,
        "costly": each.costly,
        "comment": words.explain(each, names),
    }
