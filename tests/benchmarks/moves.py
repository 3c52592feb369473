"""The server's CPU time a move, against the floor's. Whole games, with every move stored."""

from statistics import median

from tests.benchmarks import rig
from tests.benchmarks.load import BrowserBot, FloorBot, RawBot, TextBot, WebSocketBot, measure

GAME = 185  # moves, on average, between bots that fire at random


async def compare():
    rates, costs = {}, {}
    for _ in range(rig.ROUNDS):
        with rig.floor() as (floor_pid, floor_port), rig.battleship() as server:
            floor = [floor_port], [floor_pid]
            raw, text, web = (([port], [server.process.pid]) for port in server.ports.values())
            turns = {
                "lone floor": (FloorBot, 1, 30_000, *floor),
                "lone": (RawBot, 1, 50 * GAME, *raw),
                "text": (TextBot, 100, 200 * GAME, *text),
                "web": (WebSocketBot, 100, 200 * GAME, *web),
                "browser": (BrowserBot, 100, 200 * GAME, *web),
                "floor": (FloorBot, 100, 150_000, *floor),
                "raw": (RawBot, 100, 300 * GAME, *raw),
                "crowd": (RawBot, 1000, 1000 * GAME, *raw),
            }
            for name, turn in turns.items():
                rate, cost = await measure(*turn)
                rates.setdefault(name, []).append(rate)
                costs.setdefault(name, []).append(cost)

    def report(what, top, bottom, figures, unit, **target):
        detail = f"({median(figures[top]):,.1f} against {median(figures[bottom]):,.1f} {unit})"
        rig.report(what, rig.ratio(figures[top], figures[bottom]), detail=detail, **target)

    report("raw protocol, CPU a move", "raw", "floor", costs, "µs", at_most=3.5)
    report("text protocol, CPU a move", "text", "floor", costs, "µs", at_most=5)
    report("WebSocket, CPU a move", "web", "floor", costs, "µs", at_most=6)
    report("WebSocket with STATUS, CPU a move", "browser", "floor", costs, "µs", at_most=6)
    report("one lone raw game, moves a second", "lone", "lone floor", rates, "/s", at_least=1 / 8)
    report("CPU a move, 1,000 games against 100", "crowd", "raw", costs, "µs", at_most=1.3)


def main():
    rig.run(compare())
