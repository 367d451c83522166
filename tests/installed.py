"""python -m tests.installed PYTHON REQUIREMENT

Install tui-lake as a user would, make the installation read-only, and use it outside the checkout.
"""

import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.terminal import Terminal


def check(python, requirement, folder):
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", requirement], check=True)
    subprocess.run(["chmod", "-R", "a-w", folder / "venv"], check=True)
    os.environ.pop("PYTHONPATH", None)
    os.environ |= {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("STATE", "CONFIG", "CACHE")}
    program = str(folder / "venv/bin/tui-lake")
    # Root may write anywhere, unless it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    page = (Path(__file__).parents[1] / "docs" / "your-own-learner.md").read_text()
    with chdir(folder):
        with Terminal([*as_user, program, "--no-slippery"], TERM="xterm-256color") as app:
            app.wait_for("Config")
            app.send("++t")
            app.wait_for("finished")
            app.send("40+++ ")
            app.wait_for("reached the goal")
            app.send("s\r")
            app.wait_for("Saved")
            app.send("q")
            assert app.wait_for_exit() == 0
        (saved,) = Path("saved_tables").iterdir()
        Path("cautious_q.py").write_text(re.search(r"```py\n(.*?)```", page, re.DOTALL)[1])
        for command in (
            ["replay", saved, "--window"],
            ["export", saved, "--out", "figures"],
            ["train", "--algorithm", "cautious_q.py", "--param", "caution=0.02"],
            ["lesson", "gambler"],
        ):
            subprocess.run([*as_user, program, *command], check=True, stdout=subprocess.DEVNULL)
    assert not list((folder / "venv").rglob("*.nbi"))
    assert list((folder / "CACHE").rglob("*.nbi"))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        check(*sys.argv[1:], Path(temporary))
    print("The installed app trains and replays, with the manual's learner too.")
