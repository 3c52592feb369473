"""Lengths of time as people write them: `90`, `90s`, `5m`, `24h`, `3d`."""

from battleship.core.text import whole_number

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def read_seconds(text: str) -> int | None:
    """None unless it is a whole number, perhaps with a unit."""
    unit = _UNITS.get(text[-1:].lower())
    number = whole_number(text[:-1] if unit else text)
    return None if number is None else number * (unit or 1)


def write_seconds(seconds: int) -> str:
    """As `read_seconds` takes it. Less than two minutes stays a plain number."""
    if seconds > 86_400 and seconds % 86_400 == 0:
        return f"{seconds // 86_400}d"
    if seconds >= 120 and seconds % 60 == 0:
        return f"{seconds // 60}m" if seconds % 3600 else f"{seconds // 3600}h"
    return str(seconds)


def describe_seconds(seconds: int) -> str:
    """For a sentence, in the two largest units: `60 s`, `2 min 30 s`, `23 h 59 min`."""
    if seconds < 120:
        return f"{seconds} s"
    if seconds < 3600:
        large, small = f"{seconds // 60} min", f"{seconds % 60} s"
    elif seconds < 2 * 86_400:
        large, small = f"{seconds // 3600} h", f"{seconds % 3600 // 60} min"
    else:
        large, small = f"{seconds // 86_400} days", f"{seconds % 86_400 // 3600} h"
    return large if small.startswith("0") else f"{large} {small}"
