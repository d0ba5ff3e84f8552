"""Keywords, slips, models, sets of puzzles, and results that are saved and shown."""

import pickle

import pytest

import peglab


def uniform(pegs, legal):
    return legal


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if not path.name.startswith("checkpoint")}


@pytest.mark.parametrize("policy", ["max-next-moves", uniform, peglab.by_value(lambda pegs: pegs[:, 0])])
def test_slips_and_openings_give_the_games_of_a_run(triangle, policy):
    keys = {"slip": 0.1, "opening": 2, "seed": 4}
    results = peglab.run(triangle, policies=policy, games=300, save_games=5, **keys)
    assert peglab.play(triangle, policy, games=300, **keys).mean_pegs == pytest.approx(results.summary.mean_pegs[0])
    for index, moves in enumerate(results.games.moves):
        game = peglab.game(triangle, policy, index=index, **keys)
        assert triangle.after(game.moves) == triangle.after(moves)
        assert game.pegs_left == results.games.pegs_left[index] and "<svg" in game._repr_svg_()


def test_the_safest_policy_reaches_the_ceiling(triangle):
    ceiling = peglab.ceiling(triangle, slip=0.1, opening=4)
    assert 0 < ceiling < peglab.ceiling(triangle) == 1
    assert peglab.odds(triangle, "safest(0.1)", slip="10%", opening=4).win == pytest.approx(ceiling)
    keys = {"slip": 0.1, "opening": 4}
    assert peglab.estimate(triangle, "safest(0.1)", **keys).estimates.estimate[0] == pytest.approx(ceiling)
    assert peglab.explain(triangle, "safest(0.1)", **keys).by_move.still_winnable.iloc[-1] == pytest.approx(ceiling)
    assert peglab.tune(triangle, "switch(5..6)", **keys).ceilings.win_rate[0] == pytest.approx(ceiling)
    with pytest.raises(ValueError, match="from 0 to 1"):
        peglab.odds(triangle, "random", slip=5)


def test_keywords_override_as_flags_do(command, tmp_path):
    command("run", "keltch", "--start", "1", "--games", "100", "--policy", "sax", "--no-charts", "--out", "theirs")
    peglab.run("keltch", start=1, games=100, policies="sax", charts=False).save(tmp_path / "ours")
    assert files(tmp_path / "ours") == files(tmp_path / "theirs")


def test_a_keyword_overrides_a_key_in_a_table_and_its_rival(triangle):
    estimates = peglab.run({"start": 1, "estimate": {"precision": "1%", "width": 9}}, walks=30, width=4).estimates
    assert (estimates.walks[0], estimates.width[0]) == (30, 4)
    assert peglab.run(triangle, pegs="1,2", games=0).summary.exact_win_rate[0] == 1


@pytest.mark.parametrize(
    ("call", "keys", "complaint"),
    [
        (peglab.train, {"policies": "random"}, "beside `train`"),
        (peglab.train, {"policies": uniform}, "beside `train`"),
        (peglab.train, {"slip": 0.1}, "not a setting of `train`"),
        (peglab.puzzles, {"games": 5}, "not a setting of `puzzles`"),
        (peglab.puzzles, {"puzzles": "set.csv"}, "takes none"),
        (peglab.enumerate, {"games": 5}, "set by this call"),
        (peglab.run, {"resume": True}, "out="),
        (peglab.run, {"policies": []}, "empty"),
        (peglab.run, {"notation": "from-0"}, "rename"),
        (peglab.run, {"workdir": "."}, "stored experiment"),
        (peglab.run, {"puzzles": [peglab.Problem()], "start": 2}, "beside `start`"),
    ],
)
def test_no_argument_is_ignored(triangle, call, keys, complaint):
    with pytest.raises(ValueError, match=complaint):
        call(triangle, **keys)


def test_a_model_is_a_policy_without_a_folder(triangle, tmp_path):
    results = peglab.train(triangle, learner="patterns", games=1000, charts=False)
    model = pickle.loads(pickle.dumps(results.model))
    model.save(tmp_path / "mine.safetensors")
    odds = peglab.odds(triangle, model, slip=0.1)
    assert odds == peglab.odds(triangle, f"learned('{tmp_path / 'mine.safetensors'}')", slip=0.1)
    assert peglab.run(triangle, policies=model, games=0, slip=0.1).summary.exact_win_rate[0] == pytest.approx(odds.win)
    results.save(tmp_path / "trained")
    assert peglab.load(tmp_path / "trained").model == model
    with pytest.raises(FileExistsError):
        model.save(tmp_path / "trained/report.md")
    with pytest.raises(ValueError, match="board"):
        peglab.run(board=["triangle", "triangle4"], policies=model, games=1)


@pytest.mark.parametrize("board", ["triangle", "oooo\noooo\noo.o\nooo "])
def test_a_set_of_puzzles_may_come_in_any_form(board, tmp_path):
    problem = peglab.Problem(board)
    made = peglab.puzzles(problem, size=range(5, 7), count=4, out=tmp_path, charts=False)
    problems = [peglab.Problem(board, pegs=pegs) for pegs in made.puzzles.pegs]
    for given in (made, made.puzzles, tmp_path / "puzzles.csv", problems):
        summary = peglab.run(problem, puzzles=given, policies=uniform, games=0).summary
        assert summary.exact_win_rate.tolist() == pytest.approx(made.puzzles.random_probability.tolist())


def test_saving_writes_the_files_of_a_run_and_loses_nothing(triangle, tmp_path):
    keys = {"games": 10, "save_games": 2, "charts": False}
    written = peglab.run(triangle, out=tmp_path / "run", **keys)
    before = sorted((tmp_path / "run").iterdir())
    written.save(tmp_path / "run")
    assert sorted((tmp_path / "run").iterdir()) == before
    for results in (peglab.run(triangle, **keys), peglab.load(tmp_path / "run")):
        copy = tmp_path / f"copy-{id(results)}"
        results.save(copy)
        assert files(copy) == files(tmp_path / "run")

    peglab.enumerate(triangle, charts=False).save(copy)
    assert "summary" not in peglab.load(copy).tables
    [kept] = copy.glob(".peglab-replaced/*/summary.csv")
    assert kept.read_bytes() == files(tmp_path / "run")["summary.csv"]


def test_a_notebook_gets_the_main_chart_or_a_loaded_reports_pictures(triangle, tmp_path):
    results = peglab.explain(triangle, "random")
    assert results._repr_markdown_().count("![") == results._repr_markdown_().count("![by-move](data:image/png") == 1
    pickle.loads(pickle.dumps(results)).save(tmp_path)
    loaded = peglab.load(tmp_path)
    assert loaded._repr_markdown_().count("](data:image/png;base64,iVBOR") == loaded.report.count("![") > 1


def test_labels_stay_text(tmp_path):
    labels = ["NA", "0.10", "1e3", "nan"]
    board = {"name": "007", "lines": [[1, 2, 3, 4]]}
    policies = dict.fromkeys(labels, "random")
    results = peglab.run(board=board, start="all", policies=policies, games=10, explain=True, charts=False)
    results.save(tmp_path)
    for name, table in peglab.load(tmp_path).tables.items():
        assert table.equals(results[name]) and set(table.board) <= {"007"}
        for column in {"policy", "baseline"} & set(table):
            assert set(table[column]) <= set(labels)
    assert results.summary.policy.unique().tolist() == labels
    assert peglab.run(policies={0.1: uniform}, games=0).summary.policy[0] == "0.1"


def test_a_star_import_leaves_the_built_ins_alone():
    names = {}
    exec("from peglab import *", names)
    assert not names.keys() & names["__builtins__"].keys()
