"""Sweeps by each of the four measures, and folders from before two of them were recorded."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.conftest import ROOT
from tui_lake import Config, solve, train
from tui_lake.render.figures.sweeps import _bands
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.ranking import rank

BOOK = Config(env="CliffWalking-v1", alpha=0.5, epsilon=0.1, gamma=1, episodes=500)
CLIFF = (
    "sweep --env CliffWalking-v1 --alpha 0.5 --epsilon 0.1 --gamma 1 --episodes 500 "
    "--vary algorithm=sarsa,q-learning --seeds 10 --jobs 1 --out s"
)
RELEASED = ROOT / "tests" / "storage" / "format-1" / "sweep"


def read(name):
    with Path("s", name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_length_and_error_are_those_of_the_run(lake):
    lake("sweep --preset classic --episodes 600 --seeds 1 --jobs 1 --out s")
    run = train(Config(preset="classic", episodes=600, seed=0))
    squares = (run.q_table - solve(Config(preset="classic")).q_table) ** 2
    error = np.sqrt(squares[run.world.playable].mean())
    (row,), (*_, before, last) = read("results.csv"), read("curves.csv")
    assert list(row)[-2:] == ["recent_length", "table_error"]
    assert float(row["recent_length"]) == pytest.approx(run.history.length[500:].mean())
    assert [float(row["table_error"]), float(last["table_error"])] == pytest.approx([error] * 2)
    stretch = run.history.length[int(before["episodes"]) :]
    assert float(last["training_length"]) == pytest.approx(stretch.mean())


def test_each_measure_ranks_the_cliff_its_own_way(lake):
    def winner(by):
        report = lake(f"{CLIFF} --rank-by {by} --json").json
        assert report["leaders"] == 1
        return report["metric"], report["ranking"][0]["settings"]["algorithm"]

    assert winner("score") == ("mean_return", "q-learning")
    assert winner("reward") == winner("recent_return") == ("recent_return", "sarsa")
    assert winner("length") == ("recent_length", "q-learning")
    by_error = rank(SweepFolder.open(Path("s")), "error")
    best, worst = by_error.standings
    assert 0 < best.mean.value < worst.mean.value
    assert _bands(by_error).axes[2].lines[0].get_ydata()[-1] == pytest.approx(best.mean.value)


def test_the_report_says_in_words_why_sarsa_scores_so_low(lake):
    runs = [train(BOOK.merge(algorithm="sarsa", seed=seed)) for seed in range(10)]
    looping = sum(run.score.success == 0 for run in runs)
    text = lake(CLIFF).out
    assert f"In {looping} of 10 seeds the greedy policy can loop for ever" in text
    assert "they average -1000" in text
    assert not any(shorthand in text for shorthand in ("mean_return", "IQM", "by step"))


def test_a_learner_with_no_values_is_left_out_of_the_ranking_by_error(lake):
    command = "sweep --episodes 50 --vary algorithm=q-learning,reinforce --seeds 2 --jobs 1"
    assert "No figure for 2 runs: that takes" in lake(f"{command} --rank-by error").out


def test_released_results_mix_with_new_ones_and_their_gaps_are_named(lake):
    shutil.copytree(RELEASED, "s")
    lines = Path("s/journal.jsonl").read_text().split()
    text = lake("sweep --resume s --rank-by length").out
    assert f"No figure for {len(lines)} runs: an earlier tui-lake" in text

    Path("s/journal.jsonl").write_text(f"{lines[0]}\n")
    assert "No figure for 1 run:" in lake("sweep --resume s --jobs 1 --rank-by length").out
    old, *new = read("results.csv")
    assert not old["recent_length"]
    assert all(row["recent_length"] for row in new)
    assert all(None not in point.values() for point in read("curves.csv"))
    folder = SweepFolder.open(Path("s"))
    assert sum(each.runs for each in rank(folder).standings) == len(lines)
    standings = rank(folder, "length").standings
    assert sum(each.runs for each in standings) == len(new)
    for each in rank(folder, "error").standings:
        assert each.curve["table_error"][-1] == pytest.approx(each.mean.value)
