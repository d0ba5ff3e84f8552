"""Q-values and value functions, in the forms that people return them."""

import numpy as np
import pytest

import peglab

CORNERS = [0, 10, 14]
BITS = 1 << np.arange(15)
JUMPS = peglab.Problem("triangle").jumps - 1


class Tensor:
    """Behaves as a PyTorch tensor that has a gradient."""

    def __init__(self, numbers):
        self.numbers = numbers

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("use detach()")

    def detach(self):
        return self.numbers


FORMS = {
    "whole": lambda numbers: numbers,
    "list": lambda numbers: (numbers / 3).tolist(),
    "float16": lambda numbers: numbers.astype(np.float16),
    "tensor": lambda numbers: Tensor((numbers / 3).astype(np.float32)),
    "tiny": lambda numbers: numbers * 1e-30,
    "large": lambda numbers: (numbers + 10**7).astype(np.float32),
    "unsigned": lambda numbers: (numbers + 50).astype(np.uint8),
}


def worth_of_every_position():
    """`moves - 2 * corners` on the triangle, by the bits of a position."""
    pegs = np.arange(2**15)[:, None] & BITS > 0
    start, over, to = JUMPS.T
    return (pegs[:, start] & pegs[:, over] & ~pegs[:, to]).sum(axis=1) - 2 * pegs[:, CORNERS].sum(axis=1)


WORTH = worth_of_every_position()


def worth(pegs):
    return WORTH[pegs @ BITS]


def q_values(pegs):
    return WORTH[(pegs @ BITS)[:, None] ^ BITS[JUMPS].sum(axis=1)]


def assert_plays_the_formula(problem, policy):
    expected = peglab.odds(problem, "maximize(moves - 2 * corners)", slip=0.2).pegs_left
    for declared in (policy, peglab.symmetric(policy)):
        assert peglab.odds(problem, declared, slip=0.2).pegs_left == pytest.approx(expected)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_scores_and_values_have_the_odds_of_their_formula(triangle, form):
    assert_plays_the_formula(triangle, peglab.best(lambda pegs, legal: form(q_values(pegs))))
    assert_plays_the_formula(triangle, peglab.by_value(lambda pegs: form(worth(pegs)[:, None])))


@pytest.mark.parametrize("mask", [-np.inf, np.inf, np.nan, -1e9])
def test_the_scores_of_illegal_moves_are_ignored(triangle, mask):
    assert_plays_the_formula(triangle, peglab.best(lambda pegs, legal: np.where(legal, q_values(pegs), mask)))


@pytest.mark.parametrize(("dtype", "form"), [(np.float32, Tensor), (np.float32, np.ndarray.tolist), (float, np.array)])
def test_rounding_that_depends_on_the_batch_breaks_no_tie(triangle, dtype, form):
    def value(pegs):
        noise = np.sin(np.arange(len(pegs)) + len(pegs)) * 2 * np.finfo(dtype).eps
        return form((worth(pegs) / 7 + 0.01 + noise).astype(dtype))

    assert_plays_the_formula(triangle, peglab.by_value(value))


def test_moves_that_are_all_hopeless_tie(triangle):
    hopeless = peglab.by_value(lambda pegs: np.full(len(pegs), -np.inf))
    assert peglab.play(triangle, hopeless, games=500) == peglab.play(triangle, "random", games=500)


def test_ties_that_a_function_breaks_at_random_are_refused(triangle):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="asked twice"):
        peglab.odds(triangle, peglab.best(lambda pegs, legal: 1 + 1e-9 * rng.random(legal.shape)))


@pytest.mark.parametrize(
    ("policy", "advice"),
    [
        (lambda pegs, legal: legal - 1.5, "help: .*peglab.best"),
        (lambda pegs, legal: legal.argmax(axis=1), r"\)\nhelp: .*peglab.agent"),
        (lambda pegs, legal: 3, r"\)\nhelp: .*peglab.agent"),
        (lambda pegs, legal: pegs.mean(axis=1, keepdims=True), r"\)\nhelp: .*peglab.by_value"),
        (lambda pegs: pegs.sum(axis=1), "peglab.by_value"),
        (lambda pegs, legal: [[1] * (1 + row % 2) for row in range(2 * len(pegs))], "a column for each jump"),
        (peglab.by_value(lambda pegs: pegs.sum()), "axis=1"),
        (peglab.by_value(lambda pegs: np.full(len(pegs), np.nan)), "NaN .* with pegs in 2, 3"),
    ],
)
def test_a_mistake_names_its_fix(triangle, policy, advice):
    with pytest.raises(ValueError, match=advice):
        peglab.odds(triangle, policy)


def test_functions_of_one_name_stand_side_by_side(triangle):
    policies = [lambda pegs, legal: legal, peglab.by_value(lambda pegs: worth(pegs))]
    summary = peglab.run(triangle, games=0, policies=policies).summary
    assert summary.policy.tolist() == ["lambda", "lambda 2"]
    assert summary.exact_win_rate.tolist() == pytest.approx([peglab.odds(triangle, "random").win, 0.5])
