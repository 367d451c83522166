import csv
import signal
import socket
import subprocess
import sys
from pathlib import Path
from statistics import median

import psutil
import pytest

from tests.terminal import TUI_LAKE, wait_until
from tests.toy_worlds import CORRIDOR
from tui_lake import Config, sweep, train
from tui_lake.training.starting import new_run

SMALL = "sweep --preset classic --episodes 600 --vary alpha=0.1,0.5 --vary algorithm=sarsa,double-q"
LONG = "sweep --preset classic --vary alpha=0.1,0.2 --seeds 150"


def rows(folder):
    with Path(folder, "results.csv").open(newline="") as file:
        return [row | {"seconds": ""} for row in csv.DictReader(file)]


def has_begun(folder):
    return Path(folder, "journal.jsonl").exists()


def test_each_row_is_what_train_gives(lake):
    outcome = lake(f"{SMALL} --seeds 3 --out s")
    assert len(rows("s")) == 12
    for row in rows("s"):
        varied = {name: row[name] for name in ("alpha", "algorithm", "seed")}
        run = train(Config(preset="classic", episodes=600, **varied))
        assert (float(row["success"]), int(row["steps"])) == (run.score.success, run.steps)
    assert "cannot be told apart" in outcome.out
    assert all(Path("s", name).exists() for name in ("curves.csv", "curves.png", "heatmap.png"))


def test_a_clear_leader_is_ranked_first_from_a_toml_file(lake):
    Path("s.toml").write_text('preset = "primer"\nseeds = 8\n[vary]\nties = ["first", "random"]')
    report = lake("sweep --config s.toml --json").json
    best, worst = report["ranking"]
    assert (report["leaders"], best["settings"], best["near_optimal"]) == (1, {"ties": "random"}, 1)
    assert best["mean"]["low"] > worst["mean"]["high"]
    assert best["steps_to_optimal"] > 0


def test_a_varied_length_overrules_the_files(lake):
    Path("s.toml").write_text("episodes = 100")
    lake("sweep --config s.toml --vary steps=50000,100000 --seeds 1 --out s")
    assert [row["steps"] for row in rows("s")] == ["50000", "100000"]


@pytest.mark.parametrize("settings", [{}, {"algorithm": "q-lambda"}, {"preset": "primer"}])
def test_the_steps_to_the_optimum_are_right_within_a_quarter(lake, settings):
    def first_near(seed):
        run = new_run(Config(slippery=False, seed=seed, **settings))
        while run.score.value < 0.98 * 0.99**5:
            run.advance(max(1, run.steps // 200))
        return run.steps

    flags = [f"--{name}={value}" for name, value in settings.items()]
    (standing,) = lake("sweep --no-slippery --seeds 9 --json", *flags).json["ranking"]
    truth = median(map(first_near, range(9)))
    assert standing["steps_to_optimal"] == pytest.approx(truth, rel=0.25)


@pytest.mark.parametrize("algorithm", ["q-learning", "value-iteration"])
def test_in_a_large_world_the_work_to_the_optimum_is_right_within_a_tenth(algorithm):
    config = Config(env="Taxi-v4", algorithm=algorithm)
    run = new_run(config)
    while run.score.value < 0.98 * run.score.best_value:
        run.advance(max(20, run.steps // 20))
    (row,) = sweep(config, seeds=1, jobs=1).rows
    assert row["backups_to_optimal"] == pytest.approx(run.steps, rel=0.1)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sweep --vary alpha=0.1,0.2 --seeds 1000000", "2,000,000 runs"),
        ("sweep --vary alpha=0.1,7", "alpha must be"),
        ("sweep --vary alfa=0.1", "Did you mean alpha"),
        ("sweep --vary alpha", "NAME=A,B,C"),
        ("sweep --vary map=4x4,nowhere.txt", "nowhere.txt"),
        ("sweep --vary alpha=0.1 --alpha 0.2", "both set and varied"),
        ("sweep --no-slippery --vary success_rate=0.5,0.9", "slippery is off"),
        ("sweep --seed 3", "seeds 0 to N-1"),
        ("sweep --env Acrobot-v1", "continuous"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(lake, command, cause):
    outcome = lake(command)
    assert outcome.status == 2
    assert cause in outcome.err
    assert not list(Path().iterdir())


def test_a_different_sweep_cannot_take_over_the_folder(lake):
    lake(f"{SMALL} --seeds 1 --out s")
    before = rows("s")
    assert "different sweep" in lake(f"{SMALL} --seeds 1 --gamma 0.9 --out s").err
    assert rows("s") == before


def test_one_failing_run_does_not_stop_the_rest(lake):
    vary = "--env-arg table=none --env-arg breaks_at=40000 --vary steps=100,50000"
    outcome = lake(f"sweep --env {CORRIDOR} {vary} --seeds 1 --jobs 1 --out s")
    assert outcome.status == 1
    assert "floor gave way" in outcome.err
    assert [bool(row["error"]) for row in rows("s")] == [False, True]


def test_text_never_becomes_a_formula(lake):
    Path("=1+$x$.txt").write_text("SG")
    lake("sweep --episodes 5 --seeds 1 --vary step_reward=-1 --out s --vary", "map==1+$x$.txt")
    assert (rows("s")[0]["map"], rows("s")[0]["step_reward"]) == ("'=1+$x$.txt", "-1")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on_and_no_process_is_left(lake, how):
    with subprocess.Popen([*TUI_LAKE, *LONG.split(), "--out", "s"]) as process:
        wait_until(lambda: has_begun("s"))
        workers = psutil.Process(process.pid).children()
        process.send_signal(how)
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    wait_until(lambda: all(not w.is_running() or w.status() == "zombie" for w in workers), 10)
    with Path("s/journal.jsonl").open("a") as journal:
        journal.write('{"index": 299, "figu')
    assert "already done" in lake(f"{LONG} --out s").err
    lake(f"{LONG} --out whole")
    assert rows("s") == rows("whole")


@pytest.fixture
def cluster():
    """A real scheduler on loopback. Yields its address and a function that starts a worker."""
    processes = []

    def start(role, *arguments, prelude="pass"):
        script = f"{prelude}; from distributed.cli.dask_{role} import main; main()"
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-c", script, *options, *arguments]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return processes[-1]

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    start("scheduler", "--port", str(port))

    def listening():
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listening)
    yield address, lambda **how: start("worker", address, "--no-nanny", "--nthreads", "1", **how)
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(lake, cluster):
    from distributed import Client

    address, start_worker = cluster
    victim, _ = start_worker(), start_worker()
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    command = [*TUI_LAKE, *LONG.split(), "--scheduler", address, "--out", "far"]
    with subprocess.Popen(command) as process:
        wait_until(lambda: has_begun("far") or process.poll() is not None)
        victim.kill()
    assert process.returncode == 0
    lake(f"{LONG} --out near")
    assert rows("far") == rows("near")


def test_a_worker_on_another_version_is_named(lake, cluster):
    address, start_worker = cluster
    start_worker(prelude="import tui_lake; tui_lake.__version__ = '0.0.1'")
    outcome = lake(f"{SMALL} --scheduler {address}")
    assert outcome.status == 1
    assert "has tui-lake version 0.0.1" in outcome.err


def test_an_unreachable_scheduler_is_named(lake):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = lake(f"{SMALL} --scheduler tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert outcome.status == 1
    assert "Cannot reach a Dask scheduler" in outcome.err
