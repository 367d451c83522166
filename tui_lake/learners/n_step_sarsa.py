"""n-step SARSA (7.2): learn from the next n rewards, and only then from an estimate."""

from tui_lake.learners.tempers import CAREFUL, CAREFUL_AND_CALM
from tui_lake.learners.trajectory import record, trajectory
from tui_lake.rule import NO_UPDATE, Agent, Learner, Memory, Parameter, Step, Update, move_toward


def learn(agent: Agent, episode: Memory, step: Step) -> Update:
    """G = R₁ + γR₂ + … + γⁿ⁻¹Rₙ + γⁿ Q(Sₙ,Aₙ), and Q(S,A) ← Q(S,A) + α [G − Q(S,A)]."""
    ended = record(episode, step)
    now, n = ended or episode.length[0], agent.own.n_steps
    update = NO_UPDATE
    # The move of n steps ago is due. When the episode ends, so are all the later ones.
    for time in range(max(now - n, 0), now if ended else now - n + 1):
        rest = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
        for later in range(now - 1, time - 1, -1):
            rest = episode.rewards[later] + agent.gamma * rest
        made = move_toward(agent, episode.states[time], episode.actions[time], rest)
        update = made if update.state < 0 else update
    return update


LEARNER = Learner(
    "n-step SARSA",
    learn,
    about="SARSA that waits for several rewards before it trusts an estimate.",
    settings={
        "n_steps": Parameter(3, "How many rewards each update waits for. 1 gives SARSA.", 1, 1000)
    },
    memory=trajectory,
    needs_next_action=True,
    next_value="",
    whole_target="the next n rewards, discounted, and then the value of the action chosen",
    side_effect="a move learns n steps after it was made, or when the episode ends",
    waiting="has yet to see n rewards in this episode",
    defaults=CAREFUL,
    by_regime=CAREFUL_AND_CALM,
    rank=5,
)
