"""Many games at once between clients that resume by themselves."""

import asyncio

from battleship.client import GameState
from tests.harness import eventually
from tests.harness.players import play_out

RULES = "size=7x7 fleet=2,3,4"


class Crowd:
    @classmethod
    async def gather(cls, games, connect):
        """`connect(number)` gives each player's client. They start firing at once."""
        crowd = cls()
        crowd.clients = [await connect(number) for number in range(2 * games)]
        for host, guest in zip(crowd.clients[::2], crowd.clients[1::2], strict=True):
            await guest.join((await host.create(RULES)).code)
        crowd.playing = asyncio.gather(*map(play_out, crowd.clients, range(2 * games)))
        return crowd

    @property
    def shots_seen(self):
        return sum(len(client.game.shots) for client in self.clients)

    async def see(self, more_shots):
        """Returns with every game still under way, give or take a lucky one."""
        goal = self.shots_seen + more_shots
        await eventually(lambda: self.shots_seen >= goal or self.playing.done())
        assert not self.playing.done(), self.playing.result()

    async def finish_with_every_seen_shot_stored(self):
        await self.playing
        for client in self.clients:
            opening, *story = await client.replay(client.game.code)
            stored = GameState(opening.game, opening.players, opening.rules, None)
            assert all(map(stored.apply, story))
            assert stored.shots == client.game.shots
            assert stored.view.outcome == client.game.view.outcome
            assert stored.view.outcome.reason == "sunk"
            assert (await client.record()).games == 1
