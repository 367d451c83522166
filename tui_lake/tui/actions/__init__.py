"""The commands that work in any pane. `commands.py` gives each its key."""
