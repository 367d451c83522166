"""A planner's loop (Sutton and Barto, chapter 4), which can stop after any one backup."""

from typing import NamedTuple

from tui_lake.analysis.backups import ROUNDING, TOLERANCE, Backups, back_up
from tui_lake.compiling import compiled
from tui_lake.rule.table import Table, rank
from tui_lake.training.history import Stages
from tui_lake.worlds.model import Counts, Flags, Floats

OPTIMISATION, EVALUATION, IMPROVEMENT = range(3)
# The entries of `Work.tally`:
RESIDUAL, UNSETTLED, NEW_ARROWS, OUTCOME = range(4)
# What `tally[OUTCOME]` can be:
UNDER_WAY, SETTLED, GAVE_UP = range(3)


class Schedule(NamedTuple):
    """Which backups come in which order, and when they stop."""

    order: Counts
    stages: Counts
    """Those of one iteration."""
    is_synchronous: bool
    absolute: float
    relative: float
    """A value has settled if it changes by less than `absolute` + `relative` x its size."""
    noise: float
    longest_stage: int
    """In backups. Only an evaluation that is followed by an improvement takes several sweeps."""
    shares_ties: bool


class Work(NamedTuple):
    table: Table
    values: Floats
    previous: Floats
    """The values as this sweep found them."""
    policy: Floats
    turned: Flags
    """The states whose arrows changed in their latest improvement or optimisation."""
    visits: Counts
    tally: Floats


def _back_up(backups: Backups, schedule: Schedule, work: Work, state: int, stage: int) -> float:
    """Work out the state's Q-values afresh, and return its new value."""
    q_table, changes = work.table.values, work.table.changes[0]
    best = back_up(
        backups, work.previous if schedule.is_synchronous else work.values, state, q_table
    )
    mean = 0.0
    for action in range(q_table.shape[1]):
        if best - q_table[state, action] <= ROUNDING * abs(best):  # Else rounding breaks ties.
            q_table[state, action] = best
        mean += work.policy[state, action] * q_table[state, action]
        work.visits[state, action] += 1
    rank(work.table, state)
    if stage == OPTIMISATION:
        work.turned[state] = work.table.changes[0] != changes
        return best
    if stage == IMPROVEMENT:
        # Only for a real gain, or two equal policies could take turns for ever.
        work.turned[state] = best - mean > TOLERANCE * abs(mean) + schedule.noise
        if work.turned[state]:
            _be_greedy(schedule, work, state)
    work.table.changes[0] = changes + (stage == IMPROVEMENT and work.turned[state])
    return mean if stage == EVALUATION else float(work.values[state])


def _be_greedy(schedule: Schedule, work: Work, state: int) -> None:
    table = work.table
    for action in range(work.policy.shape[1]):
        if schedule.shares_ties:
            is_best = table.values[state, action] == table.best[state]
            work.policy[state, action] = is_best / table.n_leaders[state]
        else:
            work.policy[state, action] = action == table.leader[state]


def _end_stage(
    work: Work, history: Stages, number: int, length: int, stage: int, alone: bool
) -> None:
    tally = work.tally
    history.residual[number], history.length[number] = tally[RESIDUAL], length
    history.new_arrows[number] = tally[NEW_ARROWS]
    if alone and not tally[UNSETTLED]:
        tally[OUTCOME] = SETTLED
    if stage == IMPROVEMENT and not tally[NEW_ARROWS]:
        tally[OUTCOME] = GAVE_UP if tally[UNSETTLED] else SETTLED


@compiled
def advance(
    backups: Backups,
    schedule: Schedule,
    work: Work,
    history: Stages,
    counts: tuple[int, int, int, int],
    until_step: int,
    until_stage: int,
) -> tuple[int, int, int, int]:
    """`counts` are of backups, of stages, of backups that changed a value, and of this stage's."""
    steps, stages, moved, length = counts
    tally, size, alone = work.tally, len(schedule.order), len(schedule.stages) == 1
    while steps < until_step and stages < until_stage and tally[OUTCOME] == UNDER_WAY:
        stage, first = schedule.stages[stages % len(schedule.stages)], length % size
        if first == 0:
            for state in range(len(work.values)):
                work.previous[state] = work.values[state]
                work.turned[state] &= stage == EVALUATION
            tally[NEW_ARROWS] = 0
            if stage != IMPROVEMENT:  # That one keeps the verdict on the evaluation before it.
                tally[RESIDUAL] = tally[UNSETTLED] = 0

        last = min(size, first + until_step - steps)
        residual, unsettled, new_arrows = 0.0, False, 0
        for at in range(first, last):
            state = schedule.order[at]
            value = _back_up(backups, schedule, work, state, stage)
            change, work.values[state] = abs(value - work.values[state]), value
            residual = max(residual, change)
            unsettled |= change > 0 and change >= schedule.absolute + schedule.relative * abs(value)
            new_arrows += stage != EVALUATION and work.turned[state]
            moved += change > 0
        tally[RESIDUAL] = max(tally[RESIDUAL], residual)
        tally[UNSETTLED] = max(tally[UNSETTLED], unsettled)
        tally[NEW_ARROWS] += new_arrows
        steps, length = steps + last - first, length + last - first

        goes_on = stage == EVALUATION and tally[UNSETTLED] and length < schedule.longest_stage
        if last == size and not goes_on:
            _end_stage(work, history, stages, length, stage, alone)
            stages, length = stages + 1, 0
    return steps, stages, moved, length
