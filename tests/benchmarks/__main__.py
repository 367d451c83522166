"""python -m tests.benchmarks [NAME]...   Each prints a table for docs/speed.md."""

import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import (
    app,
    few_steps,
    imported,
    large_lake,
    learning,
    remedies,
    speed,
    sweeping,
)

BENCHMARKS = {
    "training": speed.training,
    "learners": speed.learners,
    "stepped": speed.stepped,
    "control": speed.control,
    "planning": speed.planning,
    "standalone": speed.standalone,
    "large-lake": large_lake.against_release,
    "sweeps": sweeping.sweeps,
    "pipeline": speed.pipeline,
    "memory": speed.memory,
    "commands": speed.commands,
    "app": app.responsiveness,
    "features": app.features,
    "defaults": learning.defaults,
    "worlds": learning.worlds,
    "lengths": learning.lengths,
    "other-lengths": learning.other_lengths,
    "remedies": remedies.remedies,
    "bugs": imported.bugs,
    "false-alarms": imported.false_alarms,
    "model-based": few_steps.model_based,
    "untuned": learning.untuned,
    "every-learner": learning.every_learner,
}

os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])
for name in sys.argv[1:] or BENCHMARKS:
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"XDG_STATE_HOME": f"{folder}/state", "XDG_CONFIG_HOME": f"{folder}/config"}
        print(f"\n## {name}\n")
        for index, row in enumerate(BENCHMARKS[name]()):
            print(f"| {' | '.join(map(str, row))} |", flush=True)
            if index == 0:
                print("|---" * len(row) + "|")
