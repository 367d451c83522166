"""Learners as students write them, in plain Python, with and without the usual bugs."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import exp
from random import Random

import numpy as np

from tui_lake import Config
from tui_lake.training.starting import run_from_table
from tui_lake.worlds.catalogue import build_world

WORLDS = {
    "4x4": Config(slippery=True),
    "firm 4x4": Config(slippery=False),
    "8x8": Config(map="8x8", slippery=True),
    "firm 8x8": Config(map="8x8", slippery=False),
    "cliff": Config(env="CliffWalking-v1"),
    "taxi": Config(env="Taxi-v4"),
    "Blackjack": Config(env="Blackjack-v1"),
    "gambler": Config(env="gambler"),
}
BUGS = {
    "argmax": "argmax for max in the target",
    "no-discount": "No gamma in the target",
    "same-action": "The next state's value of the same action",
    "min": "min for max in the target",
    "same-state": "The max of this state, not the next",
    "adds-up": "The old value is not subtracted",
    "sign": "The reward is subtracted",
    "swapped": "Alpha and gamma are swapped",
    "stale-state": "`state` is never moved on",
    "next-row": "The next state's row is updated",
    "past-the-end": "A start of 1, and no check for the end",
    "integers": "A table of integers",
    "own-order": "Actions in another order",
    "other-ice": "Learned on the other ice",
}


@dataclass(frozen=True)
class Homework:
    world: str
    bug: str = ""
    seed: int = 0
    alpha: float = 0.1
    gamma: float = 0.95
    least_epsilon: float = 0.1
    decay: float = 0.001
    start: str = "zeros"
    sarsa: bool = False

    def tables(self, *lengths):
        """The table after each of these numbers of episodes."""
        rng, config = Random(self.seed), WORLDS[self.world]
        if self.bug == "other-ice":
            config = config.merge(slippery=not config.get("slippery"))
        world = build_world(config)
        draw = {"zeros": lambda: 0.0, "ones": lambda: 1.0, "random": rng.random}[
            "ones" if self.bug == "past-the-end" else self.start
        ]
        q = [[draw() for _ in world.actions] for _ in range(world.n_states)]
        order = list(range(len(world.actions)))
        while self.bug == "own-order" and order == sorted(order):
            rng.shuffle(order)
        for episode in range(max(lengths)):
            self._play(q, world, max(self.least_epsilon, exp(-self.decay * episode)), rng)
            if episode + 1 in lengths:
                yield np.clip(q, -1e20, 1e20)[:, order]

    def examined(self, table, stated=True):
        """The table as `eval` opens it, with or without `--gamma`."""
        return run_from_table(
            WORLDS[self.world].merge(**{"gamma": self.gamma} if stated else {}), table
        )

    def _play(self, q, world, epsilon, rng):
        starts, moves, rows = _rules(world)
        bug, alpha, gamma = self.bug, self.alpha, self.gamma
        if bug == "swapped":
            alpha, gamma = gamma, alpha

        def choose(row):
            if rng.random() < epsilon:
                return int(rng.random() * len(row))
            best = max(row)
            if row.count(best) == 1:
                return row.index(best)
            return rng.choice([action for action, value in enumerate(row) if value == best])

        state = bisect(starts, rng.random())
        row = q[rows[state]]
        action = choose(row)
        for _ in range(min(world.max_steps, 200)):
            chances, outcomes = moves[state][action]
            state, reward, done = outcomes[bisect(chances, rng.random())]
            after = q[rows[state]]
            planned = choose(after) if self.sarsa else None
            ahead = after[planned] if self.sarsa else max(after)
            if bug:
                reward, ahead = _botched(bug, reward, ahead, row, after, action, gamma)
            target = reward if done and bug != "past-the-end" else reward + gamma * ahead
            if done and bug == "leaves-early":
                return
            updated = after if bug == "next-row" else row
            updated[action] += alpha * (target - (0 if bug == "adds-up" else updated[action]))
            if bug in ("integers", "adds-up"):
                value = min(max(updated[action], -1e20), 1e20)
                updated[action] = float(int(value)) if bug == "integers" else value
            if done:
                return
            row = row if bug == "stale-state" else after
            action = planned if self.sarsa else choose(row)


def _botched(bug, reward, ahead, row, after, action, gamma):
    match bug:
        case "argmax":
            ahead = after.index(ahead)
        case "no-discount":
            ahead /= gamma
        case "same-action":
            ahead = after[action]
        case "min":
            ahead = min(after)
        case "same-state":
            ahead = max(row)
        case "sign":
            reward = -reward
    return reward, ahead


@cache
def _rules(world):
    """The world in lists: where episodes start, what each move leads to, and each state's row."""
    model = world.exact_model

    def thresholds(chances):
        return list(accumulate(np.trim_zeros(chances, "b").tolist()))[:-1]

    def move(at):
        parts = (model.next_state, model.reward, model.terminated)
        outcomes = zip(*(part[at].tolist() for part in parts), strict=True)
        return thresholds(model.probability[at]), list(outcomes)

    states, actions = map(range, world.shape)
    moves = [[move((state, action)) for action in actions] for state in states]
    return thresholds(model.start), moves, world.as_seen(np.array(states)).tolist()
