"""What a client says in a quick match of one shot each, until it asks for the next."""

import re
from collections import defaultdict

from battleship.server.sessions.reader import CommandReader
from tests.benchmarks.load import Load
from tests.harness import eventually
from tests.harness.players import FLEET

_BY_THE_CLOCK = ("LIST", "WHO", "TOURNAMENTS", "PING")


def record_commands(monkeypatch):
    """By connection, the form of each command: without its names, codes, cells and numbers."""
    said, obey = defaultdict(list), CommandReader._obey

    def recording(reader):
        verb, *words = reader._line.split()
        if verb not in _BY_THE_CLOCK:
            forms = [word if word in ("ON", "OFF") else re.sub(r"\w+", "x", word) for word in words]
            said[reader].append(" ".join([":"] * bool(reader._tag) + [verb, *forms]))
        return obey(reader)

    monkeypatch.setattr(CommandReader, "_obey", recording)
    return said


async def be_its_opponent(server, said):
    """Returns the list of what the newest connection says."""
    await eventually(lambda: any(table.seats and not table.ended for table in server.games))
    known = list(said)
    bob = await server.talker(f"bob{len(known)}")
    await bob.ask("PLAY", "PLACING")
    if (await bob.ask(f"PLACE {FLEET}", "TURN")).split()[1] == bob.name:
        await bob.ask("FIRE A0", "TURN")
    await bob.expect("TURN")
    await bob.ask("RESIGN", "OVER")
    theirs = said[known[-1]]
    await eventually(lambda: sum("PLAY" in line for line in theirs) == 2)
    await bob.ask("QUIT", "BYE")
    return theirs


async def said_by(bot, port, server, said):
    """The same of one of the benchmarks' bots."""
    async with Load(bot, 1, server.ports[port]):
        theirs = await be_its_opponent(server, said)
    await eventually(lambda: not any(table.seats and not table.ended for table in server.games))
    return sorted(theirs)
