import re
import shutil
import sys
from pathlib import Path

import pytest

from docs import generate
from tests.conftest import ROOT
from tests.test_compiling import copy_package, run_python
from tui_lake import Config, cli, solve, train

PAGES = [ROOT / "README.md", *sorted(generate.DOCS.glob("*.md"))]


@pytest.mark.parametrize("name", generate.TABLES)
def test_the_reference_tables_are_current(name):
    assert (generate.DOCS / name).read_text() == generate.current(name)


@pytest.fixture
def write_modules(monkeypatch):
    """Writes the Python files that a page names, and afterwards forgets that they were imported."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    modules = {}

    def write(page):
        modules.update(re.findall(r"```py\n# (\w+)\.py\n(.*?)```", page.read_text(), re.DOTALL))
        for name, code in modules.items():
            Path(f"{name}.py").write_text(code)

    yield write
    for name in modules:
        sys.modules.pop(name, None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, write_modules):
    text = page.read_text()
    write_modules(page)
    for command in generate.commands_in(page):
        assert cli.run(command) == 0, command
    for script in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(script, {})
    for target in re.findall(r"\]\(([^)#:]+)[^):]*\)", text):
        assert (page.parent / target).exists()


def test_a_file_among_the_learners_is_built_in():
    copy_package()
    rule = Path("tui_lake/learners/dyna_q.py").read_text().replace("planning_steps", "dreams")
    Path("tui_lake/learners/day_dreamer.py").write_text(rule)
    settings = "algorithm='day-dreamer', dreams=2, steps=2000"
    script = f"from tui_lake import *; print(train(Config({settings})).q_table.sum())"
    dyna = train(Config(algorithm="dyna-q", planning_steps=2, steps=2000))
    assert float(run_python(script)) == dyna.q_table.sum()


def test_the_worlds_in_the_docs_need_only_their_files(write_modules):
    page = generate.DOCS / "adding-a-world.md"
    write_modules(page)
    generate.commands_in(page)
    assert solve(Config(env="swamp.toml", gamma=1)).score.mean_return == 6
    # The game of Pig: the best single turn holds at 20, and averages 8.1418.
    run = solve(Config(env="dice:dice", gamma=1))
    assert run.score.mean_return == pytest.approx(8.1418, abs=1e-4)
    assert run.q_table.argmax(axis=1).tolist() == [1] * 20 + [0] * 10

    copy_package()
    shutil.move("swamp.toml", "tui_lake/worlds/built_in/my_swamp.toml")
    shutil.move("dice.py", "tui_lake/worlds/built_in")
    listed = run_python(
        "from tui_lake import Config, cli, make_env; cli.run(['worlds']);"
        "print(*(make_env(Config(env=env)).observation_space for env in ('my_swamp', 'dice')))"
    )
    assert all(text in listed for text in ("Wade through", "Roll for", "Discrete(8) Discrete(30)"))


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", PAGES[0].read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text()
