"""Codes that people read out and type."""

# No vowels, so a code spells no word, and nothing that is read or heard as something else.
_LETTERS = "23479CFGHJKMPQRTWX"


def code_from(number: int, length: int) -> str:
    base = len(_LETTERS)
    return "".join([_LETTERS[number // base**place % base] for place in range(length)])
