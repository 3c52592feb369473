"""A game's review and a player's habits as lines and grids. `me` is the reader's seat."""

import textwrap
from collections.abc import Iterator, Sequence

from battleship.core.cells import Cell
from battleship.core.habits import FIRST_SHOTS, Habits, Profile
from battleship.core.review import Review
from battleship.core.text import counted
from battleship.core.view import UNSHOT
from battleship.text import charts
from battleship.text.grids import BATTLE_GLYPHS, Picture, Screen
from battleship.text.story import Story, aimed_at, explain, percent, whose

_HEAT_LEGEND = "numbers: % to hit   [ ] fired   * best   . no chance   ~ miss   X hit   # sunk"


def report(story: Story, screen: Screen) -> Iterator[str]:
    yield from _wrapped(story.opening, screen)
    for rank, lesson in enumerate(story.lessons.values(), 1):
        yield from ("", *_wrapped(lesson, screen, f"{rank}. "))
    yield from ("", *_wrapped(story.closing, screen))


def shot_report(review: Review, index: int, screen: Screen, me: int | None = None) -> list[str]:
    each, names = review.shots[index], review.names
    shooter = "Your" if each.shot.seat == me else whose(names, each.shot.seat, me)
    fired = f"{shooter} shot {aimed_at(review, index, me)}: {each.shot.result.lower()}."
    heat = screen.draw([_heat_picture(review, index, me)])
    return [*_wrapped(f"{fired} {explain(each, names, me)}", screen), "", *heat, _HEAT_LEGEND]


def _wrapped(text: str, screen: Screen, label: str = "") -> list[str]:
    width, indent = min(screen.width, 80) - 1, " " * len(label)
    return textwrap.wrap(label + text, width, subsequent_indent=indent, break_on_hyphens=False)


def _heat_picture(review: Review, index: int, me: int | None) -> Picture:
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
    owner = "Your" if each.shot.target == me else whose(review.names, each.shot.target, me)
    return charts.picture_of(f"{owner} waters", cols, glyphs)


def describe_hint(cells: Sequence[Cell], chance: float, target: str | None = None) -> str:
    where = f"{target}'s " * bool(target) + " ".join(map(str, cells))
    first = " for the first" * (len(cells) > 1)
    return f"Try {where}: the chance of a hit is {percent(chance)}{first}. A win is not rated."


def habit_pictures(habits: Habits) -> list[Picture]:
    maps = {
        "Your waters: where your ships lay": habits.hides,
        f"Their waters: your first {FIRST_SHOTS} shots": habits.shoots_first,
    }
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
    return [title, *charts.draw_chart([r for _, r in profile.ratings], width, height)]


def profile_report(profile: Profile, screen: Screen) -> Iterator[str]:
    yield from (*draw_ratings(profile, screen.width - 1, 7), "", describe_habits(profile.habits))
    if profile.habits:
        yield from screen.draw(habit_pictures(profile.habits))
