"""Policies that are Python functions."""

import functools
import os
import signal
import threading
import traceback

import numpy as np
import pytest

import peglab


def uniform(pegs, legal):
    return legal


def shunning_corners(problem, dtype):
    into_corner = np.isin(problem.jumps[:, 2], [1, 11, 15])
    return lambda pegs, legal: np.where(legal, np.where(into_corner, 1, 4), np.nan).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_function_has_the_odds_of_the_formula_that_it_computes(triangle, dtype):
    function = shunning_corners(triangle, dtype)
    expected = peglab.odds(triangle, f"softmax({-np.log(4)} * into(corners))")
    for policy in (function, peglab.symmetric(function)):
        assert peglab.odds(triangle, policy).pegs_left == pytest.approx(expected.pegs_left)


def test_it_plays_the_very_games_of_its_built_in_twin():
    english = peglab.Problem("english")
    assert peglab.play(english, uniform, games=3000, seed=5) == peglab.play(english, "random", games=3000, seed=5)


def test_it_is_shown_true_positions_and_fewer_if_it_is_symmetric():
    problem = peglab.Problem("triangle6", start=1)
    start, over, to = (problem.jumps - 1).T
    asked = []

    def policy(pegs, legal):
        assert pegs.dtype == legal.dtype == bool
        assert (legal == pegs[:, start] & pegs[:, over] & ~pegs[:, to]).all()
        assert threading.current_thread() is threading.main_thread()
        asked[-1] += len(pegs)
        return np.asfortranarray(legal.astype(int))

    for declared in (policy, peglab.symmetric(policy)):
        asked.append(0)
        peglab.odds(problem, declared)
    assert 0 < asked[1] < 0.6 * asked[0]


def first_move(pegs, legal):
    return np.eye(legal.shape[1])[legal.argmax(axis=1)]


@pytest.mark.parametrize("call", [peglab.odds, peglab.play, peglab.explain, peglab.estimate, peglab.hint])
def test_one_that_does_not_go_by_the_position_alone_is_refused(triangle, call):
    rng = np.random.default_rng(0)

    def greedy(pegs, legal):
        return first_move(pegs, legal * np.where(rng.random((len(legal), 1)) < 0.005, rng.random(legal.shape), 1))

    def whole_batch(pegs, legal):
        return legal * (1 + legal.mean(axis=0))

    for policy in (greedy, whole_batch):
        with pytest.raises(ValueError, match=rf"(?s)`{policy.__name__}` does not answer.*peglab\.agent"):
            call(triangle, policy)


def test_a_network_in_narrow_floats_is_not_refused(triangle):
    rng = np.random.default_rng(0)
    hidden, output = (rng.normal(size=shape) / 2 for shape in [(15, 200), (200, 36)])

    def network(dtype):
        return lambda pegs, legal: np.exp(np.tanh(pegs @ hidden.astype(dtype)) @ output.astype(dtype))

    narrow, wide = (peglab.odds(triangle, network(dtype)).mean_pegs for dtype in (np.float32, np.float64))
    assert narrow == pytest.approx(wide, rel=1e-4)


def test_argmax_breaks_a_claim_of_symmetry(triangle):
    with pytest.raises(ValueError, match="(?s)declared symmetric.*argmax"):
        peglab.odds(triangle, peglab.symmetric(first_move))


def test_an_agent_plays_one_game_after_another_and_has_no_odds(triangle):
    rng = np.random.default_rng(0)
    seen = []

    def act(pegs, legal):
        seen.append(pegs.sum())
        return rng.choice(np.flatnonzero(legal))

    tally = peglab.play(triangle, peglab.agent(act), games=200)
    assert len(seen) == sum((14 - pegs) * games for pegs, games in tally.pegs_left.items())
    assert all(now in (14, before - 1) for before, now in zip(seen, seen[1:], strict=False))
    assert seen.count(14) == 200

    summary = peglab.run(triangle, games=20, policies=peglab.agent(act)).summary
    assert summary.policy[0] == "act" and summary.exact_win_rate.isna().all()
    with pytest.raises(ValueError, match="no exact odds"):
        peglab.odds(triangle, peglab.agent(act))
    with pytest.raises(ValueError, match="asked twice"):
        peglab.odds(triangle, peglab.agent(act, deterministic=True))


def test_a_deterministic_agent_has_odds(triangle):
    first = peglab.agent(lambda pegs, legal: legal.argmax(), deterministic=True)
    assert peglab.odds(triangle, first) == peglab.odds(triangle, first_move)


@pytest.mark.parametrize("action", [-1, 0, 36, 1.0, None])
def test_an_agent_must_choose_a_legal_action(triangle, action):
    with pytest.raises(ValueError, match="legal"):
        peglab.play(triangle, peglab.agent(lambda pegs, legal: action), games=1)


def test_it_goes_wherever_a_policy_goes(triangle):
    chance = pytest.approx(peglab.odds(triangle, "random").win)
    summary = peglab.run({"start": 1, "games": 500, "policies": ["random", uniform]}).summary
    assert summary.policy.tolist() == ["random", "uniform"]
    assert summary.wins[0] == summary.wins[1] and summary.exact_win_rate[1] == chance
    assert peglab.run("starts", policies={"mine": uniform}).summary.policy.iloc[-1] == "mine"
    assert peglab.estimate(triangle, uniform).estimates.estimate[0] == chance
    assert peglab.explain(triangle, uniform).by_move.still_winnable.iloc[-1] == chance
    assert peglab.hint(triangle, uniform).win_after[0] == chance
    ours, theirs = (peglab.positions(triangle, 50, policy=policy) for policy in (uniform, "random"))
    assert (ours.pegs == theirs.pegs).all()


def test_it_may_call_peglab():
    problem = peglab.Problem("triangle4", 2)

    @functools.cache
    def winning_actions(pegs):
        advice = peglab.hint(peglab.Problem("triangle4", pegs=np.array(pegs)))
        return advice.action[advice.wins].to_numpy()

    def perfect(pegs, legal):
        weights = legal * 1e-300
        for row, own in zip(weights, pegs, strict=True):
            row[winning_actions(tuple(own))] = 1
        return weights

    assert peglab.odds(problem, perfect).win == pytest.approx(1)


@pytest.mark.parametrize("call", [peglab.odds, peglab.play, peglab.explain, peglab.estimate, peglab.hint])
def test_its_exception_comes_back_as_itself(triangle, call):
    error = LookupError("mine")

    def failing(pegs, legal):
        raise error

    with pytest.raises(LookupError) as raised:
        call(triangle, failing)
    assert raised.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "failing"


@pytest.mark.parametrize("weight", [0, -1, np.nan, np.inf])
def test_bad_weights_name_the_position(triangle, weight):
    with pytest.raises(ValueError, match="with pegs in 2, 3, 4, 5, 6, 7"):
        peglab.odds(triangle, lambda pegs, legal: np.full(legal.shape, weight))


@pytest.mark.parametrize("policy", [lambda pegs, legal: pegs, lambda pegs, legal: None, 7])
def test_what_is_no_policy_is_refused(triangle, policy):
    with pytest.raises(ValueError, match="policy"):
        peglab.odds(triangle, policy)


def test_ctrl_c_from_another_thread_stops_games_that_would_never_end():
    # A shell's background job begins with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can run only if the GIL has been released.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        peglab.play(peglab.Problem("english"), "random", games=10**15)
