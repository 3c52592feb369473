"""What the coach says of a game. Every client draws these words. `me` is the reader's seat."""

from collections.abc import Sequence
from typing import NamedTuple

from battleship.core.events import Result
from battleship.core.review import AS_GOOD, Mistake, Review, ReviewedShot, costliest
from battleship.core.text import counted

# In shots gained, as shares of a player's own shots. A short game counts as this long.
_SHORTEST = 20
_BETTER_AIM = 0.05
_DEGREES_OF_LUCK = ((0.4, "very "), (0.2, ""), (0.05, "a little "))
_WELL_HIDDEN = 0.8
_COSTLY = (
    "no shot was wasted",
    "one shot cost {}",
    "two shots cost {}",
    "three shots cost {} most",
)


class Story(NamedTuple):
    """One player's game."""

    seat: int
    opening: str
    lessons: dict[int, str]
    """Their costliest shots, worst first, by index in `Review.shots`."""
    closing: str
    predictable: bool
    """Whether their habits are worth a look."""


def stories(review: Review, me: int | None = None) -> list[Story]:
    """The reader's first, and then those with most to learn."""

    def order(seat: int) -> tuple[bool, bool, float]:
        return seat != me, review.players[seat].learns, -review.players[seat].cost

    return [story(review, seat, me) for seat in sorted(range(len(review.players)), key=order)]


def story(review: Review, seat: int, me: int | None = None) -> Story:
    costly = [index for index in costliest(review.shots, seat) if review.shots[index].costly]
    lessons = {index: _lesson(review, index, me) for index in costly}
    if seen_through := _seen_through(review, seat, me):
        return Story(seat, seen_through, lessons, _tally(review, seat, me), predictable=True)
    opening = [_result(review, seat, me), _luck_and_cost(review, seat, len(lessons), me)]
    winner = None if review.winner is None else review.players[review.winner]
    studied = winner if seat == me and winner and winner.learns and winner.shots else None
    closing = [
        _tally(review, seat, me),
        f"{studied.name} studies your habits." if studied else _hiding(review, seat, me),
    ]
    return Story(seat, _joined(opening), lessons, _joined(closing), predictable=bool(studied))


def summary(review: Review, me: int | None = None) -> list[str]:
    """Who won and how, if there was a contest, and then each seat's closing words."""
    seats, winner = range(len(review.players)), review.winner
    result = [_result(review, winner, me)] if winner is not None and review.winners_edge() else []
    return [*result, *(story(review, seat, me).closing for seat in seats)]


def percent(chance: float) -> str:
    if 0.995 <= chance < 1:
        return "over 99%"
    return "under 1%" if 0 < chance <= 0.005 else f"{chance:.0%}"


def explain(each: ReviewedShot, names: Sequence[str], me: int | None = None) -> str:
    """What there is to say of one shot's choice."""
    chance = percent(each.chance)
    better = f"{each.best} was better: {percent(each.best_chance)} to hit"
    match each.mistake:
        case Mistake.IMPOSSIBLE:
            return f"No ship afloat could lie there. {better}."
        case Mistake.LEFT_WOUNDED:
            fault = (
                f"{'You' if each.shot.seat == me else names[each.shot.seat]} left a wounded ship"
            )
        case Mistake.POOR_FOLLOW_UP:
            fault = "The wounded ship more likely lay another way"
        case _ if each.cost:
            fault = "A ship was likelier elsewhere"
        case _ if each.shot.cell == each.best:
            return f"The best shot: {chance} to hit."
        case _ if each.chance < AS_GOOD * each.best_chance:
            return f"{chance.capitalize()} to hit, in a salvo that was as good as the best."
        case _:
            return f"As good as the best shot: {chance} to hit."
    return f"{fault}. {better}, against {chance}."


def whose(names: Sequence[str], seat: int, me: int | None) -> str:
    return "your" if seat == me else f"{names[seat]}'s"


def aimed_at(review: Review, index: int, me: int | None) -> str:
    """`12 at B4`, counting only that player's shots."""
    shot = review.shots[index].shot
    owner = f"{whose(review.names, shot.target, me)} " * (len(review.players) > 2)
    return f"{review.shots_of(shot.seat).index(index) + 1} at {owner}{shot.cell}"


def _lesson(review: Review, index: int, me: int | None) -> str:
    each = review.shots[index]
    cost = f"{each.cost:.1f} of a shot"
    if each.cost >= 0.95:
        cost = f"{'nearly ' * (each.cost < 1)}a whole shot"
    verb = "cost" if each.shot.result is Result.MISS else "hit, but the gamble cost"
    return f"Shot {aimed_at(review, index, me)} {verb} {cost}. {explain(each, review.names, me)}"


def _seen_through(review: Review, seat: int, me: int | None) -> str | None:
    """If somebody knew where this player's ships lay, that is the story."""
    names = review.names
    seers = [n for n, player in enumerate(review.players) if names[seat] in player.foresaw]
    if not seers:
        return None
    seer = max(seers, key=lambda n: review.players[n].learns)
    who, their = "You" if seer == me else names[seer], whose(names, seat, me)
    at_them = [each.shot for each in review.shots if each.shot.target == seat]
    shots = [shot for shot in at_them if shot.seat == seer]
    hits = sum(shot.result is not Result.MISS for shot in shots)
    feat = f"hit {hits} times in {counted(len(shots), 'shot')}"
    if hits == sum(review.rules.lengths.values()):
        feat = f"sank {'your' if seat == me else 'the'} fleet in {counted(len(shots), 'shot')}"
    if review.players[seer].learns:
        news = f"{who} has learnt {their} layout from earlier games, and {feat}."
    else:
        news = f"{who} seemed to know {their} layout, and {feat}."
    return news + " Try hiding your ships somewhere new." * (seat == me)


def _edge(review: Review, seat: int) -> tuple[float, float] | None:
    """Against those who knew no more than the review does. The others' hits are not luck."""
    players = review.players
    if players[seat].learns or players[seat].foresaw:
        return None
    return review.edge(seat, [n for n, p in enumerate(players) if not (p.learns or p.foresaw)])


def _rival(names: Sequence[str], seat: int, me: int | None) -> str:
    return "the others" if len(names) > 2 else "you" if 1 - seat == me else names[1 - seat]


def _result(review: Review, seat: int, me: int | None) -> str:
    player, names, won = review.players[seat], review.names, seat == review.winner
    who, they = ("You", "you") if seat == me else (player.name, "they")
    result = f"{who} {'won' if won else 'did not finish' if review.winner is None else 'lost'}"
    if player.foresaw:
        fleets = " and ".join(whose(names, names.index(name), me) for name in player.foresaw)
        knew = "had learnt" if player.learns else "seemed to know"
        return f"{result}, {'and' if won else f'though {they}'} {knew} {fleets} layout."
    aim, _ = _edge(review, seat) or (0, 0)
    if abs(aim) < _BETTER_AIM * max(player.shots, _SHORTEST):
        return f"{result}."
    rival = _rival(names, seat, me)
    if aim > 0:
        return f"{result}, {'and' if won else f'though {they}'} aimed better than {rival}."
    return f"{result}, {'though' if won else 'and'} {rival} aimed better."


def _luck_and_cost(review: Review, seat: int, lessons: int, me: int | None) -> str:
    player = review.players[seat]
    if not player.shots or (player.learns and player.foresaw):
        return ""
    were, them = ("You were", "you") if seat == me else (f"{player.name} was", "them")
    costly = _COSTLY[lessons].format(them)
    _, luck = _edge(review, seat) or (0, 0 if player.foresaw or player.learns else player.luck)
    for least, degree in _DEGREES_OF_LUCK:
        if abs(luck) >= least * max(player.shots, _SHORTEST):
            link = "but" if luck > 0 and lessons else "and"
            if luck * player.luck < 0:  # their own shots tell another story
                side = "favoured" if luck < 0 else "was harder on"
                return f"Luck {side} {_rival(review.names, seat, me)}, {link} {costly}."
            return f"{were} {degree}{'lucky' if luck > 0 else 'unlucky'}, {link} {costly}."
    return f"{costly.capitalize()}."


def _tally(review: Review, seat: int, me: int | None) -> str:
    who, shots = "You" if seat == me else review.names[seat], review.shots_of(seat)
    if not shots:
        return f"{who} fired no shot."
    hits = sum(review.shots[index].shot.result is not Result.MISS for index in shots)
    return f"{who} fired {counted(len(shots), 'shot')} and hit with {hits or 'none'}."


def _hiding(review: Review, seat: int, me: int | None) -> str:
    hidden, fleet = review.players[seat].hidden, "Your fleet" if seat == me else "Their fleet"
    if hidden is None or 1 - _WELL_HIDDEN < hidden < _WELL_HIDDEN:
        return ""
    if hidden < _WELL_HIDDEN:
        return f"{fleet} lay where a good player looks first."
    return f"{fleet} lay where a good player looks last."


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences))
