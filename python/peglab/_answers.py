"""Reading what a user's function returns."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]

# The share of a number that a long sum may lose to rounding, which differs with the size of the batch.
ROUNDING = {np.dtype(np.float32): 2.0**-18, np.dtype(np.float64): 2.0**-44}
# A number near 0 may be what is left of terms that are so many times as large, up to 1.
CANCELLATION = 128

FOR_SCORES = "for Q-values or logits, play `peglab.best(function)`"
FOR_VALUES = "for a value of each position, play `peglab.by_value(value)`, where value(pegs) returns those"
FOR_ACTIONS = "for actions, play `peglab.agent(act)`, where act(pegs, legal) gets one position and returns one"


def as_array(answer: Any) -> NDArray[Any]:
    """An array of anything that NumPy reads, or of a PyTorch tensor, which may have a gradient or be on a GPU."""
    if hasattr(answer, "detach"):
        answer = answer.detach()
    if hasattr(answer, "cpu"):
        answer = answer.cpu()
    try:
        numbers = np.asarray(answer)
    except ValueError:
        # Its rows differ in length, as lists of the legal moves alone do.
        return np.array(None)
    if isinstance(answer, list) and numbers.dtype == np.float64:
        # `tolist()` and `item()` hide that numbers were float32, and have its rounding.
        with np.errstate(over="ignore", under="ignore"):
            narrow = numbers.astype(np.float32)
        if np.array_equal(narrow, numbers, equal_nan=True):
            return narrow
    return numbers


def described(answer: NDArray[Any]) -> str:
    if answer.dtype.kind not in "biuf":
        return "something that is no array of numbers"
    return f"{answer.dtype} of the shape {answer.shape}"


def holes_of(pegs: Bools) -> str:
    return ", ".join(str(index + 1) for index in np.flatnonzero(pegs))


def one_for_each_jump(answer: Any, legal: Bools) -> NDArray[Any]:
    numbers = as_array(answer)
    if numbers.shape == legal.shape and numbers.dtype.kind in "biuf":
        return numbers
    if numbers.shape in [(), (len(legal),), (len(legal), 1)] and numbers.dtype.kind in "iuf":
        fixes = [FOR_VALUES, FOR_ACTIONS] if numbers.dtype.kind == "f" else [FOR_ACTIONS, FOR_VALUES]
    else:
        fixes = ["return a row for each position and a column for each jump, legal or not", FOR_SCORES]
        fixes += [FOR_VALUES, FOR_ACTIONS]
    raise ValueError(
        f"the policy must return numbers of the shape of `legal`, {legal.shape}; it gave {described(numbers)}\n"
        + "\n".join(f"help: {fix}" for fix in fixes)
    )


def one_for_each_position(answer: Any, count: int) -> NDArray[Any]:
    numbers = as_array(answer)
    # A last `squeeze()` leaves no axis of a batch of one.
    shapes = [(count,), (count, 1), () if count == 1 else None]
    if numbers.shape not in shapes or numbers.dtype.kind not in "biuf":
        raise ValueError(
            f"`by_value` needs a number for each of the {count} rows of `pegs`; it got {described(numbers)}\n"
            f"help: sum over the holes alone, with axis=1\nhelp: {FOR_SCORES}"
        )
    return numbers.reshape(count)


def check_weights(weights: NDArray[Any], pegs: Bools, legal: Bools) -> None:
    """Refuse negative weights, which are most likely scores. The library refuses the other faults."""
    is_negative = (weights < 0) & legal
    if is_negative.any():
        row, action = np.argwhere(is_negative)[0]
        raise ValueError(
            f"the policy gave the action {action} the weight {weights[row, action]:g} with pegs in "
            f"{holes_of(pegs[row])}, but moves are played in proportion to their weights\nhelp: {FOR_SCORES}"
        )


def highest(scores: NDArray[Any], pegs: Bools, legal: Bools) -> Bools:
    """The legal moves whose score is the highest of their row, but for rounding. Whole numbers have none."""
    is_float = scores.dtype.kind == "f"
    masked = np.where(legal, scores, -np.inf if is_float else scores.min())
    top = masked.max(axis=1, keepdims=True)
    if np.isnan(top).any():
        row, action = np.argwhere(np.isnan(masked))[0]
        raise ValueError(
            f"the policy gave NaN for the legal action {action} with pegs in {holes_of(pegs[row])}\n"
            "help: return a number there, or -inf to play it only if nothing is better"
        )
    is_best: Bools = legal & (masked == top)
    if scores.dtype not in ROUNDING:
        return is_best
    with np.errstate(invalid="ignore", over="ignore"):
        largest = np.where(np.isfinite(masked), np.abs(masked), 0).max(axis=1, keepdims=True)
        scale = np.maximum(np.abs(top), np.minimum(CANCELLATION * largest, 1))
        is_near = legal & np.isfinite(top) & (top - masked <= ROUNDING[scores.dtype] * scale)
        are_whole = (masked == np.rint(masked)) & (top == np.rint(top))
    is_best |= is_near & ~are_whole
    return is_best
