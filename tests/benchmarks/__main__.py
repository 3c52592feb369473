"""`make bench` runs every benchmark, and `make bench ARGS="capacity moves.postgres"` runs those.

A name is a file, which is one scene, or the start of a name in its `PARTS`. `ROUNDS` is how often
a timing is repeated. `computers` plays a twentieth of its games unless `FULL=1`.
"""

import asyncio
import sys
from importlib import import_module

from tests.benchmarks import rig

SCENES = "moves capacity archive fair_share tournaments board_files computers arena"

parts = {
    f"{scene}.{name}": part
    for scene in SCENES.split()
    for name, part in import_module(f"{__package__}.{scene}").PARTS.items()
}
chosen = []
for word in sys.argv[1:] or SCENES.split():
    if not (names := [name for name in parts if f"{name}.".startswith(f"{word}.")]):
        sys.exit(f"There is no benchmark {word}: there are {', '.join(parts)}.")
    chosen += names
sys.stdout.reconfigure(line_buffering=True)
for name in chosen:
    print(f"\n== {name}")
    if asyncio.iscoroutine(work := parts[name]()):
        rig.run(work)
