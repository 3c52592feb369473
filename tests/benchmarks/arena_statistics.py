"""How often the arena's intervals and verdicts are wrong, on simulated bots of known strength."""

import statistics
from dataclasses import astuple
from random import Random

from battleship.arena.contests.stats import Sprt
from tests.arena.simulation import covers, simulate

MATCHES = 1000


def main():
    rng = Random(0)
    print(f"{MATCHES} matches a row")
    print("test        true Elo  median games  names stronger  names other  interval covers")
    for sequential, games in ((False, 100), (True, 10_000)):
        for elo in (0, 20, 50, 100, 200):
            matches = [
                simulate([elo, 0], games, rng, sequential=sequential) for _ in range(MATCHES)
            ]
            played = statistics.median(match["bots"][0]["games"] for match in matches)
            named = [match["strongest"] for match in matches]
            covered = statistics.mean(covers(match, elo) for match in matches)
            print(
                f"{'sequential' if sequential else 'fixed':<10}{elo:>10}{played:>14g}"
                f"{named.count('0') / MATCHES:>16.1%}{named.count('1') / MATCHES:>13.1%}"
                f"{covered:>17.1%}"
            )


def sprt():
    rng = Random(0)
    print(f"{MATCHES} matches a row")
    print("test            true Elo  median games      H1      H0")
    for test in (Sprt(0, 30), Sprt(0, 50, alpha=0.01, beta=0.1)):
        for elo in (-test.elo1, test.elo0, test.elo1 / 2, test.elo1, 2 * test.elo1):
            matches = [simulate([elo, 0], 10**6, rng, sprt=test) for _ in range(MATCHES)]
            played = statistics.median(match["bots"][0]["games"] for match in matches)
            passed = statistics.mean(match["sprt"]["verdict"] == "H1" for match in matches)
            name = ",".join(map(str, astuple(test)))
            print(f"{name:<16}{elo:>8g}{played:>14g}{passed:>8.1%}{1 - passed:>8.1%}")


if __name__ == "__main__":
    main()
