"""Peg solitaire for Gymnasium: ``peglab/PegSolitaire-v0``, and its native vector version."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._games import Flags, Games, Info, one_of, whole_actions
from ._policy import Bools
from ._work import whole

__all__ = ["PegSolitaireEnv", "PegSolitaireVectorEnv"]

RENDER_MODES = ["ansi", "human", "rgb_array"]
MOST_ENVIRONMENTS = 10**7


class PegSolitaireEnv(gymnasium.Env[Flags, np.int64]):
    """One game. An observation is a 0 or 1 for each hole, and an action an index into ``jumps``.

    An episode ends when no move is left.

    Args:
        problem: A `Problem`, or several on one board, of which each episode draws one.
        board, goal, pegs: In its place, as for `Problem`.
        start: The empty hole; or a list of starts, ``"all"`` or ``"distinct"``, of which each episode draws one.
        opening: The random moves that begin each episode, or a range such as ``"6..9"``. If they end the game,
            the episode has one step, whose action is ignored.
        reward: ``"pegs"`` gives 1 / (holes − 2) for each jump and 1 more for a win; ``"win"`` only that 1.
        illegal: An illegal action has no reward, and ends the episode (``"end"``), changes nothing
            (``"ignore"``), or is a ``ValueError`` (``"raise"``).
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(self, render_mode: str | None = None, **rules: Any) -> None:
        self.render_mode = one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self._games = Games(1, **rules)
        self.jumps = self._games.jumps
        self.observation_space = spaces.MultiBinary(self._games.holes)
        self.action_space = spaces.Discrete(len(self.jumps))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Flags, Info]:
        """Begin an episode. ``options`` may give it its own ``problem``, ``start``, ``pegs`` or ``opening``."""
        beginnings = self._games.beginnings.changed_by(options or {})
        super().reset(seed=seed)
        self._games.follow(self.np_random)
        self._games.reset(np.array([True]), beginnings)
        return self._observe(illegal=False)

    def step(self, action: np.int64 | int) -> tuple[Flags, float, bool, bool, Info]:
        rewards, over, illegal = self._games.step(whole_actions(action, 1), np.array([False]))
        observation, info = self._observe(bool(illegal[0]))
        return observation, float(rewards[0]), bool(over[0]), False, info

    def action_masks(self) -> Bools:
        """Whether each action is legal, as ``sb3-contrib``'s ``MaskablePPO`` asks."""
        legal: Bools = self._games.view.action_mask[0].astype(bool)
        return legal

    def render(self) -> Any:
        return self._games.render(0, self.render_mode)

    def _observe(self, illegal: bool) -> tuple[Flags, Info]:
        view = self._games.view
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": view.action_mask[0].copy(), "pegs_left": int(view.pegs_left[0])}
        return view.pegs[0].copy(), {**info, "won": bool(view.won[0]), "illegal": illegal}


class PegSolitaireVectorEnv(VectorEnv[Flags, NDArray[np.int64], NDArray[Any]]):
    """Many games, stepped in one native call. With equal seeds it gives what a ``SyncVectorEnv`` would."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **rules: Any,
    ) -> None:
        self.num_envs = whole("num_envs", num_envs, 1, MOST_ENVIRONMENTS)
        self.render_mode = one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._games = Games(self.num_envs, **rules)
        # As for `gymnasium.make`, -1 is no limit.
        is_unlimited = max_episode_steps in (None, -1)
        self.max_episode_steps = None if is_unlimited else whole("max_episode_steps", max_episode_steps, 1)
        self._are_over = np.zeros(self.num_envs, dtype=bool)
        self._have_begun = False
        self.jumps = self._games.jumps
        self.single_observation_space = spaces.MultiBinary(self._games.holes)
        self.single_action_space = spaces.Discrete(len(self.jumps))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | list[int | None] | None = None, options: Info | None = None) -> tuple[Flags, Info]:
        """Begin episodes. ``options`` are those of one game, and ``reset_mask``, which chooses the games."""
        options = dict(options or {})
        chosen = np.ascontiguousarray(options.pop("reset_mask", np.ones(self.num_envs)), dtype=bool)
        beginnings = self._games.beginnings.changed_by(options)
        if chosen.shape != (self.num_envs,):
            raise ValueError(f"give a value of reset_mask for each of the {self.num_envs} games")
        if not (self._have_begun or chosen.all()):
            raise ResetNeeded("reset all the games once, before any reset_mask")
        self._seed(seed, chosen)
        self._games.reset(chosen, beginnings)
        self._have_begun = True
        self._are_over &= ~chosen
        self._show(chosen)
        return self._games.view.pegs, only(chosen, self._infos(np.zeros(self.num_envs, dtype=bool)))

    def step(self, actions: NDArray[np.int64]) -> tuple[Flags, NDArray[np.float64], Bools, Bools, Info]:
        if not self._have_begun:
            raise ResetNeeded("call reset before step")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._are_over.any():
            raise ValueError("some games are over; call reset(options={'reset_mask': terminations | truncations})")
        self._games.follow(self.np_random)
        rewards, terminated, illegal = self._games.step(whole_actions(actions, self.num_envs), self._are_over)
        truncated = np.zeros(self.num_envs, dtype=bool)
        if self.max_episode_steps is not None:
            truncated = self._games.steps >= self.max_episode_steps
        self._are_over = terminated | truncated
        self._show(np.ones(self.num_envs, dtype=bool))
        infos = self._infos(illegal)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._are_over.any():
            infos = self._restart_at_once(self._are_over.copy(), infos)
        return self._games.view.pegs, rewards, terminated, truncated, infos

    def action_masks(self) -> Bools:
        """For each game, whether each action is legal."""
        return self._games.view.action_mask.astype(bool)

    def render(self) -> Any:
        frames = tuple(self._games.render(game, self.render_mode) for game in range(self.num_envs))
        return frames if self.render_mode in ("ansi", "rgb_array") else None

    def _seed(self, seed: int | list[int | None] | None, chosen: Bools) -> None:
        if seed is None:
            self._games.follow(self.np_random)
            return
        if isinstance(seed, Iterable):
            seeds = list(seed)
            if len(seeds) != self.num_envs:
                raise ValueError(f"give one seed, or one for each of the {self.num_envs} games")
            self._games.follow(self.np_random)
        else:
            first = whole("seed", seed)
            seeds = [first + game for game in range(self.num_envs)]
            super().reset(seed=first)
            # The games that are not chosen keep their own seeds.
            self._games.generator = self.np_random
        for game, own in enumerate(seeds):
            if own is not None and chosen[game]:
                self._games.seed(game, seeding.np_random(whole("seed", own))[0])

    def _show(self, chosen: Bools) -> None:
        if self.render_mode == "human":
            for game in np.flatnonzero(chosen):
                self._games.render(int(game), self.render_mode)

    def _infos(self, illegal: Bools) -> Info:
        view = self._games.view
        infos = {
            "action_mask": view.action_mask,
            "pegs_left": view.pegs_left,
            "won": view.won,
            "illegal": illegal,
        }
        return {**infos, **{f"_{key}": np.ones(self.num_envs, dtype=bool) for key in infos}}

    def _restart_at_once(self, over: Bools, last_infos: Info) -> Info:
        last_pegs = np.full(self.num_envs, None, dtype=object)
        for game in np.flatnonzero(over):
            last_pegs[game] = self._games.view.pegs[game]
        self._games.reset(over, self._games.beginnings)
        self._show(over)
        self._are_over[:] = False
        finals = {
            "final_obs": last_pegs,
            "_final_obs": over.copy(),
            "final_info": only(over, last_infos),
            "_final_info": over.copy(),
        }
        return {**self._infos(last_infos["illegal"] & ~over), **finals}


def only(chosen: Bools, infos: Info) -> Info:
    """``infos`` as Gymnasium gives them when only the ``chosen`` games report: the others have zeros."""
    kept = {key: values.copy() for key, values in infos.items()}
    for values in kept.values():
        values[~chosen] = 0
    return kept
