"""How often the arena's intervals and verdicts are wrong, on simulated bots of known strength."""

import statistics
from random import Random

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


if __name__ == "__main__":
    main()
