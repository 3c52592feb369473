"""Rules and events in plain words, the same in every text interface."""

from collections.abc import Sequence

from battleship.core.durations import describe_seconds
from battleship.core.events import Out, Over, Reason, Result, Shot
from battleship.core.rules import Rules
from battleship.core.shot_rules import shot_rule
from battleship.core.tell_rules import USUAL_TELL
from battleship.core.text import counted
from battleship.core.view import View

_FATES: dict[str, str] = {
    Reason.SUNK: "lost every ship",
    Reason.RESIGNED: "resigned",
    Reason.TIMEOUT: "ran out of time",
    Reason.LEFT: "left",
    Reason.REFUSALS: "sent too many bad replies",
}


def describe_rules(rules: Rules) -> str:
    shots = shot_rule(rules.shots).description
    touch = "ships may touch" if rules.touch else "ships may not touch"
    clock = f"{describe_seconds(rules.clock)} a turn" if rules.clock else "no clock"
    tell = "" if rules.tell == USUAL_TELL else f"{rules.tells.description}, "
    return f"{rules.rows}x{rules.cols}, {shots}, {touch}, {tell}{clock}"


def describe_game(names: Sequence[str], rules: Rules) -> str:
    return f"{' v '.join(names)}: {describe_rules(rules)}."


def describe_wait(names: Sequence[str], rules: Rules) -> str:
    """With no full stop: each interface goes on to say how to join."""
    return f"Waiting for {counted(rules.players - len(names), 'more player')}"


def describe_fleet(rules: Rules) -> list[str]:
    """A line for each ship: its name, id and length."""
    width = max(len(rules.label(ship_id)) for ship_id in rules.lengths)
    return [
        f"{rules.label(ship_id):<{width}}  {counted(length, 'cell')}"
        for ship_id, length in rules.lengths.items()
    ]


def describe_shot(shot: Shot, view: View, names: Sequence[str]) -> str:
    owner = "your" if shot.target == view.seat else f"{names[shot.target]}'s"
    where = f"{owner} {shot.cell}" if len(names) > 2 else str(shot.cell)
    shot = view.as_known(shot)
    name = _ship_name(shot, view)
    if shot.result is Result.SUNK:
        outcome = f"hit, and {owner} {name or 'ship'} is sunk!"
    elif shot.result is Result.HIT:
        outcome = f"hit on {owner} {name}!" if name else "hit!"
    else:
        outcome = "miss."
    return f"{_shooter(shot, view, names)} at {where}: {outcome}"


def describe_volley(
    volley: Sequence[Shot], view: View, names: Sequence[str]
) -> list[tuple[str, Shot | None]]:
    """A sentence for a player's shots at one board, in parts, each with the shot it tells."""
    volley = [view.as_known(shot) for shot in volley]
    first = volley[0]
    if len(volley) == 1:
        return [(describe_shot(first, view, names), first)]
    results = [(_strike(shot, view), shot) for shot in volley if shot.result is not Result.MISS]
    if misses := [shot for shot in volley if shot.result is Result.MISS]:
        results.append((f"{' '.join(str(shot.cell) for shot in misses)} miss", misses[0]))
    victim = "you" if first.target == view.seat else names[first.target]
    parts = [part for result in results for part in ((", ", None), result)]
    return [(f"{_shooter(first, view, names)} at {victim}: ", None), *parts[1:], (".", None)]


def _strike(shot: Shot, view: View) -> str:
    verb = "sinks" if shot.result is Result.SUNK else "hits"
    return f"{shot.cell} {verb} {name}" if (name := _ship_name(shot, view)) else f"{shot.cell} hit"


def _ship_name(shot: Shot, view: View) -> str:
    return view.rules.fleet[shot.ship_id - 1].name if shot.ship_id else ""


def describe_damage(view: View, seat: int) -> str:
    """For a fleet of which it is not known what is afloat."""
    return f"hit: {len(view.sides[seat].struck)} of {sum(view.rules.lengths.values())}"


def _shooter(shot: Shot, view: View, names: Sequence[str]) -> str:
    return "You fire" if shot.seat == view.seat else f"{names[shot.seat]} fires"


def describe_fate(reason: str) -> str:
    return _FATES.get(reason, reason)


def describe_out(out: Out, view: View, names: Sequence[str]) -> str:
    fate = describe_fate(out.reason)
    if out.seat == view.seat:
        return f"You are out: you {fate}."
    return f"{names[out.seat]} is out: they {fate}."


def describe_verdict(over: Over, view: View, names: Sequence[str]) -> str:
    """For where the server has given the reason in words of its own."""
    if over.winner is None:
        return "Nobody wins."
    if over.winner == view.seat:
        return "You win."
    return f"{'You lose. ' * (view.seat is not None)}{names[over.winner]} wins."


def describe_outcome(over: Over, view: View, names: Sequence[str], because: str = "") -> str:
    """`You win: bob resigned.`"""
    if because:
        return f"{describe_verdict(over, view, names)} {because}"
    fate = describe_fate(over.reason)
    if over.winner is None:
        aborted = over.reason == Reason.ABORTED
        return f"Nobody wins: {'the game was aborted' if aborted else f'everybody {fate}'}."
    if view.seat is not None and view.seat != over.winner:
        own_reason = view.sides[view.seat].out or over.reason
        return f"You lose: you {describe_fate(own_reason)}. {names[over.winner]} wins."
    loser = names[1 - over.winner] if len(names) == 2 else "the last opponent"
    return (
        f"{'You win' if view.seat is not None else f'{names[over.winner]} wins'}: {loser} {fate}."
    )


def describe_accuracy(view: View, names: Sequence[str]) -> list[str]:
    return [
        f"{name}: {counted(side.shots_fired, 'shot')}, {counted(side.hits_scored, 'hit')} "
        f"({side.hits_scored / side.shots_fired:.0%})"
        for name, side in zip(names, view.sides, strict=True)
        if side.shots_fired
    ]


def example_shots(view: View, names: Sequence[str]) -> str:
    """How this turn could be written: `B4`, or `@bob B4 C5`."""
    target = view.opponents[0]
    shots = view.shots_at(target)
    cells = [str(cell) for cell in view.unshot_cells(target)[: min(shots, 8)]]
    aim = [f"@{names[target]}"] if len(view.opponents) > 1 else []
    return " ".join([*aim, *cells, *["..."] * (shots > len(cells))])
