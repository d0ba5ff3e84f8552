"""The manual's code and the example run as they stand."""

import re
import runpy
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import peglab

ROOT = Path(__file__).parents[2]


def test_the_manual_in_a_notebook(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in examples])
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)

    def shown(call, kind):
        [cell] = (cell for cell in notebook.cells if call in cell.source.splitlines()[-1])
        return cell.outputs[-1].data[kind]

    assert "<svg" in shown("peglab.game(", "image/svg+xml")
    assert "![win-rate](data:image/png" in shown("policies=[", "text/markdown")
    assert "data:image/png" in shown("peglab.load(", "text/markdown")


def test_the_trained_agent_beats_the_greedy_rule_on_unseen_puzzles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(ROOT / "examples/train_agent.py", run_name="__main__")
    results = peglab.load("results/scratch/agent")
    chances = results.summary.groupby("policy").exact_win_rate.mean()
    assert chances["greedy"] < chances["agent"] <= results.ceilings.win_rate.mean()
