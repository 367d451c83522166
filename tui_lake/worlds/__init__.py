"""The worlds. Each is one file in `built_in/`, and `catalogue.py` finds them.

A world is arrays (`model.py`) with what is needed to draw them (`grid.py`). Gymnasium is an adapter
in both directions: `gym_world.py` reads its environments, and `model_env.py` makes ours into one.
"""
