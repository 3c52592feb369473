"""What a fault means, and what its author can do about it."""

from dataclasses import dataclass

from battleship.arena.bots.faults import Fault, FaultKind, Mistake


@dataclass(frozen=True, slots=True)
class Diagnosis:
    title: str
    advice: str | None = None


DIAGNOSES: dict[str, Diagnosis] = {
    Mistake.REPEAT: Diagnosis(
        "never fires at the same cell twice",
        "Fire only at a 0 of the board that you were sent: every other cell has been shot.",
    ),
    Mistake.INDEX: Diagnosis(
        "answers a board with an index",
        "A shot is one whole number, counted from 0: row * the number of columns + column.",
    ),
    Mistake.FLEET: Diagnosis(
        "places a legal fleet",
        "A fleet has a character for each cell, row by row: 0 for water, or the id of a ship.",
    ),
    FaultKind.UNFLUSHED: Diagnosis("ends each answer with a line break, and flushes it"),
    FaultKind.STDOUT: Diagnosis("prints only answers to standard output"),
}
"""For causes that can show in any game, whatever a case of `check` is about."""


_ADVICE = {
    FaultKind.CRASH: "The end of its standard error usually says where it failed.",
    FaultKind.LEFT: "A bot must go on answering until it is sent GameOver.",
    FaultKind.HANG: "Look for a loop that never ends, or a wait for input that never comes.",
    FaultKind.TIMEOUT: "Do less work for each shot, or watch the time and stop early.",
    FaultKind.MEMORY: "Look for something that grows from shot to shot, or from game to game.",
    FaultKind.UNASKED: "Send one answer to each request, and nothing else.",
}


def advice_for(fault: Fault) -> str | None:
    """None where the fault's own words give it."""
    return DIAGNOSES[fault.mistake].advice if fault.mistake else _ADVICE.get(fault.kind)
