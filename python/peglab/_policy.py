"""What a policy may be, and the adapters that make one of Q-values, a value function or an agent."""

from __future__ import annotations

import inspect
import operator
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._answers import Bools, as_array, check_weights, highest, holes_of, one_for_each_jump, one_for_each_position

__all__ = ["Bools", "Model", "NativePolicy", "Policy", "agent", "best", "by_value", "name_of", "native", "symmetric"]

Function: TypeAlias = Callable[[Bools, Bools], ArrayLike]
Act: TypeAlias = Callable[[Bools, Bools], SupportsIndex]
Jumps: TypeAlias = NDArray[np.int64]
"""A row for each jump, with its from, over and to as columns of ``pegs``."""


@dataclass(frozen=True)
class Model:
    """A trained model: a policy for any start of its board. It plays without calling Python."""

    name: str
    data: bytes = field(repr=False)
    """The content of its safetensors file."""

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the file that ``learned("FILE")`` plays. A different file is replaced only with ``force``."""
        file = Path(path)
        if not force and file.exists() and file.read_bytes() != self.data:
            raise FileExistsError(f"{file} is there already\nhelp: choose another name, or replace it with force=True")
        file.write_bytes(self.data)


@dataclass(frozen=True)
class Adapter(ABC):
    """A policy that is made of a function."""

    function: Any

    @abstractmethod
    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> NDArray[Any]:
        """Weights, of the shape of ``legal``."""


Policy: TypeAlias = str | Function | Adapter | Model
"""The notation, as in ``"softmax(moves)"``; a function from ``pegs`` and ``legal`` to weights; what `best`,
`by_value` or `agent` makes; or a trained model."""


class Weights(Adapter):
    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> NDArray[Any]:
        weights = one_for_each_jump(self.function(pegs.copy(), legal.copy()), legal)
        check_weights(weights, pegs, legal)
        return weights


class Best(Adapter):
    def __call__(self, pegs: Bools, legal: Bools) -> Bools:
        return highest(one_for_each_jump(self.function(pegs.copy(), legal.copy()), legal), pegs, legal)

    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> Bools:
        return self(pegs, legal)


def best(scores: Function) -> Best:
    """Make a policy of Q-values or logits: ``scores(pegs, legal)`` returns an array of the shape of ``legal``.

    It plays the legal move with the highest score. Moves that tie, but for rounding, are equally likely.
    """
    check_arguments(scores, "pegs", "legal")
    return Best(scores)


class ByValue(Adapter):
    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> Bools:
        rows, actions = np.nonzero(legal)
        successors = pegs[rows]
        successors[np.arange(len(rows))[:, None], jumps[actions]] = (False, False, True)
        values = one_for_each_position(self.function(successors), len(rows))
        scores = np.zeros(legal.shape, values.dtype)
        scores[rows, actions] = values
        return highest(scores, pegs, legal)


def by_value(value: Callable[[Bools], ArrayLike]) -> ByValue:
    """Make a policy of ``value(pegs)``, which returns a number for each position, finished games among them.

    It plays the move that leads to the highest. Moves that tie, but for rounding, are equally likely.
    """
    check_arguments(value, "pegs")
    return ByValue(value)


@dataclass(frozen=True)
class Agent(Adapter):
    is_deterministic: bool

    def __call__(self, pegs: Bools, legal: Bools) -> Bools:
        """Give all the weight in each position to the action that the agent takes there."""
        chosen = np.zeros_like(legal)
        for row, (own_pegs, own_legal) in enumerate(zip(pegs, legal, strict=True)):
            chosen[row, self.action(own_pegs, own_legal)] = True
        return chosen

    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> Bools:
        return self(pegs, legal)

    def action(self, pegs: Bools, legal: Bools) -> int:
        answer = self.function(pegs.copy(), legal.copy())
        try:
            action = operator.index(as_array(answer).reshape(())[()])
        except (TypeError, ValueError):
            raise ValueError(f"an agent must return one action, an index into `legal`; not {answer!r}") from None
        if not (0 <= action < len(legal) and legal[action]):
            raise ValueError(
                f"the agent chose the action {action}, which is not legal with pegs in {holes_of(pegs)}\n"
                f"help: choose where `legal` is true, here among {np.flatnonzero(legal).tolist()}"
            )
        return action


def agent(act: Act, *, deterministic: bool = False) -> Agent:
    """Make a policy of ``act(pegs, legal)``, which gets one position and returns an index into ``legal``.

    It may be random or remember: it is asked for each move of each game, one game after another, and has
    no exact odds. With ``deterministic=True`` it has them, and is refused if a position gets two actions.
    """
    check_arguments(act, "pegs", "legal")
    return Agent(act, bool(deterministic))


class Symmetric(Adapter):
    def __call__(self, pegs: Bools, legal: Bools) -> Any:
        return self.function(pegs, legal)

    def weigh(self, pegs: Bools, legal: Bools, jumps: Jumps) -> NDArray[Any]:
        inner = self.function if isinstance(self.function, Adapter) else Weights(self.function)
        return inner.weigh(pegs, legal, jumps)


def symmetric(function: Function | Adapter) -> Symmetric:
    """Declare that ``function`` weighs the images of a position's moves as it weighs the moves.

    Exact work then asks about one image of each position, which on the English board is an eighth of
    them. peglab checks this on a sample of positions, and refuses a function that breaks it.
    """
    if rolls_own_dice(adapted(function)):
        raise ValueError(
            "symmetry serves exact work, which this agent does not allow\n"
            "help: leave `symmetric` out, or make the agent with deterministic=True"
        )
    return Symmetric(function)


def rolls_own_dice(adapter: Adapter) -> bool:
    return isinstance(adapter, Agent) and not adapter.is_deterministic


def adapted(function: Function | Adapter) -> Adapter:
    if isinstance(function, Adapter):
        return function
    check_arguments(function, "pegs", "legal")
    return Weights(function)


def check_arguments(function: Any, *names: str) -> None:
    """Refuse a ``function`` that cannot be called with arguments of these ``names``."""
    wanted = f"a function of `{'` and `'.join(names)}` is wanted for this policy"
    if not callable(function):
        raise ValueError(f"{wanted}; not {function!r}")
    try:
        inspect.signature(function, follow_wrapped=False).bind(*names)
    except ValueError:
        pass  # A compiled function may not tell its arguments.
    except TypeError as cause:
        raise ValueError(
            f"{wanted}, and `{name_of(function)}` is none: {cause}\n"
            "help: `peglab.by_value` takes value(pegs), `peglab.best` takes scores(pegs, legal), "
            "and `peglab.agent` takes act(pegs, legal)"
        ) from None


def name_of(policy: object) -> str:
    """The label of a policy that was given none."""
    if isinstance(policy, Adapter):
        return name_of(policy.function)
    if isinstance(policy, Model):
        return Path(policy.name).stem
    if isinstance(policy, str):
        return policy
    return str(getattr(policy, "__name__", type(policy).__name__)).strip("<>")


@dataclass(frozen=True)
class NativeFunction:
    """A function as the library takes it."""

    weigh: Callable[[Bools, Bools, Jumps], NDArray[Any]]
    name: str
    is_symmetric: bool
    is_agent: bool


NativePolicy: TypeAlias = str | NativeFunction | Model


def native(policy: Policy) -> NativePolicy:
    if isinstance(policy, str | Model):
        return policy
    if not callable(policy) and not isinstance(policy, Adapter):
        raise ValueError(f"a policy is a text such as 'random', a function or a trained model; not {policy!r}")
    adapter = adapted(policy)

    def weigh(pegs: Bools, legal: Bools, jumps: Jumps) -> NDArray[Any]:
        weights = adapter.weigh(pegs, legal, jumps)
        kind = np.float64 if weights.dtype.itemsize > 2 and weights.dtype != np.float32 else np.float32
        return np.require(weights, kind, ["C_CONTIGUOUS", "ALIGNED"])

    return NativeFunction(weigh, name_of(policy), isinstance(adapter, Symmetric), rolls_own_dice(adapter))
