"""The games behind the Gymnasium environments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._beginnings import Beginnings
from ._policy import Bools
from ._work import LARGEST

Flags: TypeAlias = NDArray[np.int8]
Info: TypeAlias = dict[str, Any]

KEYWORDS = ("problem", "board", "start", "pegs", "goal", "opening", "reward", "illegal", "render_mode")


@dataclass(frozen=True)
class View:
    """How every game stands."""

    pegs: Flags
    action_mask: Flags
    pegs_left: NDArray[np.int64]
    has_move: Bools
    won: Bools


class Games:
    """Some games under one set of rules, which both environments play. `PegSolitaireEnv` explains the rules."""

    def __init__(self, count: int, reward: str = "pegs", illegal: str = "end", **beginnings: Any) -> None:
        for keyword in beginnings:
            if keyword not in KEYWORDS:
                raise TypeError(f"the environment has no keyword {keyword!r}; choose from {', '.join(KEYWORDS)}")
        one_of("reward", reward, ["pegs", "win"])
        self.illegal = one_of("illegal", illegal, ["end", "ignore", "raise"])
        self.beginnings = Beginnings.of(**beginnings)
        problems = self.beginnings.problems
        if not any(problem.legal.any() for problem in problems):
            raise ValueError("an environment needs a start that has a move")
        self.native = _native.Games(self.beginnings.native, count)
        self.holes = problems[0].holes
        self.jumps = problems[0].jumps
        self.reward_for_jump = 1 / (self.holes - 2) if reward == "pegs" else 0.0
        self.generator: np.random.Generator | None = None
        """The environment's generator when the games were last seeded."""
        self.steps = np.zeros(count, dtype=np.int64)
        """Those of each game's episode."""
        self.look()

    def __getstate__(self) -> Info:
        return {**vars(self), "native": self.native.save()}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self.native = _native.Games(self.beginnings.native, len(self.steps))
        self.native.restore(state["native"])

    def seed(self, game: int, generator: np.random.Generator) -> None:
        self.native.seed(game, int(generator.integers(LARGEST, dtype=np.uint64, endpoint=True)))

    def follow(self, generator: np.random.Generator) -> None:
        """Seed every game from the environment's ``generator``, if that has been replaced."""
        if generator is not self.generator:
            self.generator = generator
            for game in range(len(self.steps)):
                self.seed(game, generator)

    def reset(self, chosen: Bools, beginnings: Beginnings) -> None:
        self.native.reset(chosen, beginnings.native)
        self.steps[chosen] = 0
        self.look()

    def look(self) -> None:
        self.view = View(*self.native.view())
        # An opening may end its game. Gymnasium cannot end an episode at its reset, and drawing another would
        # flatter the agent. So that episode has one step, with an action for agents that need one to choose.
        self.must_pass = ~self.view.has_move & (self.steps == 0)
        self.view.action_mask[self.must_pass, 0] = 1

    def step(self, actions: NDArray[np.int64], restarted: Bools) -> tuple[NDArray[np.float64], Bools, Bools]:
        """The rewards, the games that are over, and the illegal actions. The ``restarted`` begin again instead."""
        passed = self.must_pass & ~restarted
        idle = restarted | passed
        if self.illegal == "raise":
            self.refuse_illegal(actions, idle)
        moved = self.native.step(actions, idle)
        self.steps += 1
        self.reset(restarted, self.beginnings)
        illegal = ~(moved | idle)
        over = ~(self.view.has_move | restarted)
        if self.illegal == "end":
            over |= illegal
        return moved * self.reward_for_jump + ((moved | passed) & self.view.won), over, illegal

    def refuse_illegal(self, actions: NDArray[np.int64], idle: Bools) -> None:
        within = actions.clip(0, len(self.jumps) - 1)
        legal = (within == actions) & (self.view.action_mask[np.arange(len(actions)), within] == 1)
        offenders = np.flatnonzero(~legal & ~idle)
        if len(offenders) > 0:
            game = int(offenders[0])
            raise ValueError(f"the action {actions[game]} is illegal in\n{self.native.text(game)}")

    def render(self, game: int, mode: str | None) -> Any:
        if mode == "rgb_array":
            height, width, colours = self.native.pixels(game)
            return np.frombuffer(colours, dtype=np.uint8).reshape(height, width, 3).copy()
        if mode == "human":
            print(self.native.text(game))
        return self.native.text(game) if mode == "ansi" else None


def one_of(name: str, value: Any, choices: list[Any]) -> Any:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def whole_actions(actions: Any, count: int) -> NDArray[np.int64]:
    array = np.asarray(actions)
    if array.size != count or array.dtype.kind not in "iu":
        raise ValueError(f"give one whole number as the action of each game, {count} in all")
    return np.ascontiguousarray(array.reshape(count), dtype=np.int64)
