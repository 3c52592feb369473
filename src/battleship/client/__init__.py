"""A typed asyncio client for the text protocol, which reconnects and resumes by itself."""

from battleship.client.bot import run_bot
from battleship.client.client import Client
from battleship.client.endings import GameEnd
from battleship.client.errors import Refused, Replaced, SignedOut, Unreachable
from battleship.client.state import Absence, Disconnected, GameState, Reconnected, Untimed
from battleship.protocol import messages, tournaments

__all__ = [
    "Absence",
    "Client",
    "Disconnected",
    "GameEnd",
    "GameState",
    "Reconnected",
    "Refused",
    "Replaced",
    "SignedOut",
    "Unreachable",
    "Untimed",
    "messages",
    "run_bot",
    "tournaments",
]
