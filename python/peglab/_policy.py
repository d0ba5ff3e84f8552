"""Policies that are Python functions."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bools: TypeAlias = NDArray[np.bool_]
Function: TypeAlias = Callable[[Bools, Bools], ArrayLike]
Policy: TypeAlias = str | Function
"""The notation, as in ``"softmax(moves)"``, or a function from ``pegs`` and ``legal`` to weights."""

Act: TypeAlias = Callable[[Bools, Bools], SupportsIndex]


@dataclass(frozen=True)
class NativeFunction:
    """A function as the library takes it."""

    weigh: Callable[[Bools, Bools], NDArray[Any]]
    name: str
    is_symmetric: bool
    is_agent: bool


NativePolicy: TypeAlias = str | NativeFunction


@dataclass(frozen=True)
class Symmetric:
    function: Function

    def __call__(self, pegs: Bools, legal: Bools) -> ArrayLike:
        return self.function(pegs, legal)


def symmetric(function: Function) -> Function:
    """Declare that ``function`` weighs the images of a position's moves as it weighs the moves.

    Exact work then asks about one image of each position, which on the English board is an eighth of
    them. peglab checks this on a sample of positions, and refuses a function that breaks it.
    """
    return Symmetric(function)


@dataclass(frozen=True)
class Agent:
    act: Act
    is_deterministic: bool

    def __call__(self, pegs: Bools, legal: Bools) -> Bools:
        """Give all the weight in each position to the action that the agent takes there."""
        chosen = np.zeros_like(legal)
        for row, (own_pegs, own_legal) in enumerate(zip(pegs, legal, strict=True)):
            chosen[row, self.action(own_pegs, own_legal)] = True
        return chosen

    def action(self, pegs: Bools, legal: Bools) -> int:
        answer = self.act(pegs.copy(), legal.copy())
        try:
            action = operator.index(answer)
        except TypeError:
            raise ValueError(f"an agent must return one action, an index into `legal`; not {answer!r}") from None
        if not (0 <= action < len(legal) and legal[action]):
            holes = ", ".join(str(index + 1) for index in np.flatnonzero(pegs))
            raise ValueError(
                f"the agent chose the action {action}, which is not legal with pegs in {holes}\n"
                f"help: choose where `legal` is true, here among {np.flatnonzero(legal).tolist()}"
            )
        return action


def agent(act: Act, *, deterministic: bool = False) -> Function:
    """Make a policy of ``act(pegs, legal)``, which gets one position and returns an index into ``legal``.

    It may be random or remember: it is asked for each move of each game, one game after another, and has
    no exact odds. With ``deterministic=True`` it has them, and is refused if a position gets two actions.
    """
    if not callable(act):
        raise ValueError(f"an agent is a function from `pegs` and `legal` to an action; not {act!r}")
    return Agent(act, bool(deterministic))


def name_of(policy: Policy | Act) -> str:
    """The label of a policy that was given none."""
    if isinstance(policy, Symmetric):
        return name_of(policy.function)
    if isinstance(policy, Agent):
        return name_of(policy.act)
    if isinstance(policy, str):
        return policy
    return str(getattr(policy, "__name__", type(policy).__name__)).strip("<>")


def native(policy: Policy) -> NativePolicy:
    if isinstance(policy, str):
        return policy
    if not callable(policy):
        raise ValueError(f"a policy is a text such as 'random', or a function; not {policy!r}")

    def weigh(pegs: Bools, legal: Bools) -> NDArray[Any]:
        shape = legal.shape
        weights = np.asarray(policy(pegs, legal))
        if weights.shape != shape or weights.dtype.kind not in "biuf":
            raise ValueError(
                f"the policy must return numbers of the shape of `legal`, {shape}; "
                f"it gave {weights.dtype} of the shape {weights.shape}"
            )
        kind = np.float64 if weights.dtype.itemsize > 2 and weights.dtype != np.float32 else np.float32
        return np.require(weights, kind, ["C_CONTIGUOUS", "ALIGNED"])

    is_agent = isinstance(policy, Agent) and not policy.is_deterministic
    return NativeFunction(weigh, name_of(policy), isinstance(policy, Symmetric), is_agent)
