"""Problems, results and labelled positions."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import peglab
from peglab import _work

RESULTS = Path(__file__).parents[2] / "results"


def test_a_problem_takes_words_numbers_arrays_and_drawings(triangle):
    assert peglab.Problem("English", "centre") == peglab.Problem("english", np.int64(17))
    assert peglab.Problem(start=[5, 8]) == peglab.Problem(start="5+8")
    assert peglab.Problem(pegs=triangle.pegs) == triangle
    assert peglab.Problem(start=[(3, 2)], notation="row-column-0").start == "9"
    assert peglab.solve(peglab.Problem("\noo.o\n")).moves == [[1, 2, 3], [4, 3, 2]]
    assert triangle.jumps[triangle.legal].tolist() == [[4, 2, 1], [6, 3, 1]]
    with pytest.raises(ValueError, match="one start"):
        peglab.Problem(start="all")


def test_counts_past_64_bits_stay_whole():
    assert peglab.load(RESULTS / "english").starts.games[0] == 577_116_156_815_309_849_672


def test_a_column_has_its_declared_type_whatever_its_cells(triangle):
    results = peglab.run(triangle, games=0, policies={"7": "random", "true": "switch(2..3)"})
    assert results.summary.policy.tolist() == ["7", "true", "true"] and results.summary.start[0] == "1"
    assert results.summary.dtypes[["games", "win_rate", "param_at"]].tolist() == ["int64", float, float]
    assert results.comparisons.verdict.tolist() == [""] * 4


def test_enumerate_gives_butlers_counts(triangle):
    assert peglab.enumerate(triangle).starts.games.tolist() == [568_630]
    assert peglab.enumerate(triangle, wins_only=True).wins.wins.tolist() == [29_760]


def test_objects_can_be_pickled_and_draw_themselves(triangle):
    drawn = peglab.Problem({"name": "bent", "lattice": "diagonal", "drawing": "oo.\nooo\no.o"}, goal="3 pegs")
    later = triangle.after("6-1 13-6")
    solution = peglab.solve(triangle)
    results = peglab.run(triangle, games=100)
    for thing in (drawn, later, solution, peglab.odds(triangle, "random"), peglab.play(triangle, "random")):
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert peglab.odds(pickle.loads(pickle.dumps(later)), "switch(4)") == peglab.odds(later, "switch(4)")
    again = pickle.loads(pickle.dumps(results))
    assert again.summary.equals(results.summary) and "random" in again._repr_markdown_()
    chart = again.charts["distribution"]
    assert chart.png.startswith(b"\x89PNG")
    for thing in (drawn, solution, chart):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")


def test_positions_have_true_labels():
    drawn = peglab.positions(peglab.Problem(start=1, goal=13), 60, seed=3, balanced=True)
    assert drawn.winnable.sum() == 30 and len(drawn) == 60
    for pegs, winnable, fewest in zip(drawn.pegs, drawn.winnable, drawn.fewest_pegs, strict=True):
        solution = peglab.solve(peglab.Problem(pegs=pegs, goal=13), fewest_pegs=True)
        assert (solution.result == "win", solution.pegs_left) == (winnable, fewest)


def test_no_position_or_image_is_on_both_sides(triangle):
    drawn = peglab.positions(triangle, 10**6)
    assert len({pegs.tobytes() for pegs in drawn.pegs}) == peglab.enumerate(triangle).moves.positions.sum()
    trained = {pegs[row].tobytes() for pegs in drawn.pegs[~drawn.is_test] for row in triangle.symmetries}
    assert not any(pegs.tobytes() in trained for pegs in drawn.pegs[drawn.is_test])
    assert 0.1 < drawn.is_test.mean() < 0.3


def test_a_policys_positions_are_those_of_its_games(triangle):
    policy = "maximize(7 * moves + 7 * pairs + 2 * spread)"
    drawn = peglab.positions(triangle, 1000, policy=policy)
    assert 14 <= len(drawn) < 1000 and drawn.winnable.all()


def test_settings_bound_the_work_and_show_it(monkeypatch, capsys):
    english = peglab.Problem("english")
    monkeypatch.setattr(_work, "PATIENCE", 0)
    try:
        peglab.configure(memory=2**20)
        with pytest.raises(MemoryError):
            peglab.odds(english, "random")
        peglab.configure(threads=1, progress=True)
        peglab.odds(english, "random")
        assert "exact odds" in capsys.readouterr().err
    finally:
        peglab.configure()


@pytest.mark.parametrize("keys", [{"games": -1}, {"games": 1.5}, {"seed": 2**64}, {"seed": "x"}])
def test_bad_numbers_are_refused(triangle, keys):
    with pytest.raises(ValueError, match="whole number"):
        peglab.play(triangle, "random", **keys)
