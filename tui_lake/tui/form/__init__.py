"""What the Config pane shows and does, apart from drawing it: rows, choices and changes."""
