"""Any game as a PettingZoo AEC environment. Only this module needs PettingZoo and Gymnasium.

>>> from kingmaker.pettingzoo import env
>>> game = env("connect-four")
"""

from __future__ import annotations

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._arguments import Rules
from .board import Board
from .errors import Error, UsageError
from .vector import rewards_for

RENDER_MODES = ["ansi", "human"]


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are player_0 and so on, by seat. Chance is rolled inside step(), by the seed of reset().

    An observation has the features from the seat of whoever is to move, and a mask that is empty for the others.
    """

    def __init__(self, game: str, rules: Rules | None, fen: str | None, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise UsageError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.render_mode = render_mode
        self._start = Board(game, fen, rules)
        self.board = self._start.copy()
        """The game so far."""
        info = self.board.info
        self.metadata = {"name": info.label, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(len(info.seats))]
        self.action_spaces = {agent: spaces.Discrete(info.actions) for agent in self.possible_agents}
        sizes = {"observation": (info.features, np.float32), "action_mask": (info.actions, np.int8)}
        self.observation_spaces = {
            agent: spaces.Dict({key: spaces.Box(0, 1, (size,), kind) for key, (size, kind) in sizes.items()})
            for agent in self.possible_agents
        }
        self._dice = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        self.board = self._start.copy()
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._settle()

    def observe(self, agent: str) -> dict[str, Any]:
        mask = self.board.action_mask() & (agent == self.possible_agents[self.board.mover()])
        return {"observation": self.board.features(), "action_mask": mask.astype(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        """Raises Error for an action that is not legal, and leaves the game as it was."""
        if self.board.is_over():
            self._was_dead_step(action)
        elif action is None:
            raise Error(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self.board.act(action)
            self._settle()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board)
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _settle(self) -> None:
        self.board.roll(self._dice)
        winner = self.board.winner()
        rewards = rewards_for(-1 if winner is None else winner, len(self.agents))
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, self.board.is_over())
        self.agent_selection: str = self.agents[self.board.mover()]
        if self.render_mode == "human":
            self.render()


def env(
    game: str = "checkers", rules: Rules | None = None, fen: str | None = None, render_mode: str | None = None
) -> Environment:
    """An environment of a built-in game, or of a plugin that has been loaded. Call its reset() first."""
    return Environment(game, rules, fen, render_mode)
