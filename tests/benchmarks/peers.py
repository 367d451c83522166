"""What tui-lake is timed against. Each learner uses the `classic` settings and random ties."""

import time
from itertools import accumulate

import gymnasium
import numpy as np

ALPHA, GAMMA, EPSILON, DECAY, FLOOR = 0.1, 0.99, 0.5, 0.9995, 0.01


def plain_loop(map_name, episodes, slippery=True, seed=0):
    """The tutorial script: `env.step` and a NumPy table. Returns steps and seconds."""
    limit = {"4x4": 100, "8x8": 200}[map_name]
    env = gymnasium.make(
        "FrozenLake-v1", map_name=map_name, is_slippery=slippery, max_episode_steps=limit
    )
    generator = np.random.default_rng(seed)
    q = np.zeros((env.observation_space.n, 4))
    epsilon, steps = EPSILON, 0
    env.reset(seed=seed)
    began = time.perf_counter()
    for _ in range(episodes):
        state, _ = env.reset()
        over = False
        while not over:
            if generator.random() < epsilon:
                action = generator.integers(4)
            else:
                action = generator.choice(np.flatnonzero(q[state] == q[state].max()))
            next_state, reward, terminated, truncated, _ = env.step(action)
            target = reward + (0 if terminated else GAMMA * q[next_state].max())
            q[state, action] += ALPHA * (target - q[state, action])
            state, over, steps = next_state, terminated or truncated, steps + 1
        epsilon = max(FLOOR, epsilon * DECAY)
    return steps, time.perf_counter() - began


def recorded_steps(name, steps):
    """The table's shape, and steps of random play, so that the environment's time is left out."""
    env, recorded = gymnasium.make(name), []
    state, _ = env.reset(seed=0)
    for action in np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist():
        next_state, reward, terminated, truncated, _ = env.step(action)
        recorded.append((state, reward, next_state, terminated))
        state = env.reset()[0] if terminated or truncated else next_state
    return (int(env.observation_space.n), int(env.action_space.n)), recorded


def two_lines(shape, steps, epsilon):
    """Choosing and learning in NumPy at their quickest: no checks, and ties go to the first."""
    q, generator = np.zeros(shape), np.random.default_rng(0)
    for s, reward, s2, terminated in steps:
        a = generator.integers(shape[1]) if generator.random() < epsilon else q[s].argmax()
        q[s, a] += ALPHA * (reward + (0 if terminated else GAMMA * q[s2].max()) - q[s, a])


def jax_scan(world, steps, seeds=1, block=4096):
    """A `lax.scan` over the transition arrays, compiled. Returns a function that times one run."""
    import jax
    import jax.numpy as jnp

    model = world.model
    threshold = jnp.asarray(model.probability.cumsum(axis=2)[:, :, :-1])
    next_states, rewards = jnp.asarray(model.next_state.astype(np.int32)), jnp.asarray(model.reward)
    ends = jnp.asarray(model.terminated)

    def step(carry, draws):
        q, state, length, epsilon = carry
        row = q[state]
        allowed = ((row == row.max()) | (draws[0] < epsilon)).astype(jnp.int32)
        # Four scalar additions run faster here than a cumulative sum or a masked argmax.
        one, two, three, four = accumulate(allowed[index] for index in range(4))
        pick = draws[1] * four
        action = sum((pick >= total).astype(jnp.int32) for total in (one, two, three))
        at = (state, action, (draws[2] >= threshold[state, action]).sum())
        next_state, terminated = next_states[at], ends[at]
        target = rewards[at] + GAMMA * q[next_state].max() * ~terminated
        q = q.at[state, action].add(ALPHA * (target - row[action]))
        over = terminated | (length + 1 >= world.max_steps)
        epsilon = jnp.where(over, jnp.maximum(FLOOR, epsilon * DECAY), epsilon)
        return (q, jnp.where(over, 0, next_state), jnp.where(over, 0, length + 1), epsilon), None

    def run_block(carry, key):
        return jax.lax.scan(step, carry, jax.random.uniform(key, (block, 3)))[0], None

    def run(key):
        start = (jnp.zeros(world.shape), jnp.int32(0), jnp.int32(0), jnp.float32(EPSILON))
        return jax.lax.scan(run_block, start, jax.random.split(key, steps // block))[0][0]

    key = jax.random.key(0)
    keys = key if seeds == 1 else jax.random.split(key, seeds)
    compiled = jax.jit(run if seeds == 1 else jax.vmap(run)).lower(keys).compile()

    def timed():
        began = time.perf_counter()
        compiled(keys).block_until_ready()
        return steps // block * block * seeds, time.perf_counter() - began

    return timed


def quantecon_problem(world, gamma):
    """The world as a sparse `DiscreteDP`. A lake's G and H are absorbing, as that needs."""
    from quantecon.markov import DiscreteDP
    from scipy.sparse import csr_matrix

    model = world.model
    n_states, n_actions, width = model.probability.shape
    pairs = np.repeat(np.arange(n_states * n_actions), width)
    transitions = csr_matrix(
        (model.probability.ravel(), (pairs, model.next_state.ravel())),
        shape=(n_states * n_actions, n_states),
    )
    states, actions = np.divmod(np.arange(n_states * n_actions), n_actions)
    return DiscreteDP(model.expect(model.reward).ravel(), transitions, gamma, states, actions)


def bare_stepping(name, arguments, steps):
    """Random actions, drawn beforehand, and no learning."""
    env = gymnasium.make(name, **arguments)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()
    env.reset(seed=0)
    began = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return steps, time.perf_counter() - began


# It needs NumPy 1, and so a Python of its own. Prints steps a second.
BETTERMDPTOOLS = """
import sys, time, gymnasium
from bettermdptools.algorithms.rl import RL

class Counted(gymnasium.Wrapper):
    steps = 0
    def step(self, action):
        self.steps += 1
        return self.env.step(action)

limit = {"4x4": 100, "8x8": 200}[sys.argv[1]]
env = Counted(gymnasium.make("FrozenLake-v1", map_name=sys.argv[1], max_episode_steps=limit))
began = time.perf_counter()
RL(env).q_learning(n_episodes=5000)
print(env.steps / (time.perf_counter() - began))
"""
