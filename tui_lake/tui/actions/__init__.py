"""The main screen's actions, by topic. `keys/commands.py` gives each its key."""
