"""The Gymnasium environments."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import peglab

ID = "peglab/PegSolitaire-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", [{}, {"board": "english", "start": "random", "opening": "2..6"}])
def test_it_passes_gymnasiums_own_check(rules):
    check_env(gymnasium.make(ID, **rules).unwrapped)


@pytest.mark.parametrize(("reward", "total"), [("pegs", 2), ("win", 1)])
def test_a_solution_earns_the_stated_reward(reward, total):
    problem = peglab.Problem("english", goal="centre")
    env = gymnasium.make(ID, board="english", goal="centre", reward=reward)
    observation, info = env.reset(seed=0)
    rewards = []
    for move in peglab.solve(problem).moves:
        assert (observation == problem.pegs).all() and (info["action_mask"] == problem.legal).all()
        assert (env.unwrapped.action_masks() == problem.legal).all()
        observation, earned, terminated, _, info = env.step(problem.jumps.tolist().index(move))
        problem = problem.after([move])
        rewards.append(earned)
    assert terminated and info["won"] and sum(rewards) == pytest.approx(total)


def test_illegal_actions_are_treated_as_asked():
    for illegal, ends in (("end", True), ("ignore", False)):
        env = gymnasium.make(ID, illegal=illegal)
        before, _ = env.reset()
        after, reward, terminated, _, info = env.step(0)
        assert (after == before).all() and (reward, terminated, info["illegal"]) == (0, ends, True)
    env = gymnasium.make(ID, illegal="raise")
    env.reset()
    with pytest.raises(ValueError, match="illegal"):
        env.step(0)


def test_starts_and_openings_vary():
    observations, _ = gymnasium.make_vec(ID, 2000, start="all", opening="0..8").reset(seed=1)
    assert set(observations.sum(axis=1)) == set(range(6, 15))
    assert len({row.tobytes() for row in observations if row.sum() == 14}) == 15
    for opening in (range(9), (0, 8)):
        assert (gymnasium.make_vec(ID, 2000, start="all", opening=opening).reset(seed=1)[0] == observations).all()


@pytest.mark.parametrize("opening", [9, 13])
def test_an_opening_that_ends_the_game_counts_as_in_the_exact_odds(triangle, opening):
    count = 100_000
    envs = gymnasium.make_vec(ID, count, problem=triangle, opening=opening, reward="win", illegal="raise")
    envs.np_random = np.random.default_rng(0)
    masks = envs.reset()[1]["action_mask"]
    assert masks.any(axis=1).all()
    generator = np.random.default_rng(1)
    live, wins = np.ones(count, dtype=bool), 0
    while live.any():
        _, rewards, over, _, info = envs.step((generator.random(masks.shape) + masks).argmax(axis=1))
        wins += rewards[live].sum()
        live &= ~over
        masks = info["action_mask"]
    expected = count * peglab.odds(triangle, "random").win
    assert abs(wins - expected) < 4 * expected**0.5


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_native_vector_is_gymnasiums_own_step_for_step(mode, limit):
    rules = {"start": "all", "opening": "0..11", "max_episode_steps": limit}
    ours = gymnasium.make_vec(ID, 8, autoreset_mode=mode, **rules)
    theirs = gymnasium.make_vec(ID, 8, "sync", {"autoreset_mode": mode}, **rules)
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4))
    generator = np.random.default_rng(0)
    terminations = truncations = 0
    for step in range(60):
        # Now and then an action is illegal.
        actions = (generator.random((8, 36)) * (ours.action_masks() + 0.2)).argmax(axis=1)
        outcome = ours.step(actions)
        assert data_equivalence(outcome, theirs.step(actions))
        terminations += outcome[2].sum()
        truncations += outcome[3].sum()
        chosen = (generator.random(8) < 0.05) | (outcome[2] | outcome[3]) & (mode == AutoresetMode.DISABLED)
        if chosen.any():
            seed, opening = (step, 1) if step % 2 else (None, None)
            resets = [
                env.reset(seed=seed, options={"reset_mask": chosen, "opening": opening}) for env in (ours, theirs)
            ]
            assert data_equivalence(*resets)
    assert terminations > 20 and (truncations > 0) == (limit is not None)


def test_each_episode_draws_one_of_the_problems_with_its_goal():
    problems = [peglab.Problem(pegs=[1, 2], goal=4), peglab.Problem(pegs=[1, 3], goal=4)]
    envs = pickle.loads(pickle.dumps(gymnasium.make_vec(ID, 50, problem=problems)))
    observations, info = envs.reset(seed=0)
    assert {peglab.Problem(pegs=row, goal=4) for row in observations} == set(problems)
    assert (envs.step(info["action_mask"].argmax(axis=1))[4]["won"] == observations[:, 1]).all()


def test_the_options_of_a_reset_hold_for_its_episode():
    env = gymnasium.make(ID, start=1, goal=4).unwrapped
    assert np.flatnonzero(env.reset(options={"start": 5})[0] == 0).tolist() == [4]
    assert env.reset(options={"opening": 3})[0].sum() == 11
    for options, is_won in [
        ({"pegs": [1, 2]}, True),
        ({"pegs": peglab.Problem(pegs=[1, 3]).pegs.astype(np.int8)}, False),
        ({"problem": peglab.Problem(pegs=[1, 3], goal=6)}, True),
    ]:
        action = env.reset(options=options)[1]["action_mask"].argmax()
        assert pickle.loads(pickle.dumps(env)).step(action)[4]["won"] == is_won
    assert np.flatnonzero(env.reset()[0] == 0).tolist() == [0]


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ({}, {"begin": 5}, "no option 'begin'"),
        ({}, {"problem": peglab.Problem("english")}, "one board"),
        ({"problem": [peglab.Problem(), peglab.Problem("3x5")]}, {}, "one board"),
        ({"problem": [peglab.Problem(), peglab.Problem(goal=1)]}, {"start": 2}, "different goals"),
        ({"problem": peglab.Problem(), "start": 2}, {}, "not both"),
        ({"problem": "english"}, {}, "peglab.Problem"),
        ({"opening": "2,4"}, {}, "a range such as"),
        ({"opening": "4..2"}, {}, "longest opening"),
    ],
)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_what_cannot_be_honoured_is_refused(make, rules, options, message):
    with pytest.raises(ValueError, match=message):
        make(ID, **rules).reset(options=options)


def test_an_unknown_keyword_is_refused_with_the_known_ones():
    with pytest.raises(TypeError, match="no keyword 'bord'; choose from problem, board"):
        gymnasium.make(ID, bord="english")


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_replaced_generator_decides_the_next_episodes(make):
    env = make(ID, board="english", start="all", opening=6)
    episodes = []
    for seed in (1, 2):
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(7)
        episodes.append([env.reset()[0].tolist() for _ in range(2)])
    assert episodes[0] == episodes[1] and episodes[0][0] != episodes[0][1]


def test_the_vector_shows_a_human_every_reset_and_step(capsys):
    printed = []
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec(ID, 2, mode, render_mode="human")
        envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(axis=1))
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] and printed[0].count("o") == 2 * (14 + 13)


def test_a_problem_follows_an_episode_by_its_observations_and_actions(triangle):
    env = gymnasium.make(ID, problem=triangle)
    _, info = env.reset()
    actions, problem = [], triangle
    for _ in range(4):
        actions.append(info["action_mask"].argmax())
        observation, *_, info = env.step(actions[-1])
        problem = problem.after(actions[-1])
        assert problem == triangle.after(np.array(actions)) == peglab.Problem(pegs=observation)
        assert problem == peglab.Problem(pegs=observation.astype(float))
    assert peglab.run(triangle, pegs=observation, policies="random", games=1).summary.start[0] == problem.start
    with pytest.raises(ValueError, match="illegal as move 2"):
        triangle.after([actions[0]] * 2)
    with pytest.raises(ValueError, match="from 0 to 35"):
        triangle.after(-1)
    with pytest.raises(ValueError, match="33 holes, not 15"):
        peglab.Problem("english", pegs=observation)
    with pytest.raises(ValueError, match="one observation"):
        peglab.Problem(pegs=[observation] * 2)


def test_a_pickled_environment_goes_on_alike():
    env = gymnasium.make(ID, start="all", opening=2).unwrapped
    action = env.reset(seed=9)[1]["action_mask"].argmax()
    copy = pickle.loads(pickle.dumps(env))
    assert data_equivalence([env.step(action), env.reset()], [copy.step(action), copy.reset()])


def test_it_renders_as_text_and_as_pixels():
    frames = []
    for mode in ("ansi", "rgb_array"):
        env = gymnasium.make(ID, board="triangle3", render_mode=mode)
        env.reset()
        frames.append(env.render())
    assert frames[0] == "  .\n o o\no o o\n"
    assert frames[1].shape[2] == 3 and frames[1].std() > 10
