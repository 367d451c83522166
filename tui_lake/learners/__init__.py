"""The built-in learners, one file each, and the parts that some of them share.

Each is written as a user's own would be, with `tui_lake.rule`.
Section numbers refer to Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition.
"""
