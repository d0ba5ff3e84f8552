"""Train a TD agent on some puzzles, and measure its share of the ceiling on puzzles that it has not seen.

pip install .
python examples/train_agent.py      # writes results/scratch/agent/
"""

import gymnasium
import numpy as np
from numpy.typing import NDArray

import peglab

Bools = NDArray[np.bool_]

SLIP = 0.1  # The chance that a move is random, in training and in the test.
GAMES_AT_ONCE = 64
STEPS = 3000
LEARNING_RATE = 0.03


class Value:
    """The chance to win from a position. Each window of holes looks up what it sees in a table."""

    def __init__(self, board: peglab.Problem, rng: np.random.Generator, windows: int = 8, size: int = 9) -> None:
        holes = np.array([rng.choice(board.holes, size, replace=False) for _ in range(windows)])
        self.holes = board.symmetries[:, holes]  # A window and its images share a table.
        self.tables = np.zeros((windows, 2**size))

    def entries(self, pegs: Bools) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return np.arange(len(self.tables)), pegs[:, self.holes] @ 2 ** np.arange(self.holes.shape[-1])

    def __call__(self, pegs: Bools) -> NDArray[np.float64]:
        return np.asarray(1 / (1 + np.exp(-self.tables[self.entries(pegs)].sum(axis=(1, 2)))))

    def learn(self, pegs: Bools, targets: NDArray[np.float64]) -> None:
        np.add.at(self.tables, self.entries(pegs), LEARNING_RATE * (targets - self(pegs))[:, None, None])


def train(value: Value, problems: list[peglab.Problem], rng: np.random.Generator) -> None:
    """TD(0): move the value of each position towards that of the next, and of the last towards the result."""
    games = gymnasium.make_vec("peglab/PegSolitaire-v0", num_envs=GAMES_AT_ONCE, problem=problems)
    changes = np.array([np.isin(np.arange(problems[0].holes) + 1, jump) for jump in problems[0].jumps])
    observations, info = games.reset(seed=0)
    for _ in range(STEPS):
        pegs, legal = observations.astype(bool), info["action_mask"].astype(bool)
        rows, actions = np.nonzero(legal)
        scores = np.full(legal.shape, -1.0)
        scores[rows, actions] = value(pegs[rows] ^ changes[actions])
        slips = rng.random((GAMES_AT_ONCE, 1)) < SLIP
        chosen = np.where(slips, legal * rng.random(legal.shape), scores).argmax(axis=1)
        value.learn(pegs, np.where(legal.any(axis=1), scores[np.arange(GAMES_AT_ONCE), chosen], info["won"]))
        observations, _, _, _, info = games.step(chosen)


def main() -> None:
    board = peglab.Problem("triangle")
    puzzles = peglab.puzzles(board, size="7..10", count=250).puzzles
    unseen = puzzles.sample(50, random_state=0)
    seen = [peglab.Problem("triangle", pegs=pegs) for pegs in puzzles.drop(unseen.index).pegs]

    rng = np.random.default_rng(0)
    value = Value(board, rng)
    train(value, seen, rng)

    policies = {"random": "random", "greedy": "max-next-moves", "agent": peglab.by_value(value)}
    results = peglab.run(board, puzzles=unseen, policies=policies, slip=SLIP, games=0, out="results/scratch/agent")
    chances = results.summary.groupby("policy", sort=False).exact_win_rate.mean()
    ceiling = results.ceilings.win_rate.mean()
    print(f"On {len(unseen)} unseen puzzles with {SLIP:.0%} slips, no policy wins more than {ceiling:.1%}.")
    for policy, chance in chances.items():
        print(f"{policy:>8} wins {chance:5.1%}, which is {chance / ceiling:5.1%} of that")


if __name__ == "__main__":
    main()
