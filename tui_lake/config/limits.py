"""The limits on any world."""

MAX_STATES = 65_536
MAX_STEP_LIMIT = 100_000
MAX_TABLE_CELLS = 2**22
