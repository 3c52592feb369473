"""Environments for reinforcement learning. Importing this registers Gymnasium's `Battleship-v0`."""

try:
    import gymnasium
    from pettingzoo import AECEnv
    from pettingzoo.utils import wrappers
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"battleship.envs needs {error.name}: install battleship with its extra, as in "
        "pip install '.[rl]'",
        name=error.name,
    ) from None

from typing import Any

from battleship.core.rules import Rules
from battleship.envs.duel import DuelEnv
from battleship.envs.planes import observe
from battleship.envs.shooter import ShooterEnv

__all__ = ["DuelEnv", "ShooterEnv", "aec_env", "observe"]

gymnasium.register("Battleship-v0", entry_point=f"{__name__}:ShooterEnv")


def aec_env(rules: Rules | str = "", render_mode: str | None = None) -> AECEnv[str, Any, int]:
    """PettingZoo's game for two, with placing. An action that its mask forbids loses."""
    strict = wrappers.TerminateIllegalWrapper(DuelEnv(rules, render_mode), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(strict))
