"""What a bot can get wrong."""

from dataclasses import dataclass
from enum import StrEnum

from battleship.core.events import Reason


class FaultKind(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    TIMEOUT = "timeout"
    LEFT = "left"
    REFUSALS = "refusals"
    REFUSED = "refused"
    UNASKED = "unasked"
    MEMORY = "memory"
    UNFLUSHED = "unflushed"
    STDOUT = "stdout"


class Mistake(StrEnum):
    FLEET = "fleet"
    INDEX = "index"
    REPEAT = "repeat"


@dataclass(slots=True)
class Fault:
    kind: FaultKind
    what: str
    """What the bot did, as the rest of a sentence that begins with its name."""
    forfeit: bool = False
    sent: str | None = None
    answered: str | None = None
    refusal: str | None = None
    stderr: str = ""
    mistake: Mistake | None = None
    """What sort of reply was refused."""


class Forfeit(Exception):
    """The seat is lost, with this fault or by choice."""

    def __init__(self, reason: Reason, fault: Fault | None = None) -> None:
        self.reason, self.fault = reason, fault
        if fault:
            fault.forfeit = True
