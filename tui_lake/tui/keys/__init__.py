"""Which key does what, and in which order."""
