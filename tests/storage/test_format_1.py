"""Files made by version 0.1.0, the runs in mid-episode. Every later release must pass these."""

import csv
import json
import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from tui_lake import Config, load, train
from tui_lake.config import resolve
from tui_lake.storage.format_1 import pinned_request
from tui_lake.training.timeline import Timeline
from tui_lake.worlds.catalogue import build_world

FILES = Path(__file__).parent / "format-1"


def digest(run):
    return sha256(run.q_table.tobytes()).hexdigest()[:16]


def test_a_run_opens_whole():
    run = load(FILES / "lake.npz")
    assert np.array_equal(run.q_table, np.load(FILES / "lake.npz")["q_table"])
    assert (run.steps, run.config.algorithm) == (5000, "sarsa-lambda")
    assert run.world.map_rows == ("SFFF", "FHFF", "FFHG")
    run.advance()
    assert np.array_equal(run.q_table, train(run.config).q_table)


@pytest.mark.parametrize(
    ("name", "as_released"), [("blackjack", "6a64dbe7d76c5dae"), ("cliff", "a60e9d48880d9756")]
)
def test_a_run_rewinds_and_ends_as_it_would_have_then(name, as_released):
    run = load(FILES / f"{name}.npz", steps=3000)
    assert Timeline(run).at(1000).steps == 1000
    run.save("again.npz")
    for each in (run, load("again.npz")):
        each.advance()
        assert digest(each) == as_released


def test_a_sweep_carries_on_under_the_defaults_that_it_began_with(lake):
    shutil.copytree(FILES / "sweep", "s")
    lines = Path("s/journal.jsonl").read_text().split()
    then = sorted(map(json.loads, lines), key=lambda result: result["index"])
    Path("s/journal.jsonl").write_text(f"{lines[0]}\n")
    assert lake("sweep --resume s --jobs 1").status == 0
    with Path("s/results.csv").open(newline="") as file:
        now = [(int(row["episodes"]), float(row["value"])) for row in csv.DictReader(file)]
    assert now == [
        (result["figures"]["episodes"], pytest.approx(result["figures"]["value"]))
        for result in then
    ]


@pytest.mark.parametrize(
    ("env", "algorithm", "then"),
    [
        ("Blackjack-v1", "q-learning", {"steps": 300_000, "alpha": 0.05, "initial_value": 0}),
        ("CliffWalking-v1", "monte-carlo", {"epsilon": 1, "epsilon_span": 3000, "alpha": 0.1}),
        ("Taxi-v4", "reinforce", {"open_mind": 0.007, "critic_alpha": 0.02, "alpha": 0.015}),
    ],
)
def test_a_sweeps_request_is_pinned_to_what_it_came_to_then(env, algorithm, then):
    request = Config(env=env, algorithm=algorithm)
    scale = build_world(request).scale
    now = resolve(pinned_request(request, scale), scale)
    assert {name: getattr(now, name) for name in then} == pytest.approx(then)


@pytest.mark.parametrize(
    ("env", "classic", "primer"),
    [
        ("FrozenLake-v1", "3c0b2bb96e647d51", "2812029bbc3572a4"),
        ("FrozenLake8x8-v1", "d03b221b6285b7a2", "d0c436455693a1b2"),
        ("CliffWalking-v1", "f436046988551c80", "57fd5bbd92d30c7f"),
        ("Taxi-v4", "bb9de2e6e129cd26", "b7a47170c3a9d09b"),
        ("Blackjack-v1", "d13603eb77fb9c2e", "33ff8639f82b5350"),
    ],
)
def test_the_tutorial_presets_give_the_tables_that_they_gave_then(env, classic, primer):
    length = {"episodes": 2000} if env == "Blackjack-v1" else {}
    runs = (train(Config(preset=name, env=env, seed=3, **length)) for name in ("classic", "primer"))
    assert list(map(digest, runs)) == [classic, primer]
