"""Hosting a tournament, and entrants that play it by themselves on the smallest of boards."""

import asyncio
from collections import Counter

from battleship.protocol.parsing import parse_message

TINY = "size=3x3 fleet=Raft:2"
TINY_FLEET = "110000000"
_ORDER = [f"{col}{row}" for row in range(3) for col in "ABC"]


async def host(talker, settings):
    return (await talker.ask(f"HOST {settings}", "TOURNAMENT")).split()[1]


async def open_with(server, names, settings):
    """Returns the code, the host, who does not play, and the entrants."""
    organiser, entrants = await server.talker("host"), await server.people(names)
    code = await host(organiser, settings)
    for entrant in entrants:
        await entrant.ask(f"ENTER {code}", "ENTERED")
    return code, organiser, entrants


async def rows(talker, command):
    """The messages that answer STANDINGS, PAIRINGS, TOURNAMENTS, PLAYERS or ACTS."""
    talker.send(command)
    kind = command.split()[0].removesuffix("S") + " "
    return [parse_message(line) for line in await talker.until("END") if line.startswith(kind)]


async def describe(talker, code, verb="TOURNAMENT", *more):
    return parse_message(await talker.ask(" ".join([verb, code, *more]), "TOURNAMENT"))


async def points(talker, code):
    return {row.player: row.points for row in await rows(talker, f"STANDINGS {code}")}


async def play_on(talker, until=("FINISHED",)):
    """Play every game that comes. Of two such players, the earlier name always wins."""
    cells = []
    while not (line := await talker.line()).startswith(until) and line:
        match line.split():
            case ["GAME", _, players, *_]:
                wins = talker.name == min(players.split(","))
                cells, placed = _ORDER[:: 1 if wins else -1], False
            case ["PLACED", _]:
                placed = True
            case ["PLACING", _] if not placed:
                talker.send(f"PLACE {TINY_FLEET}")
                placed = True
            case ["SHOT", talker.name, _, cell, *_]:
                cells.remove(cell)
            case ["TURN", talker.name, *_]:
                talker.send(f"FIRE {cells[0]}")
    return line


async def all_play(talkers, until=("FINISHED",)):
    return await asyncio.gather(*(play_on(talker, until) for talker in talkers))


async def check_against_history(server, code):
    """Every finished game counts in just one pairing, for its winner. Returns the pairings."""
    reader = await server.talker()
    rounds = range(1, (await describe(reader, code)).round + 1)
    pairings = [row for n in rounds for row in await rows(reader, f"PAIRINGS {code} round={n}")]
    winners = dict(map(tuple, await server.store.query("SELECT code, winner FROM games")))
    assert sorted(game for pairing in pairings for game in pairing.games) == sorted(winners)
    for pairing in pairings:
        wins = Counter(winners[game] for game in pairing.games)
        assert (pairing.first_wins, pairing.second_wins) == (
            wins[pairing.first],
            wins[pairing.second],
        )
    return pairings
