"""PettingZoo's environment: two agents place their fleets, and take turns to fire."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import Illegal
from battleship.core.game import Game
from battleship.core.placement import free_places
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.envs import common
from battleship.envs.planes import Bits, planes_of, shape_of


class DuelEnv(AECEnv[str, Any, Any]):
    """The first agent places all its ships, in the order of their ids, and then the second.

    An action is a cell's index: a shot, or the bow of a ship that lies across. With the number of
    cells added, it is the bow of one that lies down. A win gives 1, and a loss -1.
    """

    metadata = common.RENDERING | {"name": "battleship_v0", "is_parallelizable": False}

    def __init__(self, rules: Rules | str = "", render_mode: str | None = None) -> None:
        self.rules = rules = common.rules_for_two(rules)
        self.render_mode = common.checked_mode(render_mode)
        self.possible_agents = ["player_0", "player_1"]
        self._shape = depth, rows, cols = shape_of(rules)
        self._area, self._rng = rows * cols, Random()
        self.action_spaces = {
            agent: spaces.Discrete(2 * self._area) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (2 * depth, rows, cols), np.int8),
                action_mask=spaces.Box(0, 1, (2 * self._area,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self._game, self._aimed = Game(self.rules), list[Cell]()
        self._ships: list[list[Ship]] = [[], []]
        self._places = self._room_after([])
        self.agents = agents = list(self.possible_agents)
        self.agent_selection = agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos = {agent: {} for agent in agents}

    def observe(self, agent: str) -> dict[str, Bits]:
        """The enemy's waters as `Battleship-v0` has them, and then the agent's own."""
        seat, public = self.possible_agents.index(agent), self._game.public
        moves = agent == self.agent_selection and not public.outcome
        enemy = planes_of(public, 1 - seat, self._shape, self._aimed if moves else ())
        own = planes_of(public, seat, self._shape, ships=self._ships[seat])
        mask = np.zeros(2 * self._area, np.int8)
        if moves and public.turn:
            mask[: self._area] = enemy[0].ravel()
        elif moves:
            mask[list(self._places)] = 1
        return {"observation": np.concatenate((enemy, own)), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent, public = self.agent_selection, self._game.public
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(agent)
        if action is None or not self.observe(agent)["action_mask"][action]:
            raise Illegal(f"the mask of {agent} forbids action {action}")
        if public.turn:
            common.aim(self._game, seat, self._aimed, self.rules.cells[action])
        else:
            self._lay(seat, self._places[int(action)])
        if outcome := public.outcome:
            for number, each in enumerate(self.agents):
                self.rewards[each] = 1.0 if number == outcome.winner else -1.0
                self.terminations[each] = True
            self._accumulate_rewards()
        else:
            mover = public.turn.seat if public.turn else int(public.sides[0].placed)
            self.agent_selection = self.agents[mover]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        view = self._game.view(None)
        for side, ships in zip(view.sides, self._ships, strict=True):
            side.board = Board(self.rules.rows, self.rules.cols, tuple(ships))
        return common.render(self.render_mode, view, self.possible_agents, (0, 1))

    def close(self) -> None:
        """It holds nothing."""

    def _lay(self, seat: int, ship: Ship) -> None:
        """A fleet that leaves its next ship no room is replaced by a random one."""
        rules, ships = self.rules, self._ships[seat]
        ships.append(ship)
        self._places = self._room_after(ships)
        if not self._places:
            if len(ships) < len(rules.fleet):
                ships[:] = Board.random(rules, self._rng).ships
            self._game.place(seat, Board(rules.rows, rules.cols, tuple(ships)))
            self._places = self._room_after([])

    def _room_after(self, ships: list[Ship]) -> dict[int, Ship]:
        """By action, the next ship as that would lay it."""
        rules, ship_id = self.rules, len(ships) + 1
        if not (length := rules.lengths.get(ship_id)):
            return {}
        places = free_places(rules.rows, rules.cols, length, touch=rules.touch, fixed=ships)
        return {
            down * self._area + bow.row * rules.cols + bow.col: Ship(ship_id, length, bow, down)
            for bow, down in places
        }
