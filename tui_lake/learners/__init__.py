"""The learners, one file each, and the parts they share.

A learner sees states, actions and rewards. It never sees the transition probabilities.
Section numbers refer to Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition.
"""
