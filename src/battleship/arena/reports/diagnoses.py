"""What a fault means, and what its author can do about it."""

import re
from dataclasses import dataclass

from battleship.arena.bots.faults import Fault, FaultKind, Mistake
from battleship.arena.contests.cases import Case
from battleship.arena.contests.contest import Json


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


_AFTER_GAME_OVER = Diagnosis(
    "stops at GameOver", "GameOver needs no answer. Exit, or be ready for another game."
)
_MISSING = re.compile(
    r"(?:Error: No module named|Cannot find (?:module|package)|no matching package named) "
    r"['`](\w[\w./-]{0,39})"
    r"|Cannot find (?:module|package) '(@[\w/-]{1,39})"
    r"|error: package ([\w.]{1,40}) does not exist|fatal error: ([\w/.+-]{1,40}): No such file"
)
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


def diagnose(fault: Json, case: Case) -> Diagnosis:
    if fault["sent"] == "GameOver":
        return _AFTER_GAME_OVER
    if fault["kind"] in DIAGNOSES:
        return DIAGNOSES[fault["kind"]]
    if fault["sent"] is None and fault["forfeit"]:
        return Diagnosis("starts, and connects")
    if fault["mistake"] and case.repeat != "board":  # there, it has lost its place
        return DIAGNOSES[fault["mistake"]]
    return Diagnosis(case.title, case.advice)


def missing_library(errors: str) -> str | None:
    """The one that a compiler or an interpreter says it cannot find."""
    found = _MISSING.search(errors)
    return found[found.lastindex or 0] if found else None
