"""Why one row of a sweep scored as it did: how its seeds spread, and what held them back."""

from collections import Counter
from collections.abc import Sequence
from math import isnan

import numpy as np
from rich.text import Text

from tui_lake.render.terminal.cells import in_view
from tui_lake.render.terminal.lines import wrapped
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.standings import as_score, colour_of
from tui_lake.sweeps.ranking import Ranking, Standing
from tui_lake.text import count, duration, printable

_DIAGNOSES = {
    # The most fundamental cause first.
    "unwinnable": "the world cannot be won",
    "step-limit": "the step limit holds the score down",
    "reward-misleads": "the rewards pay for something other than the goal",
    "all-zeros": "the table is all zeros",
    "action-order": "the actions are in another order",
    "other-ice": "the table is for the other ice",
    "impossible-values": "the table holds values that no policy could earn",
    "other-gamma": "the values fit another gamma",
    "wrong-values": "the values depart from the optimal ones",
    "wrong-arrow": "the policy leaves the best route",
    "goal-never-seen": "training never reached the goal",
    "policy-loops": "the greedy policy can loop for ever",
    "discount": "gamma puts the wrong price on time",
    "exploration-ended": "exploration ended too early",
    "not-settled": "the table has not settled",
}
_BARS = "▁▂▃▄▅▆▇█"
_MOST_OUTCOMES = 3


def details(
    ranking: Ranking, place: int, seed: int, width: int, look: Look, colours: Sequence[str] = ()
) -> list[Text]:
    """The chosen row: a bar for each seed, the chosen seed's score, and the reasons."""
    standing, colour = (
        ranking.standings[place],
        colours[place] if colours else colour_of(ranking, place),
    )
    lines = [
        Text.assemble(
            (printable(standing.variant.title), f"bold {colour}"),
            f"  {outcomes(ranking, standing)}",
        ),
        Text(_costs(standing))
        if standing.variant.plans
        else _bars(ranking, standing, seed, width - 26, colour)
        + _score_of(ranking, standing, seed),
        *(Text(reason, look.style("bad")) for reason in reasons(ranking, standing)),
    ]
    return wrapped(lines, width)


def _costs(standing: Standing) -> str:
    work = (
        count(round(standing.means[f"{unit}s"].value), unit) for unit in ("iteration", "backup")
    )
    return f"{' and '.join(work)} in {duration(standing.means['seconds'].value)}"


def _score_of(ranking: Ranking, standing: Standing, seed: int) -> Text:
    score = standing.scores[seed]
    return Text(f"  seed {seed}: {'no figure' if isnan(score) else as_score(ranking, score)}")


def outcomes(ranking: Ranking, standing: Standing) -> str:
    """Seeds often end in one of a few ways, none of which is near their mean."""
    if standing.variant.plans:
        return f"{as_score(ranking, standing.mean.value)}, with no luck in it"
    scores = np.sort(standing.scores[~np.isnan(standing.scores)])
    tally = Counter(as_score(ranking, score) for score in scores[:: -ranking.sign].tolist())
    if len(tally) <= _MOST_OUTCOMES:
        return ", ".join(f"{count(seeds, 'seed')} at {score}" for score, seeds in tally.items())
    low, median, high = (as_score(ranking, each) for each in np.quantile(scores, (0, 0.5, 1)))
    return f"{count(len(scores), 'seed')} from {low} to {high}, median {median}"


def reasons(ranking: Ranking, standing: Standing) -> list[str]:
    """A sentence for each diagnosis, with the greedy score of its seeds if only some got it."""
    sentences = []
    for code in dict.fromkeys([*_DIAGNOSES, *standing.diagnoses]):
        if seeds := standing.diagnoses.get(code):
            cause = _DIAGNOSES.get(code, f"the diagnosis is {printable(code)}")
            if len(seeds) < standing.runs and ranking.measure == "score":
                mean = as_score(ranking, standing.scores[seeds].mean())
                cause += f"; they average {mean}" if seeds[1:] else f"; it ends at {mean}"
            among = f"{len(seeds):,} of {count(standing.runs, 'seed')}"
            sentences.append(f"In {'its one run' if standing.variant.plans else among} {cause}.")
    return sentences


def _bars(ranking: Ranking, standing: Standing, seed: int, room: int, colour: str) -> Text:
    """On one scale for all rows, which takes in zero so that no ripple looks like a wave."""
    everyone = np.concatenate([[0], *(each.scores for each in ranking.standings)])
    low, high = np.nanmin(everyone), np.nanmax(everyone)
    gap = " " * (2 * len(standing.scores) <= room)
    bars = Text()
    for at in in_view(len(standing.scores), room, seed):
        share = (standing.scores[at] - low) / ((high - low) or 1)
        bar = "·" if isnan(share) else _BARS[round(share * (len(_BARS) - 1))]
        bars.append(f"▸{bar}" if at == seed else gap + bar, "" if at == seed else colour)
    return bars
