"""The training loop. It is compiled once for each learner, and that is the only copy of it."""

from collections.abc import Callable
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from tui_lake.casts import as_int
from tui_lake.code_cache import OWN
from tui_lake.compiling import compiled, kernel
from tui_lake.config.algorithms import name_of
from tui_lake.config.own_learners import OwnLearner
from tui_lake.rule import exploration
from tui_lake.rule.agent import NO_UPDATE, Agent, Step, Update, count_visit
from tui_lake.rule.exploration import epsilon_in
from tui_lake.rule.learner import Learner
from tui_lake.rule.schedules import lowered
from tui_lake.training.history import Episodes
from tui_lake.worlds.model import Flags, Floats

BETWEEN_EPISODES = -1


class Position(NamedTuple):
    """Where a run stands between two steps."""

    steps: int = 0
    episodes: int = 0
    """Finished ones."""
    goals: int = 0
    rewards_seen: int = 0
    """Steps that paid something, or backups that changed a value."""
    state: int = BETWEEN_EPISODES
    action: int = 0
    """Already chosen, and taken by the next step."""
    exploring: bool = False
    episode_steps: int = 0
    episode_reward: float = 0.0
    episode_epsilon: float = 0.0
    goalless: int = 0
    """Episodes before the first to reach a goal; negative if that was not recorded."""


class Rules(NamedTuple):
    max_steps: int
    goals: Flags
    shaped: bool
    potential: Floats


class Report(NamedTuple):
    """The last step of a call, for showing."""

    step: Step
    reward: float
    """Before shaping."""
    explored: bool
    update: Update


NO_REPORT = Report(Step(0, 0, 0.0, 0, False, False, 0), 0.0, False, NO_UPDATE)

Loop = Callable[[Agent, Any, Any, Rules, Episodes, Position, int, int], tuple[Position, Report]]


@lru_cache(maxsize=64)
def loop_for(learner: Learner, dynamics: ModuleType) -> Loop:
    """The loop for one learner, taking steps from a module's `reset`, `step` and `observe`."""
    is_own = isinstance(learner, OwnLearner)
    name = f"{OWN}_{learner.fingerprint}" if isinstance(learner, OwnLearner) else name_of(learner)
    variant = f"{name.replace('-', '_')}_{dynamics.__name__.rpartition('.')[2]}"
    return compiled(plain_loop(learner, dynamics), variant, checked=is_own)


def plain_loop(learner: Learner, dynamics: ModuleType) -> Loop:
    """Uncompiled, it shows which line of a learner fails."""
    learn, choose, needs_next_action = learner.learn, _chooser(learner), learner.needs_next_action
    reset_world, step_world, observe = dynamics.reset, dynamics.step, dynamics.observe

    def advance(
        agent: Agent,
        memory: Any,
        world: Any,
        rules: Rules,
        history: Episodes,
        position: Position,
        until_step: int,
        until_episode: int,
    ) -> tuple[Position, Report]:
        steps, episodes, goals, rewards_seen, state, action, exploring = position[:7]
        length, total, epsilon, goalless = position[7:]
        report = NO_REPORT
        if episodes >= until_episode:
            until_step = steps
        while steps < until_step:
            if state == BETWEEN_EPISODES:
                state = reset_world(world, agent.rng)
                if state < 0:  # A real environment failed; its caller knows why.
                    break
                action, exploring = choose(agent, memory, observe(world, state))
                epsilon = epsilon_in(agent, observe(world, state))
            state, action = _index(state), _index(action)
            seen = observe(world, state)

            next_state, reward, terminated, truncated = step_world(world, agent.rng, state, action)
            if next_state < 0:
                break
            steps, length, total = steps + 1, length + 1, total + reward
            rewards_seen += reward > 0
            truncated |= length >= rules.max_steps
            count_visit(agent, seen, action)
            next_seen = observe(world, next_state)

            next_action, next_exploring = 0, False
            if needs_next_action and not terminated:
                next_action, next_exploring = choose(agent, memory, next_seen)
            paid = reward + _shaping(rules, agent, state, next_state, terminated)
            step = Step(seen, action, paid, next_seen, terminated, truncated, next_action)
            update = learn(agent, memory, step)
            _lower_schedules(agent, True)
            if steps == until_step:
                report = Report(step, reward, exploring, _reported(update))

            if terminated or truncated:
                history.reward[episodes], history.length[episodes] = total, length
                history.epsilon[episodes] = epsilon
                goals += terminated and rules.goals[next_state]
                goalless += goals == 0
                episodes, state, length, total = episodes + 1, BETWEEN_EPISODES, 0, 0.0
                _lower_schedules(agent, False)
                if episodes == until_episode:
                    break
            elif needs_next_action:
                state, action, exploring = next_state, next_action, next_exploring
            else:
                state = next_state
                action, exploring = choose(agent, memory, next_seen)
        counts, episode = (steps, episodes, goals, rewards_seen), (length, total, epsilon)
        return Position(*counts, state, action, exploring, *episode, goalless), report

    return advance


def _chooser(learner: Learner) -> Callable[[Agent, Any, int], tuple[int, bool]]:
    its_own: Any = learner.choose

    def by_the_settings(agent: Agent, memory: Any, state: int) -> tuple[int, bool]:
        return exploration.choose(agent, state)

    def by_the_learner(agent: Agent, memory: Any, state: int) -> tuple[int, bool]:
        action = as_int(_index(its_own(agent, memory, state)))
        return action, agent.q[state, action] < agent.table.best[state]

    return by_the_learner if its_own else by_the_settings


@kernel
def _reported(update: Update | None) -> Update:
    """In the same types, whatever a learner made it of."""
    if update is None:
        return NO_UPDATE
    ahead, target, new = float(update.next_value), float(update.target), float(update.new)
    cell = as_int(update.state), as_int(update.action)
    return Update(*cell, ahead, target, float(update.old), float(update.alpha), new)


@kernel
def _index(value: int) -> int:
    """Show the compiler that an index is not negative, which saves a check at every use."""
    return value & 0xFFFFFFFF


@kernel
def _shaping(rules: Rules, agent: Agent, state: int, next_state: int, terminated: bool) -> float:
    if not rules.shaped:
        return 0.0
    ahead = 0.0 if terminated else rules.potential[next_state]
    return float(agent.gamma * ahead - rules.potential[state])


@kernel
def _lower_schedules(agent: Agent, per_step: bool) -> None:
    if agent.tuning.alpha.per_step == per_step:
        agent.alpha[0] = lowered(agent.tuning.alpha, agent.alpha[0])
    if agent.tuning.epsilon.per_step == per_step:
        agent.epsilon[0] = lowered(agent.tuning.epsilon, agent.epsilon[0])
