"""Boards of over 64 holes, and boards of lines or edges."""

import itertools
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import peglab

EXAMPLES = Path(__file__).parents[2] / "examples" / "boards"
# Two jumps lead from each hole to each other.
COMPLETE = {"name": "complete", "edges": list(itertools.combinations(range(1, 5), 2))}


@pytest.mark.parametrize("board", ["line128", "hexagon127", COMPLETE, EXAMPLES / "torus.toml"])
def test_a_problem_survives_pickling_in_mid_game(board):
    problem = peglab.Problem(board)
    later = problem.after(problem.jumps[problem.legal][-1:])
    copy = pickle.loads(pickle.dumps(later))
    assert copy == later and hash(copy) == hash(later) and copy != problem
    assert copy.pegs.sum() == problem.holes - 2 and (copy.jumps == problem.jumps).all()


def test_boards_of_one_name_differ_by_their_lines():
    path = peglab.Problem({"lines": [[1, 2, 3, 4]]}, start=1)
    ring = peglab.Problem({"lines": np.array([[1, 2, 3, 4, 1, 2]])}, start=1)
    assert path != ring and (len(path.jumps), len(ring.jumps)) == (4, 8)
    with pytest.raises(ValueError, match="repeats hole 2"):
        peglab.Problem({"lines": [[1, 2, 3, 2]]})


def test_a_function_sees_each_jump_between_the_same_holes():
    problem = peglab.Problem(COMPLETE, start=1)
    needed = problem.jumps - 1

    def checking(pegs, legal):
        assert (legal == pegs[:, needed[:, 0]] & pegs[:, needed[:, 1]] & ~pegs[:, needed[:, 2]]).all()
        return legal

    assert peglab.odds(problem, checking).win == pytest.approx(1)


def test_an_environment_keeps_the_highest_holes():
    problem = peglab.Problem("line128", start=128)
    env = gymnasium.make("peglab/PegSolitaire-v0", board="line128", start=128).unwrapped
    env.reset(seed=0)
    env = pickle.loads(pickle.dumps(env))
    observation, *_ = env.step(problem.jumps.tolist().index([126, 127, 128]))
    assert (np.flatnonzero(observation == 0) + 1).tolist() == [126, 127]
