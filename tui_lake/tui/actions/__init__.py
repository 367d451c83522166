"""The commands that work in any pane. `keys/commands.py` gives each its key."""
