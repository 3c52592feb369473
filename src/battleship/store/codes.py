"""Codes for games, tournaments and guests."""

import secrets

from battleship.core.codes import code_from

CODE_LENGTH = 6
PRIVATE_CODE_LENGTH = 10
"""It opens a replay for good, so it must outlast years of guessing."""


def random_code(length: int = CODE_LENGTH) -> str:
    return code_from(secrets.randbits(8 * length), length)
