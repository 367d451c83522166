"""Keeping what the user has not saved, however the app ends."""
