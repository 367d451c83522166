import re
from pathlib import Path

import pytest

from docs import generate
from tests.conftest import ROOT
from tests.test_compiling import copy_package, run_python
from tui_lake import cli

PAGES = [ROOT / "README.md", *sorted(generate.DOCS.glob("*.md"))]


@pytest.mark.parametrize("name", generate.TABLES)
def test_the_reference_tables_are_current(name):
    assert (generate.DOCS / name).read_text() == generate.current(name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page):
    text = page.read_text()
    for command in generate.commands_in(page):
        assert cli.run(command) == 0, command
    for script in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(script, {})
    for target in re.findall(r"\]\(([^)#:]+)[^):]*\)", text):
        assert (page.parent / target).exists()


def test_the_learner_in_the_docs_needs_only_its_file_and_its_line():
    code, line = re.findall(
        r"```py\n(.*?)```", (generate.DOCS / "learners.md").read_text(), re.DOTALL
    )
    copy_package()
    Path("tui_lake/agents/cautious_q.py").write_text(code)
    listing = Path("tui_lake/config/algorithms.py")
    listing.write_text(listing.read_text().replace("ALGORITHMS = {\n", f"ALGORITHMS = {{\n{line}"))
    script = "from tui_lake import *; print(train(Config(algorithm='cautious-q')).score.success)"
    assert float(run_python(script)) > 0.5


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", PAGES[0].read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text()
