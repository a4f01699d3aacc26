"""The `gemji` command: its subcommands, and trouble told in one line."""

import ctypes
import gc
import io
import os
import platform
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from gemji.commands.plain_options import PlainOptions
from gemji.errors import BadInput, cause_of, discard, warn

BAD_INPUT_STATUS = 2
INTERRUPTED_STATUS = 130
# From glibc's malloc.h. The largest mapping threshold that it takes is 32 MB.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
KEPT_BYTES = 32 * 2**20

COMMANDS = {
    "watch": "Referee a table, aloud and on a display, and log the game.",
    "demo": "Referee a sample film.",
    "read": "Print the board that a picture shows.",
    "check": "Judge every move of typed records and logs.",
    "hint": "Suggest what to play next in a record or a log.",
    "games": "List the saved games.",
    "standings": "Show who has won most, with ratings and head to head.",
    "club": "Show many tables on one screen, and keep the club's standings.",
    "replay": "Show a saved game move by move.",
    "export": "Write a saved game as a record, an animation or a web page.",
    "report": "Pack a game into one file, for a bug report.",
    "doctor": "Try the camera, sound, display and every other part.",
    "pair": "Print the QR code that opens the page on a phone.",
    "calibrate": "Aim the camera, or fit its lens. Optional.",
    "teach": "Learn your tiles, if the referee reads them badly.",
    "kit": "Make a PDF to print, and play without a set.",
}
"""Each is the function, or the Typer, of that name in the module `gemji.commands.NAME`."""


class _LazyCommands(TyperGroup):
    """Lists every command, and imports only the one that is run."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, summary in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def get_help_option(self, ctx: Any) -> Any:
        if option := super().get_help_option(ctx):
            option.default = False  # Typer would load Pydantic to check a None.
        return option

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        with _sparing_the_collector():
            command = load_command(str(name))
        reuse_freed_memory()
        return name, command, rest


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """What is imported lives to the end, so no collection need ever walk through it."""
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()
        gc.enable()


def load_command(name: str) -> Any:
    found = getattr(import_module(f"gemji.commands.{name}"), name)
    if isinstance(found, typer.Typer):
        return typer.main.get_command(found)
    single = typer.Typer(add_completion=False)
    single.command(cls=PlainOptions if name == "watch" else None)(found)
    return typer.main.get_command(single)


def reuse_freed_memory() -> None:
    """Otherwise each picture goes back to the kernel, and every page of the next is a fault."""
    numpy = sys.modules.get("numpy")
    if numpy and platform.libc_ver()[0] == "glibc":
        for threshold in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(threshold, KEPT_BYTES)
        # What one thread frees then serves the others.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        # numpy asks for huge pages under a large array, and the heap keeps them when it is freed.
        numpy.empty(KEPT_BYTES * 3 // 4, "uint8")


app = typer.Typer(cls=_LazyCommands, add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def gemji(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A camera referee for GEMJI table games."""
    if version:
        from importlib import metadata

        print("gemji", metadata.version("gemji-referee"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    status = _run(arguments)
    if arguments is None and any(thread.name == "capture" for thread in threading.enumerate()):
        # It waits inside a camera's library, which aborts if Python is taken down around it.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    return status


def _run(arguments: Sequence[str] | None) -> int:
    # onnxruntime reads this on import, and otherwise reports to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Our matrices are small, and on a busy machine numpy's threads mostly wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = app(arguments, prog_name="gemji", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED_STATUS
    except BrokenPipeError:
        discard(sys.stdout)  # The reader has all that it wants.
        return 0
    except Exception as error:
        if os.environ.get("GEMJI_DEBUG"):
            raise
        warn(_explain(error))
        return BAD_INPUT_STATUS
    return status if isinstance(status, int) else 0


def _explain(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, typer.TyperException):
        command = getattr(getattr(error, "ctx", None), "command_path", "gemji")
        without_login = re.sub(r"://.*@", "://...@", error.format_message())
        return f"{without_login} See `{command} --help`."
    if isinstance(error, OSError):
        return f"{error.filename or 'The system'}: {cause_of(error)}. Try `gemji doctor`."
    return (
        f"A fault in gemji itself ({type(error).__name__}: {error}). "
        "Run again with GEMJI_DEBUG=1, and report what it prints."
    )
