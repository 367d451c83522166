"""Departures from the `default` preset that several learners have in common."""

from tui_lake.rule.learner import ByRegime

# An on-policy learner values its own blunders, so it must make fewer of them in the end.
CAREFUL = {"epsilon_min": 0.002}
CAREFUL_BY_REGIME: ByRegime = {
    "wager": CAREFUL | {"epsilon_span": 500},
    "dense": {"epsilon_span": 1000, "epsilon_min": 0.02},
}
# A bold alpha would take each sampled blunder too much to heart.
CAREFUL_AND_CALM: ByRegime = CAREFUL_BY_REGIME | {
    "brisk": {"alpha": 0.5, "alpha_span": 200}
    | {"epsilon": 0.03, "epsilon_span": 300, "optimism": 0.15}
}
# For a learner that loses its optimism early, and makes up for it with more random moves.
CURIOUS = {"epsilon_min": 0.02, "epsilon_span": 5000}
