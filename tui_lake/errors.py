"""The failures that reach users as a sentence instead of a traceback."""


class LakeError(Exception):
    """Something outside the user's input went wrong: a full disk, a missing display."""


class InputError(LakeError, ValueError):
    """A setting or a file is wrong. The message names the cause."""
