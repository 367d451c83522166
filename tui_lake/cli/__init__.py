"""The command line: `commands.py` declares the commands, and each has a module for its work."""

import gc
import os
import sys
from contextlib import suppress

import click

from tui_lake.cli.commands import app
from tui_lake.errors import InputError, LakeError
from tui_lake.text import printable


def main() -> None:
    # No matrix here is large enough to gain from threads, and starting them takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba makes a great many objects that live to the end. Searching them for garbage,
    # on the way in and again on the way out, would be a quarter of a short command's time.
    gc.set_threshold(100_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Returns the exit status: 0 done, 2 bad input, 1 other failure, 130 interrupted."""
    try:
        return app.main(arguments, "tui-lake", standalone_mode=False) or 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tui-lake"
        return _fail(f"{error.format_message()}\nSee {command} --help.", 2)
    except LakeError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except MemoryError:
        return _fail("There is not enough memory for this.", 1)
    except OSError as error:
        return _fail(f"{error.filename or 'Output'}: {error.strerror}.", 1)
    except (click.Abort, KeyboardInterrupt) as stop:
        if isinstance(stop.__cause__, EOFError):  # Click takes this for a key press too.
            return _fail(f"A file or stream ended too soon: {stop.__cause__!r}.", 1)
        return 130


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        click.echo(f"Error: {printable(message)}", err=True)
    return status
