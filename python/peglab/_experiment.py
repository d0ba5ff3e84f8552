"""Experiments, and the commands that are experiments on one problem."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._policy import NativePolicy, Policy, name_of, native
from ._problem import Problem, plain
from ._questions import checked
from ._results import Results
from ._work import working

PathLike: TypeAlias = str | os.PathLike[str]
Policies: TypeAlias = Policy | Iterable[Policy] | Mapping[str, Policy]


def run(
    experiment: PathLike | Mapping[str, Any] | Problem,
    *,
    out: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    charts: bool = True,
    allow_external: bool = False,
    **keys: Any,
) -> Results:
    """Run an experiment of any kind: a shipped one by name, a file, a dict with a file's keys, or a `Problem`.

    Among the ``policies`` may be functions. Further ``keys`` are added to a dict or a problem; to a
    file, only more ``policies`` can be. Nothing is written unless ``out`` names a folder.
    """
    file = None
    if isinstance(experiment, Problem):
        keys = {**experiment._keys(), **keys}
    elif isinstance(experiment, Mapping):
        keys = {**experiment, **keys}
    elif not isinstance(experiment, str | os.PathLike):
        raise ValueError(f"an experiment is a name, a path, a dict or a Problem; not {experiment!r}")
    elif set(keys) - {"policies"}:
        raise ValueError("only `policies` can be added to an experiment file\nhelp: give all its keys as a dict")
    else:
        file = os.fspath(experiment)

    rows = labelled(keys.get("policies") or [])
    added: list[tuple[str, NativePolicy]] = []
    if file is not None or not all(isinstance(policy, str) for _, policy in rows):
        added = [(label, native(policy)) for label, policy in rows]
        keys.pop("policies", None)
    destination = None
    if out is not None:
        destination = {"folder": os.fspath(out), "force": force, "resume": resume, "charts": charts}
    with working() as settings:
        return Results(_native.run(file, plain(keys), added, allow_external, destination, settings))


def labelled(policies: Policies) -> list[tuple[str, Policy]]:
    if isinstance(policies, Mapping):
        return list(policies.items())
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        return [(name_of(policies), policies)]
    return [(name_of(policy), policy) for policy in policies]


def load(folder: PathLike) -> Results:
    """The results that a folder holds."""
    report = Path(folder, "report.md")
    with working() as settings:
        found = _native.load(os.fspath(folder), settings)
    return Results(found, report.read_text(encoding="utf-8", errors="replace") if report.is_file() else None)


def enumerate(problem: Problem, *, wins_only: bool = False, **keys: Any) -> Results:
    """Count every game and position: ``starts``, ``moves`` and ``finishes``; or with ``wins_only``, ``wins``."""
    return run(checked(problem), games=0, exact="never", enumerate=True, wins_only=wins_only, **keys)


def explain(problem: Problem, policy: Policies, **keys: Any) -> Results:
    """Find when and where a policy, or each of several, throws the win away: ``by_move`` and the report."""
    return run(checked(problem), games=0, exact="never", explain=True, policies=policy, **keys)


def estimate(problem: Problem, policy: Policies | None = None, **keys: Any) -> Results:
    """Measure a win rate too small to see, or with ``count`` the number of wins: ``estimates``."""
    return run(checked(problem), estimate={}, policies=policy, **keys)


def tune(problem: Problem, policy: str | None = None, **keys: Any) -> Results:
    """Search the sweeps of ``policy``, or else all sums of so many ``terms``, for the best rule: ``tuning``."""
    if policy is not None and not isinstance(policy, str):
        raise ValueError("`tune` searches the sweeps of a policy's notation, which a function does not have")
    return run(checked(problem), tune={}, policy=policy, **keys)


def describe_keywords(job: Callable[..., Results]) -> None:
    """Add to the help of ``job`` the settings that the library declares for the kind of that name."""
    lines = [f"    {name}: {text}" for name, text in _native.keywords(job.__name__)]
    job.__doc__ = "\n".join([inspect.getdoc(job) or "", "", "Keyword Args:", *lines])


describe_keywords(run)
describe_keywords(estimate)
describe_keywords(tune)
