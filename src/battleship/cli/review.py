"""`battleship review`."""

import asyncio
import shutil
import sys
from dataclasses import asdict
from functools import partial

import click

from battleship._numpy import use_one_core
from battleship.arena.reports.progress import ProgressBar
from battleship.cli.shared.archives import Archive, Source, source_options
from battleship.cli.shared.mistakes import Mistakes
from battleship.cli.shared.output import encoding_of, print_json, say, wants_colour
from battleship.core.review import Review, ReviewedShot
from battleship.core.text import counted
from battleship.protocol.commands import game_code
from battleship.protocol.names import check_name
from battleship.terminal import coach
from battleship.text import review as words
from battleship.text import wording
from battleship.text.grids import Screen
from battleship.text.story import explain, stories, story, summary

_GAMES, _MOST_GAMES = 100, 100_000


@click.command("review")
@click.argument("game", required=False)
@click.option(
    "--player",
    metavar="NAME",
    help="Take this player's side. With no GAME, sum up their mistakes over their last games.",
)
@click.option(
    "--games",
    type=click.IntRange(1, _MOST_GAMES),
    metavar="N",
    help=f"How many of those. Default: {_GAMES}.",
)
@click.option("--shot", type=int, metavar="N", help="Draw the heat map of this shot.")
@click.option("--step", is_flag=True, help="Draw each shot's heat map, and wait for a key.")
@source_options
def command(
    *,
    game: str | None,
    player: str | None,
    games: int | None,
    shot: int | None,
    step: bool,
    source: Source,
    as_json: bool,
) -> None:
    """Say what to learn from a finished GAME, or from the last that you played.

    Unless told where, it looks on the server on this machine and in your own databases.
    """
    if (shot is not None) + step + as_json > 1:
        raise click.UsageError("give only one of --shot, --step and --json")
    use_one_core()
    if player and not (game or step) and shot is None:
        mistakes = asyncio.run(_sum_up(source, check_name(player), games or _GAMES))
        if as_json:
            print_json(mistakes.document())
        else:
            say("\n".join(mistakes.report(source.options)))
        return
    if games:
        raise click.UsageError("--games needs --player, and no GAME, --shot or --step")
    code = asyncio.run(source.last_game(player)) if game is None else game_code(game)
    review, own_names = asyncio.run(source.find(code, partial(_fetch, source, code)))
    seat = coach.seat_named(review, player) if player else None
    if as_json:
        print_json(_document(code, review))
        return
    me = next((review.seat_of(name) for name in own_names if name in review.names), None)
    shots = range(len(review.shots)) if seat is None else review.shots_of(seat)
    if shot is not None and not 1 <= shot <= len(shots):
        whose = f"game {code} has" if seat is None else f"{review.names[seat]} fired"
        raise click.UsageError(f"{whose} {counted(len(shots), 'shot')}, from 1")
    width = max(shutil.get_terminal_size().columns, 40)
    screen = Screen(width, wants_colour(sys.stdout), encoding_of(sys.stdout))
    say(f"Game {code}: {wording.describe_game(review.names, review.rules)}\n")
    if shot is not None:
        say("\n".join(words.shot_report(review, shots[shot - 1], screen, me)))
        return
    for index in shots if step else ():
        say("\n".join([*words.shot_report(review, index, screen, me), ""]))
        click.pause("")
    seat = me if seat is None else seat
    told = stories(review) if seat is None else [story(review, seat, me)]
    say("\n\n".join("\n".join(words.report(each, screen)) for each in told))
    if told[0].predictable and told[0].seat == me:
        say("Your habits are in `battleship play`: press h for the history, and then p.")
    if review.shots and not step:
        say(f"\nAdd --player {review.names[told[0].seat]} --shot N for the map of a shot.")


async def _sum_up(source: Source, player: str, limit: int) -> Mistakes:
    mistakes, progress = Mistakes(player), ProgressBar()
    async with source.games_of(player, limit) as (archive, games):
        with progress:
            progress.begin("Reviewing", len(games))
            for past in games:
                review = await archive.review(past.game)
                mistakes.add(past.game, review, coach.seat_named(review, player))
                progress.advance()
    return mistakes


async def _fetch(source: Source, code: str, archive: Archive) -> tuple[Review, list[str]]:
    return await archive.review(code), source.own_names(archive)


def _document(code: str, review: Review) -> dict[str, object]:
    skill, luck = review.winners_edge() or (None, None)
    return {
        "game": code,
        "rules": str(review.rules),
        "winner": None if review.winner is None else review.names[review.winner],
        "won_by": {"skill": skill, "luck": luck},
        "summary": summary(review),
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
        "comment": explain(each, names),
    }
