"""Python's figures and messages are the command line's."""

import csv
import json

import pytest

import peglab

POLICY = "epsilon(0.1, softmax(moves - corners))"


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_odds_and_games(command, tmp_path):
    command(
        "run",
        "--start",
        "4",
        "--goal",
        "9",
        "--policy",
        POLICY,
        "--games",
        "5000",
        "--seed",
        "7",
        "--out",
        "o",
    )
    problem = peglab.Problem("triangle", 4, 9)
    odds = peglab.odds(problem, POLICY)
    tally = peglab.play(problem, POLICY, games=5000, seed=7)
    [summary] = rows(tmp_path / "o/summary.csv")
    assert (tally.games, tally.wins) == (5000, int(summary["wins"]))
    assert tally.mean_pegs == pytest.approx(float(summary["mean_pegs"]))
    assert odds.win == pytest.approx(float(summary["exact_win_rate"]))
    assert odds.mean_pegs == pytest.approx(float(summary["exact_mean_pegs"]))
    for row in rows(tmp_path / "o/distribution.csv"):
        assert tally.pegs_left.get(int(row["pegs_left"]), 0) == int(row["count"])
        assert odds.pegs_left.get(int(row["pegs_left"]), 0) == pytest.approx(float(row["exact_probability"]))


def test_an_experiment_gives_the_same_files_and_loads_again(command, tmp_path):
    assert command("run", "keltch", "--no-charts", "--out", "theirs").returncode == 0
    results = peglab.run("keltch", out=tmp_path / "ours", charts=False)
    loaded = peglab.load(tmp_path / "theirs")
    for name, table in results.tables.items():
        assert (tmp_path / f"ours/{name}.csv").read_bytes() == (tmp_path / f"theirs/{name}.csv").read_bytes()
        assert table.equals(loaded[name])
    assert results.summary.wins.tolist() == [int(row["wins"]) for row in rows(tmp_path / "theirs/summary.csv")]


def test_solve_and_hint(command):
    answer = json.loads(command("solve", "--start", "4", "--fewest-chains", "--json").stdout)
    solution = peglab.solve(peglab.Problem(start=4), fewest_chains=True)
    assert {key: getattr(solution, key) for key in answer} == answer
    assert peglab.solve(peglab.Problem("french")).proof == {"kind": "class"}

    advice = json.loads(command("hint", "6-1", "13-6", "--policy", "switch(3)", "--json").stdout)
    later = peglab.Problem().after("6-1 13-6")
    table = peglab.hint(later, "switch(3)")
    assert table.drop(columns="action").to_dict("records") == advice["moves"]
    assert later.jumps[table.action].tolist() == table.move.tolist()


def test_tune_and_estimate(command, tmp_path, triangle):
    command("tune", "--start", "1", "--terms", "2", "--trials", "500", "--no-charts", "--out", "t")
    assert peglab.tune(triangle, terms=2, trials=500).tuning.equals(peglab.load(tmp_path / "t").tuning)
    command("estimate", "--start", "1", "--width", "20", "--walks", "30", "--no-charts", "--out", "e")
    assert peglab.estimate(triangle, width=20, walks=30).estimates.equals(peglab.load(tmp_path / "e").estimates)


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (["solve", "--board", "englsh"], lambda: peglab.Problem("englsh")),
        (["solve", "--start", "99"], lambda: peglab.Problem(start=99)),
        (["run", "--policy", "maximise(mvoes)"], lambda: peglab.odds(peglab.Problem(), "maximise(mvoes)")),
        (["run", "--goal", "8 pegs"], lambda: peglab.play(peglab.Problem(goal="8 pegs"), "random")),
        (["run", "kelch"], lambda: peglab.run("kelch")),
        (["replay", "6-1", "6-1"], lambda: peglab.Problem().after("6-1 6-1")),
    ],
)
def test_bad_input_has_the_same_message(command, arguments, call):
    refusal = command(*arguments)
    assert refusal.returncode == 2
    with pytest.raises(ValueError) as raised:
        call()
    lines = refusal.stderr.removeprefix("error: ").splitlines()
    assert str(raised.value).splitlines()[0] == lines[0]
    assert str(raised.value).splitlines()[-1] == lines[-1]
