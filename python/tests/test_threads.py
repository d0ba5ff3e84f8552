"""No call leaves threads behind. `conftest.py` counts them after every test."""

import multiprocessing

import pytest

import peglab


def look_at_results(folder):
    peglab.run(peglab.Problem("triangle4", start=2), policies=["random"], games=100, out=folder, charts=False)
    results = peglab.load(folder)
    assert results.tables and next(iter(results.charts.values())).png


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_worker_forked_after_a_look_at_charts_draws_its_own(tmp_path):
    look_at_results(tmp_path / "parent")
    worker = multiprocessing.get_context("fork").Process(target=look_at_results, args=[tmp_path / "worker"])
    worker.start()
    worker.join(60)
    worker.kill()
    assert worker.exitcode == 0


def test_a_progress_bar_starts_no_monitor(triangle, monkeypatch, capsys):
    monkeypatch.setattr("peglab._work.PATIENCE", 0)
    monkeypatch.setattr("peglab._work.configuration.progress", True)

    def impatient(pegs, legal):
        if "%" in capsys.readouterr().err:
            raise KeyboardInterrupt
        return legal.argmax()

    with pytest.raises(KeyboardInterrupt):
        peglab.play(triangle, peglab.agent(impatient), games=10**6)
