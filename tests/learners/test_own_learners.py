"""A user's learner, from a file, a module or an object."""

import json
import pickle
import shutil
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

from tests.conftest import ROOT
from tests.test_compiling import run_python
from tui_lake import Config, InputError, Run, load, train
from tui_lake.api.running import new_run
from tui_lake.learners import q_learning
from tui_lake.rule import Learner, Parameter, numbers
from tui_lake.training.timeline import Timeline

RULE = """\
from tui_lake.rule import *
{imports}
def learn(agent, memory, step):
{body}
LEARNER = Learner("Mine", learn, settings={{"pay": Parameter(1.0, "Help.", 0, 9)}},
                  memory=lambda size: {{"seen": counts(size.states), "last": states(1)}})
"""
COUNTING = """memory.seen[step.state] += 1
set_value(agent, step.state, step.action, agent.own.pay * memory.seen[step.state])"""


def write(body=COUNTING, imports="", name="mine.py"):
    Path(name).write_text(RULE.format(imports=imports, body=indent(body, "    ")))
    return Config(algorithm=name, steps=500)


def test_a_copy_of_a_built_in_learner_is_that_learner():
    shutil.copy(ROOT / "tui_lake/learners/dyna_q.py", "My Dyna.py")
    ours = train(Config(algorithm="dyna-q", planning_steps=2, steps=5000))
    copy = train(Config(algorithm="My Dyna.py", params={"planning_steps": 2}, steps=5000))
    assert np.array_equal(copy.q_table, ours.q_table)


def test_an_object_and_a_module_will_do_too():
    mine = Learner("Mine", q_learning.learn, off_policy=True)
    wanted = train(Config(steps=3000)).q_table
    for algorithm in (mine, "tui_lake.learners.q_learning:LEARNER"):
        assert np.array_equal(train(Config(algorithm=algorithm, steps=3000)).q_table, wanted)


def test_an_edit_takes_effect_at_once_even_in_an_imported_file():
    Path("amounts.py").write_text("SIZE = 3\n")
    config = write("set_value(agent, 0, 0, amounts.SIZE)", "import amounts")
    assert train(config).q_table[0, 0] == 3
    Path("amounts.py").write_text("SIZE = 4\n")
    assert train(config).q_table[0, 0] == 4
    assert (
        train(write("set_value(agent, 0, 0, -amounts.SIZE)", "import amounts")).q_table[0, 0] == -4
    )


def test_a_rule_may_use_numpy_as_people_do():
    body = "row = np.exp(agent.q[15] + 1)\nset_value(agent, 0, 0, max(row) + np.argmax(row))"
    assert train(write(body, "import numpy as np")).q_table[0, 0] == pytest.approx(np.e)


def test_settings_can_go_to_another_process_without_the_code():
    copy = pickle.loads(pickle.dumps(new_run(write()).config))
    assert (copy.method, copy.params, copy.learner.is_absent) == ("Mine", {"pay": 1}, True)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"choose": lambda agent, memory, state: agent.q[state, 0]}, "must return an action"),
        ({"choose": lambda agent, memory, state: -1}, "failed at step 1.*out of bounds"),
        ({"settings": ["pay"]}, "settings must be a dict"),
        ({"settings": {"pay": 0.1}}, "Declare pay with numbers"),
        ({"settings": {"alpha": Parameter(0.1)}}, "alpha is one of tui-lake's settings"),
        ({"length": lambda states, actions: 1 / 0}, "length failed.*ZeroDivisionError"),
        ({"memory": lambda size: {"seen": np.zeros(3)}}, "'seen' must be .*numbers"),
        ({"memory": lambda size: {"seen": numbers(10**6, 10**6)}}, "The limit is 4 GB"),
    ],
)
def test_a_wrong_declaration_is_named(parts, words):
    with pytest.raises(InputError, match=words):
        train(Config(algorithm=Learner("Mine", q_learning.learn, **parts)))


def test_a_renamed_file_works_in_the_next_process():
    write("set_value(agent, 0, 0, np.ones(3).sum())", "import numpy as np")
    script = "from tui_lake import *; print(train(Config(algorithm={!r}, steps=9)).q_table[0, 0])"
    assert run_python(script.format("mine.py")) == "3.0"
    Path("mine.py").rename("ours.py")
    assert run_python(script.format("ours.py")) == "3.0"


def test_its_settings_are_checked():
    config = write()
    assert train(config.merge(params={"pay": "1/2"})).config.params == {"pay": 0.5}
    with pytest.raises(InputError, match=r"pay must be a number \(0 to 9\)"):
        train(config.merge(params={"pay": 10}))
    with pytest.raises(InputError, match=r"no setting 'pey'\. Its own: pay"):
        train(config.merge(params={"pey": 1}))


@pytest.mark.parametrize(
    ("body", "imports", "words"),
    [
        ("x = (", "", "line 4 .*never closed"),
        ("pass", "import no_such_module", "line 2 .*no_such_module"),
        ("x = 1\nset_value(agent, 0, 0, alpha)", "", "line 5 .*alpha is not defined"),
        ("set_value(agent, 0, 0, step.rewad)", "", "line 4 .*Step has no rewad"),
        ("agent.q[0, 0] += 1", "", "line 4 .*set_value"),
        ("x = 'a' + 1", "", "line 4 .*cannot compile add"),
        ("set_value(agent, 0, 0, agent.alpha * 2)", "", "line 4 .*learning_rate"),
        ("set_value(agent, step.state, 0.5, 1)", "", "line 4 .*whole number"),
        ("set_value(agent, 0, step.next_action, 1)", "", "needs_next_action=True"),
        ("return 3.0", "", "must return what move_toward gives"),
        ("set_value(agent, 0, 0, agent.q[0.5, 0])", "", "line 4 .*whole number"),
        ("set_value(agent, 0, 0, np.random.rand())", "import numpy as np", r"uniform\(agent.rng"),
    ],
)
def test_a_rule_that_does_not_compile_gets_its_line_and_a_reason(body, imports, words):
    with pytest.raises(InputError, match=words):
        train(write(body, imports))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("memory.seen[16] = 1", "line 5 .*index 16 is out of bounds"),
        ("move_toward(agent, 10**6, 0, 1.0)", "line 5 .*index 1000000 is out of bounds"),
        ("set_value(agent, 1, 2, step.reward / 0 * 0)", r"made Q\(1, 2\) nan"),
        ("memory.last[0] = 16", r"outside its declared range in memory\.last"),
        ("agent.table.values[5, 0] = 7", "wrote to the table directly"),
    ],
)
def test_a_fault_stops_the_run_just_before_it(fault, words):
    run = new_run(write(f"if agent.visits.sum() == 123:\n    {fault}"))
    with pytest.raises(InputError, match=f"mine.py failed at step 123. .*{words}"):
        run.advance()
    Run.of(run).save("sound.npz")
    assert load("sound.npz").visits.sum() == run.steps == 122


def test_a_saved_run_opens_without_the_file_and_trains_on_only_with_it(lake):
    whole = train(write().merge(steps=1000, params={"pay": 2}, preset="classic"))
    train(whole.config.request.merge(steps=500)).save("half.npz")
    source = Path("mine.py").read_text()
    Path("mine.py").write_text("open('ran', 'w')")
    for command in ("eval", "show", "replay --fps 10000", "export --out table.json"):
        assert lake(f"{command} half.npz").status == 0
    assert lake("eval table.json").status == 0
    assert "--algorithm mine.py" in lake("train --resume half.npz --steps 1000").err
    load("half.npz").save("half.npz")
    assert not Path("ran").exists()

    Path("moved.py").write_text(source)
    assert lake("train --resume half.npz --steps 1000 --algorithm moved.py").status == 0
    resumed = load("half.npz", algorithm="moved.py")
    assert np.array_equal(resumed.q_table, whole.q_table)
    assert Timeline(resumed).at(100).visits.sum() == 100


def test_no_file_can_have_a_learner_loaded(lake):
    Path("trap.py").write_text("open('ran', 'w')")
    Path("plain.toml").write_text('algorithm = "trap.py"')
    Path("varied.toml").write_text('[vary]\nalgorithm = ["trap.py"]')
    table = {"settings": {"algorithm": "trap.py"}, "q_table": np.eye(16, 4).tolist()}
    Path("table.json").write_text(json.dumps(table))
    for command in ("train --config plain.toml", "sweep --config varied.toml", "eval table.json"):
        assert "name it yourself" in lake(command).err
    assert not Path("ran").exists()
