"""How the episodes of an environment begin."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._problem import BoardLike, Holes, Problem, joined, puzzles
from ._work import whole

Opening: TypeAlias = int | str | range | tuple[int, int]

MOST_MOVES = 128
OPTIONS = ("problem", "start", "pegs", "opening")


class Beginnings:
    """The problems that an episode draws from, and the opening that follows.

    ``goal`` is that of any other start, or ``None`` if the problems do not agree on one.
    """

    def __init__(self, problems: list[Problem], goal: str | None, opening: tuple[int, int]) -> None:
        self.native = _native.Beginnings([problem._native for problem in problems], opening)
        self.problems = problems
        self.goal = goal
        self.opening = opening

    def __reduce__(self) -> tuple[Any, ...]:
        return Beginnings, (self.problems, self.goal, self.opening)

    @classmethod
    def of(
        cls,
        board: BoardLike | None = None,
        start: Holes | None = None,
        goal: Holes | None = None,
        opening: Opening = 0,
        pegs: Holes | None = None,
        problem: Problem | Iterable[Problem] | None = None,
    ) -> Beginnings:
        """From the keywords of an environment."""
        if problem is None:
            goal = "any" if goal is None else joined(goal)
            return cls(problems_on("triangle" if board is None else board, start, pegs, goal), goal, lengths(opening))
        for name, value in {"board": board, "start": start, "pegs": pegs, "goal": goal}.items():
            if value is not None:
                raise ValueError(f"a problem has its own board, start and goal; give `problem` or `{name}`, not both")
        problems = list(problem) if isinstance(problem, Iterable) else [problem]
        if not problems or not all(isinstance(item, Problem) for item in problems):
            raise ValueError(f"`problem` is a peglab.Problem or a list of them, not {problem!r:.80}")
        check_board(problems, problems[0])
        goals = {item.goal for item in problems}
        return cls(problems, goals.pop() if len(goals) == 1 else None, lengths(opening))

    def changed_by(self, options: Mapping[str, Any]) -> Beginnings:
        """With the ``options`` of a reset in place of the environment's keywords."""
        for name in options:
            if name not in OPTIONS:
                raise ValueError(f"reset has no option {name!r}; choose from {', '.join(OPTIONS)}")
        given = {name: value for name, value in options.items() if value is not None}
        if not given:
            return self
        opening = lengths(given.pop("opening", self.opening))
        if not given:
            return Beginnings(self.problems, self.goal, opening)
        if "problem" not in given:
            if self.goal is None:
                raise ValueError("the environment's problems have different goals, so give reset a whole `problem`")
            given.update(board=self.problems[0]._keys()["board"], goal=self.goal)
        changed = Beginnings.of(**given, opening=opening)
        check_board(changed.problems[:1], self.problems[0])
        return changed


def problems_on(board: BoardLike, start: Holes | None, pegs: Holes | None, goal: Any) -> list[Problem]:
    if pegs is not None:
        return [Problem(board, start, goal, pegs=pegs)]
    is_random = isinstance(start, str) and start == "random"
    return [Problem._of(puzzle) for puzzle in puzzles(board, start="all" if is_random else start, goal=goal)]


def check_board(problems: list[Problem], first: Problem) -> None:
    jumps = first.jumps
    for problem in problems:
        if problem.holes != first.holes or not np.array_equal(problem.jumps, jumps):
            raise ValueError(f"an environment has one board, and {problem!r} is not on that of {first!r}")


def lengths(opening: Opening) -> tuple[int, int]:
    """The fewest and the most moves of an opening."""
    bounds: list[Any]
    if isinstance(opening, str):
        bounds = [int(word) if word.strip().isdecimal() else None for word in opening.split("..")]
    elif isinstance(opening, range):
        bounds = [opening[0], opening[-1]] if opening and opening.step == 1 else []
    else:
        bounds = list(opening) if isinstance(opening, Iterable) else [opening]
    if len(bounds) not in (1, 2) or None in bounds:
        raise ValueError(f"opening is a number of moves, or a range such as '6..9'; not {opening!r}")
    fewest = whole("opening", bounds[0], 0, MOST_MOVES)
    return fewest, whole("the longest opening", bounds[-1], fewest, MOST_MOVES)
