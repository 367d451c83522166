"""The words of reinforcement learning, each illustrated from the present run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tui_lake.config import SETTINGS
from tui_lake.text import count, number, percent

if TYPE_CHECKING:
    from tui_lake.render.run_view import RunView


class Term(NamedTuple):
    meaning: str
    example: Callable[["RunView"], str]


def _start(run: "RunView") -> int:
    model = run.world.model
    return int(model.start.argmax() if model else run.visits.sum(axis=1).argmax())


def _at_start(run: "RunView") -> str:
    return f"state {run.world.name_state(_start(run))}"


def _policy(run: "RunView") -> str:
    chances = zip(run.world.actions, run.policy[_start(run)], strict=True)
    return f"In {_at_start(run)} it takes {' or '.join(a.label for a, p in chances if p)}."


def _row(run: "RunView") -> str:
    values = zip(run.world.actions, run.table[_start(run)], strict=True)
    listed = ", ".join(f"{action.name} {number(value)}" for action, value in values)
    return f"The {run.quantity}s in {_at_start(run)} are {listed}."


def _value(run: "RunView") -> str:
    if run.optimal_table is None:
        return _row(run)
    learned, best = run.table[_start(run)].max(), run.optimal_table[_start(run)].max()
    return f"The agent puts {_at_start(run)} at {number(learned)}; at best it is {number(best)}."


def _reward(run: "RunView") -> str:
    config, model = run.config, run.world.model
    if "goal_reward" in config.takes:
        return (
            f"The goal pays {config.goal_reward:g}, a hole {config.hole_reward:g}, and any other "
            f"step {config.step_reward:g}."
        )
    if model is None:
        return _return(run)
    paid = model.reward[model.probability > 0]
    return f"A step pays from {number(paid.min())} to {number(paid.max())}."


def _episode(run: "RunView") -> str:
    last = f" The last took {count(int(run.history.length[-1]), 'step')}." if run.episodes else ""
    return (
        f"{count(run.episodes, 'episode')} so far, of at most {run.world.max_steps:,} steps.{last}"
    )


def _return(run: "RunView") -> str:
    return f"The greedy policy's mean return is {number(run.curve[-1].mean_return)}."


def _exploration(run: "RunView") -> str:
    if run.plan or run.config.policy:
        return "A planner has no need to explore." if run.plan else "Here the policy is fixed."
    if not SETTINGS["exploration"].applies(run.config) and run.has_values:
        return f"{run.method} picks its own moves."
    if not run.uses_epsilon:
        by_value = run.config.learner.learns_values
        return f"This agent explores by {run.config.exploration if by_value else 'softmax'}."
    epsilon = run.history.epsilon[-1] if run.episodes else run.config.epsilon
    return f"Epsilon is {epsilon:.3g} at the start of an episode: that share of moves is random."


def _td_error(run: "RunView") -> str:
    state, gamma = _start(run), run.config.gamma
    action = int(run.table[state].argmax())
    old = run.table[state, action]
    return (
        f"If {run.world.actions[action].label} left the agent in {_at_start(run)} with no reward, "
        f"Q-learning's would be 0 + {gamma:g} × {number(old)} − {number(old)} = "
        f"{number(gamma * old - old)}."
    )


def _process(run: "RunView") -> str:
    states, actions = run.world.shape
    odds = "known, so scores are exact" if run.world.model else "hidden, so scores are sampled"
    return f"This one has {states:,} states and {actions} actions. Its odds are {odds}."


def _on_or_off(run: "RunView") -> str:
    if run.plan:
        return "A planner is neither: it takes no steps."
    kind = "off" if run.config.learner.off_policy else "on"
    return f"{run.config.learner.title} is {kind}-policy."


def _model(run: "RunView") -> str:
    if len(run.residuals) and not run.episodes and run.world.plans_on_estimates:
        return f"This table came from {run.method}: the true model is not known."
    if run.plan or (len(run.residuals) and not run.steps):
        return f"This table came from {run.method}, which was given the true model."
    if run.counted:
        return f"{run.method} is model-based: it learns a model, and plans with it."
    return f"{run.config.learner.title} is model-free: it has seen only its {run.steps:,} steps."


def _shaping(run: "RunView") -> str:
    if not run.potential.any():
        return "This run has none. On a lake, set shaping to distance."
    return f"The potential of {_at_start(run)} is {number(run.potential[_start(run)])}."


def _ceiling(run: "RunView") -> str:
    if run.target is None:
        return "This world's odds are hidden, so its ceiling is not known."
    if run.world.headline == "success":
        return f"Here it is {percent(run.target.ceiling)} success."
    return f"Here it is a mean return of {number(run.target.ceiling)}."


def _marks(run: "RunView") -> str:
    known = run.known[run.world.playable]
    ties = (run.policy[run.world.playable][known] > 0).sum(axis=1) > 1
    return f"Here, states not visited: {(~known).sum():,}; with a tie: {ties.sum():,}."


TERMS = {
    "agent": Term(
        "The one who acts and learns.",
        lambda run: f"Here it is a table of {run.table.size:,} numbers ({run.method}).",
    ),
    "environment": Term(
        "All that lies outside the agent. It answers each action with a new state and a reward.",
        lambda run: f"Here: {run.world.title}.",
    ),
    "state": Term(
        "Where things stand: all that the agent needs to know to choose.",
        lambda run: f"There are {run.world.n_states:,}; the agent knows {run.known.sum():,}.",
    ),
    "action": Term(
        "One of the agent's choices. What comes of it may be up to chance.",
        lambda run: f"Here: {', '.join(action.name for action in run.world.actions[:12])}.",
    ),
    "reward": Term("The number paid after each step. It is the only teacher.", _reward),
    "policy": Term(
        "A rule for which action to take in each state. The greedy policy takes the best-valued.",
        _policy,
    ),
    "value": Term("The discounted return to be expected from a state onwards.", _value),
    "Q-value": Term("The value of a state, given that one particular action comes first.", _row),
    "episode": Term("One attempt, from a start to an end or to the step limit.", _episode),
    "return": Term("The sum of an episode's rewards.", _return),
    "ceiling": Term(
        "The best score that any policy can get within the step limit. Where luck plays a part, "
        "even that policy sometimes fails.",
        _ceiling,
    ),
    "marks on the grid": Term(
        "An arrow is a state's best action, as is * among its values. +, ┐ and the like are tied "
        "arrows, with an arm for each. ! is an action that is not optimal, and · a state that was "
        "not visited.",
        _marks,
    ),
    "discount": Term(
        "Gamma (γ): a reward counts for this much less with each step of waiting.",
        lambda run: (
            f"At {run.config.gamma:g}, a reward of 1 that is 20 steps off is worth "
            f"{number(run.config.gamma**20)}."
        ),
    ),
    "learning rate": Term(
        "Alpha (α): the share of each error that is corrected. High is quick, low is steady.",
        lambda run: (
            f"Here it starts at {run.config.alpha:g} (schedule: {run.config.alpha_schedule})."
        ),
    ),
    "exploration": Term(
        "Taking a move that does not look best, to find out whether it is. The opposite is "
        "exploitation.",
        _exploration,
    ),
    "TD error": Term(
        "The temporal-difference error: reward plus discounted next value, less the old "
        "estimate. It measures surprise.",
        _td_error,
    ),
    "Markov decision process": Term(
        "A world in which the odds of what comes next depend only on the state and the action.",
        _process,
    ),
    "on- and off-policy": Term(
        "An on-policy learner values the way it really behaves, exploration included. An "
        "off-policy one values the greedy policy while it does something else.",
        _on_or_off,
    ),
    "model-free and model-based": Term(
        "A model says where actions lead. A model-based method plans with one; a model-free "
        "method learns straight from experience.",
        _model,
    ),
    "shaping": Term(
        "Extra reward that hints at the way. Paid as the change in a potential, it cannot alter "
        "which policy is best.",
        _shaping,
    ),
}
