"""Experiments, and the commands that are experiments on one problem."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._policy import Policy, name_of, native
from ._problem import Problem, holes_with_pegs, is_observation, joined, plain, unpacked
from ._questions import checked
from ._results import Results
from ._work import working

PathLike: TypeAlias = str | os.PathLike[str]
Policies: TypeAlias = Policy | Iterable[Policy] | Mapping[str, Policy]


def run(
    experiment: PathLike | Mapping[str, Any] | Problem | None = None,
    *,
    out: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    charts: bool = True,
    allow_external: bool = False,
    **keys: Any,
) -> Results:
    """Run an experiment of any kind: a shipped one by name, a file, a dict with a file's keys, or a `Problem`.

    Further ``keys`` override the experiment's own, as flags do. Among the ``policies`` may be functions and
    models. ``puzzles`` may be a file, the `Results` of `puzzles`, a DataFrame with a column ``pegs``, or a
    list of problems. Nothing is written unless ``out`` names a folder.
    """
    destination = None
    if out is not None:
        destination = {"folder": os.fspath(out), "force": force, "resume": resume, "charts": charts}
    elif force or resume:
        raise ValueError(f"`{'resume' if resume else 'force'}` needs a folder\nhelp: name one with `out=`")
    request = {**request_for(experiment, keys), "allow_external": allow_external}
    with working() as settings:
        return Results(_native.run(request, destination, settings), has_charts=charts)


def request_for(experiment: object, keys: Mapping[str, Any]) -> dict[str, Any]:
    """An experiment and the ``keys`` that override it, as the library takes them."""
    overrides = {key: as_written(key, value) for key, value in keys.items() if value is not None}
    if is_observation(pegs := unpacked(overrides.get("pegs"))):
        if not isinstance(experiment, Problem) or {"board", "notation"} & set(overrides):
            raise ValueError("an observation belongs to one board\nhelp: run `Problem(board, pegs=observation)`")
        overrides["pegs"] = holes_with_pegs(pegs, experiment.holes)
    file = None
    own: dict[str, Any] = {}
    if isinstance(experiment, str | os.PathLike):
        file = os.fspath(experiment)
    elif isinstance(experiment, Mapping):
        own = {key: as_written(key, value) for key, value in experiment.items()}
    elif isinstance(experiment, Problem):
        if "notation" in overrides and not {"start", "pegs", "puzzles"} & set(overrides):
            raise ValueError("`notation` would rename the holes of this problem\nhelp: give it to `Problem`")
        own = experiment._keys()
    elif experiment is not None:
        raise ValueError(f"an experiment is a name, a path, a dict or a Problem; not {experiment!r}")
    problems = take_problems(own)
    problems = take_problems(overrides) or problems
    if isinstance(own.get("puzzles"), Mapping) and (problems or "puzzles" in overrides):
        raise ValueError("this experiment makes puzzles, and takes none\nhelp: leave `puzzles=` out")
    if file is None and "board" in overrides:
        own["board"] = overrides.pop("board")

    policies = overrides.pop("policies", own.pop("policies", None))
    rows = [] if policies is None else labelled(policies)
    if policies is not None and all(isinstance(policy, str) for _, policy in rows):
        overrides["policies"] = dict(rows) if isinstance(policies, Mapping) else [text for _, text in rows]
        rows = []
    return {
        "file": file,
        "problems": problems,
        "keys": plain(own),
        "overrides": plain(overrides),
        "policies": [(label, native(policy)) for label, policy in rows],
    }


def as_written(key: str, value: Any) -> Any:
    """The ``value`` of a key as a file would have it, where Python has its own way to write that."""
    if key in ("size", "opening") and isinstance(value, range) and value and value.step == 1:
        return f"{value[0]}..{value[-1]}"
    if key == "puzzles" and isinstance(value, Results):
        value = value.puzzles if "puzzles" in dir(value) else None
        if value is None:
            raise ValueError("these results hold no puzzles\nhelp: give those of `peglab.puzzles`")
    if key == "puzzles" and hasattr(value, "to_csv"):
        if "pegs" not in getattr(value, "columns", []):
            raise ValueError("a DataFrame of puzzles needs a column `pegs`, whose cells are like '2+4+8'")
        return value.assign(pegs=value["pegs"].map(joined)).to_csv(index=False)
    return value


def take_problems(keys: dict[str, Any]) -> list[_native.Puzzle] | None:
    """Take ``puzzles`` out of the ``keys``, if it is a list of problems."""
    if isinstance(keys.get("puzzles"), str | os.PathLike | Mapping | None):
        return None
    given = keys.pop("puzzles")
    for rival in ("board", "start", "pegs"):
        if keys.get(rival) is not None:
            raise ValueError(f"`puzzles` cannot stand beside `{rival}`\nhelp: keep one of the two")
    problems = [checked(problem)._native for problem in (given if isinstance(given, Iterable) else [given])]
    if not problems:
        raise ValueError("`puzzles` holds no puzzle")
    return problems


def labelled(policies: Policies) -> list[tuple[str, Policy]]:
    """Each policy with its label. Functions of one name are numbered, as in `lambda` and `lambda 2`."""
    if isinstance(policies, Mapping):
        labels = [str(label) for label in policies]
        if len(set(labels)) < len(labels):
            raise ValueError(f"the labels {list(policies)} must differ as texts")
        return list(zip(labels, policies.values(), strict=True))
    if isinstance(policies, str) or callable(policies) or not isinstance(policies, Iterable):
        policies = [policies]
    listed = list(policies)
    taken = {policy for policy in listed if isinstance(policy, str)}
    rows = []
    for policy in listed:
        label = name = name_of(policy)
        number = 1
        while label in taken and not isinstance(policy, str):
            number += 1
            label = f"{name} {number}"
        taken.add(label)
        rows.append((label, policy))
    return rows


def load(folder: PathLike) -> Results:
    """The results that a folder holds."""
    with working() as settings:
        return Results(_native.load(os.fspath(folder), settings), folder=folder)


def job(problem: Problem, keys: dict[str, Any], **own: Any) -> Results:
    """Run a command's ``own`` keys, none of which the caller's ``keys`` may repeat."""
    own = {key: value for key, value in own.items() if value is not None}
    for key in own.keys() & keys.keys():
        raise ValueError(f"`{key}` is set by this call already\nhelp: leave it out, or call `peglab.run`")
    return run(checked(problem), **own, **keys)


def enumerate(problem: Problem, *, wins_only: bool = False, **keys: Any) -> Results:
    """Count every game and position: ``starts``, ``moves`` and ``finishes``; or with ``wins_only``, ``wins``."""
    return job(problem, keys, games=0, exact="never", enumerate=True, wins_only=wins_only)


def explain(problem: Problem, policy: Policies, **keys: Any) -> Results:
    """Find when and where a policy, or each of several, throws the win away: ``by_move`` and the report."""
    return job(problem, {"games": 0, "exact": "never", **keys}, explain=True, policies=policy)


def estimate(problem: Problem, policy: Policies | None = None, **keys: Any) -> Results:
    """Measure a win rate too small to see, or with ``count`` the number of wins: ``estimates``."""
    return job(problem, keys, estimate={}, policies=policy)


def tune(problem: Problem, policy: str | None = None, **keys: Any) -> Results:
    """Search the sweeps of ``policy``, or else all sums of so many ``terms``, for the best rule: ``tuning``."""
    if policy is not None and not isinstance(policy, str):
        raise ValueError("`tune` searches the sweeps of a policy's notation, which a function does not have")
    return job(problem, keys, tune={}, policy=policy)


def train(problem: Problem, **keys: Any) -> Results:
    """Train a learner by self-play: ``learning``, ``scores``, and the ``model``, which is a policy."""
    return job(problem, keys, train={})


def puzzles(problem: Problem, **keys: Any) -> Results:
    """Make graded puzzles for the board and the goal of ``problem``: ``puzzles``, and sheets as charts."""
    own = checked(problem)._keys()
    if keys.get("goal") != "start":
        own = {"board": own["board"], "goal": own["goal"]}
    return run({**own, "puzzles": {}}, **keys)


def describe_keywords(command: Callable[..., Results]) -> None:
    """Add to the help of ``command`` the settings that the library declares for the kind of that name."""
    lines = [f"    {name}: {text}" for name, text in _native.keywords(command.__name__)]
    command.__doc__ = "\n".join([inspect.getdoc(command) or "", "", "Keyword Args:", *lines])


describe_keywords(run)
describe_keywords(estimate)
describe_keywords(tune)
describe_keywords(train)
describe_keywords(puzzles)
