"""Gymnasium's environment: sink one fleet in as few shots as possible."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from battleship.ai import find_level
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import AlreadyShot, Malformed, OffBoard, WrongPhase
from battleship.core.game import Game
from battleship.core.rules import Rules
from battleship.envs import common
from battleship.envs.planes import Bits, planes_of, shape_of

Fleets = str | Sequence[Board | str] | Callable[[Rules, Random], Board]
_ME, _TARGET = 0, 1


class ShooterEnv(gymnasium.Env[Bits, Any]):
    """An action is a cell's index, and costs 1. One that its mask forbids changes nothing.

    `fleets` is a level's name, a list of fleets to draw from, or a function that places one.
    `reset(options={"fleet": ...})` chooses a single episode's.
    """

    metadata = common.RENDERING

    def __init__(
        self, rules: Rules | str = "", fleets: Fleets = "random", render_mode: str | None = None
    ) -> None:
        self.rules = rules = common.rules_for_two(rules)
        self.render_mode = common.checked_mode(render_mode)
        self._shape, self._cells = shape_of(rules), rules.cells
        self.observation_space = spaces.Box(0, 1, self._shape, np.int8)
        self.action_space = spaces.Discrete(len(rules.cells))
        self._place = self._placer(fleets)
        self._game, self._aimed, self._wasted = Game(rules), list[Cell](), 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bits, dict[str, Any]]:
        super().reset(seed=seed)
        if options and "fleet" in options:
            fleet = self._board(options["fleet"])
        else:
            fleet = self._place(self.rules, Random(self.np_random.random()))
        self._game, self._aimed, self._wasted = Game(self.rules), [], 0
        for seat in (_ME, _TARGET):  # the shooter's own is never shot at
            self._game.place(seat, fleet)
        return self._observe(0)

    def step(self, action: int) -> tuple[Bits, float, bool, bool, dict[str, Any]]:
        game, cells, hits = self._game, self._cells, 0
        if not 0 <= action < len(cells):
            raise OffBoard(f"an action is from 0 to {len(cells) - 1}, not {action}")
        if game.public.turn is None:
            raise WrongPhase("there is no episode under way: call reset")
        try:
            game.public.check_cell(_TARGET, cell := cells[action])
            if cell in self._aimed:
                raise AlreadyShot(f"{cell} is in this salvo already")
        except AlreadyShot:
            self._wasted += 1
        else:
            hits = common.aim(game, _ME, self._aimed, cell)
            if (turn := game.public.turn) and turn.seat == _TARGET:
                game.pass_turn()
        planes, info = self._observe(hits)
        return planes, -1.0, game.public.outcome is not None, self._wasted >= len(cells), info

    def action_masks(self) -> np.typing.NDArray[np.bool_]:
        """As sb3-contrib's MaskablePPO asks for it."""
        return np.array(self._planes()[0], np.bool_).ravel()

    def render(self) -> Any:
        return common.render(self.render_mode, self._game.public, ("", "target"), [_TARGET])

    def _planes(self) -> Bits:
        return planes_of(self._game.public, _TARGET, self._shape, self._aimed)

    def _observe(self, hits: int) -> tuple[Bits, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        planes = self._planes()
        return planes, {"action_mask": planes[0].flatten(), "hits": hits}

    def _placer(self, fleets: Fleets) -> Callable[[Rules, Random], Board]:
        if callable(fleets):
            return fleets
        if isinstance(fleets, str):
            return find_level(fleets).place
        if not (boards := list(map(self._board, fleets))):
            raise Malformed("fleets is an empty list")
        return lambda rules, rng: rng.choice(boards)

    def _board(self, fleet: Board | str) -> Board:
        return Board.parse(str(fleet), self.rules)
