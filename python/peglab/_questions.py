"""What can be asked of one problem."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._policy import NativePolicy, Policy, native
from ._problem import Problem, text_of
from ._work import whole, working

if TYPE_CHECKING:
    import pandas as pd

MOST_GAMES = 10**15
MOST_POSITIONS = 10**9

Slip: TypeAlias = float | str
"""The chance that a move is random, as in ``0.05`` or ``"5%"``."""


@dataclass(frozen=True)
class Odds:
    """The exact chance of each ending."""

    win: float
    mean_pegs: float
    pegs_left: dict[int, float]
    """The chance of leaving so many pegs, at the goal or not, wherever that is above 0."""


@dataclass(frozen=True)
class Tally:
    """How some games ended."""

    games: int
    wins: int
    mean_pegs: float
    pegs_left: dict[int, int]
    """The games that left so many pegs, at the goal or not, wherever there were any."""


@dataclass(frozen=True)
class Game:
    """One game of a policy. It draws itself in a notebook."""

    moves: list[list[int]]
    """A row of from, over and to for each move."""
    won: bool
    pegs_left: int
    problem: Problem = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.problem._native.svg(text_of(self.moves) or None)


@dataclass(frozen=True)
class Solution:
    """The answer of `solve`, with the keys of its JSON. It draws its game in a notebook."""

    board: str
    start: str
    goal: str
    result: str
    """``"win"``, ``"no-solution"`` or ``"gave-up"``."""
    moves: list[list[int]]
    pegs_left: int | None
    chains: int | None
    lower_bound: int | None
    proof: dict[str, Any] | None
    is_final: bool
    problem: Problem = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.problem._native.svg(text_of(self.moves)) if self.moves else None


@dataclass(frozen=True, eq=False)
class Positions:
    """Labelled positions, one to a row."""

    pegs: NDArray[np.bool_]
    winnable: NDArray[np.bool_]
    fewest_pegs: NDArray[np.int64]
    is_test: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.winnable)


def checked(problem: Problem) -> Problem:
    if not isinstance(problem, Problem):
        raise ValueError(f"a problem is wanted here, as in peglab.Problem('english'); not {problem!r}")
    return problem


def handicapped(policy: Policy, slip: Slip | None, opening: int | None) -> tuple[NativePolicy, str | None, str | None]:
    return native(policy), None if slip is None else str(slip), None if opening is None else str(opening)


def odds(problem: Problem, policy: Policy, *, slip: Slip | None = None, opening: int | None = None) -> Odds:
    """The exact chance of each ending when ``policy`` plays ``problem``.

    The first ``opening`` moves are random, and each later one is with the chance ``slip``.
    """
    with working() as settings:
        win, chances = checked(problem)._native.odds(handicapped(policy, slip, opening), settings)
    pegs_left = {pegs: chance for pegs, chance in enumerate(chances) if chance > 0}
    return Odds(win, sum(pegs * chance for pegs, chance in pegs_left.items()), pegs_left)


def ceiling(problem: Problem, *, slip: Slip = 0, opening: int = 0) -> float:
    """The best chance to win that any policy has under this ``slip`` and ``opening``, as for `odds`."""
    with working() as settings:
        return checked(problem)._native.ceiling(str(slip), str(opening), settings)


def play(
    problem: Problem,
    policy: Policy,
    games: int = 100_000,
    seed: int = 0,
    *,
    slip: Slip | None = None,
    opening: int | None = None,
) -> Tally:
    """Play the very games that ``peglab run`` plays with this seed, slip and opening."""
    games = whole("games", games, 1, MOST_GAMES)
    player = handicapped(policy, slip, opening)
    with working() as settings:
        wins, counts = checked(problem)._native.play(player, games, whole("seed", seed), settings)
    pegs_left = {pegs: count for pegs, count in enumerate(counts) if count > 0}
    return Tally(games, wins, sum(pegs * count for pegs, count in pegs_left.items()) / games, pegs_left)


def game(
    problem: Problem,
    policy: Policy,
    seed: int = 0,
    *,
    index: int = 0,
    slip: Slip | None = None,
    opening: int | None = None,
) -> Game:
    """One of the games that `play` plays with this seed: the first, or that of this ``index`` from 0."""
    index = whole("index", index, 0, MOST_GAMES - 1)
    player = handicapped(policy, slip, opening)
    with working() as settings:
        played = json.loads(checked(problem)._native.game(player, whole("seed", seed), index, settings))
    return Game(played["moves"], played["won"], len(played["pegs"]), problem)


def solve(
    problem: Problem,
    *,
    fewest_chains: bool = False,
    fewest_pegs: bool = False,
    shortest_game: bool = False,
    time: float | None = None,
) -> Solution:
    """Find a win, or prove that there is none. After ``time`` seconds, return the best that has been found."""
    wanted = {"fewest_chains": fewest_chains, "fewest_pegs": fewest_pegs, "shortest_game": shortest_game}
    aims = [aim for aim, is_wanted in wanted.items() if is_wanted] or ["win"]
    if len(aims) > 1:
        raise ValueError(f"ask for one of {' and '.join(aims)}, not for all at once")
    with working() as settings:
        answer = json.loads(checked(problem)._native.solve(aims[0], time, settings))
    keys = [name for name in Solution.__dataclass_fields__ if name != "problem"]
    return Solution(**{key: answer.get(key) for key in keys}, problem=problem)


def hint(problem: Problem, policy: Policy | None = None) -> pd.DataFrame:
    """A row for each legal move, the best first, with the keys of ``peglab hint --json`` and its ``action``.

    For a position in mid-game, pass ``problem.after(moves)``.
    """
    import pandas as pd

    with working() as settings:
        given = None if policy is None else native(policy)
        moves = json.loads(checked(problem)._native.hint(given, settings))["moves"]
    jumps = problem.jumps.tolist()
    rows = [{"action": jumps.index(move["move"]), **move} for move in moves]
    return pd.DataFrame(rows, columns=["action", "move", "wins", "fewest_pegs", "chance", "win_after", "score"])


def positions(
    problem: Problem,
    count: int,
    seed: int = 0,
    *,
    policy: Policy | None = None,
    balanced: bool = False,
    test_share: float = 0.2,
) -> Positions:
    """Draw ``count`` different positions with their true labels, or as many as there are.

    Args:
        policy: Take them from its games. Without one, all that the start can reach are equally likely.
        balanced: Take as many that can be won as that cannot.
        test_share: The chance that a position is for testing. It and its images always fall on one side.
    """
    count = whole("count", count, 0, MOST_POSITIONS)
    given = None if policy is None else native(policy)
    with working() as settings:
        pegs, *labels = checked(problem)._native.positions(
            count, whole("seed", seed), given, bool(balanced), test_share, settings
        )
    return Positions(pegs.reshape(-1, problem.holes), *labels)
