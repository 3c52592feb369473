"""Where things are unless the user says otherwise. Servers and clients must agree on these."""

import os
from pathlib import Path

from platformdirs import user_data_path

RAW_PORT, TEXT_PORT, WEB_PORT = 4000, 4001, 4080
PORT_VARIABLE = "BATTLESHIP_PORT"
"""Tells a bot that the arena has started where to connect."""
RULES_VARIABLE = "BATTLESHIP_RULES"
"""Tells it the rules, in full."""


def data_dir() -> Path:
    chosen = os.environ.get("BATTLESHIP_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("battleship", appauthor=False)


def server_db() -> Path:
    return data_dir() / "battleship.db"


def solo_db() -> Path:
    """Games against the computer that were played with no server running."""
    return data_dir() / "solo.db"


def arena_db() -> Path:
    """Games that the arena has saved."""
    return data_dir() / "arena.db"
