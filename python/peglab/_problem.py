"""A board, a start and a goal."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native as _engine
from ._work import whole, working

Holes: TypeAlias = str | int | Iterable[Any]
BoardLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Moves: TypeAlias = str | SupportsIndex | Iterable[SupportsIndex] | Iterable[Iterable[int]]

# The keys of a board without a lattice.
LISTED = ("lines", "edges", "places")


class Problem:
    """What is to be played. It draws itself in a notebook.

    Args:
        board: A built-in board, a board file, a drawing of several lines, or the keys of a board file, as in
            ``{"edges": [[1, 2], [2, 3]]}``.
        start: The empty hole, or several. By default the centre, else hole 1, or as the board is drawn.
        goal: ``"any"``, ``"start"`` or a hole. For `solve` and `hint`, also several holes or ``"8 pegs"``.
        pegs: In place of ``start``, the holes that hold pegs, or an observation: a 0 or 1 for each hole.
        notation: How those holes are written, such as ``"from-0"``.
    """

    def __init__(
        self,
        board: BoardLike = "triangle",
        start: Holes | None = None,
        goal: Holes = "any",
        *,
        pegs: Holes | None = None,
        notation: str | None = None,
    ) -> None:
        pegs = unpacked(pegs)
        if isinstance(pegs, list) and any(is_observation(row) and len(row) > 3 for row in pegs):
            raise ValueError("`pegs` takes one observation; make a Problem of each row")
        if is_observation(pegs):
            if notation is not None:
                raise ValueError("an observation begins with hole 1 in every notation; leave out `notation`")
            pegs = holes_with_pegs(pegs, puzzles(board, pegs="1")[0].holes())
        found = puzzles(board, start=joined(start), goal=joined(goal), pegs=words(pegs), notation=notation)
        if len(found) != 1:
            raise ValueError(
                f"one start and one goal are wanted here, not {len(found)} problems\n"
                "help: join the holes of one start as '5+8', or give several starts or lists of pegs to `run`"
            )
        self._begin(found[0])

    @classmethod
    def _of(cls, native: _engine.Puzzle) -> Problem:
        problem = object.__new__(cls)
        problem._begin(native)
        return problem

    def _begin(self, native: _engine.Puzzle) -> None:
        self._native = native
        # It is pickled as its first position and the moves since, so that those keep their numbers.
        self._origin = self._keys()
        self._moves: list[list[int]] = []

    @cached_property
    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads(self._native.json())
        return facts

    @property
    def board(self) -> str:
        """The board's name."""
        return str(self._facts["board"])

    @property
    def start(self) -> str:
        """The empty holes, as in the CSV files."""
        return str(self._facts["start"])

    @property
    def goal(self) -> str:
        """The goal, as in the CSV files."""
        return str(self._facts["goal"])

    @property
    def holes(self) -> int:
        """The number of holes."""
        return self._native.holes()

    @property
    def pegs(self) -> NDArray[np.bool_]:
        """For each hole from hole 1 on, whether it holds a peg."""
        return np.array(self._native.pegs(), dtype=bool)

    @property
    def jumps(self) -> NDArray[np.int64]:
        """A row of from, over and to for each jump, with holes counted from 1. An action is an index into it."""
        return np.array(self._native.jumps(), dtype=np.int64).reshape(-1, 3)

    @property
    def legal(self) -> NDArray[np.bool_]:
        """For each of `jumps`, whether it is legal now."""
        return np.array(self._native.legal(), dtype=bool)

    @property
    def symmetries(self) -> NDArray[np.int64]:
        """A row for each symmetry of the board, the identity first: ``pegs[:, row]`` are images of ``pegs``."""
        return np.array(self._native.symmetries(), dtype=np.int64)

    def after(self, moves: Moves, notation: str | None = None) -> Problem:
        """The rest of the game after ``moves``: a text, rows of from, over and to, an action or several."""
        given = unpacked(moves)
        if not isinstance(given, str):
            rows = given if isinstance(given, list) else [given]
            if not all(isinstance(row, Iterable) for row in rows):
                if notation is not None:
                    raise ValueError("an action is an index into `jumps` in every notation; leave out `notation`")
                rows = self._jumps_of(rows)
            given = text_of(rows)
        with working() as settings:
            native, game = self._native.after(given, notation, settings)
        later = Problem._of(native)
        later._origin = self._origin
        later._moves = self._moves + json.loads(game)["moves"]
        return later

    def _jumps_of(self, actions: list[Any]) -> list[list[int]]:
        """The rows of `jumps` for ``actions``, each of which must be legal in its turn."""
        jumps, pegs = self.jumps, self.pegs
        rows = []
        for action in actions:
            if isinstance(action, bool):
                raise ValueError("an action is an index into `jumps`, not a mask; `np.flatnonzero` gives those")
            jump = jumps[whole("an action", action, 0, len(jumps) - 1)]
            rows.append(jump.tolist())
            if pegs[jump - 1].tolist() != [True, True, False]:
                raise ValueError(
                    f"the action {action}, which is {text_of(rows[-1:])}, is illegal as move {len(rows)}\n"
                    "help: a list of numbers is a list of actions; write one jump as [[from, over, to]]"
                )
            pegs[jump - 1] ^= True
        return rows

    def _keys(self) -> dict[str, Any]:
        """The keys of an experiment on this problem."""
        facts = self._facts
        board: str | dict[str, Any] = facts["board"]
        if "lattice" not in facts:
            board = {"name": facts["board"], **{key: facts[key] for key in LISTED if key in facts}}
        elif not self._native.is_built_in():
            board = {"name": facts["board"], "lattice": facts["lattice"], "drawing": facts["drawing"]}
            board["none"] = " "  # Every mark is a hole, whatever shape the pegs make.
        where = {"start": facts["start"]} if facts["start"] else {"pegs": joined(self.pegs)}
        return {"board": board, **where, "goal": facts["goal"]}

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (self._origin, self._moves)

    def __deepcopy__(self, memo: object) -> Problem:
        """It never changes. Gymnasium copies an environment's arguments, which may be thousands of problems."""
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self._facts == other._facts

    def __hash__(self) -> int:
        return hash((self.board, self.start, self.goal))

    def __repr__(self) -> str:
        return f"<Problem: {self._native}>"

    def __str__(self) -> str:
        return f"{self._native}\n{self._facts['drawing']}"

    def _repr_svg_(self) -> str:
        return self._native.svg(None)


def restored(origin: dict[str, Any], moves: list[list[int]]) -> Problem:
    return Problem(**origin).after(moves)


def puzzles(board: BoardLike, **keys: Any) -> list[_engine.Puzzle]:
    if isinstance(board, str) and "\n" in board:
        board = {"name": "drawing", "drawing": board}
    with working() as settings:
        return _engine.Puzzle.all(plain({"board": board, **keys}), settings)


def unpacked(value: Any) -> Any:
    """Arrays, tensors and other collections as lists, and their scalars as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [unpacked(item) for item in value]
    return value


def is_observation(pegs: Any) -> bool:
    """Whether ``pegs`` is a list of 0s and 1s. As holes, any three of those would name one twice."""
    if not isinstance(pegs, list) or not all(item in (0, 1) for item in pegs):
        return False
    return len(pegs) >= 3 or all(isinstance(item, bool) for item in pegs)


def holes_with_pegs(observation: Any, holes: int) -> list[int]:
    if not any(observation):
        raise ValueError("`pegs` must have at least one peg")
    if len(observation) != holes:
        raise ValueError(f"an observation has a 0 or 1 for each of the board's {holes} holes, not {len(observation)}")
    return [int(index) + 1 for index in np.flatnonzero(observation)]


def joined(holes: Holes | None) -> str | None:
    """Holes that belong together, as the command line writes them."""
    listed = words(holes)
    return None if listed is None else "+".join(listed)


def words(holes: Holes | None) -> list[str] | None:
    """A text for each item of ``holes``."""
    if holes is None:
        return None
    if isinstance(holes, str) or not isinstance(holes, Iterable):
        return [str(holes)]
    items = list(holes)
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        items = list(np.flatnonzero(items) + 1)
    return [word_for(item) for item in items]


def word_for(hole: Any) -> str:
    if isinstance(hole, Iterable) and not isinstance(hole, str):
        return f"({','.join(map(str, hole))})"
    return str(hole)


def text_of(moves: str | Iterable[Iterable[int]]) -> str:
    if isinstance(moves, str):
        return moves
    return ", ".join(move if isinstance(move, str) else "-".join(map(str, move)) for move in moves)


def plain(value: Any) -> Any:
    """``value`` in dicts, lists, texts and numbers alone, without the keys that are ``None``."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(item) for item in value]
    return value
