"""Codes for games, tournaments and guests."""

import secrets

from battleship.core.codes import code_from

CODE_LENGTH = 6


def random_code(length: int = CODE_LENGTH) -> str:
    return code_from(secrets.randbits(8 * length), length)
