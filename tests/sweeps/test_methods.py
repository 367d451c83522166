"""Sweeps of planners, of predictions and of users' learners, from the command and from Python."""

import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from tests.sweeps.test_sweep import rows
from tui_lake import Config, InputError, solve, sweep, train
from tui_lake.sweeps import pools

RULE = """
from tui_lake.rule import Learner, Parameter, best_value, move_toward

def learn(agent, memory, step):
    ahead = 0.0 if step.terminated else agent.own.trust * best_value(agent, step.next_state)
    return move_toward(agent, step.state, step.action, step.reward + agent.gamma * ahead, ahead)

LEARNER = Learner("Wary", learn, settings={"trust": Parameter(1.0, "", 0, 1)}, off_policy=True)
"""
OWN = "sweep --preset classic --episodes 300 --seeds 2 --jobs 1 --out s"
WALK = Config(env="random-walk", gamma=1, policy="random", initial_value=0.5)


def test_a_planner_is_run_once_beside_a_learners_seeds():
    vary = {"algorithm": ["value-iteration", "q-learning"], "gamma": np.array([0.9, 0.99])}
    result = sweep(Config(episodes=200), vary, seeds=3, jobs=1)
    assert [row["seed"] for row in result.rows] == [0, 0, 0, 1, 2, 0, 1, 2]
    runs = [train(Config(algorithm="value-iteration", gamma=gamma)) for gamma in (0.9, 0.99)]
    for row, run in zip(result.rows, runs, strict=False):
        assert (row["gamma"], row["backups"]) == (run.config.gamma, run.steps)
    drawn = result.plot().axes[1].lines[0].get_xydata().tolist()
    assert drawn == [[run.config.gamma, run.iterations] for run in runs]
    assert result.plot("curves").axes[0].get_xlabel() == "backups"
    assert not list(Path().iterdir())


def test_planners_that_tie_go_by_their_work_and_get_no_interval(lake):
    command = "sweep --algorithm value-iteration --vary order=synchronous,goal-first --jobs 1"
    report = lake(f"{command} --json").json
    first, second = report["ranking"]
    assert (report["runs"], first["settings"]["order"]) == (2, "goal-first")
    assert (first["mean"]["low"], first["iterations"] < second["iterations"]) == (None, True)
    assert "The top 2 tie" in lake(command).out


def test_the_mean_error_is_that_of_each_episodes_values():
    (row,) = sweep(WALK.merge(alpha=0.1, episodes=9), seeds=1, jobs=1).rows
    runs = [train(WALK.merge(alpha=0.1, episodes=length)) for length in range(1, 10)]
    misses = [run.values[run.world.playable] - np.arange(1, 6) / 6 for run in runs]
    assert row["mean_error"] == pytest.approx(np.sqrt(np.square(misses).mean(axis=1)).mean())


def test_td_is_ahead_of_monte_carlo_on_the_random_walk():
    vary = {"algorithm": ["monte-carlo", "expected-sarsa"]}
    result = sweep(WALK.merge(alpha=0.05, episodes=100), vary, seeds=30, jobs=1)
    assert (result.metric, result.leaders) == ("table_error", 1)
    assert result.ranking[0]["algorithm"] == "expected-sarsa"


def test_a_sweep_holds_its_policy(lake):
    solve(Config()).save("best.npz")
    lake("sweep --policy best.npz --algorithm value-iteration --vary gamma=0.5,0.9 --out s")
    before = rows("s")
    for name in ("best.npz", "s/journal.jsonl"):
        Path(name).unlink()
    assert lake("sweep --resume s").status == 0
    assert rows("s") == before
    assert float(before[0]["success"]) == pytest.approx(0.7402, abs=1e-4)


def test_a_users_learner_is_never_mixed_with_its_edit(lake):
    Path("wary.py").write_text(RULE)
    command = f"{OWN} --vary algorithm=wary.py,q-learning --vary trust=0.5,1"
    assert lake(command).status == 0
    before = rows("s")
    steps = [row["steps"] for row in before]
    assert steps[2:4] == steps[4:6] == steps[6:]
    assert before[0]["table_error"] != before[2]["table_error"] == before[4]["table_error"]

    Path("wary.py").write_text(RULE.replace("ahead = 0.0", "ahead = 0.1"))
    assert lake("sweep --resume s").status == 0
    assert "wary.py has been edited" in lake(command).err
    Path("s/journal.jsonl").unlink()
    assert "add --algorithm wary.py" in lake("sweep --resume s").err
    assert "edited" in lake("sweep --resume s --algorithm wary.py").err
    Path("wary.py").write_text(RULE)
    assert "built-in learners only" in lake("sweep --resume s --scheduler nowhere").err
    assert lake("sweep --resume s --algorithm wary.py --jobs 1").status == 0
    assert rows("s") == before


def test_a_rule_that_does_not_compile_is_refused_once(lake):
    Path("bad.py").write_text(RULE.replace("step.reward", "step.prize"))
    outcome = lake(f"{OWN} --algorithm bad.py --vary env=cliff,taxi")
    assert (outcome.status, outcome.err.count("does not compile")) == (2, 1)
    assert not Path("s").exists()


def test_a_script_with_no_guard_sweeps_a_learner_object():
    script = f"""{RULE.replace("ahead = 0.0", "ahead = 0.25")}
from tui_lake import Config, sweep
print(len(sweep(Config(algorithm=LEARNER, episodes=50), {{"trust": [0.5, 1]}}, seeds=2).rows))
"""
    Path("study.py").write_text(script)
    assert subprocess.check_output([sys.executable, "study.py"], text=True) == "4\n"


@pytest.mark.filterwarnings("ignore:Scores are sampled")
@pytest.mark.parametrize("can_fork", [pools.CAN_FORK, False])
def test_an_instance_is_swept_as_it_is_trained_in(can_fork, monkeypatch):
    monkeypatch.setattr(pools, "CAN_FORK", can_fork)
    env = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda r: r - 0.01)
    result = sweep(Config(episodes=100), seeds=2, env=env)
    runs = [train(Config(episodes=100, seed=seed), env=env) for seed in range(2)]
    assert [row["steps"] for row in result.rows] == [run.steps for run in runs]


@pytest.mark.parametrize(
    "wrong",
    [{"vary": {"alpha": 0.1}}, {"seeds": 0}, {"jobs": 0}, {"rank_by": "luck"}, {"out": 3}],
    ids=str,
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(InputError, match=f"^{next(iter(wrong))} must"):
        sweep(**wrong)
