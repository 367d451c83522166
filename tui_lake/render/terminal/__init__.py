"""Runs as lines of styled text, for the app and the command line alike."""
