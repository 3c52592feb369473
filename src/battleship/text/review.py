"""A game's review and a player's habits in plain words and grids. `me` is the reader's seat."""

from collections.abc import Iterator, Sequence

from battleship.core.cells import Cell
from battleship.core.habits import FIRST_SHOTS, Habits, Profile
from battleship.core.review import AS_GOOD, Mistake, Review, ReviewedShot
from battleship.core.text import counted
from battleship.core.view import UNSHOT
from battleship.text import charts
from battleship.text.grids import BATTLE_GLYPHS, Picture, Screen

HEAT_LEGEND = "numbers: % chance   [ ] fired   * best   . no chance   ~ miss   X hit   # sunk"
CHART_TITLE = "Shots gained by luck, less those given away"


def percent(chance: float) -> str:
    return "under 1%" if 0 < chance < 0.005 else f"{chance:.0%}"


def explain(each: ReviewedShot, names: Sequence[str], me: int | None = None) -> str:
    """What there is to say of one shot's choice."""
    cell, best = each.shot.cell, each.best
    chance, best_chance = percent(each.chance), percent(each.best_chance)
    match each.mistake:
        case Mistake.IMPOSSIBLE:
            return f"No ship afloat could lie at {cell}. The chance at {best} was {best_chance}."
        case Mistake.LEFT_WOUNDED:
            who = "You" if each.shot.seat == me else names[each.shot.seat]
            fault = f"{who} left a wounded ship"
        case Mistake.POOR_FOLLOW_UP:
            fault = "The wounded ship more likely lay another way"
        case Mistake.UNLIKELY:
            fault = "There was more room for a ship elsewhere"
        case _ if each.cost:
            fault = "There was a better shot"
        case _ if cell == best:
            return f"The best shot, with a chance of {chance}."
        case _ if each.chance < AS_GOOD * each.best_chance:
            return f"A chance of {chance}, in a salvo that was as good as the best."
        case _:
            fault = "As good as the best shot"
    return f"{fault}: the chance at {cell} was {chance}, and at {best} {best_chance}."


def describe_result(review: Review, me: int | None = None) -> str | None:
    """How much of it was skill, and how much luck."""
    edge = review.winners_edge()
    if edge is None or review.winner is None:
        return None
    skill, luck = (round(shots, 1) for shots in edge)
    if not (skill or luck):
        return "There was nothing between the players, in skill or in luck."
    names = ["you" if seat == me else name for seat, name in enumerate(review.names)]
    winner = names[review.winner]
    others = "the others" if len(names) > 2 else names[1 - review.winner]
    by_skill, by_luck = (
        f"{abs(shots):.1f} shots to {winner if shots >= 0 else others}" for shots in (skill, luck)
    )
    share = round(100 * abs(skill) / (abs(skill) + abs(luck)))
    how = f"in a game that was {share}% skill and {100 - share}% luck"
    if skill + luck < 0:  # as after a resignation
        how = f"though the shots favoured {others}"
    who = "You" if review.winner == me else winner
    return f"{who} won, {how}. Skill was worth {by_skill}, and luck {by_luck}."


def describe_player(review: Review, seat: int, me: int | None = None) -> str:
    player = review.players[seat]
    who, whose = ("You", "Your") if seat == me else (player.name, "Their")
    if player.skill is None:
        aim = f"{who} fired no shot."
    else:
        aim = (
            f"{who} fired {counted(player.shots, 'shot')} with {player.skill:.0f}% skill, giving"
            f" away {player.cost:.1f}. Luck {'saved' if player.luck >= 0 else 'cost'}"
            f" {abs(player.luck):.1f} shots."
        )
    if player.hidden is None:
        return aim
    return f"{aim} {whose} fleet was better hidden than {player.hidden:.0%} of random ones."


def summary(review: Review, me: int | None = None) -> list[str]:
    players = [describe_player(review, seat, me) for seat in range(len(review.players))]
    return [*filter(None, [describe_result(review, me)]), *players]


def describe_shot(review: Review, index: int, me: int | None = None) -> str:
    each, names = review.shots[index], review.names
    shot = each.shot
    whose = f"{names[shot.target]}'s " * (len(names) > 2)
    fired = f"{index + 1}. {names[shot.seat]} at {whose}{shot.cell}: {shot.result.lower()}."
    return f"{fired} {explain(each, names, me)}"


def heat_picture(review: Review, index: int) -> Picture:
    """The waters that a shot was fired at, as the shooter knew them."""
    each, cols = review.shots[index], review.rules.cols
    marks = review.before(index).sides[each.shot.target].marks
    glyphs = [
        glyph if mark == UNSHOT else BATTLE_GLYPHS[mark]
        for mark, glyph in zip(marks, charts.heat_glyphs(each.heat), strict=True)
    ]
    best, fired = (charts.index_of(cell, cols) for cell in (each.best, each.shot.cell))
    glyphs[best] = glyphs[best]._replace(text=f"*{glyphs[best].text}")
    glyphs[fired] = glyphs[fired]._replace(faulty=True)
    return charts.picture_of(f"{review.names[each.shot.target]}'s waters", cols, glyphs)


def draw_game_chart(review: Review, width: int, height: int, at: int | None = None) -> list[str]:
    """Under it `!` is a costly shot, and `^` the shot with the index `at`."""
    series = {str(seat + 1): review.gains(seat) for seat in range(len(review.players))}
    signs = {index: "!" for index, each in enumerate(review.shots) if each.costly}
    under = [" "] * width
    for index, sign in [*signs.items(), *([] if at is None else [(at, "^")])]:
        under[charts.column_of(index, len(review.shots), width)] = sign
    return [*charts.draw_chart(series, width, height), "".join(under).rstrip()]


def chart_legend(review: Review) -> str:
    players = (f"{seat} {name}" for seat, name in enumerate(review.names, 1))
    return "   ".join([*players, "! costly shot"])


def report(
    review: Review, screen: Screen, me: int | None = None, chart_height: int = 9
) -> Iterator[str]:
    """The whole review, for an interface that prints lines."""
    yield from summary(review, me)
    if not review.shots:
        return
    yield from (
        "",
        CHART_TITLE,
        *draw_game_chart(review, screen.width - 1, chart_height),
        chart_legend(review),
    )
    costly = [index for index, each in enumerate(review.shots) if each.costly]
    costly.sort(key=lambda index: review.shots[index].shot.seat != me)
    yield from ("", "The shots that cost most:" if costly else "No shot cost much.")
    yield from (describe_shot(review, index, me) for index in costly)


def shot_report(review: Review, index: int, screen: Screen, me: int | None = None) -> list[str]:
    heat = screen.draw([heat_picture(review, index)])
    return [describe_shot(review, index, me), *heat, HEAT_LEGEND]


def describe_hint(cells: Sequence[Cell], chance: float, target: str | None = None) -> str:
    where = f"{target}'s " * bool(target) + " ".join(map(str, cells))
    first = " for the first" * (len(cells) > 1)
    return f"Try {where}: the chance of a hit is {percent(chance)}{first}. A win is not rated."


def habit_pictures(habits: Habits) -> list[Picture]:
    maps = {"Where the ships lay": habits.hides, f"First {FIRST_SHOTS} shots": habits.shoots_first}
    cols = habits.rules.cols
    return [charts.picture_of(title, cols, charts.heat_glyphs(n)) for title, n in maps.items()]


def describe_habits(habits: Habits | None) -> str:
    if habits is None:
        return "Habits need a finished game, and are shown only to their owner."
    return f"Habits, in % of the last {counted(habits.games, 'game')} of {habits.rules.brief}"


def draw_ratings(profile: Profile, width: int, height: int) -> list[str]:
    if not profile.ratings:
        return ["No rated games yet."]
    (first, _), (last, rating) = profile.ratings[0], profile.ratings[-1]
    title = f"Rating {rating:.1f}, game by game from {first:%Y-%m-%d} to {last:%Y-%m-%d}"
    return [title, *charts.draw_chart({"o": [r for _, r in profile.ratings]}, width, height)]


def profile_report(profile: Profile, screen: Screen) -> Iterator[str]:
    yield from (*draw_ratings(profile, screen.width - 1, 7), "", describe_habits(profile.habits))
    if profile.habits:
        yield from screen.draw(habit_pictures(profile.habits))
