"""What the levels have done on the practice range, so that they need not do it in every run."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from battleship import _defaults, ai
from battleship._files import write_atomically
from battleship.arena.contests.practice import Known
from battleship.arena.play.records import with_clock
from battleship.core.rules import Rules

MOST_RULES = 20
"""Those that were used longest ago give way."""
_FORMAT = TypeAdapter(Known)


@contextmanager
def known_of_levels(rules: Rules) -> Iterator[Known]:
    """What is added is kept. It is only a cache: if it cannot be used, the levels play again."""
    path = _defaults.data_dir() / "levels" / f"{_key(rules)}.json"
    known: Known = {}
    with suppress(OSError, ValidationError):
        known = _FORMAT.validate_json(path.read_bytes())
    yield known
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [_FORMAT.dump_json(known)])
        files = sorted(path.parent.glob("*.json"), key=lambda file: file.stat().st_mtime)
        for old in files[:-MOST_RULES]:
            old.unlink()


def _key(rules: Rules) -> str:
    """It changes with the levels' code and weights."""
    digest, home = hashlib.sha256(with_clock(rules, None).words.encode()), Path(ai.__file__).parent
    for file in sorted([*home.rglob("*.py"), *home.glob("*.json")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
