"""How many steps the model-based learner needs, on other lakes than those it was tuned on."""

from math import inf

import numpy as np

from tui_lake import Config
from tui_lake.analysis.nearness import is_near
from tui_lake.training.starting import new_run

# Size: how many lakes, and the steps within which the policy should be there.
LAKES = {
    8: (20, 150_000),
    16: (20, 10**6),
    32: (20, 5 * 10**6),
    64: (20, 50 * 10**6),
    128: (3, 500 * 10**6),
}
FIRST_SEED = 7000


def steps_to_stay_near(**settings):
    """The first of 36 checks from which the policy stays within 2% of the optimal value,
    the seconds up to there, and the seconds of the whole run."""
    run, since = new_run(Config(**settings)), None
    run.prepare()
    for check in np.geomspace(run.config.steps / 300, run.config.steps, 36):
        run.advance(int(float(f"{check:.2g}")) - run.steps)
        near = is_near(run.world, run.policy, run.config.gamma)
        since = (since or (run.steps, run.seconds)) if near else None
    return *(since or (inf, inf)), run.seconds


def model_based():
    yield "Lake", "Learner", "Stay at 98%", "Within", "Median steps", "Most", "Median time", "Run"
    for size, (how_many, mark) in LAKES.items():
        seeds = range(FIRST_SEED, FIRST_SEED + how_many)
        lakes = [{"map": f"random:{size}", "map_seed": seed, "seed": seed} for seed in seeds]
        for algorithm in ("model-based", "q-learning"):
            runs = [steps_to_stay_near(**lake, algorithm=algorithm) for lake in lakes]
            steps, seconds, whole = np.array(runs).T
            yield (
                f"{size}x{size}",
                algorithm,
                f"{np.isfinite(steps).sum()} of {how_many}",
                f"{(steps <= mark).sum()} in {mark:,}",
                _if_ever(np.median(steps), "{:,.0f}"),
                _if_ever(steps.max(), "{:,.0f}"),
                _if_ever(np.median(seconds), "{:.2g} s"),
                f"{np.median(whole):.2g} s",
            )


def _if_ever(figure, form):
    return form.format(figure) if figure < inf else "not reached"
