"""`make bench` runs every benchmark; `make bench ARGS="moves capacity"` runs those."""

import sys
from importlib import import_module

BENCHMARKS = (
    *("moves", "moves.postgres", "capacity", "capacity.pauses", "fair_share", "archive"),
    *("tournaments", "ratings", "board_files", "opponents", "expert", "review"),
    *("arena_statistics", "arena_statistics.sprt", "arena_cpu", "envs", "league"),
)

chosen = sys.argv[1:] or BENCHMARKS
if unknown := set(chosen) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {unknown.pop()}: there are {', '.join(BENCHMARKS)}.")
del sys.argv[1:]
sys.stdout.reconfigure(line_buffering=True)
for name in chosen:
    print(f"\n== {name}")
    module, _, part = name.partition(".")
    getattr(import_module(f"{__package__}.{module}"), part or "main")()
