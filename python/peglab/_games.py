"""The games behind the Gymnasium environments."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._policy import Bools
from ._problem import BoardLike, Holes, Problem, joined, puzzles
from ._work import LARGEST, whole

Flags: TypeAlias = NDArray[np.int8]
Info: TypeAlias = dict[str, Any]

MOST_MOVES = 128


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

    def __init__(
        self,
        count: int,
        board: BoardLike = "triangle",
        start: Holes | None = None,
        goal: Holes = "any",
        opening: int | tuple[int, int] = 0,
        reward: str = "pegs",
        illegal: str = "end",
    ) -> None:
        one_of("reward", reward, ["pegs", "win"])
        self.illegal = one_of("illegal", illegal, ["end", "ignore", "raise"])
        bounds = tuple(opening) if isinstance(opening, Iterable) else (opening, opening)
        if len(bounds) != 2:
            raise ValueError(f"opening is a number of moves, or the fewest and the most; not {opening!r}")
        fewest = whole("opening", bounds[0], 0, MOST_MOVES)
        most = whole("the longest opening", bounds[1], fewest, MOST_MOVES)
        is_random = isinstance(start, str) and start == "random"
        found = puzzles(board, start="all" if is_random else start, goal=joined(goal))
        self.setup = ([Problem._of(puzzle) for puzzle in found], count, (fewest, most))
        self.native = _native.Games(found, count, (fewest, most))
        self.is_seeded = False
        self.holes = self.setup[0][0].holes
        self.jumps = self.setup[0][0].jumps
        self.reward_for_jump = 1 / (self.holes - 2) if reward == "pegs" else 0.0
        self.view = View(*self.native.view())

    def __getstate__(self) -> Info:
        return {**vars(self), "native": self.native.save()}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        problems, count, opening = self.setup
        self.native = _native.Games([problem._native for problem in problems], count, opening)
        self.native.restore(state["native"])

    def seed(self, game: int, generator: np.random.Generator) -> None:
        self.is_seeded = True
        self.native.seed(game, int(generator.integers(LARGEST, dtype=np.uint64, endpoint=True)))

    def reset(self, chosen: Bools) -> None:
        self.native.reset(chosen)
        self.view = View(*self.native.view())

    def step(self, actions: NDArray[np.int64], restarted: Bools) -> tuple[NDArray[np.float64], Bools, Bools]:
        """The rewards, the games that are over, and the illegal actions. The ``restarted`` begin again instead."""
        if self.illegal == "raise":
            self.refuse_illegal(actions, restarted)
        moved = self.native.step(actions, restarted)
        self.reset(restarted)
        illegal = ~(moved | restarted)
        over = ~self.view.has_move | illegal if self.illegal == "end" else ~self.view.has_move
        return moved * (self.reward_for_jump + self.view.won), over, illegal

    def refuse_illegal(self, actions: NDArray[np.int64], restarted: Bools) -> None:
        within = actions.clip(0, len(self.jumps) - 1)
        legal = (within == actions) & (self.view.action_mask[np.arange(len(actions)), within] == 1)
        offenders = np.flatnonzero(~legal & ~restarted)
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
