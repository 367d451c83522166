"""One-step actor-critic (13.5): prefer the actions that turn out better than the critic thought."""

from tui_lake.casts import power
from tui_lake.learners.policy_gradient import CRITIC, STEADY_GRADIENT, judge_and_adjust
from tui_lake.rule import Agent, Layout, Learner, Memory, Sizes, Step, Update, counts, numbers


def critic_and_clock(size: Sizes) -> Layout:
    return {"state_values": numbers(size.states), "length": counts(1, per_episode=True)}


def learn(agent: Agent, critic: Memory, step: Step) -> Update:
    """δ = R + γ V(S′) − V(S), and the policy moves by α γᵗ δ ∇ln π."""
    next_value = 0.0 if step.terminated else critic.state_values[step.next_state]
    target = step.reward + agent.gamma * next_value
    discount = power(agent.gamma, critic.length[0])
    critic.length[0] = 0 if step.terminated or step.truncated else critic.length[0] + 1
    return judge_and_adjust(
        agent, critic.state_values, step.state, step.action, target, next_value, discount
    )


LEARNER = Learner(
    "Actor-critic",
    learn,
    about="Shifts a policy's odds each step, as a critic advises.",
    settings=CRITIC,
    memory=critic_and_clock,
    learns_values=False,
    next_value="the critic's value of the next state",
    estimate="the critic's V(s)",
    side_effect="preferences change by α γᵗ × error × (1 if taken, less the odds)",
    defaults=STEADY_GRADIENT,
    effort=3,
    rank=12,
)
