"""Codes for games and guests."""

import secrets

CODE_LENGTH = 6
# No vowels, so a code spells no word, and nothing that is read or heard as something else.
_LETTERS = "23479CFGHJKMPQRTWX"


def random_code(length: int = CODE_LENGTH) -> str:
    number = secrets.randbits(8 * length)
    base = len(_LETTERS)
    return "".join([_LETTERS[number // base**place % base] for place in range(length)])
