"""Everything slow: the worker's thread, the runs that it owns, and what it hands back."""
