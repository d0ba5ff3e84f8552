"""A lab for peg solitaire strategies: seeded games beside their exact odds.

>>> import peglab
>>> problem = peglab.Problem("triangle", start=1)
>>> round(peglab.odds(problem, "maximize(moves - 2 * corners)").win, 3)
0.5

Importing it registers the Gymnasium environment ``peglab/PegSolitaire-v0``.
"""

import gymnasium

from ._experiment import enumerate as enumerate  # Not in `__all__`, where it would hide the built-in.
from ._experiment import estimate, explain, load, puzzles, run, train, tune
from ._native import VERSION as __version__
from ._policy import Model, Policy, agent, best, by_value, symmetric
from ._problem import Problem
from ._questions import Game, Odds, Positions, Solution, Tally, ceiling, game, hint, odds, play, positions, solve
from ._results import Chart, Results
from ._work import configure

__all__ = [
    "Chart",
    "Game",
    "Model",
    "Odds",
    "Policy",
    "Positions",
    "Problem",
    "Results",
    "Solution",
    "Tally",
    "__version__",
    "agent",
    "best",
    "by_value",
    "ceiling",
    "configure",
    "estimate",
    "explain",
    "game",
    "hint",
    "load",
    "odds",
    "play",
    "positions",
    "puzzles",
    "run",
    "solve",
    "symmetric",
    "train",
    "tune",
]

gymnasium.register(
    id="peglab/PegSolitaire-v0",
    entry_point="peglab.environment:PegSolitaireEnv",
    vector_entry_point="peglab.environment:PegSolitaireVectorEnv",
)
