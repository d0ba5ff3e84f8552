"""A lab for peg solitaire strategies: seeded games beside their exact odds.

>>> import peglab
>>> problem = peglab.Problem("triangle", start=1)
>>> round(peglab.odds(problem, "maximize(moves - 2 * corners)").win, 3)
0.5

Importing it registers the Gymnasium environment ``peglab/PegSolitaire-v0``.
"""

import gymnasium

from ._experiment import enumerate, estimate, explain, load, run, tune
from ._native import VERSION as __version__
from ._policy import Policy, agent, symmetric
from ._problem import Problem
from ._questions import Odds, Positions, Solution, Tally, hint, odds, play, positions, solve
from ._results import Chart, Results
from ._work import configure

__all__ = [
    "Chart",
    "Odds",
    "Policy",
    "Positions",
    "Problem",
    "Results",
    "Solution",
    "Tally",
    "__version__",
    "agent",
    "configure",
    "enumerate",
    "estimate",
    "explain",
    "hint",
    "load",
    "odds",
    "play",
    "positions",
    "run",
    "solve",
    "symmetric",
    "tune",
]

gymnasium.register(
    id="peglab/PegSolitaire-v0",
    entry_point="peglab.environment:PegSolitaireEnv",
    vector_entry_point="peglab.environment:PegSolitaireVectorEnv",
)
